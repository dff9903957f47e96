import { Button } from "../../components/button.js";
import { Card, Figure, Score, Table } from "../../components/layout.js";
import { Notice } from "../../components/states.js";
import { ago, counted, number, percent, score, utterances } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { link, linkHere } from "../../lib/router.js";
import { LogShares, MuchLeft } from "./log-shares.js";
import { Answer, Change, strictnessWords, verdictWords } from "./parts.js";
import { TryIt } from "./try-it.js";

export function Scores(test) {
  return html`
    <${test.report.basis === "draft" ? NoHeadline : Headline} ...${test} />
    <${MuchLeft} run=${test.run} />
    <${TryIt} run=${test.run} />
    <${IntentScores} ...${test} />
    <${LogShares} run=${test.run} />
  `;
}

function NoHeadline({ report }) {
  return html`
    <${Notice}>
      <span class="grow">
        <strong>It agrees with the draft on ${percent(report.routing.right)}, which is not its accuracy.</strong>
        ${" "}${report.caption}
      </span>
      <${Button} href="/label?view=sample">Traffic sample<//>
    <//>
  `;
}

function Headline({ run, report, change }) {
  const { routing } = report;
  // Where the runs share only part of this test, a change on that part does not belong beside the whole's figure.
  const changes = change?.utterances === report.utterances ? change.figures : [];
  const moved = (name, inPoints) =>
    html`<${Change} change=${changes.find((figure) => figure.name === name)} inPoints=${inPoints} />`;
  const unverified = linkHere({ view: "log", unverified: true });
  return html`
    <div class="stack tight">
      <div class="figures">
        <${Figure} label="Routed rightly" value=${percent(routing.right)}>
          likely ${routing.interval.map(percent).join(" to ")} ${moved("routed_rightly", true)}
        <//>
        <${Figure} label="Misrouted" value=${percent(routing.misrouted)}>to a wrong intent<//>
        <${Figure} label="Rejected" value=${percent(routing.rejected)}>though it has the intent<//>
        ${
          routing.unverified > 0 &&
          html`
            <${Figure} label="Unverified" value=${percent(routing.unverified)}>
              <a class="link" href=${unverified}>may be wrong: check</a>
            <//>
          `
        }
        <${Figure} label="Macro F1" value=${score(report.macro_f1)}>each intent counts alike ${moved("macro_f1")}<//>
        <${Figure} label="SLU metric" value=${score(report.slu_metric)}>how clearly right ${moved("slu_metric")}<//>
      </div>
      <small class="muted">
        Run ${run.id}, ${ago(run.at)}, learnt from ${counted(run.examples, "example")}, with strictness${" "}
        ${strictnessWords(run)}. ${run.model && `Its answers carry the id ${run.model}.`} ${report.caption}
      </small>
      ${change && html`<${Comparison} change=${change} />`}
    </div>
  `;
}

function Comparison({ change }) {
  const routed = change.figures.find(({ name }) => name === "routed_rightly");
  const added = change.new;
  const ofNew =
    added?.routing && `New intents: ${percent(added.routing.right)} of ${utterances(added.utterances)} routed rightly.`;
  const taken = added?.taken > 0 && `They took ${utterances(added.taken)} from old intents; check those labels.`;
  return html`
    <small class="muted">
      Against the run before: ${verdictWords(change.verdict, added?.intents.length).toLowerCase()}. On${" "}
      ${utterances(change.utterances)} that both were tested on, routed rightly went from${" "}
      ${percent(routed.before)} to ${percent(routed.after)}. ${ofNew} ${taken}
    </small>
  `;
}

function IntentScores({ run, report, change }) {
  // Drafted rows are the clearest cases, so only an error on them says anything.
  const isDraft = report.basis === "draft";
  const rows = report.intents.filter(({ support, f1 }) => !isDraft || (support && f1 < 1));
  if (!rows.length) {
    return html`<p class="muted">
      It confuses none of the drafted intents. Try it on a request of your own, then take <a href="/">the next step</a>.
    </p>`;
  }
  const changes = new Map(change?.intents.map((it) => [it.name, it]));
  const figure = (title, name) => ({ title, kind: "number", cell: (row) => (row.support ? score(row[name]) : "–") });
  const moved = ({ intent }) =>
    change.new?.intents.includes(intent) ? "New" : html`<${Change} change=${changes.get(intent)} />`;
  const tools = ({ intent }) => html`
    <span class="row">
      <${Button} kind="quiet" href=${linkHere({ view: "log", intent })}>Errors<//>
      ${
        run.intent_ids[intent] &&
        html` <${Button} kind="quiet" href=${link("/find", { intent: run.intent_ids[intent] })}>Find more<//> `
      }
    </span>
  `;
  const ofChange = change ? " Change is on the utterances that both runs were tested on." : "";
  const columns = [
    { title: "Intent", cell: ({ intent }) => html`<${Answer} run=${run} names=${[intent]} />` },
    { title: "Tested", kind: "number", cell: ({ support }) => number(support) },
    figure("Precision", "precision"),
    figure("Recall", "recall"),
    { title: "F1", kind: "number", cell: ({ f1, support }) => html`<${Score} value=${support ? f1 : null} />` },
    change && { title: "Change", kind: "number", cell: moved },
    figure("SLU metric", "slu_metric"),
    { title: "Fix", kind: "tools", cell: tools },
  ];
  return html`
    <${Card}
      flush
      title=${isDraft ? "Intents with errors, worst first" : "Each intent, worst first"}
      note="Low recall asks for more examples; low precision, for a look at its errors.${ofChange}"
    >
      <${Table} columns=${columns} rows=${rows} />
    <//>
  `;
}
