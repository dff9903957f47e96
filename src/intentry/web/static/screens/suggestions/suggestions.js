// Every label that no person has given: who proposed it, and what the audit makes of it.

import { useEffect, useState } from "preact/hooks";
import { Button, Tabs, tabsOf } from "../../components/button.js";
import { openDialog } from "../../components/dialog.js";
import { Slider } from "../../components/fields.js";
import { IntentChip, IntentPicker } from "../../components/intent.js";
import { JobWait } from "../../components/job.js";
import { Screen } from "../../components/layout.js";
import { Empty, Loaded } from "../../components/states.js";
import { useData, useSettled } from "../../lib/data.js";
import { score } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { isRunning, startJob, useJob } from "../../lib/jobs.js";
import { useIntents } from "../../lib/project.js";
import { adjustQuery, linkHere, useQuery } from "../../lib/router.js";
import { BulkButtons } from "./accept-unread.js";
import { KINDS, Proposers } from "./proposers.js";
import { ROWS, SuggestionRows } from "./rows.js";

const VERDICTS = {
  all: { label: "All" },
  agreed: { label: "Agreed", agreed: "true" },
  doubted: { label: "Doubted", agreed: "false" },
};

const refresh = (proposer) => startJob("suggestions/refresh", { proposer });
const chooseIntent = () =>
  openDialog(IntentPicker, { title: "Show the suggestions of", onPick: ({ id }) => adjustQuery({ intent: id }) });

export function Suggestions() {
  const query = useQuery();
  const answer = useData("suggestions/proposers");
  const job = useJob("suggestions.refresh");
  const intents = useIntents();
  const proposers = answer.data ?? [];
  const chosen = proposers.length === 1 ? proposers[0] : proposers.find(({ name }) => name === query.proposer);
  const shown = chosen ? [chosen] : proposers;
  const isAudited = shown.some((it) => it.audited || it.agreed || it.doubted);
  const verdict = isAudited && query.audit in VERDICTS ? query.audit : "all";
  const again = chosen ? KINDS[chosen.kind].again : null;
  const offersDescriptions = intents.all.length > 0 && !proposers.some(({ kind }) => kind === "descriptions");
  const describe = (props) => html`
    <${Button} ...${props} disabled=${isRunning(job)} onClick=${() => refresh("descriptions")}>
      Suggest from descriptions
    <//>
  `;
  const tools = html`
    ${isAudited && html`<${Tabs} label="Audit" tabs=${tabsOf(VERDICTS, verdict, (audit) => linkHere({ audit }))} />`}
    <span class="grow" />
    ${offersDescriptions && proposers.length > 0 && describe({ kind: "quiet" })}
    ${
      again &&
      html`
        <${Button} command="suggestAgain" disabled=${isRunning(job)} onClick=${() => refresh(chosen.name)}>${again}<//>
      `
    }
  `;
  function draw() {
    if (!proposers.length && isRunning(job)) return html`<${JobWait} job=${job} />`;
    if (!proposers.length) {
      const text =
        "The intents’ names and descriptions can suggest a label for each utterance. You can also import the labels of a language model, an old bot or a vendor as suggestions.";
      return html`
        <${Empty} icon="suggestions" title="No suggestions yet" text=${text}>
          ${
            offersDescriptions
              ? describe({ kind: "primary", command: "goOn" })
              : html`<${Button} kind="primary" command="goOn" href="/intents">Make some intents first<//>`
          }
        <//>
      `;
    }
    return html`
      <${Proposers} proposers=${proposers} chosen=${chosen} />
      <${Filtered} shown=${shown} chosen=${chosen} verdict=${verdict} intent=${intents.get(query.intent)} />
    `;
  }
  return html`<${Screen} title="Suggestions" tools=${tools}><${Loaded} answer=${answer}>${draw}<//><//>`;
}

function Filtered({ shown, chosen, verdict, intent }) {
  const [moved, setMoved] = useState(Number(useQuery().least) || 0);
  const settled = useSettled(moved, 120);
  useEffect(() => adjustQuery({ least: settled || null }), [settled]);
  const hasScores = shown.some((it) => it.has_scores);
  const filters = { proposer: chosen?.name, intent: intent?.id, least: hasScores ? settled : 0 };
  const query = { ...filters, agreed: VERDICTS[verdict].agreed, limit: ROWS };
  const answer = useData("suggestions", { query });
  const draw = (rows) => html`<${SuggestionRows} key=${JSON.stringify(query)} rows=${rows} namesProposer=${!chosen} />`;
  return html`
    <section class="pane" aria-label="Open suggestions">
      <header class="suggestion-filters">
        <div class="row wrap">
          <${Button} command="filterIntent" onClick=${chooseIntent}>${intent ? "Intent" : "Any intent"}<//>
          ${
            intent &&
            html`
              <${IntentChip} id=${intent.id} />
              <${Button} kind="quiet" icon="close" label="Any intent" onClick=${() => adjustQuery({ intent: null })} />
            `
          }
          ${
            hasScores &&
            html`
              <${Slider}
                label="Score"
                min="0"
                max="0.99"
                step="0.01"
                value=${moved}
                reading=${moved ? `${score(moved)} or more` : "Any"}
                onChange=${setMoved}
              />
            `
          }
          <span class="grow" />
          <${BulkButtons} shown=${shown} chosen=${chosen} filters=${filters} verdict=${verdict} />
        </div>
      </header>
      <${Loaded} answer=${answer.isStale ? { isStale: true } : answer}>${draw}<//>
    </section>
  `;
}
