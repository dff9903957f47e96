import { Button } from "../../components/button.js";
import { IntentDot, intentLink } from "../../components/intent.js";
import { JobWait } from "../../components/job.js";
import { Card, Figure, Meter, Page, Screen, Table } from "../../components/layout.js";
import { LeftOut, wholeOf } from "../../components/shares.js";
import { Empty, Loaded } from "../../components/states.js";
import { useData } from "../../lib/data.js";
import { ago, counted, hueOf, number, percent, sentenceCase } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { isRunning, useJob } from "../../lib/jobs.js";
import { useIntents } from "../../lib/project.js";
import { link } from "../../lib/router.js";
import { AddFilesButton, DropZone } from "./importing.js";
import { NextStep } from "./next-step.js";

const LARGEST_SHOWN = 6;
const STAGES = {
  original: "Imported",
  as_typed: "Distinct as typed",
  after_normalisation: "After normalisation",
  after_entities: "After entities",
  after_features: "After features: families",
};

export function Overview() {
  const answer = useData("stats");
  const isEmpty = !answer.data?.utterances;
  const tools = html`<span class="grow" />${!isEmpty && html`<${AddFilesButton} />`}`;
  const draw = (stats) => (isEmpty ? html`<${Welcome} />` : html`<${Summary} stats=${stats} />`);
  return html`
    <${Screen} title="Overview" tools=${tools}>
      <${DropZone}><${Loaded} answer=${answer}>${draw}<//><//>
    <//>
  `;
}

function Welcome() {
  const job = useJob("import_files");
  if (isRunning(job)) return html`<${JobWait} job=${job} />`;
  return html`
    <div class="welcome">
      <${Empty}
        icon="upload"
        title="Drop a log of what customers said"
        text="A spreadsheet, a text file, call transcripts or a bot's export, with labels or without."
      >
        <${AddFilesButton} kind="primary" />
      <//>
    </div>
  `;
}

function Summary({ stats }) {
  return html`
    <${Page} label="Overview">
      <${NextStep} stats=${stats} />
      <div class="figures">
        <${Figure} label="Utterances" value=${number(stats.utterances)}
          >${stats.basis.unit === "conversation" ? `in ${counted(stats.basis.total, "conversation")}` : `from ${counted(stats.sources.length, "source")}`}<//
        >
        <${Figure} label="Families" value=${number(stats.families)}>${percent(stats.redundancy)} fewer to read<//>
        <${Figure} label="Intents" value=${number(stats.intents)}
          >${stats.drafted ? `${number(stats.labelled)} labelled, ${number(stats.drafted)} drafted` : `${number(stats.labelled)} utterances have one`}<//
        >
        <${Figure}
          label=${`${sentenceCase(wholeOf(stats.basis))} labelled`}
          value=${stats.traffic ? percent(stats.share_labelled) : "–"}
        >
          ${stats.traffic ? `${stats.left_out ? counted(stats.unlabelled, "request") : number(stats.unlabelled)} still unlabelled` : "only examples so far"}
        <//>
      </div>
      <div class="columns">
        <${LargestIntents} basis=${stats.basis} />
        <${Reduction} reduction=${stats.reduction} />
      </div>
      <${Sources} sources=${stats.sources} />
    <//>
  `;
}

function LargestIntents({ basis }) {
  const largest = useIntents()
    .all.toSorted((one, other) => other.share - one.share || other.utterances - one.utterances)
    .slice(0, LARGEST_SHOWN);
  const bar = ({ id, name, share }) => html`
    <li>
      <a class="row" href=${intentLink(id)}><${IntentDot} id=${id} /><bdi class="truncate">${name}</bdi></a>
      <${Meter} share=${share / (largest[0].share || 1)} hue=${hueOf(id)} />
      <span class="count">${percent(share)}</span>
    </li>
  `;
  const note = html`Each one's share of the ${wholeOf(basis)}. <${LeftOut} basis=${basis} />`;
  return html`
    <${Card} title="Largest intents" note=${note}>
      ${
        largest.length
          ? html`<ul class="bars">
              ${largest.map(bar)}
            </ul>`
          : html` <p class="muted">None yet. Read a cluster in <a href="/explore">Explore</a> and give it a name.</p> `
      }
    <//>
  `;
}

function Reduction({ reduction }) {
  const bar = ([stage, name]) => html`
    <li>
      <span>${name}</span>
      <${Meter} share=${reduction[stage] / reduction.original} />
      <span class="count">${number(reduction[stage])}</span>
    </li>
  `;
  return html`
    <${Card} title="Reduction" note="Utterances that differ only in form are labelled once.">
      <ul class="bars">
        ${Object.entries(STAGES).map(bar)}
      </ul>
    <//>
  `;
}

function Sources({ sources }) {
  const browse = ({ id }) => html`<${Button} kind="quiet" href=${link("/explore", { source: id })}>Browse<//>`;
  const columns = [
    { title: "File", kind: "wide", cell: ({ name }) => html`<bdi>${name}</bdi>` },
    { title: "Holds", cell: ({ kind }) => sentenceCase(kind) },
    { title: "Imported", cell: ({ imported_at }) => ago(imported_at) },
    { title: "Utterances", kind: "number", cell: (source) => number(source.utterances) },
    { title: "Browse", kind: "tools", cell: browse },
  ];
  return html`
    <${Card} flush title="Sources" note="Drop more files anywhere on this page. Rows that are here already count once.">
      <${Table} columns=${columns} rows=${sources} />
    <//>
  `;
}
