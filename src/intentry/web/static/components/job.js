import { html } from "../lib/html.js";
import { cancelJob, kindOf } from "../lib/jobs.js";
import { Button } from "./button.js";
import { Icon } from "./icon.js";
import { Meter } from "./layout.js";

/** A running job: how far it has come, and the way to stop it. It does not spin, so an idle page draws nothing. */
export function JobProgress({ job }) {
  const { doing } = kindOf(job);
  return html`
    <div class="job">
      <div class="row">
        <${Icon} name="history" />
        <strong class="grow truncate">${doing}</strong>
        <${Button}
          kind="quiet"
          icon="close"
          label="Cancel ${doing.toLowerCase()}"
          disabled=${job.cancelled}
          onClick=${() => cancelJob(job)}
        />
      </div>
      <${Meter} share=${job.total ? job.done / job.total : 0} />
      <small class="muted truncate">${job.cancelled ? "Stopping…" : (job.step ?? "Starting…")}</small>
    </div>
  `;
}

/** A job in the middle of a screen that has nothing to show until it ends. */
export function JobWait({ job }) {
  return html`
    <div class="empty">
      <${JobProgress} job=${job} />
      <p>You can work on other screens in the meantime.</p>
    </div>
  `;
}
