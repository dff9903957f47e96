import { useState } from "preact/hooks";
import { Button, DownloadButton, Tabs } from "../../components/button.js";
import { FormDialog, openDialog } from "../../components/dialog.js";
import { SelectField } from "../../components/fields.js";
import { JobWait } from "../../components/job.js";
import { Figure, Page, Screen } from "../../components/layout.js";
import { Empty, Loaded, Notice } from "../../components/states.js";
import { useData } from "../../lib/data.js";
import { ago, counted, percent, score, sentenceCase } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { isRunning, startJob, useJob } from "../../lib/jobs.js";
import { useIntents } from "../../lib/project.js";
import { link, useQuery } from "../../lib/router.js";
import { Confusions } from "./confusions.js";
import { Mistakes, Suggestions } from "./doubts.js";
import { Change, VERDICTS } from "./parts.js";
import { Runs } from "./runs.js";
import { Scores } from "./scores.js";
import { TestLog } from "./test-log.js";
import { TryIt } from "./try-it.js";

const FINDINGS = {
  scores: { label: "Intents", Component: Scores },
  confusions: { label: "Confused pairs", Component: Confusions },
  log: { label: "Test log", Component: TestLog },
  mistakes: { label: "Likely mistakes", Component: Mistakes },
  suggestions: { label: "Missing labels", Component: Suggestions },
  runs: { label: "Runs", Component: Runs },
};

export function Model() {
  const query = useQuery();
  const answer = useData("runs");
  const job = useJob("train");
  const runs = answer.data ?? [];
  const shown = runs.find(({ id }) => id === Number(query.run)) ?? runs[0];
  const train = () => startJob("train", {});
  const tools = html`
    <span class="grow muted">${shown && `Run ${shown.id}, ${ago(shown.at)}, on ${counted(shown.examples, "example")}`}</span>
    ${shown && html`<${DownloadButton} path="model">Download model<//>`}
    <${Button} disabled=${isRunning(job)} onClick=${() => openDialog(TrainDialog)}>Options<//>
    <${Button} kind="primary" command="train" disabled=${isRunning(job)} onClick=${train}>
      ${isRunning(job) ? "Training…" : shown ? "Train again" : "Train"}
    <//>
  `;
  const draw = () => (shown ? html`<${RunView} id=${shown.id} runs=${runs} />` : html`<${NoModel} job=${job} />`);
  return html`<${Screen} title="Model" tools=${tools}><${Loaded} answer=${answer}>${draw}<//><//>`;
}

function NoModel({ job }) {
  const hasIntents = useIntents().all.some(({ utterances }) => utterances > 0);
  if (isRunning(job)) return html`<${JobWait} job=${job} />`;
  const text = hasIntents
    ? "Press T to train one on your labels. Its test shows which intents are confused and which labels look wrong."
    : "A model learns from labelled utterances. Make a few intents first.";
  return html`
    <${Empty} icon="model" title="No model yet" text=${job?.error ?? text}>
      ${!hasIntents && html`<${Button} kind="primary" href="/explore">Explore the clusters<//>`}
    <//>
  `;
}

function RunView({ id, runs }) {
  const query = useQuery();
  const answer = useData(`runs/${id}`, { once: true });
  const view = query.view in FINDINGS ? query.view : "scores";
  function draw(run) {
    const counts = { confusions: run.report?.confused_pairs.length };
    const tabs = Object.entries(FINDINGS).map(([name, { label }]) => ({
      label,
      href: link("/model", { run: query.run, view: name }),
      isCurrent: name === view,
      count: counts[name],
    }));
    return html`
      <${Page} label="The model">
        ${run.id !== runs[0].id && html`
          <${Notice}><span class="grow">This is an earlier run.</span><${Button} href="/model">Show the latest<//><//>
        `}
        ${run.headline && html`<${Headline} run=${run} />`}
        <${TryIt} run=${run} />
        ${run.report ? html`
          <div><${Tabs} label="Findings" tabs=${tabs} /></div>
          <${FINDINGS[view].Component} run=${run} runs=${runs} />
        ` : html`<${Notice} tone="warning">There are too few examples to test on. Label more, then train again.<//>`}
      <//>
    `;
  }
  return html`<${Loaded} answer=${answer}>${draw}<//>`;
}

function Headline({ run }) {
  const { routing, explanation } = run.headline;
  const [report, change] = run.traffic ? [run.traffic, run.traffic_change] : [run.report, run.change];
  const moved = (name) => html`<${Change} change=${change?.figures.find((figure) => figure.name === name)} />`;
  return html`
    <div class="stack tight">
      <div class="figures">
        <${Figure} label="Routed rightly" value=${percent(routing.right)}>
          likely ${routing.interval.map(percent).join(" to ")} ${moved("routed_rightly")}
        <//>
        <${Figure} label="Misrouted" value=${percent(routing.misrouted)}>to a wrong intent<//>
        <${Figure} label="Rejected" value=${percent(routing.rejected)}>though it has the intent<//>
        <${Figure} label="Macro F1" value=${score(report.macro_f1)}>each intent counts alike ${moved("macro_f1")}<//>
        <${Figure} label="SLU metric" value=${score(report.slu_metric)}>how clearly right ${moved("slu_metric")}<//>
      </div>
      <small class="muted">${explanation} ${change && `Against the run before: ${VERDICTS[change.verdict].toLowerCase()}.`}</small>
    </div>
  `;
}

function TrainDialog() {
  const [options, setOptions] = useState({ method: "default", level: "intent", strictness: "normal" });
  const methods = useData("methods", { once: true }).data ?? {};
  const field = (name, choices) => ({
    value: options[name],
    choices: choices.map((choice) => [choice, name === "method" ? choice : sentenceCase(choice)]),
    onChange: (value) => setOptions({ ...options, [name]: value }),
  });
  return html`
    <${FormDialog} title="Train with options" submit="Train" onSubmit=${() => void startJob("train", options)}>
      <${SelectField}
        label="Strictness" hint="A stricter model misroutes less and rejects more."
        ...${field("strictness", ["lenient", "normal", "strict", "strictest"])}
      />
      <${SelectField} label="Detect each" ...${field("level", ["intent", "domain"])} />
      <${SelectField} label="Method" hint=${methods[options.method]} ...${field("method", Object.keys(methods))} />
    <//>
  `;
}
