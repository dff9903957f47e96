import { useData } from "../lib/data.js";
import { counted } from "../lib/format.js";
import { html } from "../lib/html.js";
import { Button } from "./button.js";
import { Icon } from "./icon.js";
import { pin } from "./row-menu.js";
import { UtteranceText } from "./utterance.js";

/** What the guide says of an intent. When `editable`, its pins are folded away and can be taken out. */
export function GuideEntry({ intent, editable = false }) {
  const answer = useData(`intents/${intent.id}/pins`, { once: !editable });
  const pins = answer.isStale ? [] : (answer.data ?? []);
  const rule = (name, text) => text && html`<p dir="auto"><span class="muted">${name}</span> ${text}</p>`;
  const pinned = ({ utterance, text, example }) => html`
    <li class="row">
      <span class=${example ? "better" : "worse"} role="img" aria-label=${example ? "Example" : "Counter-example"}>
        <${Icon} name=${example ? "check" : "close"} />
      </span>
      <span class="grow"><${UtteranceText} text=${text} /></span>
      ${editable && html`<${Button} kind="quiet" onClick=${() => pin(intent, utterance, null)}>Unpin<//>`}
    </li>
  `;
  const list = html`<ul>${pins.map(pinned)}</ul>`;
  const folded = html`<details><summary class="muted">${counted(pins.length, "pin")} for the guide</summary>${list}</details>`;
  return html`
    <div class="guide-entry">
      ${intent.description ? html`<p dir="auto">${intent.description}</p>` : html`<p class="muted">No description yet.</p>`}
      ${rule("Includes", intent.includes)}
      ${rule("Excludes", intent.excludes)}
      ${pins.length > 0 && (editable ? folded : list)}
    </div>
  `;
}
