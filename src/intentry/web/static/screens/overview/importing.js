// Adding files: choose or drop them, check the preview, and import.

import { useEffect, useState } from "preact/hooks";
import { FormDialog, openDialog } from "../../components/dialog.js";
import { SelectField } from "../../components/fields.js";
import { ChooseFilesButton } from "../../components/files.js";
import { Loaded, Loading, Notice } from "../../components/states.js";
import { upload } from "../../lib/api.js";
import { useData } from "../../lib/data.js";
import { counted } from "../../lib/format.js";
import { classes, html } from "../../lib/html.js";
import { startJob } from "../../lib/jobs.js";
import { Preview, findings } from "./preview.js";

const offer = (files) => files.length > 0 && openDialog(ImportDialog, { files: [...files] });

export function AddFilesButton({ kind }) {
  return html`<${ChooseFilesButton} multiple kind=${kind} command="addFiles" onChoose=${offer}>Add files<//>`;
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
    <div
      class=${classes("pane drop-zone", isOver && "over")}
      onDragOver=${onDragOver}
      onDrop=${onDrop}
      onDragLeave=${() => setOver(false)}
    >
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
      wide
      title="Import ${files.length > 1 ? counted(files.length, "file") : files[0].name}"
      submit="Import"
      onSubmit=${start}
      ready=${Boolean(preview) && !preview.problem && !answer.isStale}
      footer=${preview && !preview.problem && findings(preview)}
    >
      ${
        files.length > 1 &&
        html`
          <${SelectField}
            label="File to preview"
            hint="The choices below apply to every file."
            value=${shown}
            onChange=${setShown}
            choices=${files.map((file, index) => [index, file.name])}
          />
        `
      }
      ${error && html`<${Notice} tone="danger">${error.message}<//>`} ${!uploads && !error && html`<${Loading} />`}
      ${
        uploads &&
        html` <${Loaded} answer=${answer}>${() => html`<${Preview} ...${{ preview, options, change }} />`}<//> `
      }
    <//>
  `;
}

function useUploads(files) {
  const [state, setState] = useState({});
  useEffect(() => {
    const abort = new AbortController();
    Promise.all(files.map((file) => upload(file, abort.signal))).then(
      (uploads) => setState({ uploads }),
      (error) => setState({ error }),
    );
    return () => abort.abort();
  }, []);
  return state;
}
