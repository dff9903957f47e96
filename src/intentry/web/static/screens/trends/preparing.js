// A trend needs the latest model's answer to each request, and what is new needs a search. On a large log, a job does both.

import { useEffect } from "preact/hooks";
import { Button } from "../../components/button.js";
import { JobProgress } from "../../components/job.js";
import { useData } from "../../lib/data.js";
import { counted } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { isRunning, startJob, useJob } from "../../lib/jobs.js";

const MOST_WITHOUT_A_JOB = 2000;

const start = () => startJob("trends/prepare", {});

export const isQuick = (requests) => requests <= MOST_WITHOUT_A_JOB;

/** Stands in for what needs the job, and starts it if it is wanted `atOnce`. Cancelled or failed, it can start again. */
export function Preparing({ requests, atOnce }) {
  const job = useJob("trends.prepare");
  useEffect(() => void (atOnce && !isRunning(job) && start()), []);
  if (isRunning(job)) return html`<${JobProgress} job=${job} />`;
  return html`
    <div class="spread">
      <span class="muted">This waits for ${counted(requests, "request")} to be read.</span>
      <${Button} onClick=${start}>Read them<//>
    </div>
  `;
}
