import { useEffect, useMemo, useState } from "preact/hooks";
import { LabelActions } from "../../components/bulk.js";
import { Button, Tabs } from "../../components/button.js";
import { FamilyList } from "../../components/family-list.js";
import { JobWait } from "../../components/job.js";
import { Empty, Loaded } from "../../components/states.js";
import { post } from "../../lib/api.js";
import { useData } from "../../lib/data.js";
import { families, hueOf, number } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { isRunning, startJob, useJob } from "../../lib/jobs.js";
import { useIntents } from "../../lib/project.js";
import { linkHere, useQuery } from "../../lib/router.js";
import { notifyError } from "../../lib/toasts.js";
import { Scatter } from "./scatter.js";

export function MapView() {
  const answer = useData("map");
  return html`<${Loaded} answer=${answer}
    >${(map) => (map ? html`<${DrawnMap} map=${map} />` : html`<${NoMap} />`)}<//
  >`;
}

function NoMap() {
  const job = useJob("clusters.draw_map");
  const draw = () => startJob("map", {});
  useEffect(() => {
    if (!isRunning(job)) draw();
  }, []);
  if (isRunning(job)) return html`<${JobWait} job=${job} />`;
  return html`
    <${Empty} icon="explore" title="No map yet" text="The map puts families that mean the same close together.">
      <${Button} kind="primary" onClick=${draw}>Draw the map<//>
    <//>
  `;
}

function DrawnMap({ map }) {
  const colour = useQuery().colour === "intent" ? "intent" : "cluster";
  const [selected, setSelected] = useState([]);
  const intents = useIntents();
  const clusters = useData("clusters").data?.clusters;
  const points = useMemo(() => pointsOf(map, colour, new Set(selected)), [map, colour, selected]);
  const groups = colour === "intent" ? intents.all : clusters;
  const captions = useMemo(() => captionsOf(points, groups ?? []), [points, groups]);
  const lasso = (polygon) => post("map/lasso", { polygon }).then(setSelected, notifyError);
  const tab = (name) => ({ label: `By ${name}`, href: linkHere({ colour: name }), isCurrent: colour === name });
  const shown = map.x.length < map.total ? `${number(map.x.length)} of ${families(map.total)}` : families(map.total);

  return html`
    <section class="pane" aria-label="Map">
      <${Scatter}
        label="A map of ${shown}. The Clusters view lists the same families."
        points=${points}
        captions=${captions}
        onLasso=${lasso}
        onPick=${(point) => setSelected([point.family])}
      />
      <footer>
        <small class="grow muted">${shown}. Scroll to zoom, and hold Shift to move.</small>
        <${Tabs} label="Colours" tabs=${[tab("cluster"), tab("intent")]} />
      </footer>
    </section>
    <section class="pane map-selection" aria-label="Selection">
      ${
        selected.length
          ? html`
              <${FamilyList}
                name="${selected[0]} ${selected.length}"
                scope="map"
                listing=${{ ids: selected }}
                startTicked
              >
                ${(choice) => html`<${LabelActions} choice=${{ ...choice, done: () => setSelected([]) }} />`}
              <//>
            `
          : html`<${Empty}
              icon="explore"
              title="Draw around some points"
              text="What you enclose is listed here, to read and label."
            />`
      }
    </section>
  `;
}

function pointsOf(map, colour, selected) {
  return map.family.map((family, index) => {
    const group = map[colour][index];
    const [x, y, size, text] = [map.x[index], map.y[index], map.size[index], map.text[index]];
    const isDimmed = selected.size > 0 && !selected.has(family);
    return { family, group, x, y, size, text, isDimmed, hue: group === null ? null : hueOf(group) };
  });
}

/** Each group's name at the median of its points, which strays do not drag away. */
function captionsOf(points, groups) {
  const members = Map.groupBy(points, (point) => point.group);
  const median = (values) => values.sort((one, other) => one - other)[values.length >> 1];
  const middle = (id, axis) => median(members.get(id).map((point) => point[axis]));
  return groups
    .filter(({ id }) => members.has(id))
    .sort((one, other) => other.utterances - one.utterances)
    .map(({ id, name }) => ({ text: name, x: middle(id, "x"), y: middle(id, "y") }));
}
