// What the views of Trends share, and Overview with them.

import { Icon } from "../../components/icon.js";
import { scopeOf } from "../../components/filter.js";
import { sum } from "../../lib/collections.js";
import { counted, finePercent, number } from "../../lib/format.js";
import { classes, html } from "../../lib/html.js";
import { link, route } from "../../lib/router.js";

export const PERIODS = { day: "Day", week: "Week", month: "Month" };

const MOVEMENTS = {
  rose: { word: "Rose", icon: "up" },
  fell: { word: "Fell", icon: "down" },
  peaked: { word: "Peaked", icon: "up" },
  higher: { word: "Higher", icon: "up" },
};
const amounts = new Intl.NumberFormat("en", { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });

/** The part of the query that decides what is counted. */
export const countingOf = (query) => ({ by: query.by, level: query.level, ...scopeOf(query) });

/** The present view with these changes, and with no list of utterances open unless they ask for one. */
export function trendsLink(changes) {
  const { reason, counts, measure, sort, ...query } = route.value.query;
  return link("/trends", { ...countingOf(query), reason, counts, measure, sort, ...changes });
}

/** The utterances behind a number. It is `of` a reason (or of all), in some `groups` (or in all). */
export const behind = ({ segment, ...what }) =>
  trendsLink({ show: true, ...what, segment: segment?.column, value: segment?.value });

/** A number that opens the utterances behind it. */
export const Opens = ({ children, ...what }) => html`<a class="opens" href=${behind(what)}>${children}</a>`;

export const ReasonLink = ({ name }) =>
  html`<a class="truncate" title=${name} href=${trendsLink({ reason: name })}><bdi>${name}</bdi></a>`;

/** Under a table of reasons: those that it leaves out for having none. */
export function WithoutIntent({ trend }) {
  const count = sum(trend.groups, (group) => group.no_intent.count);
  const share = count / sum(trend.groups, (group) => group.answered);
  return (
    count > 0 &&
    html`<footer class="muted">
      No intent fits <${Opens} no_intent>${counted(count, trend.basis.unit)}<//> (${finePercent(share)}).
    </footer>`
  );
}

export const amount = (value) => (Math.abs(value) < 100 ? amounts.format(value) : number(Math.round(value)));

export const interval = ({ low, high }) => `${finePercent(low)} to ${finePercent(high)}`;

export const titleOf = (group) => (group.partial ? `${group.title} (part)` : group.title);

export const spanOf = ([first, ...rest]) =>
  rest.length
    ? `${first.title.replace("Week", "the weeks")} to ${rest.at(-1).title.replace("Week of ", "")}`
    : first.title;

export const unitsOf = ({ basis }) => `${basis.unit}s`;

export const changeOf = (trend, reason) => trend.changes.find(({ intent }) => intent === reason);

/** Only a change that is beyond chance has one. */
export function Movement({ change, iconOnly }) {
  if (!change) return null;
  const place = change.kind === "higher" ? change.group : change.segment?.value;
  const { word, icon } = MOVEMENTS[change.kind];
  return html`
    <span class=${classes("movement", change.kind, iconOnly && "round")}>
      <${Icon} name=${icon} /><bdi class=${iconOnly ? "unseen" : "truncate"}>${word}${place && ` in ${place}`}</bdi>
    </span>
  `;
}

/** A table that may be wider or longer than its card. */
export const Scrolling = ({ label, children }) =>
  html`<div class="table-scroll" tabindex="0" role="region" aria-label=${label}>${children}</div>`;
