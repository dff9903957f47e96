// Who has made suggestions, and how far the chosen one can be trusted.

import { Button } from "../../components/button.js";
import { SideList } from "../../components/side-list.js";
import { number } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { linkHere } from "../../lib/router.js";

/** What each kind of proposer is, and what it is called to refresh it. */
export const KINDS = {
  detector: { about: "Further intents that labelled utterances seem to have.", again: "Look again" },
  descriptions: { about: "The best intent for each utterance, by names and descriptions.", again: "Suggest again" },
  outside: { about: "Labels from outside. An audit gives a second opinion on them.", again: "Audit" },
  "own answers": {
    about: "A detector’s own answers. They are never accepted in bulk, since it would learn its own mistakes.",
  },
};

export function Proposers({ proposers, chosen }) {
  const entry = (proposer) => ({
    href: linkHere({ proposer: proposer?.name }),
    isCurrent: proposer === chosen,
    content: html`
      <bdi class="grow truncate">${proposer?.name ?? "All proposers"}</bdi>
      ${proposer && html`<span class="count">${number(proposer.open)}</span>`}
    `,
  });
  const entries = [...(proposers.length > 1 ? [undefined] : []), ...proposers].map(entry);
  return html`
    <aside class="pane side proposers" aria-label="Proposers">
      <${SideList} label="Proposer" entries=${entries} />
      ${chosen && html`<${About} proposer=${chosen} />`}
    </aside>
  `;
}

function About({ proposer: { kind, audited, agreed, doubted, accuracy, agreed_accuracy } }) {
  const words = (names) => html`<bdi>${names.join(" and ") || "out of scope"}</bdi>`;
  const confusion = ({ answered, suggested, utterances }) => html`
    <li class="spread">
      <span>${words(answered)} <span class="muted">taken for</span> ${words(suggested)}</span>
      <span class="count">${number(utterances)}</span>
    </li>
  `;
  return html`
    <div class="scroll about stack tight" tabindex="0" role="region" aria-label="About this proposer">
      <p class="muted">${KINDS[kind].about}</p>
      ${audited && html`<p>The audit agrees on ${number(agreed)} open utterances, and doubts ${number(doubted)}.</p>`}
      ${kind !== "detector" && html`<h2>Accuracy</h2>`}
      ${
        kind !== "detector" &&
        !accuracy &&
        html`
          <p class="muted">Label a random sample, and its answers measure every proposer.</p>
          <div><${Button} href="/label?view=sample">Traffic sample<//></div>
        `
      }
      ${accuracy && html`<p>${accuracy.caption}</p>`}
      ${agreed_accuracy && html`<p class="muted">Where the audit agrees: ${agreed_accuracy.caption}</p>`}
      ${
        accuracy?.confusions.length > 0 &&
        html`
          <h2>What it confuses</h2>
          <ul class="stack tight">
            ${accuracy.confusions.map(confusion)}
          </ul>
        `
      }
    </div>
  `;
}
