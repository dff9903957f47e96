import { Button } from "../../components/button.js";
import { CheckField } from "../../components/fields.js";
import { Card, Table } from "../../components/layout.js";
import { Loaded } from "../../components/states.js";
import { useData } from "../../lib/data.js";
import { number, score, utterances } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { adjustQuery, linkHere, useQuery } from "../../lib/router.js";
import { Answer, UtteranceLink } from "./parts.js";

const PAGE_SIZE = 50;

export function TestLog({ run }) {
  const { intent, all, traffic, from } = useQuery();
  const offset = Number(from) || 0;
  const query = { intent, traffic, only: !all && "errors", offset, limit: PAGE_SIZE };
  const answer = useData(`runs/${run.id}/log`, { query, once: true });
  const filter = (changes) => adjustQuery({ ...changes, from: null });
  const tools = html`
    ${intent && html`<${Button} icon="close" onClick=${() => filter({ intent: null })}>Only ${intent}<//>`}
    ${
      run.traffic &&
      html`
        <${CheckField} label="Traffic sample" value=${Boolean(traffic)} onChange=${(on) => filter({ traffic: on })} />
      `
    }
    <${CheckField} label="Errors only" value=${!all} onChange=${(on) => filter({ all: !on })} />
  `;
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
    <${Card} flush title="Test log, worst first" note="Choose an utterance to change its labels." tools=${tools}>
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
