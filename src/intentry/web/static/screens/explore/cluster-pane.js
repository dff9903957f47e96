import { useEffect } from "preact/hooks";
import { LabelActions } from "../../components/bulk.js";
import { Button, keepFocus } from "../../components/button.js";
import { FamilyList } from "../../components/family-list.js";
import { IntentDot, intentLink } from "../../components/intent.js";
import { shareOf } from "../../components/shares.js";
import { Empty, Loaded, Loading } from "../../components/states.js";
import { useData } from "../../lib/data.js";
import { families, percent, utterances } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { useCommands } from "../../lib/keys.js";
import { adjustQuery, go, link, linkHere, route, useQuery } from "../../lib/router.js";
import { save } from "../../lib/saves.js";
import { nameFrom } from "./results.js";

/** One cluster: alone with its nearest neighbours, or beside an `other`. Labelling it leads to the `next`. */
export function ClusterPane({ id, other, next, clusters, basis, scope, isActive, activate }) {
  const { unlabelled } = useQuery();
  const answer = useData(`clusters/${id}`, { query: { unlabelled } });
  useEffect(() => {
    if (answer.data === null && !answer.isStale) adjustQuery({ cluster: other, with: null });
  }, [answer.data, answer.isStale]);

  function actions(choice, { cluster, ids, nearest_intents }) {
    function done(step, decided) {
      choice.done(step, decided);
      if ((choice.isBulk || decided.length === ids.length) && next && !other) go(linkHere({ cluster: next }));
    }
    const intents = [...nearest_intents.map((intent) => intent.id), ...choice.intents];
    return html`
      <${LabelActions}
        choice=${{ ...choice, intents, done }}
        suggestedName=${nameFrom(cluster.name)}
        isActive=${isActive}
        withMarks=${!other}
      />
    `;
  }
  function draw(view) {
    if (!view) return html`<${Loading} />`;
    const { cluster, ids } = view;
    return html`
      <section class="pane" aria-label=${cluster.name} onPointerDown=${activate}>
        <${Header} cluster=${cluster} basis=${basis} other=${other} />
        ${
          ids.length > 0 &&
          html`
            <${FamilyList} name=${cluster.id} scope=${scope} listing=${view} startTicked isActive=${isActive}
              >${(choice) => actions(choice, view)}<//
            >
          `
        }
        ${ids.length === 0 && html`<${Empty} title="All labelled" text="Shift+J goes to the next cluster." />`}
      </section>
      ${!other && html`<${Neighbours} view=${view} clusters=${clusters} />`}
    `;
  }
  return html`<${Loaded} answer=${answer}>${draw}<//>`;
}

/** Merge or split, and show the result. */
async function reshape(path, body, what) {
  const [startedAt, step] = [route.value, save(path, body, { what })];
  const [first, second] = (await step.done)?.clusters ?? [];
  if (first && !step.isUndone && route.value === startedAt) go(linkHere({ cluster: first.id, with: second?.id }));
}

function Header({ cluster, basis, other }) {
  const facts = [
    utterances(cluster.utterances),
    !other && families(cluster.families),
    shareOf(cluster.share, basis),
    cluster.labelled > 0 && `${percent(cluster.labelled / cluster.utterances)} labelled`,
  ];
  const split = () => reshape(`clusters/${cluster.id}/split`, {}, `Split ${cluster.name}`);
  const merge = () => reshape("clusters/merge", { clusters: [cluster.id, other] }, `Merge ${cluster.name}`);
  return html`
    <header>
      <div class="row">
        <h2 class="grow truncate" title=${cluster.name}><bdi>${cluster.name}</bdi></h2>
        ${
          other
            ? html`
                <${Button} icon="merge" onClick=${merge}>Merge<//>
                <${Button}
                  kind="quiet"
                  icon="close"
                  label="Close this side"
                  href=${linkHere({ cluster: other, with: null })}
                />
              `
            : html`
                <${Button} command="split" disabled=${cluster.families < 2} onClick=${split}>Split<//>
                <${Button} command="findMore" href=${link("/find", { cluster: cluster.id })}>Find more<//>
              `
        }
      </div>
      <p class="muted truncate">${facts.filter(Boolean).join(" · ")}</p>
      <ul class="row phrases" aria-label="Its phrases">
        ${cluster.phrases.map((phrase) => html`<li class="chip"><bdi class="truncate">${phrase}</bdi></li>`)}
      </ul>
    </header>
  `;
}

function Neighbours({ view: { cluster, nearest_clusters, nearest_intents }, clusters }) {
  const beside = ({ id }) => linkHere({ cluster: cluster.id, with: id });
  const alike = ({ distance }) => percent(Math.max(0, 1 - distance));
  useCommands({ compare: nearest_clusters.length > 0 && (() => go(beside(nearest_clusters[0]))) });
  const nearCluster = (neighbour) => html`
    <a href=${beside(neighbour)} onMouseDown=${keepFocus}>
      <span class="grow cluster-entry">
        <span class="truncate"><bdi>${neighbour.name}</bdi></span>
        <small class="truncate muted"><bdi>${clusters.find(({ id }) => id === neighbour.id)?.example}</bdi></small>
      </span>
      <span class="count">${alike(neighbour)}</span>
    </a>
  `;
  const nearIntent = (neighbour) => html`
    <a href=${intentLink(neighbour.id)}>
      <${IntentDot} id=${neighbour.id} />
      <span class="grow truncate"><bdi>${neighbour.name}</bdi></span>
      <span class="count">${alike(neighbour)}</span>
    </a>
  `;
  return html`
    <nav class="pane side narrow scroll side-list" aria-label="Nearest neighbours">
      <h2 class="nav-heading spread">Nearest clusters<span>alike</span></h2>
      ${nearest_clusters.map(nearCluster)}
      ${nearest_intents.length > 0 && html`<h2 class="nav-heading">Nearest intents</h2>`}
      ${nearest_intents.map(nearIntent)}
    </nav>
  `;
}
