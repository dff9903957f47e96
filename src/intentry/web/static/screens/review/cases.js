// Two lists that an editor works through from the top.

import { NewIntentDialog } from "../../components/bulk.js";
import { Button } from "../../components/button.js";
import { openDialog } from "../../components/dialog.js";
import { AnswerChip, IntentPicker, Labels } from "../../components/intent.js";
import { Empty } from "../../components/states.js";
import { UtteranceText } from "../../components/utterance.js";
import { utterances as countedUtterances } from "../../lib/format.js";
import { classes, html } from "../../lib/html.js";
import { useCommands } from "../../lib/keys.js";
import { useCursor, useSteadyRows } from "../../lib/lists.js";
import { NOTE_KINDS, useIntents } from "../../lib/project.js";
import { save } from "../../lib/saves.js";

/**
 * Each case has an `id` and a `family`. `details` draws the rest of one, and `actions` the current one's buttons.
 * Both are given `decided`, to call with the step of a ruling.
 */
function Cases({ label, cases, details, actions }) {
  const rows = useSteadyRows(cases, ({ id }) => id);
  const cursor = useCursor(rows.ids);
  const decided = (id) => (step) => {
    rows.decide([id], step);
    cursor.movePast(id);
  };
  const row = ({ id, row: found, props }) => html`
    <li
      key=${id}
      class=${classes("case", id === cursor.id && "current")}
      onClickCapture=${() => cursor.moveTo(id)}
      ...${props}
    >
      <div class="spread">
        <strong><${UtteranceText} text=${found.family.text} entities=${found.family.entities} /></strong>
        ${found.family.size > 1 && html`<span class="count">${countedUtterances(found.family.size)}</span>`}
      </div>
      ${details(found, decided(id), id === cursor.id)}
    </li>
  `;
  return html`
    <section class="pane" aria-label=${label}>
      <div class="scroll" ref=${cursor.ref} tabindex="0" ...${rows.listProps}>
        <ul class="rows">
          ${rows.shown.map(row)}
        </ul>
      </div>
      <footer>${rows.ids.length > 0 && actions(rows.get(cursor.id), decided(cursor.id))}</footer>
    </section>
  `;
}

/** `settle` is given `{ intents }` or `{ mark }`. */
function Rulings({ title, settle }) {
  const choose = () => openDialog(IntentPicker, { title, onPick: ({ id }) => settle({ intents: [id] }) });
  return html`
    <${Button} command="addToIntent" onClick=${choose}>${title}<//>
    <${Button} command="outOfScope" onClick=${() => settle({ mark: "out_of_scope" })}>Out of scope<//>
    <${Button} command="ignore" onClick=${() => settle({ mark: "ignored" })}>Ignore<//>
  `;
}

const settle = ({ text }, selection, ruling) =>
  save("labels/settle", { selection, ...ruling }, { what: `Settle “${text}”` });

export function Notes({ notes }) {
  if (!notes.length) {
    return html`<${Empty}
      title="Nothing has been passed on"
      text="What anyone marks in Label as unsure, or as needing a new intent, waits here."
    />`;
  }
  const note = ({ kind, author, text, family }) => html`
    <p class="row wrap">
      <span class="chip warning">${NOTE_KINDS[kind]}</span><${Labels} of=${family} />
      <bdi class="muted">${author}${text && ":"}</bdi><bdi>${text}</bdi>
    </p>
  `;
  function actions({ utterance, family }, decided) {
    const resolve = () => decided(save("notes/resolve", { utterance }, { what: `Close the note on “${family.text}”` }));
    const rule = (ruling) => decided(settle(family, { families: [utterance] }, ruling));
    const create = () => openDialog(NewIntentDialog, { choice: { families: [utterance], done: decided } });
    return html`
      <${Button} kind="primary" command="newIntent" onClick=${create}>New intent<//>
      <${Rulings} title="Give it an intent" settle=${rule} />
      <${Button} command="remove" onClick=${resolve}>Back to the queue<//>
    `;
  }
  // One ruling answers all the notes on an utterance, so they are one case.
  const cases = [...Map.groupBy(notes, ({ utterance }) => utterance)].map(([id, all]) => ({ ...all[0], id, all }));
  const details = ({ all }) => all.map(note);
  return html`<${Cases} label="Passed on" cases=${cases} details=${details} actions=${actions} />`;
}

export function Disagreements({ disagreements }) {
  if (!disagreements.length) {
    return html`<${Empty}
      title="No disagreements"
      text="When two people answer differently, neither answer trains until you settle it here."
    />`;
  }
  const details = (found, decided, isCurrent) => html`<${Answers} ...${{ found, decided, isCurrent }} />`;
  const actions = ({ family, utterances }, decided) => html`
    <${Rulings} title="Another intent" settle=${(ruling) => decided(settle(family, { utterances }, ruling))} />
    <small class="muted">Or press the number of the right answer. What each person said stays on record.</small>
  `;
  const cases = disagreements.map((found) => ({ ...found, id: found.family.id }));
  return html`<${Cases} label="Disagreements" cases=${cases} details=${details} actions=${actions} />`;
}

function Answers({ found: { family, utterances, answers }, decided, isCurrent }) {
  const known = useIntents();
  const isRuling = (answer) => Boolean(answer?.mark || answer?.intents.length);
  const take = ({ intents, mark }) => decided(settle(family, { utterances }, mark ? { mark } : { intents }));
  useCommands({ toggleIntent: isCurrent && ((digit) => isRuling(answers[digit - 1]) && take(answers[digit - 1])) });
  const line = (answer, index) => html`
    <li class="row">
      <${Button} disabled=${!isRuling(answer)} onClick=${() => take(answer)}>Take answer ${index + 1}<//>
      <bdi class="muted">${answer.author}</bdi>
      ${(answer.mark ? [answer.mark] : answer.intents).map((value) => html`<${AnswerChip} value=${value} />`)}
      ${answer.refused.map((id) => html`<span class="chip danger">not <bdi>${known.get(id)?.name}</bdi></span>`)}
    </li>
  `;
  return html`<ul class="stack tight">
    ${answers.map(line)}
  </ul>`;
}
