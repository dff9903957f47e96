// Small pieces that the findings share.

import { IntentChip } from "../../components/intent.js";
import { UtteranceText } from "../../components/utterance.js";
import { html } from "../../lib/html.js";
import { link } from "../../lib/router.js";

export const VERDICTS = { better: "Better", worse: "Worse", noise: "No clear change" };

/** How a figure moved since the run before, if it moved enough to show. */
export function Change({ change }) {
  const gain = change ? change.after - change.before : 0;
  if (Math.abs(gain) < 0.005) return null;
  return html`<span class=${gain > 0 ? "better" : "worse"}>${gain > 0 ? "+" : "−"}${Math.abs(gain).toFixed(2)}</span>`;
}

/** Intents by the names that they had in a run. None means out of scope. */
export function Answer({ run, names }) {
  const chips = names.map((name) => html`<${IntentChip} id=${run.intent_ids[name]} name=${name} linked />`);
  return html`<span class="row wrap"
    >${chips.length ? chips : html`<span class="chip muted">Out of scope</span>`}</span
  >`;
}

/** An utterance that leads to the place where its labels are changed. */
export function UtteranceLink({ id, text }) {
  return html`<a class="hover-link" href=${link("/explore", { family: id })}><${UtteranceText} text=${text} /></a>`;
}
