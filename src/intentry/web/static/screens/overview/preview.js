import { Table } from "../../components/layout.js";
import { Notice } from "../../components/states.js";
import { counted, number, utterances } from "../../lib/format.js";
import { html } from "../../lib/html.js";

const ROWS_SHOWN = 5;

/** A file's first rows, and what there is to say about reading it. */
export function Preview({ preview }) {
  const { columns, guesses, problem } = preview;
  const taken = preview.is_table ? [guesses.text_column, guesses.label_column] : columns;
  const cells = columns.map((name, index) => ({
    title: name,
    kind: taken.includes(name) ? "taken" : "muted",
    cell: (row) => html`<div class="truncate" dir="auto" title=${row[index]}>${row[index]}</div>`,
  }));
  const left = Object.entries(preview.skipped).map(([reason, rows]) => `${reason} (${number(rows)})`);
  return html`
    ${problem && html`<${Notice} tone="warning">${problem}<//>`}
    ${preview.own_answers && html`<${Notice}>These are a detector’s own answers, so they come in as suggestions.<//>`}
    ${preview.remarks.map(({ message }) => html`<${Notice}>${message}<//>`)}
    ${
      columns.length > 0 &&
      html`
        <div class="boxed import-preview" tabindex="0" role="region" aria-label="The first rows">
          <${Table} columns=${cells} rows=${preview.rows.slice(0, ROWS_SHOWN)} />
        </div>
      `
    }
    ${left.length > 0 && html`<p class="muted">Left out: ${left.join(", ")}.</p>`}
  `;
}

/** What importing these files would do, in words. */
export function findings(previews) {
  const total = (key) => previews.reduce((sum, preview) => sum + preview[key], 0);
  const intents = previews.length === 1 ? ` with ${counted(total("intents"), "intent")}` : "";
  const labels = total("labelled") ? `${number(total("labelled"))} labelled${intents}` : "no labels";
  const suggested = total("suggested") ? `, ${number(total("suggested"))} with suggestions` : "";
  const fresh = total("known") ? `${number(total("new"))} new, ${number(total("known"))} already here` : "All new";
  return `${utterances(total("new") + total("known"))}, ${labels}${suggested}. ${fresh}.`;
}
