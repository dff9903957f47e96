import { Card, Meter, Page } from "../../components/layout.js";
import { useData } from "../../lib/data.js";
import { number } from "../../lib/format.js";
import { html } from "../../lib/html.js";

const STAGES = {
  original: "Imported",
  as_typed: "Distinct as typed",
  after_normalisation: "After normalisation",
  after_entities: "After entities",
  after_features: "After features: families",
};

/** How many different utterances the saved rules leave after each stage. */
export function Reduction() {
  const reduction = useData("stats").data?.reduction;
  const bar = ([stage, name]) => html`
    <li>
      <span>${name}</span>
      <${Meter} share=${reduction[stage] / (reduction.original || 1)} />
      <span class="count">${number(reduction[stage])}</span>
    </li>
  `;
  return html`
    <${Page} label="Reduction">
      <${Card} title="Reduction" note="Utterances that differ only in form are labelled once.">
        <ul class="bars">
          ${reduction && Object.entries(STAGES).map(bar)}
        </ul>
      <//>
    <//>
  `;
}
