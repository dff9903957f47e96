// Adding files: choose or drop them, check the preview, and import.

import { useEffect, useRef, useState } from "preact/hooks";
import { Button } from "../../components/button.js";
import { FormDialog, openDialog } from "../../components/dialog.js";
import { ChooseFilesButton } from "../../components/files.js";
import { Loading, Notice } from "../../components/states.js";
import { get, upload } from "../../lib/api.js";
import { useData, useSettled } from "../../lib/data.js";
import { counted } from "../../lib/format.js";
import { classes, html } from "../../lib/html.js";
import { startJob } from "../../lib/jobs.js";
import { Choices } from "./choices.js";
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
  const { uploads, formats, error } = useUploads(files);
  const [shown, setShown] = useState(0);
  const [options, setOptions] = useState(() => files.map(() => ({})));
  const [language, setLanguage] = useState("");
  const settled = useSettled(options, 150);
  const answer = useData(uploads && "import/preview", { body: { uploads, options: settled }, once: true });
  const previews = useKeptChoices(answer.data);
  const failure = error ?? answer.error;
  const stuck = previews?.filter((preview) => preview.problem).length;
  const isCurrent = settled === options && !answer.isStale && !failure;
  const start = async () => Boolean(await startJob("import", { uploads, options, language: language.trim() || null }));

  return html`
    <${FormDialog}
      wide
      title="Import ${files.length > 1 ? counted(files.length, "file") : files[0].name}"
      submit="Import"
      onSubmit=${start}
      ready=${isCurrent && stuck === 0}
      footer=${previews && (stuck ? `${counted(stuck, "file needs", "files need")} your attention.` : findings(previews))}
    >
      ${failure && html`<${Notice} tone="danger">${failure.message}<//>`}
      ${!previews && !failure && html`<${Loading} />`}
      ${previews?.length > 1 && html`<${FileList} ...${{ previews, shown, setShown }} />`}
      ${
        previews &&
        html`
          <${Choices}
            key=${shown}
            preview=${previews[shown]}
            options=${options[shown]}
            onChange=${(chosen) => setOptions(options.with(shown, chosen))}
            formats=${formats}
            language=${{ value: language, onChange: setLanguage }}
          />
          <${Preview} preview=${previews[shown]} />
        `
      }
      ${
        options.some((other) => JSON.stringify(other) !== JSON.stringify(options[shown])) &&
        html`
          <div>
            <${Button} onClick=${() => setOptions(files.map(() => options[shown]))}>
              Use this file’s choices for all
            <//>
          </div>
        `
      }
    <//>
  `;
}

/** The files, each with what it would add. The chosen one has its choices and rows below. */
function FileList({ previews, shown, setShown }) {
  return html`
    <div class="boxed import-files" role="radiogroup" aria-label="File to preview">
      ${previews.map(
        (preview, index) => html`
          <label class="check">
            <input type="radio" name="file" checked=${index === shown} onChange=${() => setShown(index)} />
            <bdi class="grow truncate">${preview.name}</bdi>
            <span class=${preview.problem ? "stuck" : "muted"}>
              ${preview.problem ? "Needs your attention" : findings([preview])}
            </span>
          </label>
        `,
      )}
    </div>
  `;
}

/** A choice that was offered stays on offer, also while the file cannot be read or once the question is settled. */
function useKeptChoices(previews) {
  const last = useRef();
  const kept = (preview, index) => ({ ...preview, choices: { ...last.current?.[index].choices, ...preview.choices } });
  if (previews) last.current = previews.map(kept);
  return last.current;
}

function useUploads(files) {
  const [state, setState] = useState({});
  useEffect(() => {
    const abort = new AbortController();
    uploadAll(files, abort.signal).then(setState, (error) => setState({ error }));
    return () => abort.abort();
  }, []);
  return state;
}

async function uploadAll(files, signal) {
  const { formats, max_bytes: limit } = await get("import");
  const large = files.find((file) => file.size > limit);
  if (large) {
    throw new Error(`${large.name} holds more than the limit of ${limit / 2 ** 20} MB. Split it into smaller files.`);
  }
  const uploads = await Promise.all(files.map((file) => upload(file, signal)));
  return { uploads: uploads.map(({ id }) => id), formats };
}
