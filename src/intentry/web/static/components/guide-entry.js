// What the guide says of an intent: as its editor sees it, and as a labeller does.

import { useData } from "../lib/data.js";
import { counted } from "../lib/format.js";
import { html } from "../lib/html.js";
import { Button } from "./button.js";
import { Icon } from "./icon.js";
import { pin } from "./row-menu.js";
import { UtteranceText } from "./utterance.js";

const EXAMPLES_SHOWN = 3;

const listIn = (answer) => (answer.isStale ? [] : (answer.data ?? []));

export function EditableEntry({ intent }) {
  const pins = listIn(useData(`intents/${intent.id}/pins`));
  const pinned = (found) => html`
    <${Example} ...${found}>
      <${Button} kind="quiet" onClick=${() => pin(intent, found.utterance, null)}>Unpin<//>
    <//>
  `;
  return html`
    <${Entry} intent=${intent}>
      ${
        pins.length > 0 &&
        html`
          <details>
            <summary class="muted">${counted(pins.length, "pin")} for the guide</summary>
            <ul>
              ${pins.map(pinned)}
            </ul>
          </details>
        `
      }
    <//>
  `;
}

/** Frequent wordings make up for missing pins. The text in question is never shown as its own example. */
export function GuideEntry({ intent, textInQuestion }) {
  const pins = listIn(useData(`intents/${intent.id}/pins`, { once: true }));
  const frequent = listIn(useData(`intents/${intent.id}/examples`, { once: true }))
    .filter((text) => !pins.some((found) => found.text === text))
    .map((text) => ({ text, example: true }));
  const isOther = ({ text }) => text !== textInQuestion;
  const shown = [...pins.filter(isOther), ...frequent.filter(isOther)].slice(0, Math.max(pins.length, EXAMPLES_SHOWN));
  return html`
    <${Entry} intent=${intent}
      ><ul class="stack tight">
        ${shown.map((found) => html`<${Example} ...${found} />`)}
      </ul><//
    >
  `;
}

function Entry({ intent: { description, includes, excludes }, children }) {
  const rule = (name, text) => text && html`<p><span class="muted">${name}:</span> <bdi>${text}</bdi></p>`;
  return html`
    <div class="guide-entry">
      ${description ? html`<p dir="auto">${description}</p>` : html`<p class="muted">No description yet.</p>`}
      ${rule("Includes", includes)} ${rule("Excludes", excludes)} ${children}
    </div>
  `;
}

function Example({ text, example, children }) {
  return html`
    <li class="row">
      <span class=${example ? "better" : "worse"} role="img" aria-label=${example ? "Example" : "Counter-example"}>
        <${Icon} name=${example ? "check" : "close"} />
      </span>
      <span class="grow"><${UtteranceText} text=${text} /></span>
      ${children}
    </li>
  `;
}
