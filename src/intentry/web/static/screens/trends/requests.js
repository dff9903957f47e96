// The utterances behind a number, in a pane over the view that has the number.

import { useLayoutEffect, useRef } from "preact/hooks";
import { LabelActions } from "../../components/bulk.js";
import { Button } from "../../components/button.js";
import { FamilyList } from "../../components/family-list.js";
import { Empty, Loaded, Loading } from "../../components/states.js";
import { sum } from "../../lib/collections.js";
import { useData } from "../../lib/data.js";
import { counted, utterances } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { useQuery } from "../../lib/router.js";
import { PERIODS, countingOf, spanOf, trendsLink } from "./parts.js";

export function Requests({ trend }) {
  const query = useQuery();
  const { of, no_intent, groups, segment, value } = query;
  const asked = { ...countingOf(query), reason: of, no_intent, groups, segment, value };
  const answer = useData(query.new ? `trends/new/${query.new}` : "trends/listing", { query: asked });
  const element = useRef();
  useLayoutEffect(() => {
    const opener = document.activeElement;
    element.current.focus();
    return () => opener.focus({ preventScroll: true });
  }, []);

  const chosen = trend.groups.filter(({ name }) => groups?.includes(name) ?? true);
  const isUnbroken = trend.groups.indexOf(chosen.at(-1)) - trend.groups.indexOf(chosen[0]) < chosen.length;
  const countIn = (group) => (of ? group.intents[of]?.count : no_intent ? group.no_intent.count : group.total) ?? 0;
  const isInConversations = trend.basis.unit === "conversation" && !segment && !query.new;
  const listing = !answer.isStale && answer.data;
  const facts = [
    listing &&
      utterances(listing.utterances) +
        (isInConversations ? ` in ${counted(sum(chosen, countIn), "conversation")}` : ""),
    groups &&
      chosen.length > 0 &&
      (trend.by in PERIODS
        ? isUnbroken
          ? spanOf(chosen)
          : counted(chosen.length, trend.by)
        : `${trend.by}: ${chosen.map(({ title }) => title).join(", ")}`),
    segment && `${segment}: ${value}`,
  ];
  function draw() {
    if (answer.isStale) return html`<${Loading} />`;
    if (!listing?.ids.length)
      return html`<${Empty}
        icon="search"
        title="No requests"
        text=${answer.error?.message ?? "This number is zero."}
      />`;
    return html`
      <${FamilyList} name=${location.search} listing=${listing}>
        ${(choice) => html`<${LabelActions} choice=${choice} isLeading=${false} />`}
      <//>
    `;
  }
  return html`
    <section ref=${element} class="pane drawer" tabindex="-1" aria-label="The requests behind the number">
      <header>
        <div class="row">
          <h2 class="grow truncate">
            <bdi>${of ?? (query.new ? "A new group" : no_intent ? "With no intent" : "All requests")}</bdi>
          </h2>
          <${Button} command="close" href=${trendsLink()}>Close<//>
        </div>
        <p class="muted truncate">${facts.filter(Boolean).join(" · ")}</p>
      </header>
      <${Loaded} answer=${answer}>${draw}<//>
    </section>
  `;
}
