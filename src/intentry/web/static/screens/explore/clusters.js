import { useRef, useState } from "preact/hooks";
import { Button } from "../../components/button.js";
import { FormDialog, openDialog } from "../../components/dialog.js";
import { Slider } from "../../components/fields.js";
import { IntentDot } from "../../components/intent.js";
import { JobWait } from "../../components/job.js";
import { LeftOut } from "../../components/shares.js";
import { SideList } from "../../components/side-list.js";
import { Empty, Loaded } from "../../components/states.js";
import { useData } from "../../lib/data.js";
import { counted, number, percent } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { isRunning, startJob, useJob } from "../../lib/jobs.js";
import { useSides } from "../../lib/lists.js";
import { useIntents } from "../../lib/project.js";
import { linkHere, useQuery } from "../../lib/router.js";
import { save } from "../../lib/saves.js";
import { ClusterPane } from "./cluster-pane.js";
import { DiscoverDialog } from "./discover-dialog.js";

const PAGE_SIZE = 100;
const MOST_CLUSTERS = 2000;
const SLIDER_STEPS = 100;
const SLIDER_PAUSE_MILLISECONDS = 200;
const MOSTLY = 0.8;

export function ClusterView() {
  const query = useQuery();
  const [limit, setLimit] = useState(PAGE_SIZE);
  const answer = useData("clusters", { query: { limit } });
  const side = useSides(Boolean(query.with));
  function draw(overview) {
    if (!overview?.clusters.length) return html`<${NoClusters} />`;
    const { clusters } = overview;
    const id = Number(query.cluster ?? clusters[0].id);
    const next = clusters[clusters.findIndex((cluster) => cluster.id === id) + 1];
    const other = query.with && Number(query.with);
    // An untick follows its family through merges, splits and every granularity, until other clusters are found.
    const shared = {
      clusters,
      basis: overview.basis,
      scope: `clusters ${overview.method} ${overview.chosen} ${overview.most}`,
    };
    return html`
      <${ClusterList} overview=${overview} current=${id} onMore=${() => setLimit(limit + PAGE_SIZE)} />
      <${ClusterPane} id=${id} other=${other} next=${next?.id} ...${shared} ...${side(0)} />
      ${other && html`<${ClusterPane} id=${other} other=${id} ...${shared} ...${side(1)} />`}
    `;
  }
  return html`<${Loaded} answer=${answer}>${draw}<//>`;
}

export function NoClusters() {
  const job = useJob("discover");
  const stats = useData("stats").data;
  if (isRunning(job)) return html`<${JobWait} job=${job} />`;
  if (stats?.utterances === 0) {
    return html`
      <${Empty} icon="upload" title="Nothing to explore yet" text="Add a log of what customers said.">
        <${Button} kind="primary" href="/">Go to Overview<//>
      <//>
    `;
  }
  return html`
    <${Empty}
      icon="explore"
      title="No clusters yet"
      text="Intentry groups the utterances by meaning and names each group."
    >
      <${Button} kind="primary" onClick=${() => startJob("discover", {})}>Find clusters<//>
      <${Button} onClick=${() => openDialog(DiscoverDialog)}>Options<//>
    <//>
  `;
}

function ClusterList({ overview, current, onMore }) {
  const { clusters, total, stale, scope } = overview;
  const isBusy = isRunning(useJob("discover"));
  const entries = clusters.map((cluster) => ({
    href: linkHere({ cluster: cluster.id, with: null }),
    isCurrent: cluster.id === current,
    content: html`<${ClusterEntry} cluster=${cluster} />`,
  }));
  return html`
    <div class="pane side">
      <header><${Granularity} overview=${overview} /></header>
      <${SideList} label="Clusters" entries=${entries}>
        ${clusters.length < total && html`<${Button} kind="quiet" onClick=${onMore}>Show smaller ones<//>`}
      <//>
      <footer>
        <small class="grow muted"
          >${stale ? "The log has changed." : scope ? `Only ${scope}` : html`<${LeftOut} basis=${overview.basis} />`}</small
        >
        <${Button} kind=${stale && "primary"} disabled=${isBusy} onClick=${() => openDialog(DiscoverDialog)}>
          Cluster again
        <//>
      </footer>
    </div>
  `;
}

function ClusterEntry({ cluster }) {
  const intent = useIntents().get(cluster.intent);
  const labelled = cluster.labelled / cluster.utterances;
  const isDone = labelled >= MOSTLY;
  return html`
    <${IntentDot} id=${cluster.intent} share=${labelled} />
    <span class="grow cluster-entry">
      <span class="truncate"><bdi>${cluster.name}</bdi></span>
      <small class="truncate muted">
        <bdi>${isDone ? `${percent(labelled)} ${intent?.name ?? "out of scope"}` : cluster.example}</bdi>
      </small>
    </span>
    <span class="count">${number(cluster.utterances)}</span>
  `;
}

/** The scale is logarithmic: from 10 to 20 clusters is as big a change as from 100 to 200. */
function Granularity({ overview }) {
  const most = Math.max(2, overview.count, Math.min(overview.most, MOST_CLUSTERS));
  const countAt = (position) => Math.round(most ** (position / SLIDER_STEPS));
  const [moved, setMoved] = useState(null);
  const timer = useRef();
  const isInForce = moved && (moved.isAhead || countAt(moved.position) === overview.count);

  function move(position) {
    clearTimeout(timer.current);
    setMoved({ position, isAhead: true });
  }
  function release(position) {
    const count = countAt(position);
    const caughtUp = () => setMoved((last) => (last?.position === position ? { position } : last));
    const recut = () => void save("clusters/recut", { count }, { what: "Change the granularity" }).shown.then(caughtUp);
    // The arrow keys let go after every step.
    timer.current = setTimeout(() => {
      if (!overview.edited) return recut();
      caughtUp();
      return count !== overview.count && openDialog(DiscardDialog, { count, onConfirm: recut });
    }, SLIDER_PAUSE_MILLISECONDS);
  }
  return html`
    <${Slider}
      label="Granularity"
      min="0"
      max=${SLIDER_STEPS}
      onChange=${move}
      onRelease=${release}
      value=${isInForce ? moved.position : (SLIDER_STEPS * Math.log(overview.count)) / Math.log(most)}
      reading=${counted(moved?.isAhead ? countAt(moved.position) : overview.total, "cluster")}
    />
  `;
}

function DiscardDialog({ count, onConfirm }) {
  return html`
    <${FormDialog}
      title="Discard your merges and splits?"
      submit="Discard them"
      footer="No label changes."
      onSubmit=${onConfirm}
    >
      <p>
        Changing to ${counted(count, "cluster")} starts again from the clusters that were found. Undo brings yours back.
      </p>
    <//>
  `;
}
