import { useEffect, useState } from "preact/hooks";
import { Tabs } from "../../components/button.js";
import { CheckField, SearchBox } from "../../components/fields.js";
import { FilterButton, hasScope } from "../../components/filter.js";
import { Screen } from "../../components/layout.js";
import { useData, useSettled } from "../../lib/data.js";
import { html } from "../../lib/html.js";
import { adjustQuery, link, useQuery } from "../../lib/router.js";
import { ClusterView } from "./clusters.js";
import { ConversationView } from "./conversations.js";
import { MapView } from "./map.js";
import { NonRequests, OneFamily, Results } from "./results.js";

export function Explore() {
  const query = useQuery();
  const { unlabelled } = query;
  const View = viewFor(query);
  const basis = useData("share-basis").data;
  const tab = (label, name, Component) => ({
    label,
    href: link("/explore", { view: name, unlabelled }),
    isCurrent: View === Component,
  });
  const tabs = [
    tab("Clusters", null, ClusterView),
    tab("Map", "map", MapView),
    (basis?.unit === "conversation" || View === ConversationView) &&
      tab("Conversations", "conversations", ConversationView),
    tab("Not requests", "aside", NonRequests),
  ];
  const tools = html`
    <${Tabs} label="Views" tabs=${tabs} />
    <span class="grow" />
    ${
      (View === ClusterView || View === Results) &&
      html`
        <${CheckField}
          label="Hide labelled"
          value=${Boolean(unlabelled)}
          onChange=${(on) => adjustQuery({ unlabelled: on })}
        />
      `
    }
    <${FilterButton} />
    <${Search} words=${query.q ?? ""} />
  `;
  return html`<${Screen} title="Explore" tools=${tools}><${View} /><//>`;
}

function viewFor({ q, source, left_out, family, view, ...query }) {
  if (q || source || left_out || hasScope(query)) return Results;
  if (family) return OneFamily;
  return { map: MapView, conversations: ConversationView, aside: NonRequests }[view] ?? ClusterView;
}

/** The box answers each key at once; the URL, and so the results, follow when the typing pauses. */
function Search({ words }) {
  const [typed, setTyped] = useState(words);
  const settled = useSettled(typed, 150);
  useEffect(() => {
    if (settled !== words) adjustQuery({ q: settled });
  }, [settled]);
  useEffect(() => {
    if (words !== settled) setTyped(words);
  }, [words]);
  return html`<${SearchBox} wide label="Search the utterances" value=${typed} onChange=${setTyped} />`;
}
