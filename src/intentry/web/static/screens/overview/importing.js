// Adding files: choose or drop them, check the preview, and import.

import { useEffect, useRef, useState } from "preact/hooks";
import { Button } from "../../components/button.js";
import { FormDialog, openDialog } from "../../components/dialog.js";
import { CheckField, SelectField } from "../../components/fields.js";
import { Table } from "../../components/layout.js";
import { Loaded, Loading, Notice } from "../../components/states.js";
import { call } from "../../lib/api.js";
import { useData } from "../../lib/data.js";
import { counted, number, utterances } from "../../lib/format.js";
import { classes, html } from "../../lib/html.js";
import { startJob } from "../../lib/jobs.js";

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

const offer = (files) => files.length > 0 && openDialog(ImportDialog, { files: [...files] });

export function AddFilesButton({ kind }) {
  const input = useRef();
  function chosen() {
    offer(input.current.files);
    input.current.value = ""; // Otherwise choosing the same file again would not count as a change.
  }
  return html`
    <input ref=${input} type="file" multiple hidden onChange=${chosen} />
    <${Button} kind=${kind} icon="upload" command="addFiles" onClick=${() => input.current.click()}>Add files<//>
  `;
}

/** Takes files that are dropped anywhere on its children. */
export function DropZone({ children }) {
  const [isOver, setOver] = useState(false);
  function onDragOver(event) {
    event.preventDefault();
    setOver(event.dataTransfer.types.includes("Files"));
  }
  function onDrop(event) {
    event.preventDefault();
    setOver(false);
    offer(event.dataTransfer.files);
  }
  return html`
    <div class=${classes("pane drop-zone", isOver && "over")} onDragOver=${onDragOver} onDrop=${onDrop} onDragLeave=${() => setOver(false)}>
      ${children}
    </div>
  `;
}

function ImportDialog({ files }) {
  const { uploads, error } = useUploads(files);
  const [shown, setShown] = useState(0);
  const [options, setOptions] = useState({});
  const answer = useData(uploads && `uploads/${uploads[shown].id}/preview`, { body: { options }, once: true });
  const change = (changes) => setOptions({ ...options, ...changes });
  const start = async () => Boolean(await startJob("import", { uploads: uploads.map(({ id }) => id), options }));
  const preview = answer.data;

  return html`
    <${FormDialog}
      wide title="Import ${files.length > 1 ? counted(files.length, "file") : files[0].name}" submit="Import" onSubmit=${start}
      ready=${Boolean(preview) && !preview.problem && !answer.isStale} footer=${preview && !preview.problem && findings(preview)}
    >
      ${files.length > 1 && html`
        <${SelectField}
          label="File to preview" hint="The choices below apply to every file." value=${shown} onChange=${setShown}
          choices=${files.map((file, index) => [index, file.name])}
        />
      `}
      ${error && html`<${Notice} tone="danger">${error.message}<//>`}
      ${!uploads && !error && html`<${Loading} />`}
      ${uploads && html`<${Loaded} answer=${answer}>${() => html`<${Preview} ...${{ preview, options, change }} />`}<//>`}
    <//>
  `;
}

function useUploads(files) {
  const [state, setState] = useState({});
  useEffect(() => {
    const abort = new AbortController();
    const upload = async (file) =>
      (await call("uploads", { query: { name: file.name }, body: file, signal: abort.signal })).data;
    Promise.all(files.map(upload)).then(
      (uploads) => setState({ uploads }),
      (error) => setState({ error }),
    );
    return () => abort.abort();
  }, []);
  return state;
}

function Preview({ preview, options, change }) {
  const { columns, guesses, speakers, problem } = preview;
  const text = options.text_column ?? guesses.text_column;
  const labels = options.no_labels ? null : (options.label_column ?? guesses.label_column);
  const names = columns.map((name) => [name, name]);
  const cells = columns.map((name, index) => ({
    title: name,
    kind: (preview.is_table ? name === text || name === labels : true) ? "taken" : "muted",
    cell: (row) => html`<div class="truncate" dir="auto">${row[index]}</div>`,
  }));
  return html`
    <div class="import-choices">
      ${preview.is_table && html`
        <${SelectField}
          label="Utterances are in" value=${text} choices=${text ? names : [[null, "Choose a column"], ...names]}
          onChange=${(column) => change({ text_column: column })}
        />
        <${SelectField}
          label="Labels are in" value=${labels} choices=${[[null, "No labels"], ...names]}
          onChange=${(column) => change({ label_column: column, no_labels: column === null })}
        />
      `}
      ${speakers.length > 1 && html`
        <${SelectField}
          label="The customer is" value=${options.customer} onChange=${(customer) => change({ customer })}
          choices=${[[undefined, "Recognise it"], ...speakers.map((name) => [name, name]), ["all", "Everyone"]]}
        />
      `}
      <${SelectField} label="It holds" value=${options.kind ?? preview.kind} choices=${KINDS} onChange=${(kind) => change({ kind })} />
      <${SelectField} label="Encoding" value=${options.encoding} choices=${ENCODINGS} onChange=${(encoding) => change({ encoding })} />
    </div>
    ${(guesses.conversation_column || speakers.length > 1) && html`
      <${CheckField}
        label="Keep only the first request of each conversation" value=${options.opening_only}
        onChange=${(value) => change({ opening_only: value })}
      />
    `}
    ${problem && html`
      <${Notice} tone="warning">${preview.is_table && !text ? "Choose the column that holds the utterances." : problem}<//>
    `}
    ${columns.length > 0 && html`
      <div class="boxed import-preview" tabindex="0" role="region" aria-label="The first rows">
        <${Table} columns=${cells} rows=${preview.rows.slice(0, ROWS_SHOWN)} />
      </div>
    `}
  `;
}

function findings({ utterances: count, labelled, intents, skipped }) {
  const labels = labelled ? `${number(labelled)} labelled with ${counted(intents, "intent")}` : "no labels";
  const left = Object.entries(skipped).map(([reason, rows]) => ` Left out: ${reason} (${number(rows)}).`);
  return `${utterances(count)}, ${labels}.${left.join("")}`;
}
