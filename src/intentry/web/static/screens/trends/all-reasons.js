// The first view of Trends: the findings, charts of the reasons that matter most, and a table of them all.

import { useState } from "preact/hooks";
import { Tabs } from "../../components/button.js";
import { Chart } from "../../components/chart.js";
import { Card, Meter, Page, Table } from "../../components/layout.js";
import { Notice } from "../../components/states.js";
import { sum } from "../../lib/collections.js";
import { finePercent, number, percent, sentenceCase } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { go, useQuery } from "../../lib/router.js";
import { Changes, NewGroups } from "./findings.js";
import {
  Movement,
  Opens,
  PERIODS,
  ReasonLink,
  Scrolling,
  amount,
  behind,
  changeOf,
  interval,
  spanOf,
  titleOf,
  trendsLink,
  unitsOf,
} from "./parts.js";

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
  if (!choices.has_times) {
    return html`
      <${Notice}
        ><p>
          This log has no times. To see it by day, week or month, <a href="/">import it again</a> and choose its column
          of dates.
        </p><//
      >
    `;
  }
  return (
    trend.answered_by.nothing > 0 &&
    !trend.run &&
    html`<${Notice}
      ><p>Some requests have no label. <a href="/model">Train a model</a> to count them too.</p><//
    >`
  );
}

export function ShareOrCount() {
  const { counts } = useQuery();
  const tabs = [
    { label: "Share", href: trendsLink({ counts: null }), isCurrent: !counts },
    { label: "Count", href: trendsLink({ counts: true }), isCurrent: Boolean(counts) },
  ];
  return html`<${Tabs} label="What the charts show" tabs=${tabs} />`;
}

function OverTime({ view: { trend, charts, legend } }) {
  const { counts } = useQuery();
  const panel = ([name, shape]) => html`
    <li key=${name}>
      <div class="row">
        <${ReasonLink} name=${name} />
        <${Movement} change=${changeOf(trend, name)} />
      </div>
      <${Chart} shape=${shape} linkTo=${(group) => behind({ of: name, groups: [group] })} />
    </li>
  `;
  const cell = (name) => (group) => {
    const { count, share } = group.intents[name];
    return html`<${Opens} of=${name} groups=${[group.name]}
      >${counts ? number(count) : group.answered ? finePercent(share) : "–"}<//
    >`;
  };
  const columns = charts.map(([name]) => ({ title: html`<bdi>${name}</bdi>`, kind: "number", cell: cell(name) }));
  return html`
    <${Card} title="Over time" note=${legend} tools=${html`<${ShareOrCount} />`}>
      <ul class="multiples">
        ${charts.map(panel)}
      </ul>
      <${AsTable} label="Over time" trend=${trend} columns=${columns} />
    <//>
  `;
}

function Volume({ view: { trend, volume } }) {
  const title = `All ${unitsOf(trend)}`;
  const cell = ({ name, total }) => html`<${Opens} groups=${[name]}>${number(total)}<//>`;
  return html`
    <${Card} title=${title}>
      <${Chart} shape=${volume} linkTo=${(group) => behind({ groups: [group] })} />
      <${AsTable} label=${title} trend=${trend} columns=${[{ title, kind: "number", cell }]} />
    <//>
  `;
}

/** The table behind a chart, with a row for each period. It is made when it is opened. */
function AsTable({ label, trend, columns }) {
  const [isOpen, setOpen] = useState(false);
  const all = [{ title: sentenceCase(trend.by), cell: titleOf }, ...columns];
  return html`
    <details class="as-table" onToggle=${({ target }) => setOpen(target.open)}>
      <summary class="muted">Show as a table<span class="unseen">: ${label}</span></summary>
      ${isOpen && html`<${Scrolling} label="${label}, as a table"><${Table} columns=${all} rows=${trend.groups} /><//>`}
    </details>
  `;
}

/** Each reason's share of each value of a column. The stronger a cell's colour, the larger its share. */
function ByColumn({ trend }) {
  const largest = Math.max(
    ...trend.groups.map(({ intents }) => Math.max(...Object.values(intents).map(({ share }) => share))),
  );
  const column = (group) => ({
    title: html`<bdi title=${group.title}>${group.title}</bdi
      ><${Opens} groups=${[group.name]}>${number(group.total)}<//>`,
    kind: "heat",
    cell({ name }) {
      const share = group.intents[name];
      const style = { "--heat": share.share / (largest || 1) };
      const standsOut = trend.changes.some((change) => change.intent === name && change.groups.includes(group.name));
      const title = `${number(share.count)} of ${number(group.answered)}; 95% interval ${interval(share)}`;
      return html`<a
        href=${behind({ of: name, groups: [group.name] })}
        class=${standsOut ? "stands-out" : null}
        ...${{ style, title }}
        >${share.count ? finePercent(share.share) : "–"}</a
      >`;
    },
  });
  const columns = [{ title: "Reason", kind: "reason", cell: ReasonLink }, ...trend.groups.map(column)];
  return html`
    <${Card}
      flush
      title=${html`By <bdi>${trend.by}</bdi>`}
      note="Each reason’s share of the ${unitsOf(trend)} in a column. An outlined one is beyond chance."
    >
      <${Scrolling} label="Shares by ${trend.by}"><${Table} columns=${columns} rows=${trend.reasons} /><//>
    <//>
  `;
}

function Reasons({ view: { trend, bars, sparklines } }) {
  const query = useQuery();
  const measures = Object.keys(trend.measures);
  const measure = measures.includes(query.measure) ? query.measure : measures[0];
  const sort = measure && ["mean", "total"].includes(query.sort) ? query.sort : null;
  const rows = trend.reasons.map((reason, at) => ({
    ...reason,
    ...reason.measures[measure],
    bar: bars[at],
    line: sparklines[at],
  }));
  if (sort) rows.sort((one, other) => (other[sort] ?? -Infinity) - (one[sort] ?? -Infinity) || 0);
  const mostTotal = Math.max(...rows.map(({ total }) => total ?? 0));

  const sorting = (key, title) =>
    measure
      ? html`<a class="sort" href=${trendsLink({ sort: key })} aria-current=${sort === key ? "true" : null}
          >${title}</a
        >`
      : title;
  const measured = (key) => (row) => (row.count ? html`<${Opens} of=${row.name}>${amount(row[key])}<//>` : "–");
  const columns = [
    { title: "Reason", kind: "reason", cell: ReasonLink },
    {
      title: sorting(null, sentenceCase(unitsOf(trend))),
      kind: "number",
      cell: ({ name, overall }) => html`<${Opens} of=${name}>${number(overall.count)}<//>`,
    },
    {
      title: "Share",
      kind: "number",
      cell: ({ name, overall }) => html`<${Opens} of=${name}>${finePercent(overall.share)}<//>`,
    },
    {
      title: "95% interval",
      kind: "drawn",
      cell: ({ bar, overall }) =>
        html`<div title=${interval(overall)}>
          <${Chart} shape=${bar} /><span class="unseen">${interval(overall)}</span>
        </div>`,
    },
    sparklines.length > 0 && {
      title: `By ${trend.by}`,
      kind: "drawn",
      cell: ({ line }) => html`<${Chart} shape=${line} />`,
    },
    trend.changes.length > 0 && {
      title: "Change",
      kind: "tools",
      cell: ({ name }) => html`<${Movement} change=${changeOf(trend, name)} />`,
    },
    measure && { title: sorting("mean", "Mean"), kind: "number", cell: measured("mean") },
    measure && {
      title: sorting("total", "Total"),
      kind: "number",
      cell: (row) =>
        html`<span class="row scored"
          >${measured("total")(row)}<${Meter} share=${Math.max(0, row.total / mostTotal) || 0}
        /></span>`,
    },
  ];
  const choose = ({ target }) => go(trendsLink({ measure: target.value }), { replace: true });
  const tools =
    measures.length > 1 &&
    html`
      <select class="button" aria-label="The column to take means and totals of" onChange=${choose}>
        ${measures.map((name) => html`<option value=${name} selected=${name === measure}>${name}</option>`)}
      </select>
    `;
  const overall = trend.measures[measure];
  const note =
    overall &&
    html`Means and totals are of <bdi>${measure}</bdi>. Over all ${unitsOf(trend)} they are ${amount(overall.mean)} and
      ${amount(overall.total)}.`;
  const without = sum(trend.groups, (group) => group.no_intent.count);
  return html`
    <${Card} flush title="All reasons" note=${note} tools=${tools}>
      <${Table} columns=${columns} rows=${rows} />
      ${without > 0 && html`<footer class="muted">Another <${Opens} no_intent>${number(without)}<//> have no intent.</footer>`}
    <//>
  `;
}
