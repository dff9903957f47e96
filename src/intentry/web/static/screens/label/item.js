// One item of the queue. An answer is a list of intent ids, or else of one mark.

import { useLayoutEffect, useState } from "preact/hooks";
import { Button, Keys, keepFocus } from "../../components/button.js";
import { FormDialog, openDialog } from "../../components/dialog.js";
import { TextField } from "../../components/fields.js";
import { Icon } from "../../components/icon.js";
import { IntentDot, IntentPicker } from "../../components/intent.js";
import { Meter } from "../../components/layout.js";
import { Turns, UtteranceText } from "../../components/utterance.js";
import { session } from "../../lib/api.js";
import { toggled } from "../../lib/collections.js";
import { hueOf, utterances } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { useCommands } from "../../lib/keys.js";
import { outbox } from "../../lib/outbox.js";
import { allowRepeat } from "../../lib/presses.js";
import { MARK_NAMES, NOTE_KINDS, useIntents } from "../../lib/project.js";
import { save } from "../../lib/saves.js";

const OPTIONS_WITH_SUGGESTIONS = 6;
const OPTIONS_WITHOUT = 9;
const TURNS_AROUND = 2;
/** Enter alone accepts the first suggestion only from this score on. */
const LIKELY = 0.5;

const UNSAVED = "new:";

const isMark = (value) => value in MARK_NAMES;
/** An intent that has just been made has only its name, until the server has given it an id. */
export const unsavedName = (value) => (String(value).startsWith(UNSAVED) ? value.slice(UNSAVED.length) : undefined);
const isId = (value) => typeof value === "number";

export function Item({ item, isSample, onConsult, onDecide }) {
  const intents = useIntents();
  const { family } = item;
  const [picked, setChosen] = useState(item.earlier ?? []);
  const [offered, setOptions] = useState(() => optionsFor(item, intents));
  const [intentsAtFirst] = useState(intents); // One may be merged away meanwhile. An answer then follows the merge.
  const withId = (value) => (unsavedName(value) && intents.named(unsavedName(value))?.id) ?? value;
  const [chosen, options] = [picked.map(withId), offered.map((option) => ({ ...option, value: withId(option.value) }))];
  const nameOf = (value) =>
    MARK_NAMES[value] ?? unsavedName(value) ?? (intents.get(value) ?? intentsAtFirst.get(value))?.name;
  const suggested = options[0]?.score >= LIKELY ? [options[0].value] : [];
  const answer = chosen.length ? chosen : suggested;
  const inQuestion = chosen.at(-1) ?? options.find((it) => (it.score || it.proposer) && !isMark(it.value))?.value;
  useLayoutEffect(() => onConsult(inQuestion), [inQuestion]);

  function toggle(value) {
    if (!options.some((option) => option.value === value)) setOptions([...offered, { value }]);
    setChosen(toggled(chosen, value).filter((other) => other === value || !(isMark(other) || isMark(value))));
  }
  function finish(values) {
    const said = isMark(values[0]) ? { mark: values[0] } : { intents: values.map((it) => unsavedName(it) ?? it) };
    const [path, target] = isSample
      ? ["sample/answer", { utterance: family.id }]
      : ["labels/answer", { family: family.id, only: family.only }];
    const what = `Label “${family.text}” as ${values.map(nameOf).join(" and ")}`;
    onDecide({ what, answer: values, path, body: { ...target, ...said } });
  }
  function passOn(kind, text) {
    const body = { utterance: family.id, kind, text };
    onDecide({ what: `Pass on “${family.text}”`, words: NOTE_KINDS[kind], path: "notes", body });
  }
  const askNote = (kind) => () => openDialog(NoteDialog, { kind, onSubmit: (text) => passOn(kind, text) });
  function create(name) {
    const isTwin = ({ path, body }) => path === "intents" && body.name.toLowerCase() === name.toLowerCase();
    const isOther = (value) => (unsavedName(value) ?? nameOf(value) ?? name) !== name;
    function onUndo() {
      setChosen((last) => last.filter(isOther));
      setOptions((last) => last.filter(({ value }) => isOther(value)));
    }
    if (!outbox.value.waiting.some(isTwin)) save("intents", { name }, { what: `Make the intent ${name}`, onUndo });
    toggle(UNSAVED + name);
    allowRepeat(); // The next Enter saves the answer.
  }
  const onNew = session.value.user.is_editor && create;
  const pickOther = () =>
    openDialog(IntentPicker, { title: "Choose an intent", onPick: ({ id }) => toggle(id), onNew });
  useCommands({ toggleIntent: (digit) => options[digit - 1] && toggle(options[digit - 1].value) });

  const option = ({ value, score, proposer }, index) => html`
    <li key=${value} onPointerMove=${() => onConsult(value)}>
      <button aria-pressed=${chosen.includes(value)} onClick=${() => toggle(value)} onMouseDown=${keepFocus}>
        <${Keys} binding=${index < OPTIONS_WITHOUT ? String(index + 1) : "/"} />
        <${IntentDot} id=${isId(value) ? value : null} />
        <span class="grow truncate"><bdi>${nameOf(value)}</bdi></span>
        ${proposer && html`<small class="muted truncate"><bdi>${proposer}</bdi></small>`}
        ${score > 0 && html`<${Meter} share=${score} hue=${isMark(value) ? null : hueOf(value)} />`}
        <${Icon} name="check" />
      </button>
    </li>
  `;
  return html`
    <div class="scroll">
      <div class="item stack">
        <${Said} item=${item} />
        <ul class="options" aria-label="Intents">
          ${options.map(option)}
          <li>
            <button class="muted" onClick=${pickOther} onMouseDown=${keepFocus}>
              <${Keys} binding="/" />Another intent…
            </button>
          </li>
        </ul>
      </div>
    </div>
    <${Decisions}
      ...${{ answer, chosen, nameOf, finish, askNote, pickOther }}
      skip=${() => onDecide({ what: `Skip “${family.text}”`, words: "Skipped" })}
    />
  `;
}

/** The suggestions, then whatever was chosen before, then other intents by name to fill the digits. */
function optionsFor({ suggestions, earlier = [] }, intents) {
  const options = suggestions
    .map(({ intent, mark, score, proposer }) => ({ value: intent ?? mark, score, proposer }))
    .filter(({ value }) => isMark(value) || intents.get(value));
  const isNew = (value) => !options.some((option) => option.value === value);
  const room = options.length ? OPTIONS_WITH_SUGGESTIONS - options.length : OPTIONS_WITHOUT;
  const largest = intents.all.toSorted((one, other) => other.utterances - one.utterances).filter(({ id }) => isNew(id));
  const fillers = new Set(largest.slice(0, room));
  options.push(...intents.all.filter((intent) => fillers.has(intent)).map(({ id }) => ({ value: id })));
  return [...options, ...earlier.filter(isNew).map((value) => ({ value }))];
}

function Said({ item: { family, context, blind } }) {
  const at = context.findIndex((turn) => turn.current);
  const [isWhole, setWhole] = useState(false);
  const around = isWhole ? Infinity : TURNS_AROUND;
  const [before, after] =
    at < 0 ? [[], []] : [context.slice(0, at).slice(-around), context.slice(at + 1, at + 1 + around)];
  const hasMore = Math.max(at, context.length - at - 1) > TURNS_AROUND;
  const remarks = [
    family.size > 1 && `Stands for ${utterances(family.size)}.`,
    blind && "No suggestions: this answer is used to measure.",
  ];
  return html`
    <div class="said">
      ${before.length > 0 && html`<${Turns} turns=${before} />`}
      <h2 aria-live="polite"><${UtteranceText} text=${family.text} entities=${family.entities} /></h2>
      ${after.length > 0 && html`<${Turns} turns=${after} />`}
      <small class="muted">${remarks.filter(Boolean).join(" ")}</small>
      ${hasMore && html`<p><${Button} kind="quiet" command="conversation" onClick=${() => setWhole(!isWhole)}>${isWhole ? "Only the nearest turns" : "The whole conversation"}<//></p>`}
    </div>
  `;
}

function Decisions({ answer, chosen, nameOf, finish, askNote, pickOther, skip }) {
  useCommands({ otherIntent: pickOther });
  const words = chosen.length ? "Save" : answer.length ? `Accept ${nameOf(answer[0])}` : "Choose an intent";
  return html`
    <footer class="decisions">
      <${Button} kind="primary" command="finish" disabled=${!answer.length} onClick=${() => finish(answer)}>${words}<//>
      <${Button} command="outOfScope" onClick=${() => finish(["out_of_scope"])}>Out of scope<//>
      <${Button} command="ignore" onClick=${() => finish(["ignored"])}>Ignore<//>
      <span class="grow" />
      <${Button} kind="quiet" command="unsure" onClick=${askNote("unsure")}>Unsure<//>
      <${Button} kind="quiet" command="needsIntent" onClick=${askNote("new_intent")}>Needs an intent<//>
      <${Button} kind="quiet" command="skip" onClick=${skip}>Skip<//>
    </footer>
  `;
}

function NoteDialog({ kind, onSubmit }) {
  const [text, setText] = useState("");
  return html`
    <${FormDialog}
      title=${NOTE_KINDS[kind]}
      submit="Pass it on"
      footer="It goes to the editor's Review."
      onSubmit=${() => onSubmit(text)}
    >
      <${TextField} label="Note, if you like" autofocus value=${text} onChange=${setText} />
    <//>
  `;
}
