// What a language model has proposed, for a person to accept. The browser never asks it anything.

import { useData } from "../lib/data.js";
import { counted } from "../lib/format.js";
import { html } from "../lib/html.js";
import { save } from "../lib/saves.js";
import { Button } from "./button.js";
import { Dialog, openDialog } from "./dialog.js";
import { Table } from "./layout.js";
import { Loaded } from "./states.js";
import { UtteranceText } from "./utterance.js";

const KINDS = {
  name: {
    noun: "proposed name",
    about: "Now called",
    effect: "Accepting renames a drafted intent, or makes an intent of a cluster.",
  },
  tidy: { noun: "proposed answer", about: "Are these one intent?", effect: "Accepting makes it your answer." },
};
const EXAMPLES = 3;

function useProposals(kind) {
  const answer = useData("proposals");
  return { ...answer, data: answer.data?.filter((proposal) => proposal.kind === kind) };
}

/** It shows only while there are proposals of this kind. */
export function ProposalsButton({ kind }) {
  const count = useProposals(kind).data?.length;
  const open = () => openDialog(Proposals, { kind });
  return count > 0 && html`<${Button} icon="suggestions" onClick=${open}>${counted(count, KINDS[kind].noun)}<//>`;
}

const accept = ({ key, about }) => save("proposals/accept", { key }, { what: `Accept the proposal for ${about}` });
const quote = (text) => html`<li><${UtteranceText} text=${text} /></li>`;
const side = (texts) =>
  html`<ul>
    ${texts.slice(0, EXAMPLES).map(quote)}
  </ul>`;

const columnsOf = (kind) => [
  {
    title: KINDS[kind].about,
    cell: ({ about, examples }) => html`
      <strong><bdi>${about}</bdi></strong>
      <div class="examples muted">${examples.map(side)}</div>
    `,
  },
  {
    title: "Proposal",
    kind: "says",
    cell: ({ says, proposer }) => html`
      <p dir="auto">${says}</p>
      <small class="muted">by <bdi>${proposer}</bdi></small>
    `,
  },
  {
    title: "Accept",
    kind: "tools",
    cell: (proposal) => html`<${Button} icon="check" onClick=${() => accept(proposal)}>Accept<//>`,
  },
];

function Proposals({ kind }) {
  const draw = (rows) => html`
    <p class="muted">
      ${rows.length ? `${KINDS[kind].effect} Pass over any that is wrong.` : "Nothing is left to review."}
    </p>
    <${Table} columns=${columnsOf(kind)} rows=${rows} idOf=${(row) => row.key} />
  `;
  return html`
    <${Dialog} wide title="What the language model proposes">
      <div class="dialog-body proposals ${kind}-proposals"><${Loaded} answer=${useProposals(kind)}>${draw}<//></div>
    <//>
  `;
}
