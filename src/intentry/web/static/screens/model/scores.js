import { Button } from "../../components/button.js";
import { Card, Meter, Table } from "../../components/layout.js";
import { number, score } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { link } from "../../lib/router.js";
import { Answer, Change } from "./parts.js";

export function Scores({ run }) {
  const changes = new Map(run.change?.intents.map((change) => [change.name, change]));
  const figure = (title, name) => ({ title, kind: "number", cell: (row) => (row.support ? score(row[name]) : "–") });
  const tools = ({ intent }) => html`
    <span class="row">
      <${Button} kind="quiet" href=${link("/model", { run: run.id, view: "log", intent })}>Errors<//>
      ${run.intent_ids[intent] && html`
        <${Button} kind="quiet" href=${link("/find", { intent: run.intent_ids[intent] })}>Find more<//>
      `}
    </span>
  `;
  const columns = [
    { title: "Intent", cell: ({ intent }) => html`<${Answer} run=${run} names=${[intent]} />` },
    { title: "Tested", kind: "number", cell: ({ support }) => number(support) },
    figure("Precision", "precision"),
    figure("Recall", "recall"),
    { title: "F1", cell: ({ f1, support }) => (support ? html`<span class="row scored">${score(f1)}<${Meter} share=${f1} /></span>` : "–") },
    run.change && { title: "Change", kind: "number", cell: ({ intent }) => html`<${Change} change=${changes.get(intent)} />` },
    figure("SLU metric", "slu_metric"),
    { title: "Fix", kind: "tools", cell: tools },
  ];
  return html`
    <${Card} flush title="Each intent, worst first" note="Low recall asks for more examples; low precision, for a look at its errors.">
      <${Table} columns=${columns} rows=${run.report.intents} />
    <//>
  `;
}
