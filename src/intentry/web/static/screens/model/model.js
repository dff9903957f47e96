import { useState } from "preact/hooks";
import { Button, Tabs, tabsOf } from "../../components/button.js";
import { FormDialog, openDialog } from "../../components/dialog.js";
import { SelectField } from "../../components/fields.js";
import { DownloadButton } from "../../components/files.js";
import { JobWait } from "../../components/job.js";
import { Page, Screen } from "../../components/layout.js";
import { Empty, Loaded, Notice } from "../../components/states.js";
import { useData } from "../../lib/data.js";
import { ago, sentenceCase } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { isRunning, startJob, useJob } from "../../lib/jobs.js";
import { useIntents } from "../../lib/project.js";
import { link, linkHere, useQuery } from "../../lib/router.js";
import { Confusions } from "./confusions.js";
import { Mistakes } from "./doubts.js";
import { LogShares } from "./log-shares.js";
import { BASES, STRICTNESS, strictnessName } from "./parts.js";
import { Releases, openRelease } from "./releases.js";
import { Runs } from "./runs.js";
import { Scores } from "./scores.js";
import { TestLog } from "./test-log.js";
import { TryIt } from "./try-it.js";

const VIEWS = {
  scores: { label: "Scores", Component: Scores },
  confusions: { label: "Confused pairs", Component: Confusions },
  log: { label: "Test log", Component: TestLog },
  mistakes: { label: "Likely mistakes", Component: Mistakes, choosesNoTest: true },
  runs: { label: "Runs", Component: Runs, choosesNoTest: true },
  releases: { label: "Releases", Component: Releases, choosesNoTest: true },
};

export function Model() {
  const query = useQuery();
  const answer = useData("runs");
  const job = useJob("train");
  const runs = answer.data ?? [];
  const shown = runs.find(({ id }) => id === Number(query.run)) ?? runs[0];
  const view = query.view in VIEWS ? query.view : "scores";
  const tabs = tabsOf(VIEWS, view, (name) => link("/model", { run: query.run, basis: query.basis, view: name }));
  const tools = html`
    ${shown && html`<${Tabs} label="Findings" tabs=${tabs} />`}
    <span class="grow" />
    ${shown && html`<${DownloadButton} path=${link("model", { run: shown.id })}>Download model<//>`}
    ${shown && html`<${Button} onClick=${() => openRelease(shown.id)}>Release<//>`}
    <${Button}
      disabled=${isRunning(job)}
      onClick=${() => openDialog(TrainDialog, { kept: runs.length ? runs[0].strictness : STRICTNESS.normal })}
      >Options<//
    >
    <${Button} kind="primary" command="train" disabled=${isRunning(job)} onClick=${() => startJob("train", {})}>
      ${isRunning(job) ? "Training…" : "Train"}
    <//>
  `;
  const draw = () =>
    shown ? html`<${RunView} id=${shown.id} runs=${runs} view=${view} />` : html`<${NoModel} job=${job} />`;
  return html`<${Screen} title="Model" tools=${tools}><${Loaded} answer=${answer}>${draw}<//><//>`;
}

function NoModel({ job }) {
  const hasIntents = useIntents().all.some(({ utterances }) => utterances > 0);
  if (isRunning(job)) return html`<${JobWait} job=${job} />`;
  const text = hasIntents
    ? "Press T to train one on your labels. Its test shows which intents are confused and which labels look wrong."
    : "A model learns from labelled utterances. Draft makes intents and labels from the clusters.";
  return html`
    <${Empty} icon="model" title="No model yet" text=${text}>
      ${
        !hasIntents &&
        html`
          <${Button} kind="primary" href="/draft">Draft intents<//>
          <${Button} href="/explore">Explore the clusters<//>
        `
      }
    <//>
  `;
}

/** A run's tests, the headline's first. A view shows one of them, so that all its figures have one basis. */
function testsOf(run) {
  const tests = [
    { report: run.report, change: run.change },
    { report: run.traffic, change: run.traffic_change },
  ].filter(({ report }) => report);
  return run.headline?.basis === "traffic_sample" ? tests.reverse() : tests;
}

function RunView({ id, runs, view }) {
  const answer = useData(`runs/${id}`, { once: true });
  const draw = (run) => html`
    <${Page} key=${view} label="The model">
      ${
        run.id !== runs[0].id &&
        html`
          <${Notice}>
            <span class="grow">This is run ${run.id}, from ${ago(run.at)}.</span>
            <${Button} href=${linkHere({ run: null })}>Show the latest<//>
          <//>
        `
      }
      <${Findings} run=${run} runs=${runs} ...${VIEWS[view]} />
    <//>
  `;
  return html`<${Loaded} answer=${answer}>${draw}<//>`;
}

function Findings({ run, runs, Component, choosesNoTest }) {
  const { basis } = useQuery();
  const tests = testsOf(run);
  const test = tests.find(({ report }) => report.basis === basis) ?? tests[0];
  if (!test && !choosesNoTest) {
    return html`
      <${Notice} tone="warning">There are too few examples to test on. Label more, then train again.<//>
      <${TryIt} run=${run} />
      <${LogShares} run=${run} />
    `;
  }
  const tabs = tests.map(({ report }) => ({
    label: BASES[report.basis],
    count: report.utterances,
    href: linkHere({ basis: report.basis, from: null }),
    isCurrent: report === test.report,
  }));
  return html`
    ${
      !choosesNoTest &&
      (tests.length > 1 || Component !== Scores) &&
      html`<div class="row"><span class="muted">Measured on</span><${Tabs} label="Basis" tabs=${tabs} /></div>`
    }
    <${Component} run=${run} runs=${runs} tests=${tests} ...${test} />
  `;
}

function TrainDialog({ kept }) {
  const current = String(strictnessName(kept) ?? "as before");
  const [options, setOptions] = useState({ method: "default", level: "intent", strictness: current });
  const strictness = options.strictness === current ? null : options.strictness;
  const methods = useData("methods", { once: true }).data ?? {};
  const field = (name, choices) => ({
    value: options[name],
    choices: choices.map((choice) => [choice, name === "method" ? choice : sentenceCase(choice)]),
    onChange: (value) => setOptions({ ...options, [name]: value }),
  });
  const start = () => void startJob("train", { ...options, strictness });
  return html`
    <${FormDialog} title="Train with options" submit="Train" onSubmit=${start}>
      <${SelectField}
        label="Strictness"
        hint="A stricter model misroutes less and rejects more. Later runs keep it."
        ...${field("strictness", [...new Set([...Object.keys(STRICTNESS), current])])}
      />
      <${SelectField} label="Detect each" ...${field("level", ["intent", "domain"])} />
      <${SelectField} label="Method" hint=${methods[options.method]} ...${field("method", Object.keys(methods))} />
    <//>
  `;
}
