import { Button } from "../../components/button.js";
import { Chart } from "../../components/chart.js";
import { Card, Table } from "../../components/layout.js";
import { LeftOut } from "../../components/shares.js";
import { Loaded } from "../../components/states.js";
import { useData } from "../../lib/data.js";
import { finePercent } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { Changes } from "../trends/findings.js";
import { Movement, Opens, ReasonLink, WithoutIntent, changeOf, unitsOf } from "../trends/parts.js";
import { Preparing, isQuick } from "../trends/preparing.js";

const SHOWN = 6;

/** The commonest reasons and their movement, beside what changed. */
export function TopReasons({ basis }) {
  const choices = useData("trends/choices");
  const isReady = isQuick(choices.data?.unpredicted);
  const answer = useData(isReady && "trends");
  const alone = (content) => html`<${Card} title="Top reasons">${content}<//>`;
  if (choices.data && !isReady) return alone(html`<${Preparing} requests=${choices.data.unpredicted} />`);
  if (!answer.data) return alone(html`<${Loaded} answer=${isReady ? answer : choices} />`);
  const { trend, bars, sparklines } = answer.data;
  if (!trend.reasons.length) return alone(html`<p class="muted">${trend.caption}</p>`);

  const rows = trend.reasons.slice(0, SHOWN).map((reason, at) => ({ ...reason, shape: sparklines[at] ?? bars[at] }));
  const columns = [
    { title: "Reason", kind: "reason", cell: ReasonLink },
    {
      title: "Share",
      kind: "number",
      cell: ({ name, overall }) => html`<${Opens} of=${name}>${finePercent(overall.share)}<//>`,
    },
    {
      title: sparklines.length ? `By ${trend.by}` : "95% interval",
      kind: "drawn",
      cell: ({ shape }) => html`<${Chart} shape=${shape} />`,
    },
    trend.changes.length > 0 && {
      title: "Change",
      kind: "tools",
      cell: ({ name }) => html`<${Movement} change=${changeOf(trend, name)} />`,
    },
  ];
  const note = html`${basisOf(trend)} <${LeftOut} basis=${basis} />`;
  return html`
    <div class="columns top-reasons">
      <${Card} flush title="Top reasons" note=${note}>
        <${Table} columns=${columns} rows=${rows} />
        <${WithoutIntent} trend=${trend} />
      <//>
      <${Changes} trend=${trend} tools=${html`<${Button} href="/trends">All trends<//>`} />
    </div>
  `;
}

function basisOf(trend) {
  const { people, draft, run, clusters, nothing } = trend.answered_by;
  const from = [people && "labels", draft && "drafts", run && `run ${trend.run}`, clusters && "clusters"];
  const listed = new Intl.ListFormat("en-GB").format(from.filter(Boolean));
  return nothing ? `Shares of the ${unitsOf(trend)} with ${listed}.` : `Shares of ${unitsOf(trend)}, from ${listed}.`;
}
