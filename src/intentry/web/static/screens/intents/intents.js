// The paper's Call Type Editor.

import { useState } from "preact/hooks";
import { Button } from "../../components/button.js";
import { openDialog } from "../../components/dialog.js";
import { SearchBox } from "../../components/fields.js";
import { Icon } from "../../components/icon.js";
import { IntentDot, intentLink } from "../../components/intent.js";
import { Screen } from "../../components/layout.js";
import { SideList } from "../../components/side-list.js";
import { Empty } from "../../components/states.js";
import { matches } from "../../lib/collections.js";
import { useData } from "../../lib/data.js";
import { counted, number } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { useSides } from "../../lib/lists.js";
import { useIntents } from "../../lib/project.js";
import { link, useQuery } from "../../lib/router.js";
import { IntentForm } from "./intent-form.js";
import { IntentPane } from "./intent-pane.js";
import { VIEWS, ViewPane } from "./view-pane.js";

export function Intents() {
  const query = useQuery();
  const intents = useIntents();
  const ordered = byDomain(intents.all);
  const view = query.view in VIEWS ? query.view : null;
  const intent = view ? null : (intents.get(query.intent) ?? ordered[0]);
  const other = intent && Number(query.with) !== intent.id ? intents.get(query.with) : null;
  const side = useSides(Boolean(other));

  const tools = html`
    <span class="grow muted">${counted(ordered.length, "intent")}</span>
    <${Button} icon="plus" onClick=${() => openDialog(IntentForm)}>New intent<//>
  `;
  return html`
    <${Screen} title="Intents" tools=${tools}>
      <${IntentList} ordered=${ordered} current=${intent} view=${view} />
      ${view && html`<${ViewPane} view=${view} />`}
      ${intent && html`<${IntentPane} intent=${intent} other=${other} ...${side(0)} />`}
      ${other && html`<${IntentPane} intent=${other} other=${intent} ...${side(1)} />`}
      ${
        !view &&
        !intent &&
        html`
          <${Empty}
            icon="intents"
            title="No intents yet"
            text="Draft makes an intent of every cluster at once. In Explore, you make them one at a time."
          >
            <${Button} kind="primary" href="/draft">Draft intents<//>
            <${Button} href="/explore">Explore the clusters<//>
          <//>
        `
      }
    <//>
  `;
}

/** Domain by domain, and those without one last. Within a domain they stay in order of name. */
function byDomain(intents) {
  const order = (one, other) => !one.domain - !other.domain || (one.domain ?? "").localeCompare(other.domain ?? "");
  return intents.toSorted(order);
}

function IntentList({ ordered, current, view }) {
  const [filter, setFilter] = useState("");
  const stats = useData("stats").data;
  const hasDomains = ordered.some(({ domain }) => domain);
  const shown = ordered.filter(({ name, domain }) => matches(`${name} ${domain ?? ""}`, filter));
  const entry = (lead, name, count) => html`
    ${lead}<span class="grow truncate"><bdi>${name}</bdi></span
    ><span class="count">${count != null && number(count)}</span>
  `;
  const intents = shown.map((intent, index) => ({
    href: intentLink(intent.id),
    isCurrent: intent === current,
    heading: hasDomains && intent.domain !== shown[index - 1]?.domain && (intent.domain ?? "No domain"),
    content: entry(html`<${IntentDot} id=${intent.id} />`, intent.name, intent.utterances),
  }));
  const views = Object.entries(VIEWS).map(([name, { title, icon }], index) => ({
    href: link("/intents", { view: name }),
    isCurrent: name === view,
    heading: index === 0 && "Other",
    content: entry(html`<${Icon} name=${icon} />`, title, stats?.[name]),
  }));
  return html`
    <div class="pane side">
      <header><${SearchBox} label="Filter intents" value=${filter} onChange=${setFilter} /></header>
      <${SideList} label="Intents" entries=${[...intents, ...views]} />
    </div>
  `;
}
