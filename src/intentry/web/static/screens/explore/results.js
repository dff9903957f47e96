// The lists of Explore that are not clusters.

import { LabelActions, OneIntentButton, markAs } from "../../components/bulk.js";
import { Button, Tabs } from "../../components/button.js";
import { openDialog } from "../../components/dialog.js";
import { FamilyList } from "../../components/family-list.js";
import { FilterChips, hasScope, scopeOf } from "../../components/filter.js";
import { SideList } from "../../components/side-list.js";
import { Empty, Loaded } from "../../components/states.js";
import { useData } from "../../lib/data.js";
import { number, utterances } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { link, linkHere, useQuery } from "../../lib/router.js";
import { DiscoverDialog } from "./discover-dialog.js";

const NON_REQUESTS = {
  value: "Bare numbers and details",
  thanks: "Thanks",
  goodbye: "Goodbyes",
  greeting: "Greetings",
  yes_or_no: "Yes or no",
};

/** A search, a filter, all of one source, or the turns that are left out. */
export function Results() {
  const { q: words = "", by, source, unlabelled, left_out, ...query } = useQuery();
  const only = scopeOf(query);
  const byMeaning = by === "meaning";
  const answer = useData("listing", { query: { words, by_meaning: byMeaning, source, unlabelled, left_out, ...only } });
  const tabs = [
    { label: "By words", href: linkHere({ by: null }), isCurrent: !byMeaning },
    { label: "By meaning", href: linkHere({ by: "meaning" }), isCurrent: byMeaning },
  ];
  // A search by meaning ranks everything, so ticking all of it is never what is meant.
  const startTicked = Boolean(words) && !byMeaning;
  // Unticks stay while the search is refined, which is for as long as its first word does.
  const scope = `search ${startTicked} ${source} ${words.trim().split(" ")[0]}`;
  const list = (listing) => html`
    <${FamilyList} name=${location.search} scope=${scope} listing=${listing} startTicked=${startTicked}>
      ${(choice) => html`<${LabelActions} choice=${choice} suggestedName=${nameFrom(words)} />`}
    <//>
  `;
  const title = left_out ? "Turns left out" : source ? "One source" : "Part of the log";
  const advice = words ? "Try fewer words, or look for utterances that mean the same." : "Try a wider filter.";
  const nothing = html`
    <${Empty} icon="search" title="Nothing found" text=${advice}>
      ${words && !byMeaning && html`<${Button} kind="primary" href=${tabs[1].href}>Search by meaning<//>`}
    <//>
  `;
  return html`
    <section class="pane" aria-label="Results">
      <header>
        <div class="row">
          <h2 class="truncate"><bdi>${words ? `“${words}”` : title}</bdi></h2>
          <span class="grow muted"
            >${byMeaning ? "nearest first" : answer.data && utterances(answer.data.utterances)}</span
          >
          ${
            words &&
            html`
              <${Tabs} label="Kind of search" tabs=${tabs} />
              <${Button} command="findMore" href=${link("/find", { like: words })}>Find more<//>
            `
          }
          ${!words && !left_out && html`<${Button} onClick=${() => openDialog(DiscoverDialog, { source, only })}>Cluster these<//>`}
        </div>
        ${hasScope(only) && html`<${FilterChips} />`}
        ${left_out && html`<p class="muted">These turns were not found to be requests. Label one, and it counts.</p>`}
      </header>
      <${Loaded} answer=${answer}>${(listing) => (listing.ids.length ? list(listing) : nothing)}<//>
    </section>
  `;
}

/** Where a finding about one utterance leads. */
export function OneFamily() {
  const { family } = useQuery();
  return html`
    <section class="pane" aria-label="One family">
      <header>
        <div class="spread">
          <h2>One family</h2>
          <${Button} onClick=${() => history.back()}>Back<//>
        </div>
        <p class="muted">Correct its labels here. The menu at the end of its row shows its conversation.</p>
      </header>
      <${FamilyList} name=${family} listing=${{ ids: [Number(family)] }}>
        ${(choice) => html`
          <${OneIntentButton} choice=${choice} /><${LabelActions} choice=${choice} isLeading=${false} />
        `}
      <//>
    </section>
  `;
}

export function NonRequests() {
  const { kind } = useQuery();
  const answer = useData("non-requests");
  function draw(proposals) {
    const current = proposals.find((proposal) => proposal.kind === kind) ?? proposals[0];
    if (!current)
      return html`<${Empty}
        title="Nothing to set aside"
        text="No unlabelled turn is a bare greeting, thanks, yes, no or number."
      />`;
    const entries = proposals.map((proposal) => ({
      href: linkHere({ kind: proposal.kind }),
      isCurrent: proposal === current,
      content: html`<span class="grow">${NON_REQUESTS[proposal.kind]}</span
        ><span class="count">${number(proposal.utterances)}</span>`,
    }));
    return html`
      <div class="pane side"><${SideList} label="Kinds of turn" entries=${entries} /></div>
      <section class="pane" aria-label="Turns that ask for nothing">
        <header>
          <h2>${NON_REQUESTS[current.kind]}</h2>
          <p class="muted">
            These seem to ask for nothing. Once ignored, they are left out of clusters, training and shares.
          </p>
        </header>
        <${FamilyList} name=${current.kind} scope="not requests" listing=${{ ids: current.family_ids }} startTicked>
          ${(choice) => html`
            <${Button} kind="primary" command="ignore" onClick=${() => markAs(choice, "ignored")}>Ignore<//>
          `}
        <//>
      </section>
    `;
  }
  return html`<${Loaded} answer=${answer}>${draw}<//>`;
}

/** A first guess at an intent's name, from a search or a cluster's name. */
export const nameFrom = (phrase) => (phrase.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join("_");
