// The first view of Trends: the findings, charts of the reasons that matter most, and a table of them all.

import { Page } from "../../components/layout.js";
import { Notice } from "../../components/states.js";
import { sum } from "../../lib/collections.js";
import { number, percent } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { Changes, NewGroups } from "./findings.js";
import { OverTime, Volume } from "./over-time.js";
import { Opens, PERIODS, spanOf, unitsOf } from "./parts.js";
import { ByColumn, Reasons } from "./tables.js";

export function AllReasons({ view, choices }) {
  const { trend } = view;
  const total = sum(trend.groups, (group) => group.total);
  return html`
    <${Page} label="Trends">
      <div class="trend-lead">
        <h2>
          <${Opens}>${number(total)}<//> ${unitsOf(trend)}<span class="muted"
            >${trend.by in PERIODS ? `, ${spanOf(trend.groups)}` : html`, by <bdi>${trend.by}</bdi>`}</span
          >
        </h2>
        <${AnsweredBy} trend=${trend} />
      </div>
      <${Advice} trend=${trend} choices=${choices} />
      <div class="columns"><${Changes} trend=${trend} /><${NewGroups} trend=${trend} choices=${choices} /></div>
      ${view.charts.length > 0 && html`<${OverTime} view=${view} />`}
      ${!(trend.by in PERIODS) && trend.groups.length > 1 && html`<${ByColumn} trend=${trend} />`}
      ${view.volume && html`<${Volume} view=${view} />`}
      <${Reasons} view=${view} />
      <p class="muted">${trend.caption}</p>
    <//>
  `;
}

/** How much of the count rests on people's labels, and how much on a machine. */
function AnsweredBy({ trend: { answered_by: counts, run } }) {
  const names = {
    people: "labelled",
    draft: "drafted",
    run: `from run ${run}`,
    clusters: "from clusters",
    nothing: "unknown",
  };
  const parts = Object.keys(names).filter((part) => counts[part]);
  const total = sum(parts, (part) => counts[part]);
  return html`
    <div class="answered-by" role="group" aria-label="Where the requests' intents come from">
      <div aria-hidden="true">
        ${parts.map((part) => html`<span class=${part} style=${{ flexGrow: counts[part] }} />`)}
      </div>
      <ul>
        ${parts.map((part) => html`<li class=${part}>${percent(counts[part] / total)} ${names[part]}</li>`)}
      </ul>
    </div>
  `;
}

function Advice({ trend, choices }) {
  const advice = (problem, href, step) =>
    html`<${Notice}
      ><p>${problem} <a href=${href}>${step}</a></p><//
    >`;
  return [
    !choices.has_times && advice("This log has no times.", "/", "Import it again, and choose its column of dates."),
    trend.answered_by.nothing > 0 &&
      advice("Only the labelled requests count here.", "/model", "Train a model to count them all."),
  ];
}
