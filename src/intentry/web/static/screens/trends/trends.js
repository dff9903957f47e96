import { Button, Tabs } from "../../components/button.js";
import { FilterButton, FilterChips, hasScope } from "../../components/filter.js";
import { JobWait } from "../../components/job.js";
import { Screen } from "../../components/layout.js";
import { Empty, Loaded, Loading } from "../../components/states.js";
import { download } from "../../lib/api.js";
import { useData } from "../../lib/data.js";
import { html } from "../../lib/html.js";
import { isRunning, startJob, useJob } from "../../lib/jobs.js";
import { go, link, useQuery } from "../../lib/router.js";
import { notifyError } from "../../lib/toasts.js";
import { AllReasons } from "./all-reasons.js";
import { OneReason } from "./one-reason.js";
import { PERIODS, countingOf, trendsLink } from "./parts.js";
import { Preparing, isQuick } from "./preparing.js";
import { Requests } from "./requests.js";

export function Trends() {
  const query = useQuery();
  const offered = useData("trends/choices");
  const choices = offered.data;
  const isReady = isQuick(choices?.unpredicted);
  const { reason, counts } = query;
  const answer = useData(isReady && "trends", { query: { ...countingOf(query), reason, counts } });
  const tools = choices && html`<${Tools} choices=${choices} by=${query.by ?? answer.data?.trend.by} />`;

  function draw(view) {
    const { trend } = view;
    if (!trend.reasons.length) return html`<${Nothing} trend=${trend} />`;
    return html`
      <${view.reason ? OneReason : AllReasons} view=${view} choices=${choices} />
      ${query.show && html`<${Requests} trend=${trend} />`}
    `;
  }
  function body() {
    if (!isReady) return html`<div class="empty"><${Preparing} requests=${choices.unpredicted} atOnce /></div>`;
    if (answer.error && !answer.isStale && !answer.error.mayPass) {
      return html`
        <${Empty} icon="alert" title="This view cannot be shown" text=${answer.error.message}>
          <${Button} kind="primary" href="/trends">Show the usual view<//>
        <//>
      `;
    }
    return html`<${Loaded} answer=${answer}>${draw}<//>`;
  }
  return html`
    <${Screen} title="Trends" tools=${tools}>
      <div class="pane trends">
        ${hasScope(query) && html`<header><${FilterChips} /></header>`}
        <div class="panes"><${Loaded} answer=${offered}>${body}<//></div>
      </div>
    <//>
  `;
}

function Tools({ choices, by }) {
  const { level } = useQuery();
  const periods = Object.entries(PERIODS).map(([name, label]) => ({
    label,
    href: trendsLink({ by: name }),
    isCurrent: name === by,
  }));
  const levels = [
    { label: "Intents", href: trendsLink({ level: null, reason: null }), isCurrent: level !== "domain" },
    { label: "Domains", href: trendsLink({ level: "domain", reason: null }), isCurrent: level === "domain" },
  ];
  const columns = choices.by.filter((name) => !Object.hasOwn(PERIODS, name));
  const summary = () =>
    download(link("documents/summary", { by: choices.has_times && Object.hasOwn(PERIODS, by) && by })).catch(
      notifyError,
    );
  return html`
    ${choices.has_times && html`<${Tabs} label="Period" tabs=${periods} />`}
    ${
      columns.length > 0 &&
      html`
        <select
          class="button"
          aria-label="By a column"
          onChange=${({ target }) => go(trendsLink({ by: target.value }))}
        >
          <option value="" selected=${!columns.includes(by)} disabled>By a column…</option>
          ${columns.map((name) => html`<option value=${name} selected=${name === by}>By ${name}</option>`)}
        </select>
      `
    }
    ${choices.has_domains && html`<${Tabs} label="Level" tabs=${levels} />`}
    <span class="grow" />
    <${FilterButton} />
    <${Button} icon="download" title="Of the whole log, with personal data masked" onClick=${summary}>Summary<//>
  `;
}

function Nothing({ trend }) {
  const query = useQuery();
  const job = useJob("discover");
  const stats = useData("stats").data;
  const empty = (icon, title, text, action, props) =>
    html`<${Empty} ...${{ icon, title, text }}><${Button} kind="primary" ...${props}>${action}<//><//>`;
  if (isRunning(job)) return html`<${JobWait} job=${job} />`;
  if (!stats) return html`<${Loading} />`;
  if (!stats.traffic) {
    const text = "Trends count what customers said. Add a log of it, with a column of times if you have one.";
    return empty("upload", "Nothing to count yet", text, "Go to Overview", { href: "/" });
  }
  if (hasScope(query) && !trend.groups.length) {
    const href = trendsLink({ since: null, until: null, column: null });
    return empty("search", "Nothing passes this filter", "Try more dates or other values.", "Remove it", { href });
  }
  const text = "Trends count intents, or clusters until there are intents. Finding clusters needs no labels.";
  return empty("explore", "No reasons yet", text, "Find clusters", { onClick: () => startJob("discover", {}) });
}
