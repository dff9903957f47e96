import { useState } from "preact/hooks";
import { SearchBox } from "../../components/fields.js";
import { IntentDot } from "../../components/intent.js";
import { Meter } from "../../components/layout.js";
import { Loaded } from "../../components/states.js";
import { Entities, cut } from "../../components/utterance.js";
import { useData, useSettled } from "../../lib/data.js";
import { hueOf, percent } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { Answer } from "./parts.js";

const SCORES_SHOWN = 4;
/** Words that moved the answer by less than this share of the strongest one are not marked. */
const TELLING = 0.25;

export function TryIt({ run }) {
  const [typed, setTyped] = useState("");
  const text = useSettled(typed.trim(), 120);
  const answer = useData(text && "predict", { body: { text, run: run.id } });
  return html`
    <section class="card try-it" aria-label="Try the model">
      <${SearchBox} icon="model" label="Try it: type what a customer might say" value=${typed} onChange=${setTyped} />
      ${text && html`<${Loaded} answer=${answer}>${(found) => html`<${Explanation} run=${run} ...${found} />`}<//>`}
    </section>
  `;
}

function Explanation({ run, prediction: { text, intents, scores, entities, spans, ambiguous }, evidence }) {
  const words = intents.length ? Object.values(evidence).flat() : [];
  const strongest = Math.max(0, ...words.map(({ weight }) => weight));
  const telling = words.filter(({ weight }) => weight > TELLING * strongest);
  const underlined = ({ piece, span }) => (span ? html`<strong class="telling">${piece}</strong>` : piece);
  const length = [...text].length;
  const parts = Object.entries(spans).filter(([, { start, end }]) => start > 0 || end < length);
  const source = ([name, span]) => html`
    <p class="row">
      <${IntentDot} id=${run.intent_ids[name]} />
      <span><bdi class="muted">${name}</bdi> <q dir="auto">${span.text}</q></span>
    </p>
  `;
  const ranked = Object.entries(scores).sort(([, one], [, other]) => other - one);
  const bar = ([name, probability]) => html`
    <li>
      <span class="row"><${IntentDot} id=${run.intent_ids[name]} /><bdi class="truncate">${name}</bdi></span>
      <${Meter} share=${probability} hue=${hueOf(run.intent_ids[name] ?? 0)} />
      <span class="count">${percent(probability)}</span>
    </li>
  `;
  return html`
    <div class="columns" role="status">
      <div class="stack">
        <${Answer} run=${run} names=${intents} />
        <p class="utterance" dir="auto">${cut(text, telling).map(underlined)}</p>
        ${parts.map(source)}
        ${ambiguous.length > 0 && html`<p class="muted">Ambiguous: it could mean ${ambiguous.join(" or ")}.</p>`}
        <${Entities} entities=${entities} />
      </div>
      <ul class="bars">
        ${ranked.slice(0, SCORES_SHOWN).map(bar)}
      </ul>
    </div>
  `;
}
