import { Button } from "../../components/button.js";
import { intentLink } from "../../components/intent.js";
import { Card } from "../../components/layout.js";
import { Empty } from "../../components/states.js";
import { html } from "../../lib/html.js";
import { useIntents } from "../../lib/project.js";
import { link } from "../../lib/router.js";
import { LogTable } from "./test-log.js";

const UTTERANCES_SHOWN = 5;

export function Confusions({ run, report }) {
  const pairs = report.confused_pairs;
  if (!pairs.length) return html`<${Empty} title="No confused pairs" text="The model keeps your intents apart." />`;
  return pairs.map((pair) => html`<${Pair} run=${run} pair=${pair} />`);
}

function Pair({ run, pair }) {
  const intents = useIntents();
  const [first, second] = [pair.first, pair.second].map((name) => intents.get(run.intent_ids[name]));
  const tools =
    first &&
    second &&
    html`
      ${pair.advice === "add_examples" && html`<${Button} href=${link("/find", { intent: first.id })}>Find more<//>`}
      <${Button} icon="compare" href=${intentLink(first.id, { with: second.id })}>Side by side<//>
    `;
  const title = html`<bdi>${pair.first}</bdi> and <bdi>${pair.second}</bdi>`;
  return html`
    <${Card} flush title=${title} note=${pair.suggestion} tools=${tools}>
      <${LogTable} run=${run} rows=${pair.utterances.slice(0, UTTERANCES_SHOWN)} />
    <//>
  `;
}
