import { Button, Tabs, tabsOf } from "../../components/button.js";
import { Card, Table } from "../../components/layout.js";
import { Loaded } from "../../components/states.js";
import { useData } from "../../lib/data.js";
import { number, score, utterances } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { adjustQuery, linkHere, useQuery } from "../../lib/router.js";
import { Answer, UtteranceLink } from "./parts.js";

const PAGE_SIZE = 50;

export function TestLog({ run, report }) {
  const { intent, all, unverified, from } = useQuery();
  const kinds = {
    errors: { label: "Errors" },
    unverified: { label: "Unverified", count: report.unverified },
    all: { label: "All" },
  };
  const kind = (all && "all") || (unverified && "unverified") || "errors";
  const offset = Number(from) || 0;
  const traffic = report.basis === "traffic_sample";
  const query = { intent, traffic, only: kind !== "all" && kind, offset, limit: PAGE_SIZE };
  const answer = useData(`runs/${run.id}/log`, { query, once: true });
  const everyIntent = () => adjustQuery({ intent: null, from: null });
  const linkTo = (name) => linkHere({ all: name === "all", unverified: name === "unverified", from: null });
  const tools = html`
    ${intent && html`<${Button} icon="close" onClick=${everyIntent}>Only ${intent}<//>`}
    <${Tabs} label="Answers" tabs=${tabsOf(kinds, kind, linkTo)} />
  `;
  const why = kind === "unverified" ? "These got a further intent that nobody has confirmed or refused. " : "";
  const draw = ({ total, rows }) => html`
    ${rows.length > 0 && html`<${LogTable} run=${run} rows=${rows} />`}
    <footer class="row">
      <span class="grow muted"
        >${total ? `${number(offset + 1)} to ${number(offset + rows.length)} of ${utterances(total)}` : "None."}</span
      >
      <${Button} href=${linkHere({ from: offset - PAGE_SIZE })} disabled=${offset < PAGE_SIZE}>Previous<//>
      <${Button} href=${linkHere({ from: offset + PAGE_SIZE })} disabled=${offset + PAGE_SIZE >= total}>Next<//>
    </footer>
  `;
  return html`
    <${Card} flush title="Test log, worst first" note="${why}Choose an utterance to change its labels." tools=${tools}>
      <${Loaded} answer=${answer}>${draw}<//>
    <//>
  `;
}

export function LogTable({ run, rows }) {
  const columns = [
    { title: "Utterance", kind: "wide", cell: (row) => html`<${UtteranceLink} id=${row.id} text=${row.text} />` },
    { title: "Labelled", cell: ({ truth }) => html`<${Answer} run=${run} names=${truth} />` },
    { title: "Model said", cell: ({ intents }) => html`<${Answer} run=${run} names=${intents} />` },
    { title: "SLU score", kind: "number", cell: ({ slu_score }) => score(slu_score) },
  ];
  return html`<${Table} columns=${columns} rows=${rows} />`;
}
