// What the workbench says about saving: the status in the sidebar, the notices when it fails, and toasts.

import { Button } from "../components/button.js";
import { Icon } from "../components/icon.js";
import { Notice } from "../components/states.js";
import { counted } from "../lib/format.js";
import { classes, html } from "../lib/html.js";
import { outage } from "../lib/jobs.js";
import { discard, outbox } from "../lib/outbox.js";
import { spendClick } from "../lib/presses.js";
import { insist } from "../lib/saves.js";
import { useStore } from "../lib/store.js";
import { dismiss, toasts } from "../lib/toasts.js";

const isAboutProject = (failure) => failure?.status === 503;

export function SaveStatus() {
  const { waiting, refused, trouble } = useStore(outbox);
  const failure = useStore(outage);
  const status = (tone, words) => html`<p class="save-status ${tone}">${words}</p>`;
  if (refused.length || trouble) return status("failed", `${waiting.length + refused.length} not saved`);
  if (waiting.length) return status("busy", "Saving…");
  if (failure) return status("failed", isAboutProject(failure) ? "Cannot use the project" : "Server not reachable");
  return status("saved", "All changes saved");
}

export function SaveNotices() {
  const { waiting, refused, trouble } = useStore(outbox);
  const failure = useStore(outage);
  const drop = (change) => () => (spendClick(), discard(change));
  return html`
    ${!trouble && isAboutProject(failure) && html`<${Notice} tone="danger">${failure.message}<//>`}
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
          <${Button} onClick=${drop(change)}>Discard<//>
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
    spendClick();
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
