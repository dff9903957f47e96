// Buttons that take files from the person, and give files to them.

import { useRef, useState } from "preact/hooks";
import { download } from "../lib/api.js";
import { html } from "../lib/html.js";
import { notifyError } from "../lib/toasts.js";
import { Button } from "./button.js";
import { Dialog, openDialog } from "./dialog.js";

export function ChooseFilesButton({ multiple, onChoose, children, ...button }) {
  const input = useRef();
  function chosen() {
    if (input.current.files.length) onChoose([...input.current.files]);
    input.current.value = ""; // Otherwise choosing the same file again would not count as a change.
  }
  return html`
    <input ref=${input} type="file" multiple=${multiple} hidden onChange=${chosen} />
    <${Button} icon="upload" onClick=${() => input.current.click()} ...${button}>${children}<//>
  `;
}

/** Fetch a file, and show what the server had to say about it. */
export async function downloadAndTell(path) {
  const notes = await download(path);
  if (notes.length) openDialog(Remarks, { notes });
}

/** It stays pressed while the server makes the file. */
export function DownloadButton({ path, children, ...button }) {
  const [isBusy, setBusy] = useState(false);
  async function start() {
    setBusy(true);
    await downloadAndTell(path).catch(notifyError);
    setBusy(false);
  }
  const icon = isBusy ? "history" : "download";
  return html`<${Button} icon=${icon} disabled=${isBusy} onClick=${start} ...${button}>${children}<//>`;
}

function Remarks({ notes }) {
  return html`
    <${Dialog} title="Downloaded, with these remarks">
      <ul class="dialog-body" tabindex="0">
        ${notes.map((note) => html`<li>${note}</li>`)}
      </ul>
    <//>
  `;
}
