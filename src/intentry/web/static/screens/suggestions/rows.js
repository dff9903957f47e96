// The open suggestions, which an editor works through from the top.

import { Button } from "../../components/button.js";
import { openDialog } from "../../components/dialog.js";
import { AnswerChip, IntentChip, IntentPicker } from "../../components/intent.js";
import { Empty } from "../../components/states.js";
import { UtteranceText } from "../../components/utterance.js";
import { score, utterances } from "../../lib/format.js";
import { classes, html } from "../../lib/html.js";
import { useCursor, useSteadyRows } from "../../lib/lists.js";
import { useIntents } from "../../lib/project.js";
import { save } from "../../lib/saves.js";

export const ROWS = 100;

const idOf = ({ proposer, utterance_id, intent_id }) => `${utterance_id} ${intent_id} ${proposer}`;

export function SuggestionRows({ rows: found, namesProposer }) {
  const rows = useSteadyRows(found, idOf);
  const cursor = useCursor(rows.ids);
  function decided(step) {
    rows.decide([cursor.id], step);
    cursor.movePast(cursor.id);
  }
  if (!rows.shown.length) {
    return html`<${Empty} title="Nothing waits here" text="No suggestion of this kind is left to check." />`;
  }
  const line = ({ id, row, props }) => html`
    <li
      key=${id}
      class=${classes("suggestion", id === cursor.id && "current")}
      onClickCapture=${() => cursor.moveTo(id)}
      ...${props}
    >
      <${Line} row=${row} namesProposer=${namesProposer} />
    </li>
  `;
  return html`
    <div class="scroll" ref=${cursor.ref} tabindex="0" ...${rows.listProps}>
      <ul class="rows">
        ${rows.shown.map(line)}
      </ul>
      ${found.length === ROWS && html`<p class="list-end">These are the first ${ROWS}. More come as you decide.</p>`}
    </div>
    <footer>${rows.ids.length > 0 && html`<${Decisions} row=${rows.get(cursor.id)} decided=${decided} />`}</footer>
  `;
}

function Line({ row, namesProposer }) {
  const remarks = [
    row.utterances > 1 && utterances(row.utterances),
    row.labelled.length > 0 && `Labelled ${row.labelled.join(" and ")}`,
    namesProposer && `From ${row.proposer}`,
    row.agreed === false && `The audit says ${row.second_opinion.join(" and ") || "out of scope"}`,
  ].filter(Boolean);
  return html`
    <div class="line">
      <div class="grow">
        <${UtteranceText} text=${row.text} />
        ${remarks.length > 0 && html`<small class="muted"><bdi>${remarks.join(" · ")}</bdi></small>`}
      </div>
      <span class="labels">
        ${row.agreed === true && html`<span class="chip good">Agreed</span>`}
        ${row.agreed === false && html`<span class="chip warning">Doubted</span>`}
        ${row.intent_id ? html`<${IntentChip} id=${row.intent_id} />` : html`<${AnswerChip} value="out_of_scope" />`}
      </span>
      <span class="count">${score(row.probability)}</span>
    </div>
  `;
}

function Decisions({ row, decided }) {
  const intents = useIntents();
  const { proposer, utterance_id: utterance, intent_id: intent } = row;
  const what = `Label “${row.text}”`;
  const decide = (accept) => () => decided(save("suggestions", { proposer, utterance, intent, accept }, { what }));
  const answer = (said) => decided(save("labels/answer", { family: utterance, only: row.members, ...said }, { what }));
  const choose = () =>
    openDialog(IntentPicker, {
      title: "Give it this intent, and no other",
      first: (row.second_opinion ?? []).map((name) => intents.named(name)?.id),
      onPick: ({ id }) => answer({ intents: [id] }),
    });
  return html`
    <${Button} kind="primary" command="accept" onClick=${decide(true)}>Accept<//>
    <${Button} command="reject" disabled=${!intent} onClick=${decide(false)}>Refuse<//>
    <${Button} command="otherIntent" onClick=${choose}>Another intent<//>
    <${Button} command="outOfScope" onClick=${() => answer({ mark: "out_of_scope" })}>Out of scope<//>
  `;
}
