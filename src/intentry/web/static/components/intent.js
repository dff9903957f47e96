// How an intent is shown, and how one is chosen.

import { hueOf, number, percent } from "../lib/format.js";
import { classes, html } from "../lib/html.js";
import { MARK_NAMES, useIntents } from "../lib/project.js";
import { link } from "../lib/router.js";
import { Icon } from "./icon.js";
import { Picker } from "./picker.js";

export const intentLink = (id, query) => link("/intents", { intent: id, ...query });

/** An intent's colour. With a `share`, only that much of the dot is filled. */
export function IntentDot({ id, share = 1 }) {
  const style = { "--hue": hueOf(id ?? 0), "--filled": `${share}turn` };
  return html`<span class=${classes("dot", id == null && "plain")} style=${style} />`;
}

/** An intent's name in its colour. `name` stands in for one that no longer exists. */
export function IntentChip({ id, name, share = 1, linked = false }) {
  const intent = useIntents().get(id);
  const content = html`<${IntentDot} id=${intent?.id} share=${share} /><bdi class="truncate"
      >${intent?.name ?? name ?? "Deleted"}</bdi
    >`;
  if (linked && intent) return html`<a class="chip" href=${intentLink(id)}>${content}</a>`;
  const title = share < 1 ? `${percent(share)} of this family is labelled` : intent?.name;
  return html`<span class="chip" title=${title}>${content}</span>`;
}

/** One part of an answer: an intent's id, or a mark. `name` stands in for an intent that has no id yet. */
export function AnswerChip({ value, name }) {
  return value in MARK_NAMES
    ? html`<span class="chip muted">${MARK_NAMES[value]}</span>`
    : html`<${IntentChip} id=${value} name=${name} />`;
}

/** Everything that has been decided about an utterance or a family, but for the intent to `omit`. */
export function Labels({ of: { intents, mark, conflict, disputed, drafted, labelled, size }, omit }) {
  const share = size ? labelled / size : 1;
  return html`
    ${intents.filter((id) => id !== omit).map((id) => html`<${IntentChip} id=${id} share=${share} />`)}
    ${drafted && html`<span class="chip muted" title="Nobody has confirmed this label">Drafted</span>`}
    ${MARK_NAMES[mark] && html`<${AnswerChip} value=${mark} />`}
    ${(conflict || disputed) && html`<span class="chip warning">${disputed ? "Disputed" : "Conflict"}</span>`}
  `;
}

/** Choose an intent. Those in `first` lead the list, and with `onNew` a name that is not taken can be chosen too. */
export function IntentPicker({ title, except = [], first = [], onPick, onNew }) {
  const intents = useIntents();
  const rank = ({ id }) => (first.includes(id) ? first.indexOf(id) : first.length);
  const options = intents.all
    .filter(({ id }) => !except.includes(id))
    .sort((one, other) => rank(one) - rank(other))
    .map((intent) => ({
      label: intent.name,
      lead: html`<${IntentDot} id=${intent.id} />`,
      hint: [intent.domain, number(intent.utterances)].filter(Boolean).join(" · "),
      pick: () => onPick(intent),
    }));
  const offer = (name) => ({
    label: `Make a new intent “${name}”`,
    lead: html`<${Icon} name="plus" />`,
    pick: () => onNew(name),
  });
  const extra = (name) => (onNew && name && !intents.named(name) ? [offer(name)] : []);
  return html`<${Picker} title=${title} options=${options} extra=${extra} empty="No intent has such a name." />`;
}

/** Why an intent cannot be called this, if it cannot. `own` is its id, if it exists already. */
export function useNameProblem(name, own) {
  const twin = useIntents().named(name);
  if (twin && twin.id !== own) return `There is already an intent called ${twin.name}.`;
  return name.includes(";") ? "A name cannot hold a semicolon, which parts labels in a table." : null;
}
