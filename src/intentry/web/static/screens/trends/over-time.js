// The charts of a trend over time, each with the table behind it.

import { useState } from "preact/hooks";
import { Tabs } from "../../components/button.js";
import { Chart } from "../../components/chart.js";
import { Card, Table } from "../../components/layout.js";
import { finePercent, number, sentenceCase } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { useQuery } from "../../lib/router.js";
import { Movement, Opens, ReasonLink, Scrolling, behind, changeOf, titleOf, trendsLink, unitsOf } from "./parts.js";

export function ShareOrCount() {
  const { counts } = useQuery();
  const tabs = [
    { label: "Share", href: trendsLink({ counts: null }), isCurrent: !counts },
    { label: "Count", href: trendsLink({ counts: true }), isCurrent: Boolean(counts) },
  ];
  return html`<${Tabs} label="What the charts show" tabs=${tabs} />`;
}

export function OverTime({ view: { trend, charts, legend } }) {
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

export function Volume({ view: { trend, volume } }) {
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
