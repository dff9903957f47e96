import { SelectField } from "../../components/fields.js";
import { IntentChip } from "../../components/intent.js";
import { Card, Page, Score, Table } from "../../components/layout.js";
import { Loaded } from "../../components/states.js";
import { useData } from "../../lib/data.js";
import { counted, number, percent } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { save } from "../../lib/saves.js";

const USUAL_SHARES = [0, 0.05, 0.1, 0.2, 0.5, 1];

/** Krippendorff's own limits. */
function reading(alpha) {
  if (alpha >= 0.8) return html`<span class="chip good">Reliable</span>`;
  if (alpha >= 0.667) return html`<span class="chip warning">Tentative</span>`;
  return html`<span class="chip danger">Sharpen its guide entry</span>`;
}

const COLUMNS = [
  {
    title: "Intent",
    kind: "wide",
    cell: ({ intent, name }) => html`<${IntentChip} id=${intent} name=${name} linked />`,
  },
  { title: "Items", kind: "number", cell: ({ items }) => number(items) },
  { title: "Alpha", kind: "number", cell: ({ alpha }) => html`<${Score} value=${alpha} />` },
  { title: "Reading", cell: ({ alpha }) => alpha !== null && reading(alpha) },
];

export function Agreement() {
  const report = useData("agreement");
  const share = useData("queue/share-twice").data ?? 0;
  const shares = [...new Set([...USUAL_SHARES, share])].sort((one, other) => one - other);
  const setShare = (chosen) => save("queue/share-twice", { share: chosen }, { what: "Set the share labelled twice" });
  const setting = html`
    <${SelectField}
      label="Share of the queue"
      value=${share}
      choices=${shares.map((it) => [it, percent(it)])}
      onChange=${setShare}
    />
  `;
  const draw = ({ items, intents }) => html`
    <${Page} label="Agreement">
      <${Card}
        title="Label some items twice"
        tools=${setting}
        note="Two people answer these, without suggestions and without seeing each other's answer."
      />
      <${Card}
        flush
        title="Agreement on each intent"
        note="Krippendorff's alpha, on ${counted(items, "item")} that two or more people finished."
      >
        ${intents.length > 0 && html`<${Table} columns=${COLUMNS} rows=${intents} />`}
      <//>
    <//>
  `;
  return html`<${Loaded} answer=${report}>${draw}<//>`;
}
