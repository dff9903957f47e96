import { Button } from "../../components/button.js";
import { openDialog } from "../../components/dialog.js";
import { Card, Table } from "../../components/layout.js";
import { Notice } from "../../components/states.js";
import { percent } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { DiscoverDialog } from "../explore/discover-dialog.js";
import { Answer } from "./parts.js";

const MUCH_LEFT = 0.25;

/** Where nearly all is labelled, the rest is the hard cases, and says little about the log. */
const isTelling = (run) => run.log_shares && 10 * run.unlabelled >= run.examples;

/** A good score on the examples must not hide that much of the log gets no answer. */
export function MuchLeft({ run }) {
  if (!isTelling(run) || run.log_shares.left < MUCH_LEFT) return null;
  return html`
    <${Notice}>
      <span class="grow">
        <strong>It leaves ${percent(run.log_shares.left)} of the unlabelled log as out of scope.</strong>
        ${" "}Those requests have no intent yet, or need more examples.
      </span>
      <${Button} onClick=${() => openDialog(DiscoverDialog, { rejected: true })}>Cluster them<//>
    <//>
  `;
}

/** How much of the unlabelled log each intent takes, after what none does. */
export function LogShares({ run }) {
  if (!isTelling(run)) return null;
  const { intents, left, caption } = run.log_shares;
  const taken = Object.entries(intents).flatMap(([name, share]) => (share ? [{ names: [name], share }] : []));
  const rows = [{ names: [], share: left }, ...taken.sort((first, second) => second.share - first.share)];
  const columns = [
    { title: "Answer", cell: ({ names }) => html`<${Answer} run=${run} names=${names} />` },
    { title: "Share", kind: "number", cell: ({ share }) => percent(share) },
  ];
  return html`
    <${Card} flush title="Where the unlabelled log goes" note=${caption}>
      <${Table} columns=${columns} rows=${rows} />
    <//>
  `;
}
