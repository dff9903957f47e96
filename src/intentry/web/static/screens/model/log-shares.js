import { Card, Table } from "../../components/layout.js";
import { percent } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { Answer } from "./parts.js";

/** How much of the unlabelled log each intent takes, after what none does. */
export function LogShares({ run }) {
  if (!run.log_shares) return null;
  const { intents, left, caption } = run.log_shares;
  const taken = Object.entries(intents).map(([name, share]) => ({ names: [name], share }));
  const rows = [{ names: [], share: left }, ...taken.sort((first, second) => second.share - first.share)];
  const columns = [
    { title: "Answer", cell: ({ names }) => html`<${Answer} run=${run} names=${names} />` },
    { title: "Share of the log", kind: "number", cell: ({ share }) => percent(share) },
  ];
  return html`
    <${Card} flush title="Where the log goes" note=${caption}><${Table} columns=${columns} rows=${rows} /><//>
  `;
}
