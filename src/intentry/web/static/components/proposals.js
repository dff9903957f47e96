// What a language model has proposed, for a person to accept. The browser never asks it anything.

import { useData } from "../lib/data.js";
import { counted } from "../lib/format.js";
import { html } from "../lib/html.js";
import { save } from "../lib/saves.js";
import { Button } from "./button.js";
import { Dialog, openDialog } from "./dialog.js";
import { Table } from "./layout.js";
import { UtteranceText } from "./utterance.js";

const NOUNS = { name: "proposed name", tidy: "proposed answer" };
const EXAMPLES = 3;

const useProposals = (kind) => (useData("proposals").data ?? []).filter((proposal) => proposal.kind === kind);

/** It shows only while there are proposals of this kind. */
export function ProposalsButton({ kind }) {
  const { length } = useProposals(kind);
  const open = () => openDialog(Proposals, { kind });
  return length > 0 && html`<${Button} icon="review" onClick=${open}>${counted(length, NOUNS[kind])}<//>`;
}

const accept = ({ key, about }) => save("proposals/accept", { key }, { what: `Accept the proposal for ${about}` });
const quote = (text) => html`<p class="muted"><${UtteranceText} text=${text} /></p>`;
const side = (texts) => html`<div>${texts.slice(0, EXAMPLES).map(quote)}</div>`;

const COLUMNS = [
  {
    title: "About",
    cell: ({ about, examples }) => html`
      <strong><bdi>${about}</bdi></strong>
      <div class="stack">${examples.map(side)}</div>
    `,
  },
  {
    title: "Proposal",
    cell: ({ says, proposer }) => html`
      <p dir="auto">${says}</p>
      <p class="muted"><bdi>${proposer}</bdi></p>
    `,
  },
  {
    title: "Accept",
    kind: "tools",
    cell: (proposal) => html`<${Button} icon="check" onClick=${() => accept(proposal)}>Accept<//>`,
  },
];

function Proposals({ kind }) {
  const rows = useProposals(kind);
  return html`
    <${Dialog} wide title="What the language model proposes">
      <div class="dialog-body">
        <${Table} columns=${COLUMNS} rows=${rows} idOf=${(row) => row.key} />
        ${rows.length === 0 && html`<p class="muted">Nothing is left to review.</p>`}
      </div>
    <//>
  `;
}
