// Acting on many families at once. Before anything is labelled unread, its most doubtful members are shown.

import { useState } from "preact/hooks";
import { DRY_RUN } from "../lib/api.js";
import { sum } from "../lib/collections.js";
import { useData } from "../lib/data.js";
import { families as countedFamilies, number, utterances } from "../lib/format.js";
import { html } from "../lib/html.js";
import { useTicks } from "../lib/lists.js";
import { MARK_NAMES } from "../lib/project.js";
import { save } from "../lib/saves.js";
import { Button } from "./button.js";
import { FormDialog, openDialog } from "./dialog.js";
import { FamilyRow } from "./family-row.js";
import { TextField } from "./fields.js";
import { IntentPicker, useNameProblem } from "./intent.js";
import { Loaded, Notice } from "./states.js";

/** Some of a choice's families, as the server takes them: one that matches in part stands for just that part. */
const selectionOf = (choice, families = choice.families) => ({
  families,
  only: families.flatMap((id) => choice.parts?.[id] ?? []),
  read: !choice.isBulk,
});

/** Save a change to a list's choice: at once if its rows were ticked by hand, and after a look at them if not. */
export function applyTo(choice, { path, body, what, verb, note }) {
  function apply(selection) {
    const step = save(path, { ...body, selection }, { what });
    choice.done?.(step, selection.families);
  }
  if (choice.isBulk) openDialog(BulkDialog, { choice, path, body, title: what, verb, note, onConfirm: apply });
  else if (choice.families.length) apply(selectionOf(choice));
}

export const addTo = (choice, intent) =>
  applyTo(choice, {
    path: "labels/add",
    body: { intent: intent.id },
    what: `Add to ${intent.name}`,
    verb: "Label",
    note: "Their other intents stay.",
  });

export const markAs = (choice, mark) =>
  applyTo(choice, {
    path: "labels/mark",
    body: { mark },
    what: mark ? `Mark as ${MARK_NAMES[mark].toLowerCase()}` : "Take the mark off",
    verb: mark ? "Mark" : "Unmark",
    note: mark && "Those with an intent are left alone.",
  });

/** The usual actions of a list of unlabelled families. Keys work only while it `isActive`. */
export function LabelActions({ choice, suggestedName = "", isActive = true, isLeading = isActive, withMarks = true }) {
  const create = (name) => openDialog(NewIntentDialog, { choice, suggestedName: name });
  const add = () =>
    openDialog(IntentPicker, {
      title: "Add to an intent",
      first: choice.intents,
      onNew: create,
      onPick: (intent) => addTo(choice, intent),
    });
  return html`
    <${Button} kind=${isLeading && "primary"} command=${isActive && "newIntent"} onClick=${() => create(suggestedName)}>
      New intent
    <//>
    <${Button} command=${isActive && "addToIntent"} onClick=${add}>Add to intent<//>
    ${
      withMarks &&
      html`
        <${Button} command=${isActive && "outOfScope"} onClick=${() => markAs(choice, "out_of_scope")}>Out of scope<//>
        <${Button} command=${isActive && "ignore"} onClick=${() => markAs(choice, "ignored")}>Ignore<//>
      `
    }
  `;
}

/** Replaces whatever the members were labelled with. */
export function OneIntentButton({ choice }) {
  const settle = (intent) =>
    applyTo(choice, {
      path: "labels/settle",
      body: { intents: [intent.id] },
      what: `Settle as ${intent.name}`,
      verb: "Settle",
      note: "This replaces their other intents.",
    });
  const choose = () => openDialog(IntentPicker, { title: "Their one intent", first: choice.intents, onPick: settle });
  return html`<${Button} kind="primary" command="oneIntent" onClick=${choose}>Give it one intent only<//>`;
}

/** Name a new intent for a choice. With `splitting`, the choice leaves that intent. */
export function NewIntentDialog({ choice, suggestedName = "", splitting, onCreated }) {
  const [name, setName] = useState(suggestedName);
  const [description, setDescription] = useState("");
  const problem = useNameProblem(name);
  const [anyFreeName] = useState(`New intent ${Date.now()}`);
  const path = splitting ? `intents/${splitting.id}/split` : "intents";
  function create(selection) {
    const step = save(path, { name, description, selection }, { what: `Make the intent ${name}` });
    step.done.then((outcome) => outcome && onCreated?.(outcome.intent));
    choice.done?.(step, selection.families);
  }
  return html`
    <${BulkDialog}
      choice=${choice}
      path=${path}
      body=${{ name: anyFreeName }}
      title=${splitting ? `Split off ${splitting.name}` : "New intent"}
      verb=${splitting ? "Move" : "Label"}
      note="Their other intents stay."
      ready=${name.trim() !== "" && !problem}
      onConfirm=${create}
    >
      <div class="columns">
        <${TextField}
          label="Name"
          maxlength="200"
          autofocus
          onFocus=${(event) => event.target.select()}
          value=${name}
          error=${problem}
          onChange=${setName}
        />
        ${
          !splitting &&
          html`
            <${TextField}
              label="Description"
              placeholder="What the customer wants"
              value=${description}
              onChange=${setDescription}
            />
          `
        }
      </div>
    <//>
  `;
}

/** Its count comes from a dry run of the very change (`path` and `body`), so it is the count that the toast will give. */
function BulkDialog({ choice, path, body, title, verb, note, ready = true, onConfirm, children }) {
  const answer = useData("families/preview", { body: { selection: selectionOf(choice) }, once: true });
  const ticks = useTicks(choice.families, { startTicked: true });
  const selection = selectionOf(choice, ticks.ids);
  const trial = useData(path, { body: { ...body, selection }, headers: DRY_RUN });
  const doubtful = answer.data?.doubtful ?? [];
  const isCounted = answer.data && trial.data && !trial.isStale;
  const total = answer.data?.utterances - sum(doubtful, ({ id, size }) => (ticks.has(id) ? 0 : size));
  const others = isCounted && total - trial.data.changed;
  const remark = others > 0 ? `Leaves ${number(others)} of ${number(total)}: already so, or decided otherwise.` : note;
  function toggle(id) {
    ticks.toggle(id);
    choice.toggle?.(id);
  }
  const row = (family) => html`
    <${FamilyRow}
      key=${family.id}
      family=${family}
      isTicked=${ticks.has(family.id)}
      onTick=${() => toggle(family.id)}
    />
  `;
  const draw = ({ families }) => html`
    <section class="stack tight">
      <h3>
        ${families > doubtful.length ? `The ${doubtful.length} least like the rest. ` : ""}Untick any that do not
        belong.
      </h3>
      <ul class="rows boxed">
        ${doubtful.map(row)}
      </ul>
    </section>
  `;
  return html`
    <${FormDialog}
      wide
      title=${title}
      submit=${isCounted ? `${verb} ${utterances(trial.data.changed)}` : verb}
      ready=${ready && total > 0 && trial.data?.changed > 0}
      footer="${countedFamilies(ticks.ids.length)}. ${remark ?? ""}"
      onSubmit=${() => onConfirm(selection)}
    >
      ${children} ${trial.error && !answer.error && html`<${Notice} tone="danger">${trial.error.message}<//>`}
      <${Loaded} answer=${answer}>${draw}<//>
    <//>
  `;
}
