import { CheckField, SelectField } from "../../components/fields.js";
import { Table } from "../../components/layout.js";
import { Notice } from "../../components/states.js";
import { counted, number, utterances } from "../../lib/format.js";
import { html } from "../../lib/html.js";

const ROWS_SHOWN = 5;
const KINDS = [
  ["traffic", "What customers said"],
  ["examples", "Examples written for a bot"],
];
const ENCODINGS = [
  [undefined, "Recognise it"],
  ["cp1250", "Central European (Windows)"],
  ["cp1251", "Cyrillic (Windows)"],
  ["cp1256", "Arabic (Windows)"],
  ["cp949", "Korean (Windows)"],
  ["shift_jis", "Japanese (Shift JIS)"],
  ["gb18030", "Chinese (GB 18030)"],
];

/** A file's first rows, and the choices that decide how it is read. */
export function Preview({ preview, options, change }) {
  const { columns, guesses, speakers, problem } = preview;
  const text = options.text_column ?? guesses.text_column;
  const labels = options.no_labels ? null : (options.label_column ?? guesses.label_column);
  const names = columns.map((name) => [name, name]);
  const cells = columns.map((name, index) => ({
    title: name,
    kind: !preview.is_table || name === text || name === labels ? "taken" : "muted",
    cell: (row) => html`<div class="truncate" dir="auto">${row[index]}</div>`,
  }));
  return html`
    <div class="import-choices">
      ${
        preview.is_table &&
        html`
          <${SelectField}
            label="Utterances are in"
            value=${text}
            choices=${text ? names : [[null, "Choose a column"], ...names]}
            onChange=${(column) => change({ text_column: column })}
          />
          <${SelectField}
            label="Labels are in"
            value=${labels}
            choices=${[[null, "No labels"], ...names]}
            onChange=${(column) => change({ label_column: column, no_labels: column === null })}
          />
        `
      }
      ${
        speakers.length > 1 &&
        html`
          <${SelectField}
            label="The customer is"
            value=${options.customer}
            onChange=${(customer) => change({ customer })}
            choices=${[[undefined, "Recognise it"], ...speakers.map((name) => [name, name]), ["all", "Everyone"]]}
          />
        `
      }
      <${SelectField}
        label="It holds"
        value=${options.kind ?? preview.kind}
        choices=${KINDS}
        onChange=${(kind) => change({ kind })}
      />
      <${SelectField}
        label="Encoding"
        value=${options.encoding}
        choices=${ENCODINGS}
        onChange=${(encoding) => change({ encoding })}
      />
    </div>
    ${
      (guesses.conversation_column || speakers.length > 1) &&
      html`
        <${CheckField}
          label="Keep only the first request of each conversation"
          value=${options.opening_only}
          onChange=${(value) => change({ opening_only: value })}
        />
      `
    }
    ${
      problem &&
      html`
        <${Notice} tone="warning"
          >${preview.is_table && !text ? "Choose the column that holds the utterances." : problem}<//
        >
      `
    }
    ${
      columns.length > 0 &&
      html`
        <div class="boxed import-preview" tabindex="0" role="region" aria-label="The first rows">
          <${Table} columns=${cells} rows=${preview.rows.slice(0, ROWS_SHOWN)} />
        </div>
      `
    }
  `;
}

/** What an import would find, in a sentence. */
export function findings({ utterances: count, labelled, intents, skipped }) {
  const labels = labelled ? `${number(labelled)} labelled with ${counted(intents, "intent")}` : "no labels";
  const left = Object.entries(skipped).map(([reason, rows]) => ` Left out: ${reason} (${number(rows)}).`);
  return `${utterances(count)}, ${labels}.${left.join("")}`;
}
