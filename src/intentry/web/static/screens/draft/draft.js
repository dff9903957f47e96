// What drafting would make, from a dry run of the change itself; and afterwards, what to do with it.

import { Button } from "../../components/button.js";
import { Card, Page, Screen, Table } from "../../components/layout.js";
import { ProposalsButton } from "../../components/proposals.js";
import { Empty, Loaded } from "../../components/states.js";
import { DRY_RUN } from "../../lib/api.js";
import { sum } from "../../lib/collections.js";
import { useData } from "../../lib/data.js";
import { counted, number, utterances } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { link } from "../../lib/router.js";
import { save } from "../../lib/saves.js";
import { NoClusters } from "../explore/clusters.js";
import { NextStep } from "../overview/next-step.js";

const COLUMNS = [
  {
    title: "Intent",
    cell: ({ name, cluster, description, new: isNew }) => html`
      <a class="hover-link" href=${link("/explore", { cluster })}
        ><strong><bdi>${name}</bdi></strong></a
      >
      ${!isNew && html` <span class="chip muted">existing</span>`}
      <p class="muted" dir="auto">${description}</p>
    `,
  },
  { title: "Labelled", kind: "number", cell: (intent) => number(intent.utterances) },
  { title: "Doubtful", kind: "number", cell: (intent) => number(intent.doubtful) },
];

export function Draft() {
  const clusters = useData("clusters", { query: { limit: 1 } });
  const trial = useData(clusters.data?.total > 0 && "draft", { body: {}, headers: DRY_RUN });
  const intents = trial.data?.intents ?? [];
  const made = intents.filter((intent) => intent.new).length;
  const draft = () => save("draft", {}, { what: "Draft intents" });
  const tools = html`
    <span class="grow" />
    <${ProposalsButton} kind="name" />
    ${
      intents.length > 0 &&
      html`
        <${Button} href="/tidy">Tidy first<//>
        <${Button} kind="primary" command="goOn" onClick=${draft}>
          ${made ? `Draft ${counted(made, "intent")}` : `Label ${utterances(trial.data.changed)}`}
        <//>
      `
    }
  `;
  const drawTrial = () => (intents.length ? html`<${Plan} ...${trial.data} />` : html`<${Done} ...${trial.data} />`);
  const draw = (overview) =>
    overview?.total ? html`<${Loaded} answer=${trial}>${drawTrial}<//>` : html`<${NoClusters} />`;
  return html`<${Screen} title="Draft" tools=${tools}><${Loaded} answer=${clusters}>${draw}<//><//>`;
}

function Plan({ intents, changed, skipped }) {
  const domain = ([name, rows]) => html`
    <${Card}
      flush
      key=${name}
      title=${name ?? "No domain"}
      note=${`${name ? "A domain of " : ""}${counted(rows.length, "intent")}, with ${utterances(sum(rows, (row) => row.utterances))}`}
    >
      <${Table} columns=${COLUMNS} rows=${rows} />
    <//>
  `;
  return html`
    <${Page} label="The intents to draft">
      <p class="muted">
        Nothing is saved yet. This would label ${utterances(changed)}, and leave ${number(skipped)} as doubtful or
        chatter. Drafted labels train a model, but no score counts them, and yours overrule them. You can rename any
        intent afterwards, or undo it all.
      </p>
      <div class="stack draft">${[...Map.groupBy(intents, (intent) => intent.domain)].map(domain)}</div>
    <//>
  `;
}

function Done({ summary }) {
  const stats = useData("stats").data;
  const drafted = Object.values(useData("draft").data ?? {});
  const [title, text] = drafted.length
    ? [`${counted(drafted.length, "intent")} drafted`, `${utterances(sum(drafted, Number))} have a drafted label.`]
    : ["Nothing to draft", summary];
  return html`
    <${Page} label="The draft">
      <${Empty} title=${title} text=${text}><${Button} href="/intents">See the intents<//><//>
      ${stats && html`<${NextStep} stats=${stats} />`}
    <//>
  `;
}
