import { Button } from "../../components/button.js";
import { Dialog, closeDialog, openDialog } from "../../components/dialog.js";
import { CheckField } from "../../components/fields.js";
import { Table } from "../../components/layout.js";
import { Menu } from "../../components/picker.js";
import { Empty, Loaded } from "../../components/states.js";
import { useData } from "../../lib/data.js";
import { number } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { CodeField } from "./code-field.js";
import { NameField, RowEditor, RowList, useRows } from "./rows.js";

const KINDS = {
  values: { label: "Values", hint: "A value on each line, with its synonyms after commas." },
  grammar: { label: "Grammar", hint: "BNF, JSGF or SRGS ABNF." },
};
const ABOUT = "Utterances that differ only in such an entity are one family.";
const ABOUT_APART = "Utterances that name different values are different families.";

export function EntityEditor({ draft, change, problems }) {
  const list = useRows(draft.entities, (entities) => change({ entities }), problems);
  const entity = list.current;
  const addValues = (name, values) => list.add(name, { kind: "values", text: values.join("\n") });
  const items = [
    ["label", "A list of values", () => addValues("product", [])],
    ["rules", "A grammar", () => list.add("order", { kind: "grammar", text: "<order> ::= order [number] /\\d+/" })],
    ["find", "One that the log suggests…", () => openDialog(Proposals, { onAdd: addValues })],
  ];
  return html`
    <${RowList} label="Entities" list=${list}>
      <${Button} icon="plus" onClick=${() => openDialog(Menu, { title: "New entity", items })}>New entity<//>
    <//>
    ${
      entity
        ? html`
            <${RowEditor} list=${list} about=${entity.values_apart ? ABOUT_APART : ABOUT}>
              <${NameField} list=${list} />
              ${
                entity.kind === "values" &&
                html`
                  <${CheckField}
                    label="Its values tell requests apart, as “open” and “close” do"
                    value=${Boolean(entity.values_apart)}
                    onChange=${(values_apart) => list.edit({ values_apart })}
                  />
                `
              }
              <${CodeField}
                rows="16"
                wrap="off"
                ...${KINDS[entity.kind]}
                problem=${list.problemIn("text")}
                value=${entity.text}
                onChange=${(text) => list.edit({ text })}
              />
            <//>
          `
        : html`<${Empty}
            icon="rules"
            title="No entities yet"
            text="Add a list of values, such as your products. ${ABOUT}"
          />`
    }
  `;
}

function Proposals({ onAdd }) {
  const answer = useData("rules/proposals", { once: true });
  function add({ name, values }) {
    closeDialog();
    onAdd(name, values);
  }
  const columns = [
    { title: "Values", kind: "wide", cell: ({ values }) => values.slice(0, 10).join(", ") },
    { title: "As in", kind: "muted", cell: ({ contexts }) => contexts[0] },
    { title: "Families", kind: "number", cell: ({ families }) => number(families) },
    { title: "Add", kind: "tools", cell: (proposal) => html`<${Button} onClick=${() => add(proposal)}>Add<//>` },
  ];
  const draw = (proposals) =>
    proposals.length
      ? html`<div class="boxed"><${Table} columns=${columns} rows=${proposals} /></div>`
      : html`<p class="muted">No group of words fills the same place in enough utterances.</p>`;
  return html`
    <${Dialog} wide title="Entities that the log suggests">
      <div class="dialog-body"><${Loaded} answer=${answer}>${draw}<//></div>
    <//>
  `;
}
