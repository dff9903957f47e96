// What the workbench says about saving: the status in the sidebar, the notices when it fails, and toasts.

import { Button } from "../components/button.js";
import { Icon } from "../components/icon.js";
import { Notice } from "../components/states.js";
import { counted } from "../lib/format.js";
import { classes, html } from "../lib/html.js";
import { isConnected } from "../lib/jobs.js";
import { discard, insist, saves } from "../lib/saves.js";
import { useStore } from "../lib/store.js";
import { dismiss, toasts } from "../lib/toasts.js";

export function SaveStatus() {
  const { waiting, refused, trouble } = useStore(saves);
  const connected = useStore(isConnected);
  const status = (tone, words) => html`<p class="save-status ${tone}">${words}</p>`;
  if (refused.length || trouble) return status("failed", `${waiting.length + refused.length} not saved`);
  if (waiting.length) return status("busy", "Saving…");
  return connected ? status("saved", "All changes saved") : status("failed", "Server not reachable");
}

export function SaveNotices() {
  const { waiting, refused, trouble } = useStore(saves);
  return html`
    ${
      trouble &&
      html`
        <${Notice} tone="danger">
          <span>
            <strong>${counted(waiting.length, "change")} not saved yet.</strong> ${trouble} This browser keeps your
            work, and tries again.
          </span>
        <//>
      `
    }
    ${refused.slice(0, 1).map(
      (change) => html`
        <${Notice} tone="danger">
          <span class="grow"
            ><strong><bdi>${change.what}</bdi>.</strong> ${change.refusal}</span
          >
          ${refused.length > 1 && html`<span class="count">1 of ${refused.length}</span>`}
          <${Button} onClick=${() => insist(change)}>${change.isConflict ? "Save mine anyway" : "Try again"}<//>
          <${Button} onClick=${() => discard(change)}>Discard<//>
        <//>
      `,
    )}
  `;
}

export function Toasts() {
  return html`<div class="toasts" role="status">
    ${useStore(toasts).map((toast) => html`<${Toast} key=${toast} toast=${toast} />`)}
  </div>`;
}

function Toast({ toast }) {
  const { message, details, action, isError } = toast;
  function act() {
    dismiss(toast);
    action.run();
  }
  return html`
    <div class=${classes("toast", isError && "failed")}>
      <${Icon} name=${isError ? "alert" : "check"} />
      <div class="grow">${message}${details.map((detail) => html`<p class="muted">${detail}</p>`)}</div>
      ${action && html`<${Button} onClick=${act}>${action.label}<//>`}
      <${Button} kind="quiet" icon="close" label="Dismiss" onClick=${() => dismiss(toast)} />
    </div>
  `;
}
