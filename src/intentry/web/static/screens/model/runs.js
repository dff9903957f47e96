import { Card, Table } from "../../components/layout.js";
import { ago, number, percent, score } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { link } from "../../lib/router.js";
import { Answer, UtteranceLink, VERDICTS } from "./parts.js";

const CHANGES_SHOWN = 25;

const RUN_COLUMNS = [
  {
    title: "Run",
    cell: ({ id }) => html`<a class="link" href=${link("/model", { run: id, view: "runs" })}>Run ${id}</a>`,
  },
  { title: "When", cell: ({ at }) => ago(at) },
  { title: "Method", cell: ({ method, level }) => (level === "domain" ? `${method}, on domains` : method) },
  { title: "Examples", kind: "number", cell: ({ examples }) => number(examples) },
  {
    title: "Routed rightly",
    kind: "number",
    cell: ({ headline }) => (headline ? percent(headline.routing.right) : "–"),
  },
  { title: "Macro F1", kind: "number", cell: ({ figures }) => score(figures.macro_f1) },
  {
    title: "Against the one before",
    cell: ({ verdict }) => html`<span class=${verdict}>${VERDICTS[verdict] ?? "–"}</span>`,
  },
];

export function Runs({ run, runs }) {
  return html`
    <${Card}
      flush
      title="Runs"
      note="Each is compared with the one before, on the utterances that both were tested on."
    >
      <${Table} columns=${RUN_COLUMNS} rows=${runs} />
    <//>
    <${ChangedAnswers} run=${run} direction="worse" />
    <${ChangedAnswers} run=${run} direction="better" />
  `;
}

function ChangedAnswers({ run, direction }) {
  const rows = run.change?.[direction] ?? [];
  const answer = (title, name) => ({ title, cell: (row) => html`<${Answer} run=${run} names=${row[name]} />` });
  const columns = [
    { title: "Utterance", kind: "wide", cell: ({ id, text }) => html`<${UtteranceLink} id=${id} text=${text} />` },
    answer("Labelled", "truth"),
    answer("Before", "before"),
    answer("Now", "after"),
  ];
  return (
    rows.length > 0 &&
    html`
      <${Card} flush title="${number(rows.length)} got ${direction} in run ${run.id}">
        <${Table} columns=${columns} rows=${rows.slice(0, CHANGES_SHOWN)} />
      <//>
    `
  );
}
