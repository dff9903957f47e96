// The lists of what belongs to no one intent.

import { LabelActions, OneIntentButton, markAs } from "../../components/bulk.js";
import { Button } from "../../components/button.js";
import { FamilyList } from "../../components/family-list.js";
import { Empty, Loaded } from "../../components/states.js";
import { useData } from "../../lib/data.js";
import { html } from "../../lib/html.js";

export const VIEWS = {
  conflicts: {
    title: "Conflicts",
    icon: "alert",
    query: { conflicts: true },
    about: "Families whose members are labelled differently. Give all one intent, or open one to label a member alone.",
    whenEmpty: "The members of every family agree.",
    Actions: OneIntentButton,
  },
  out_of_scope: {
    title: "Out of scope",
    icon: "scope",
    query: { mark: "out_of_scope" },
    about: "Requests that belong to no intent. They teach the model to say so.",
    whenEmpty: "Press O on a cluster or in the queue to put requests here.",
    Actions: MarkedActions,
  },
  ignored: {
    title: "Ignored",
    icon: "close",
    query: { mark: "ignored" },
    about: "Turns that are no request, such as “okay”. They are left out of clusters, training and shares.",
    whenEmpty: "Press I on a cluster or in the queue to put turns here.",
    Actions: MarkedActions,
  },
};

export function ViewPane({ view }) {
  const { title, query, about, whenEmpty, Actions } = VIEWS[view];
  const answer = useData("listing", { query });
  const draw = (listing) =>
    listing.ids.length
      ? html`<${FamilyList} name=${view} scope=${view} listing=${listing}
          >${(choice) => html`<${Actions} choice=${choice} />`}<//
        >`
      : html`<${Empty} title="Nothing here" text=${whenEmpty} />`;
  return html`
    <section class="pane" aria-label=${title}>
      <header>
        <h2>${title}</h2>
        <p class="muted">${about}</p>
      </header>
      <${Loaded} answer=${answer}>${draw}<//>
    </section>
  `;
}

function MarkedActions({ choice }) {
  return html`
    <${LabelActions} choice=${choice} withMarks=${false} />
    <${Button} command="remove" onClick=${() => markAs(choice, null)}>Unmark<//>
  `;
}
