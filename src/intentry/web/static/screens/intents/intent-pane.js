import { NewIntentDialog, addTo, applyTo } from "../../components/bulk.js";
import { Button } from "../../components/button.js";
import { openDialog } from "../../components/dialog.js";
import { FamilyList } from "../../components/family-list.js";
import { EditableEntry } from "../../components/guide-entry.js";
import { IntentDot, IntentPicker, intentLink } from "../../components/intent.js";
import { Menu } from "../../components/picker.js";
import { shareOf } from "../../components/shares.js";
import { Empty, Loaded } from "../../components/states.js";
import { useData } from "../../lib/data.js";
import { number, utterances } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { go, link } from "../../lib/router.js";
import { save } from "../../lib/saves.js";
import { IntentForm } from "./intent-form.js";

/** One intent and its families. Beside an `other`, moving and copying go straight there. */
export function IntentPane({ intent, other, isActive, activate }) {
  const answer = useData("listing", { query: { intent: intent.id } });
  const drafted = useData("draft").data?.[intent.id] ?? 0;
  const findMore = link("/find", { intent: intent.id });
  const basis = useData("share-basis").data;
  const facts = [
    intent.domain,
    utterances(intent.utterances),
    drafted > 0 && `${drafted < intent.utterances ? number(drafted) : "all"} drafted`,
    shareOf(intent.share, basis),
  ];
  const draw = (listing) =>
    listing.ids.length
      ? html`
          <${FamilyList}
            name=${intent.id}
            scope="intent ${intent.id}"
            listing=${listing}
            intent=${intent}
            isActive=${isActive}
          >
            ${(choice) => html`<${Actions} ...${{ choice, intent, other, isActive, drafted }} />`}
          <//>
        `
      : html`
          <${Empty} icon="find" title="No utterances yet" text="Type one example, and Intentry finds others like it.">
            <${Button} kind="primary" href=${findMore}>Find utterances<//>
          <//>
        `;
  return html`
    <section class="pane" aria-label=${intent.name} onPointerDown=${activate}>
      <header>
        <div class="row">
          <${IntentDot} id=${intent.id} />
          <h2 class="grow truncate"><bdi>${intent.name}</bdi></h2>
          <${Tools} ...${{ intent, other, isActive, findMore }} />
        </div>
        <p class="muted truncate">${facts.filter(Boolean).join(" · ")}</p>
        <${EditableEntry} intent=${intent} />
      </header>
      <${Loaded} answer=${answer}>${draw}<//>
    </section>
  `;
}

export function mergeIntents(intent, into) {
  save(`intents/${intent.id}/merge`, { into: into.id }, { what: `Merge ${intent.name} into ${into.name}` });
  go(intentLink(into.id));
}

function Tools({ intent, other, isActive, findMore }) {
  const choose = (title, onPick) => () => openDialog(IntentPicker, { title, except: [intent.id], onPick });
  const edit = () => openDialog(IntentForm, { intent });
  const compare = choose("Show beside it", ({ id }) => go(intentLink(intent.id, { with: id })));
  const items = [
    ["edit", "Rename, describe or group", edit],
    other && ["merge", `Merge into ${other.name}`, () => mergeIntents(intent, other)],
    ["merge", "Merge into…", choose(`Merge ${intent.name} into`, (into) => mergeIntents(intent, into))],
    ["find", "Find more", () => go(findMore)],
    ["trash", "Delete", () => save(`intents/${intent.id}/delete`, {}, { what: `Delete ${intent.name}` })],
  ];
  const menu = () => openDialog(Menu, { title: intent.name, items });
  return html`
    ${
      !other &&
      html`
        <${Button} command="editIntent" onClick=${edit}>Edit<//>
        <${Button} command="compare" onClick=${compare}>Side by side<//>
        <${Button} command="findMore" href=${findMore}>Find more<//>
      `
    }
    ${
      other &&
      html` <${Button} kind="quiet" icon="edit" label="Edit" command=${isActive && "editIntent"} onClick=${edit} /> `
    }
    <${Button} kind="quiet" icon="more" label="Merge, delete and more" onClick=${menu} />
    ${other && html`<${Button} kind="quiet" icon="close" label="Close this side" href=${intentLink(other.id)} />`}
  `;
}

function Actions({ choice, intent, other, isActive, drafted }) {
  const withTarget = (title, act) => () =>
    other ? act(other) : openDialog(IntentPicker, { title, except: [intent.id], onPick: act });
  const moveTo = (target) =>
    applyTo(choice, {
      path: "labels/move",
      body: { origin: intent.id, target: target.id },
      what: `Move from ${intent.name} to ${target.name}`,
      verb: "Move",
    });
  const remove = () =>
    applyTo(choice, {
      path: "labels/remove",
      body: { intent: intent.id },
      what: `Remove ${intent.name}`,
      verb: "Unlabel",
    });
  const confirm = () =>
    applyTo(choice, {
      path: "labels/add",
      body: { intent: intent.id },
      what: `Confirm as ${intent.name}`,
      verb: "Confirm",
      note: "They then count as your labels.",
    });
  const key = (command) => isActive && command;
  return html`
    ${drafted > 0 && html`<${Button} kind="primary" command=${key("confirm")} onClick=${confirm}>Confirm<//>`}
    <${Button} command=${key("move")} onClick=${withTarget("Move to", moveTo)}>${other ? "Move over" : "Move to"}<//>
    <${Button} command=${key("copy")} onClick=${withTarget("Copy to", (target) => addTo(choice, target))}>
      ${other ? "Copy over" : "Copy to"}
    <//>
    ${
      !other &&
      html`
        <${Button} command="newIntent" onClick=${() => openDialog(NewIntentDialog, { choice, splitting: intent })}
          >Split off<//
        >
      `
    }
    <${Button} command=${key("remove")} onClick=${remove}>Remove<//>
  `;
}
