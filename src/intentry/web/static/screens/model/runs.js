import { Card, Table } from "../../components/layout.js";
import { useData } from "../../lib/data.js";
import { ago, number, percent, score } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { link } from "../../lib/router.js";
import { Answer, BASES, UtteranceLink, strictnessName, verdictWords } from "./parts.js";

const CHANGES_SHOWN = 25;

/** Version 0.1.0 kept held-out figures beside a headline from the sample. */
const isMixed = ({ basis, headline }) => !basis && headline?.basis === "traffic_sample";

const RUN_COLUMNS = [
  {
    title: "Run",
    cell: ({ id }) => html`<a class="link" href=${link("/model", { run: id, view: "runs" })}>Run ${id}</a>`,
  },
  { title: "Model", cell: ({ model }) => (model ? html`<code>${model}</code>` : "–") },
  { title: "When", cell: ({ at }) => ago(at) },
  { title: "Method", cell: ({ method, level }) => (level === "domain" ? `${method}, on domains` : method) },
  { title: "Strictness", cell: ({ strictness }) => strictnessName(strictness) ?? "–" },
  { title: "Examples", kind: "number", cell: ({ examples }) => number(examples) },
  { title: "Measured on", cell: ({ headline }) => BASES[headline?.basis] ?? "–" },
  {
    title: "Routed rightly",
    kind: "number",
    cell: ({ headline }) => (headline ? percent(headline.routing.right) : "–"),
  },
  { title: "Macro F1", kind: "number", cell: (run) => score(isMixed(run) ? null : run.figures.macro_f1) },
  {
    title: "Against the one before",
    cell: ({ verdict, new_intents }) =>
      verdict ? html`<span class=${verdict}>${verdictWords(verdict, new_intents)}</span>` : "–",
  },
];

export function Runs({ run, runs, tests }) {
  const releases = useData("releases").data ?? [];
  function released({ id }) {
    const own = releases.filter((release) => release.run === id);
    return own.some(({ current }) => current) ? html`<span class="better">Now</span>` : own.length ? "Earlier" : "–";
  }
  const changed = (direction) => tests.map((test) => html`<${ChangedAnswers} ...${{ run, direction, ...test }} />`);
  return html`
    <${Card}
      flush
      title="Runs"
      note="Each is compared with the one before, at one strictness and on the utterances that both were tested on."
    >
      <${Table} columns=${[...RUN_COLUMNS, { title: "Released", cell: released }]} rows=${runs} />
    <//>
    ${changed("worse")} ${changed("better")}
  `;
}

function ChangedAnswers({ run, report, change, direction }) {
  const rows = change?.[direction] ?? [];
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
      <${Card} flush title="${number(rows.length)} got ${direction} in run ${run.id}" note=${BASES[report.basis]}>
        <${Table} columns=${columns} rows=${rows.slice(0, CHANGES_SHOWN)} />
      <//>
    `
  );
}
