import { Button } from "../../components/button.js";
import { JobWait } from "../../components/job.js";
import { Card, Figure, Page, Screen, Table } from "../../components/layout.js";
import { wholeOf } from "../../components/shares.js";
import { Empty, Loaded } from "../../components/states.js";
import { useData } from "../../lib/data.js";
import { ago, counted, number, percent, sentenceCase } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { isRunning, useJob } from "../../lib/jobs.js";
import { link } from "../../lib/router.js";
import { AddFilesButton, DropZone } from "./importing.js";
import { NextStep } from "./next-step.js";
import { TopReasons } from "./top-reasons.js";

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
        <${Figure} label="Families" value=${number(stats.families)}>of near-identical utterances<//>
        <${Figure} label="Intents" value=${number(stats.intents)}>${labelsOf(stats)}<//>
        <${Figure}
          label=${`${sentenceCase(wholeOf(stats.basis))} labelled`}
          value=${stats.traffic ? percent(stats.share_labelled) : "–"}
        >
          ${restOf(stats)}
        <//>
      </div>
      ${stats.traffic > 0 && html`<${TopReasons} basis=${stats.basis} />`}
      <${Sources} sources=${stats.sources} />
    <//>
  `;
}

function labelsOf({ intents, labelled, drafted }) {
  if (!intents) return "none made yet";
  if (!drafted) return `with ${counted(labelled, "labelled utterance")}`;
  return labelled
    ? `${number(labelled)} labelled, ${number(drafted)} drafted`
    : `with ${counted(drafted, "drafted label")}`;
}

function restOf({ traffic, drafted, share_drafted, left_out, unlabelled }) {
  if (!traffic) return "only examples so far";
  if (drafted) return `by people; ${percent(share_drafted)} are only drafted`;
  return `${left_out ? counted(unlabelled, "request") : number(unlabelled)} still unlabelled`;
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
