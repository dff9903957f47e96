// The controls that decide how a file is read. Each sets one of the API's `ReadOptions`.

import { CheckField, SelectField, TextField } from "../../components/fields.js";
import { html } from "../../lib/html.js";

const KINDS = [
  ["traffic", "What customers said"],
  ["examples", "Examples written for a bot"],
];
const LABEL_KINDS = [
  [false, "People’s labels"],
  [true, "Suggestions"],
];
const AS_LABELS = { as_suggestions: undefined, score_column: undefined };
const DATE_ORDERS = [
  ["day-first", "Day first: 31/12"],
  ["month-first", "Month first: 12/31"],
];
const ENCODINGS = [
  ["utf-8", "Unicode (UTF-8)"],
  ["utf-16", "Unicode (UTF-16)"],
  ["cp1252", "Western (Windows)"],
  ["mac-roman", "Western (Mac)"],
  ["cp850", "Western (DOS)"],
  ["cp1250", "Central European (Windows)"],
  ["iso8859-2", "Central European (ISO)"],
  ["cp1257", "Baltic (Windows)"],
  ["cp1254", "Turkish (Windows)"],
  ["cp1253", "Greek (Windows)"],
  ["cp1251", "Cyrillic (Windows)"],
  ["koi8-r", "Cyrillic (KOI8-R)"],
  ["cp1255", "Hebrew (Windows)"],
  ["cp1256", "Arabic (Windows)"],
  ["cp874", "Thai (Windows)"],
  ["cp1258", "Vietnamese (Windows)"],
  ["cp949", "Korean (Windows)"],
  ["cp932", "Japanese (Shift JIS)"],
  ["euc-jp", "Japanese (EUC)"],
  ["gb18030", "Chinese (GB 18030)"],
  ["big5", "Chinese (Big5)"],
];
const RARE_OPTIONS = ["id_column", "format", "label", "kind"];
// These change what the columns are called, so the columns are chosen afresh.
const RESHAPING = ["sheet", "header", "format", "encoding"];

const pairs = (names = []) => names.map((name) => [name, name]);
const aboutColumns = ([option]) => option.endsWith("_column") || option === "customer";

/** `language` is `{ value, onChange }`, and holds for the whole import. */
export function Choices({ preview, options, onChange, formats, language }) {
  const { choices, guesses } = preview;
  const asked = [...preview.options, ...preview.remarks.flatMap((remark) => remark.options)];

  function change(changes) {
    const isReshaped = RESHAPING.some((option) => option in changes);
    const kept = Object.entries(options).filter((entry) => !(isReshaped && aboutColumns(entry)));
    onChange({ ...Object.fromEntries(kept), ...changes });
  }
  /** With `blank`, the choice can be left to the server. */
  const select = (option, label, offered, blank) =>
    offered.length > 0 &&
    html`
      <${SelectField}
        key=${option}
        label=${label}
        value=${options[option] ?? guesses[option] ?? undefined}
        choices=${blank ? [[undefined, blank], ...offered] : offered}
        onChange=${(value) => change({ [option]: value })}
      />
    `;
  const column = (option, label, blank) => select(option, label, pairs(choices[option]), !guesses[option] && blank);
  const text = (option, label, others) => html`
    <${TextField}
      label=${label}
      value=${options[option] ?? ""}
      onChange=${(value) => change({ ...others, [option]: value.trim() ? value : undefined })}
    />
  `;
  const sheets = choices.sheet?.length > 1 ? pairs(choices.sheet) : [];
  const speakers = choices.customer?.length ? [...pairs(choices.customer), ["all", "Everyone"]] : [];
  const orders = options.date_order || asked.includes("date_order") ? DATE_ORDERS : [];

  return html`
    <div class="import-choices">
      ${select("sheet", "Sheet", sheets, preview.options.includes("sheet") ? "Choose a sheet" : "Recognise it")}
      ${
        preview.format === "sheet"
          ? text("labeller", "Labeller, if several got this sheet")
          : [
              column("text_column", "Utterances are in", "Choose a column"),
              html`<${LabelsField} key="labels" ...${{ preview, options, change }} />`,
              html`<${ProposerFields} key="proposer" ...${{ preview, options, change }} />`,
              column("time_column", "Times are in", "No column"),
              select("date_order", "Dates are written", orders, "Choose an order"),
              column("conversation_column", "Conversations are in", "No column"),
              column("speaker_column", "Speakers are in", "No column"),
              select("customer", "The customer is", speakers, "Recognise it"),
            ]
      }
      ${select("encoding", "Encoding", ENCODINGS, preview.encoding ?? "Recognise it")}
    </div>
    ${
      (preview.has_header !== null || options.header !== undefined) &&
      html`
        <${CheckField}
          label="The first row names the columns"
          value=${options.header ?? preview.has_header}
          onChange=${(header) => change({ header })}
        />
      `
    }
    ${
      (preview.has_conversations || options.opening_only) &&
      html`
        <${CheckField}
          label="Keep only the first request of each conversation"
          value=${options.opening_only}
          onChange=${(value) => change({ opening_only: value })}
        />
      `
    }
    <details open=${RARE_OPTIONS.some((option) => asked.includes(option) && !preview.options.includes("text_column"))}>
      <summary class="muted">More choices</summary>
      <div class="import-choices">
        <${SelectField}
          label="It holds"
          value=${options.kind ?? preview.kind}
          choices=${KINDS}
          onChange=${(kind) => change({ kind })}
        />
        ${select("id_column", "Row ids are in", pairs(choices.id_column), "No column")}
        ${select("format", "Format", pairs(formats), "Recognise it")}
        ${text("label", "One label for every row", { label_column: undefined, no_labels: false })}
        <${TextField} label="Language code, such as de" placeholder="Detected" ...${language} />
      </div>
    </details>
  `;
}

/** `null` is no labels, and `undefined` leaves it to the server. */
function LabelsField({ preview, options, change }) {
  const columns = pairs(preview.choices.label_column);
  const chosen = options.no_labels ? null : (options.label_column ?? preview.guesses.label_column ?? undefined);
  const isInDoubt = preview.options.includes("label_column");
  const blank = isInDoubt ? "Choose a column" : options.label || (columns.length ? "No column" : "The file itself");
  return html`
    <${SelectField}
      label="Labels are in"
      value=${chosen}
      choices=${[...(chosen ? [] : [[undefined, blank]]), ...columns, [null, "No labels"]]}
      onChange=${(column) => change({ label_column: column ?? undefined, no_labels: column === null, label: undefined, ...(column === null && AS_LABELS) })}
    />
  `;
}

/** Whether the file's labels are people's, or a proposer's suggestions. A detector's own answers leave no choice. */
function ProposerFields({ preview, options, change }) {
  const isSuggested = options.as_suggestions !== undefined;
  const scores = [[undefined, "Recognise it"], ...pairs(preview.choices.label_column)];
  const choose = (isChosen) => change(isChosen ? { as_suggestions: preview.name, no_labels: false } : AS_LABELS);
  return html`
    ${
      (!preview.own_answers || preview.labelled > 0 || isSuggested) &&
      html`<${SelectField} label="Take them as" value=${isSuggested} choices=${LABEL_KINDS} onChange=${choose} />`
    }
    ${
      isSuggested &&
      html`
        <${TextField}
          label="Suggested by"
          value=${options.as_suggestions}
          onChange=${(name) => change({ as_suggestions: name })}
        />
        <${SelectField}
          label="Scores are in"
          value=${options.score_column}
          choices=${scores}
          onChange=${(column) => change({ score_column: column })}
        />
      `
    }
  `;
}
