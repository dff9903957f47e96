import { Button } from "../../components/button.js";
import { Chart } from "../../components/chart.js";
import { intentLink } from "../../components/intent.js";
import { Card, Figure, Page, Table } from "../../components/layout.js";
import { SideList } from "../../components/side-list.js";
import { finePercent, number, sentenceCase } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { link, useQuery } from "../../lib/router.js";
import { Changes } from "./findings.js";
import { ShareOrCount } from "./over-time.js";
import { Movement, Opens, amount, behind, changeOf, interval, titleOf, trendsLink, unitsOf } from "./parts.js";

const MOST_MEASURES = 2;

export function OneReason({ view: { trend, reason: of, charts, legend, bars } }) {
  const query = useQuery();
  const { overall, measures, intent, cluster } = trend.reasons.find(({ name }) => name === of);
  const changes = trend.changes.filter((change) => change.intent === of);
  const entry = ({ name, overall: { share } }) => ({
    href: trendsLink({ reason: name }),
    isCurrent: name === query.reason,
    content: html`
      <bdi class="grow truncate" title=${name}>${name}</bdi><${Movement} change=${changeOf(trend, name)} iconOnly />
      <span class="count">${finePercent(share)}</span>
    `,
  });
  const opens = (words, groups) => html`<${Opens} of=${of} groups=${groups}>${words}<//>`;
  const measured = Object.entries(measures).filter(([, { count }]) => count);
  const figure = ([name, { mean, total }]) => html`
    <${Figure} label=${html`Mean <bdi>${name}</bdi>`} value=${opens(amount(mean))}>
      ${amount(trend.measures[name].mean)} over all; total ${amount(total)}
    <//>
  `;
  const known = (draw) => (row) => (row.answered ? draw(row) : "–");
  const columns = [
    {
      title: html`<bdi>${sentenceCase(trend.by)}</bdi>`,
      kind: "reason",
      cell: (row) => html`<bdi class="truncate">${titleOf(row)}</bdi>`,
    },
    { title: "Count", kind: "number", cell: ({ name, count }) => opens(number(count), [name]) },
    {
      title: "Of",
      kind: "number",
      cell: ({ name, answered }) => html`<${Opens} groups=${[name]}>${number(answered)}<//>`,
    },
    { title: "Share", kind: "number", cell: known(({ name, share }) => opens(finePercent(share), [name])) },
    {
      title: html`<span class="unseen">Bar</span>`,
      kind: "drawn",
      cell: known(({ bar }) => html`<${Chart} shape=${bar} />`),
    },
    { title: "95% interval", kind: "number muted", cell: known(interval) },
  ];
  const rows = trend.groups.map((group, at) => ({ ...group, ...group.intents[of], bar: bars[at] }));
  const chart = ([, shape]) => html`
    <${Card} title="Over time" note=${legend} tools=${html`<${ShareOrCount} />`}>
      <${Chart} shape=${shape} linkTo=${(group) => behind({ of, groups: [group] })} />
    <//>
  `;
  return html`
    <div class="pane side">
      <header><${Button} href=${trendsLink({ reason: null })}>All reasons<//></header>
      <${SideList} label="Reasons" entries=${trend.reasons.map(entry)} />
    </div>
    <div class="pane">
      <${Page} label=${of}>
        <div class="trend-lead">
          <h2 class="grow"><bdi>${of}</bdi></h2>
          ${intent != null && html`<${Button} href=${intentLink(intent)}>Open the intent<//>`}
          ${cluster != null && html`<${Button} href=${link("/explore", { cluster })}>Open the cluster<//>`}
        </div>
        <div class="figures">
          <${Figure} label=${sentenceCase(unitsOf(trend))} value=${opens(number(overall.count))} />
          <${Figure} label="Share" value=${opens(finePercent(overall.share))}>${interval(overall)}<//>
          ${measured.slice(0, MOST_MEASURES).map(figure)}
        </div>
        ${changes.length > 0 && html`<${Changes} trend=${trend} changes=${changes} />`} ${charts.map(chart)}
        <${Card} flush title=${html`By <bdi>${trend.by}</bdi>`}><${Table} columns=${columns} rows=${rows} /><//>
        <p class="muted">${trend.caption}</p>
      <//>
    </div>
  `;
}
