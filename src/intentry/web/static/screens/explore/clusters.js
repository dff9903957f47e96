import { useEffect, useRef, useState } from "preact/hooks";
import { Button } from "../../components/button.js";
import { FormDialog, openDialog } from "../../components/dialog.js";
import { CheckField, SelectField, Slider } from "../../components/fields.js";
import { IntentDot } from "../../components/intent.js";
import { JobWait } from "../../components/job.js";
import { SideList } from "../../components/side-list.js";
import { Empty, Loaded } from "../../components/states.js";
import { post } from "../../lib/api.js";
import { refresh, useData } from "../../lib/data.js";
import { counted, number, percent } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { isRunning, startJob, useJob } from "../../lib/jobs.js";
import { useSides } from "../../lib/lists.js";
import { useIntents } from "../../lib/project.js";
import { adjustQuery, linkHere, useQuery } from "../../lib/router.js";
import { notifyError } from "../../lib/toasts.js";
import { ClusterPane } from "./cluster-pane.js";

const PAGE_SIZE = 100;
const MOST_CLUSTERS = 2000;
const SLIDER_STEPS = 100;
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
    return html`
      <${ClusterList} overview=${overview} current=${id} onMore=${() => setLimit(limit + PAGE_SIZE)} />
      <${ClusterPane} id=${id} other=${other} next=${next?.id} clusters=${clusters} ...${side(0)} />
      ${other && html`<${ClusterPane} id=${other} other=${id} clusters=${clusters} ...${side(1)} />`}
    `;
  }
  return html`<${Loaded} answer=${answer}>${draw}<//>`;
}

function NoClusters() {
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
        <small class="grow muted">${stale ? "The log has changed." : scope && `Only ${scope}`}</small>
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
  const [position, setPosition] = useState(null);
  const recut = useLatestOnly((count) =>
    post("clusters/recut", { count }).then(() => {
      adjustQuery({ cluster: null, with: null });
      refresh();
    }, notifyError),
  );
  useEffect(() => setPosition(null), [overview.chosen, overview.most, overview.edited]);
  function move(to) {
    setPosition(to);
    recut(countAt(to));
  }
  return html`
    <${Slider}
      label="Granularity"
      min="0"
      max=${SLIDER_STEPS}
      onChange=${move}
      value=${position ?? (SLIDER_STEPS * Math.log(overview.count)) / Math.log(most)}
      reading=${counted(position === null ? overview.total : countAt(position), "cluster")}
    />
  `;
}

/** Runs one call at a time. Of those that come meanwhile, only the last is made. */
function useLatestOnly(send) {
  const state = useRef({ isBusy: false, wanted: null }).current;
  return async (value) => {
    state.wanted = value;
    if (state.isBusy) return;
    state.isBusy = true;
    for (let sent = null; sent !== state.wanted;) await send((sent = state.wanted));
    state.isBusy = false;
  };
}

function DiscoverDialog() {
  const [method, setMethod] = useState("semantic");
  const [scope, setScope] = useState("all");
  const [isWordsOnly, setWordsOnly] = useState(false);
  const hasModel = useData("runs").data?.length > 0;
  const scopes = [
    ["all", "Everything that is not ignored"],
    ["unlabelled", "Only what is unlabelled"],
    ...(hasModel ? [["rejected", "Only what the model rejects"]] : []),
  ];
  const methods = [
    ["semantic", "Meaning"],
    ["lexical", "Shared words"],
  ];
  function start() {
    adjustQuery({ cluster: null, with: null });
    const encoder = isWordsOnly ? "none" : null;
    startJob("discover", { method, encoder, unlabelled: scope === "unlabelled", rejected: scope === "rejected" });
  }
  return html`
    <${FormDialog} title="Find clusters" submit="Find clusters" footer="No label changes." onSubmit=${start}>
      <${SelectField} label="Cluster" value=${scope} choices=${scopes} onChange=${setScope} />
      <${SelectField} label="Group by" value=${method} choices=${methods} onChange=${setMethod} />
      <${CheckField}
        label="From now on, do without the sentence encoder: no download, but less accurate"
        value=${isWordsOnly}
        onChange=${setWordsOnly}
      />
    <//>
  `;
}
