import { useState } from "preact/hooks";
import { FormDialog } from "../../components/dialog.js";
import { CheckField, SelectField } from "../../components/fields.js";
import { Notice } from "../../components/states.js";
import { useData } from "../../lib/data.js";
import { html } from "../../lib/html.js";
import { startJob } from "../../lib/jobs.js";
import { adjustQuery, go, link } from "../../lib/router.js";

/** Clusters the whole log, a `source`, `only` what a filter lets through, or what the model `rejected`. */
export function DiscoverDialog({ source, only, rejected }) {
  const [method, setMethod] = useState("semantic");
  const [scope, setScope] = useState(rejected ? "rejected" : "all");
  const [isWordsOnly, setWordsOnly] = useState(false);
  const isEdited = useData("clusters", { query: { limit: 1 } }).data?.edited;
  const allTurnsNow = useData("stats").data?.all_turns ?? null;
  const [allTurns, setAllTurns] = useState(null);
  const hasModel = useData("runs").data?.length > 0;
  const scopes = [
    ["all", only ? "All of these that are not ignored" : "Everything that is not ignored"],
    ["unlabelled", "Only what is unlabelled"],
    ...(hasModel ? [["rejected", "Only what the model rejects"]] : []),
  ];
  const methods = [
    ["semantic", "Meaning"],
    ["lexical", "Shared words"],
  ];
  function start() {
    if (only || rejected) go("/explore");
    else adjustQuery({ cluster: null, with: null });
    const encoder = isWordsOnly ? "none" : null;
    startJob(link("discover", only), {
      source,
      method,
      encoder,
      all_turns: allTurns,
      unlabelled: scope === "unlabelled",
      rejected: scope === "rejected",
    });
  }
  return html`
    <${FormDialog} title="Find clusters" submit="Find clusters" footer="No label changes." onSubmit=${start}>
      ${isEdited && html`<${Notice} tone="warning">This discards your merges and splits of clusters for good.<//>`}
      <${SelectField} label="Cluster" value=${scope} choices=${scopes} onChange=${setScope} />
      <${SelectField} label="Group by" value=${method} choices=${methods} onChange=${setMethod} />
      ${allTurnsNow !== null && html`<${CheckField} label="From now on, count every turn of a conversation, not only its requests" value=${allTurns ?? allTurnsNow} onChange=${setAllTurns} />`}
      <${CheckField}
        label="From now on, do without the sentence encoder: no download, but less accurate"
        value=${isWordsOnly}
        onChange=${setWordsOnly}
      />
    <//>
  `;
}
