import { Button } from "../../components/button.js";
import { Card, Figure, Score, Table } from "../../components/layout.js";
import { ago, counted, number, percent, score } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { link } from "../../lib/router.js";
import { Answer, Change, VERDICTS } from "./parts.js";
import { TryIt } from "./try-it.js";

export function Scores({ run }) {
  return html`
    ${run.headline && html`<${Headline} run=${run} />`}
    <${TryIt} run=${run} />
    <${IntentScores} run=${run} />
  `;
}

function Headline({ run }) {
  const { routing, explanation } = run.headline;
  const [report, change] = run.traffic ? [run.traffic, run.traffic_change] : [run.report, run.change];
  const moved = (name) => html`<${Change} change=${change?.figures.find((figure) => figure.name === name)} />`;
  const origin = `Run ${run.id}, ${ago(run.at)}, on ${counted(run.examples, "example")}`;
  const verdict = change && ` (against the run before: ${VERDICTS[change.verdict].toLowerCase()})`;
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
      <small class="muted">${origin}${verdict}. ${explanation}</small>
    </div>
  `;
}

function IntentScores({ run }) {
  const changes = new Map(run.change?.intents.map((change) => [change.name, change]));
  const figure = (title, name) => ({ title, kind: "number", cell: (row) => (row.support ? score(row[name]) : "–") });
  const moved = ({ intent }) => html`<${Change} change=${changes.get(intent)} />`;
  const tools = ({ intent }) => html`
    <span class="row">
      <${Button} kind="quiet" href=${link("/model", { run: run.id, view: "log", intent })}>Errors<//>
      ${
        run.intent_ids[intent] &&
        html` <${Button} kind="quiet" href=${link("/find", { intent: run.intent_ids[intent] })}>Find more<//> `
      }
    </span>
  `;
  const columns = [
    { title: "Intent", cell: ({ intent }) => html`<${Answer} run=${run} names=${[intent]} />` },
    { title: "Tested", kind: "number", cell: ({ support }) => number(support) },
    figure("Precision", "precision"),
    figure("Recall", "recall"),
    { title: "F1", kind: "number", cell: ({ f1, support }) => html`<${Score} value=${support ? f1 : null} />` },
    run.change && { title: "Change", kind: "number", cell: moved },
    figure("SLU metric", "slu_metric"),
    { title: "Fix", kind: "tools", cell: tools },
  ];
  return html`
    <${Card}
      flush
      title="Each intent, worst first"
      note="Low recall asks for more examples; low precision, for a look at its errors."
    >
      <${Table} columns=${columns} rows=${run.report.intents} />
    <//>
  `;
}
