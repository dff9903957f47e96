// Small pieces that the findings share.

import { IntentChip } from "../../components/intent.js";
import { UtteranceText } from "../../components/utterance.js";
import { counted, number } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { link } from "../../lib/router.js";

export const BASES = {
  traffic_sample: "Traffic sample",
  held_out: "Held out",
  cross_validation: "Cross-validation",
  draft: "Drafted labels",
};
export const STRICTNESS = { lenient: 0.25, normal: 0.5, strict: 0.75, strictest: 0.9 };
const VERDICTS = { better: "Better", worse: "Worse", noise: "No clear change", mixed: "Worse" };

export const strictnessName = (value) => Object.keys(STRICTNESS).find((name) => STRICTNESS[name] === value) ?? value;

/** That of a run or a release, with those of the intents that have their own. */
export function strictnessWords({ strictness, intent_strictness }) {
  const own = Object.entries(intent_strictness).map(([name, level]) => `${name}: ${strictnessName(level)}`);
  return strictnessName(strictness) + (own.length ? ` (${own.join(", ")})` : "");
}

/** A verdict is on the intents that both runs have, and says so where there are others. */
export const verdictWords = (verdict, newIntents) =>
  VERDICTS[verdict] + (newIntents ? ` on the old intents, with ${number(newIntents)} new` : "");

/** How a figure moved since the run before, if it moved enough to show. A percentage moves by points. */
export function Change({ change, inPoints }) {
  const gain = change ? change.after - change.before : 0;
  if (Math.abs(gain) < 0.005) return null;
  const size = inPoints ? counted(Math.round(100 * Math.abs(gain)), "point") : Math.abs(gain).toFixed(2);
  return html`<span class=${gain > 0 ? "better" : "worse"}>${gain > 0 ? "+" : "−"}${size}</span>`;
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
