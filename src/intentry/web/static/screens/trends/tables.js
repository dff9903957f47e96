// The tables that have a row for every reason.

import { Chart } from "../../components/chart.js";
import { Card, Meter, Table } from "../../components/layout.js";
import { finePercent, number, sentenceCase } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { go, useQuery } from "../../lib/router.js";
import {
  Movement,
  Opens,
  ReasonLink,
  Scrolling,
  WithoutIntent,
  amount,
  behind,
  changeOf,
  interval,
  trendsLink,
  unitsOf,
} from "./parts.js";

/** Each reason's share of each value of a column. The stronger a cell's colour, the larger its share. */
export function ByColumn({ trend }) {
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

export function Reasons({ view: { trend, bars, sparklines } }) {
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
    `Means and totals are of ${measure}. Over all ${unitsOf(trend)} they are ${amount(overall.mean)} and ${amount(overall.total)}.`;
  return html`
    <${Card} flush title="All reasons" note=${note} tools=${tools}>
      <${Table} columns=${columns} rows=${rows} />
      <${WithoutIntent} trend=${trend} />
    <//>
  `;
}
