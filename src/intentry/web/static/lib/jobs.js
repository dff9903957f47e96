// Background jobs, and the poll that follows them and notices when the server is gone.

import { get, post, session } from "./api.js";
import { refresh } from "./data.js";
import { spendPress } from "./presses.js";
import { go, route } from "./router.js";
import { Store, useStore } from "./store.js";
import { dismissAbout, notify, notifyError } from "./toasts.js";
import { acknowledge, remember } from "./undo.js";

const BUSY_POLL_MILLISECONDS = 500;
const IDLE_POLL_MILLISECONDS = 3000;

/** What each kind of job is called, and the screen that shows its result. */
export const JOB_KINDS = {
  import_files: { name: "Import", doing: "Importing", screen: "/" },
  discover: { name: "Clustering", doing: "Finding clusters", screen: "/explore" },
  "clusters.draw_map": { name: "The map", doing: "Drawing the map", screen: "/explore?view=map" },
  "rules.preview": { name: "The preview", doing: "Trying the rules", screen: "/rules" },
  "suggestions.refresh": { name: "Suggesting", doing: "Working on suggestions", screen: "/suggestions" },
  train: { name: "Training", doing: "Training", screen: "/model" },
  "trends.prepare": { name: "Counting", doing: "Counting", screen: "/trends" },
};

/** Recent jobs, newest first. */
export const jobs = new Store([]);
/** The error of the latest poll, if it failed: the server is gone, or cannot use the project. */
export const outage = new Store(null);

export const isRunning = (job) => job?.state === "running";
export const kindOf = (job) => JOB_KINDS[job.kind] ?? { name: job.kind, doing: job.kind, screen: "/" };

/** The latest job of a kind, if there has been one. */
export const useJob = (kind) => useStore(jobs).find((job) => job.kind === kind);

/** Promises the job, or undefined if it could not start. */
export async function startJob(path, body) {
  spendPress();
  try {
    const job = await post(path, body);
    dismissAbout(job.kind);
    jobs.update((known) => [job, ...known.filter(({ id }) => id !== job.id)]);
    watchJobs();
    return job;
  } catch (error) {
    return notifyError(error);
  }
}

export const cancelJob = (job) => post(`jobs/${job.id}/cancel`).then(watchJobs, notifyError);

let timer;
let latestPoll;

export async function watchJobs() {
  clearTimeout(timer);
  if (!session.value.user) return;
  const poll = (latestPoll = get("jobs").then(
    (found) => ({ found }),
    (error) => ({ error }),
  ));
  const { found, error = null } = await poll;
  if (poll !== latestPoll) return;
  if (found) takeIn(found);
  if (found && outage.value) refresh();
  outage.set(error);
  timer = setTimeout(watchJobs, jobs.value.some(isRunning) ? BUSY_POLL_MILLISECONDS : IDLE_POLL_MILLISECONDS);
}

function takeIn(found) {
  if (JSON.stringify(found) === JSON.stringify(jobs.value)) return;
  const wasRunning = new Set(jobs.value.filter(isRunning).map((job) => job.id));
  const ended = found.filter((job) => wasRunning.has(job.id) && !isRunning(job));
  jobs.set(found);
  if (ended.length) refresh();
  ended.filter((job) => job.author === session.value.user.name).forEach(announce);
}

function announce(job) {
  const { name, screen } = kindOf(job);
  if (job.state === "failed") return notify(`${name} failed. ${job.error}`, { isError: true, topic: job.kind });
  if (job.state === "cancelled") return notify(`${name} was cancelled.`);
  const isWatching = route.value.path === screen.split("?")[0];
  if (isWatching && !job.summary && !job.notes.length) return undefined;
  const options = { details: job.notes, stays: job.notes.length > 0 };
  if (!isWatching) options.action = { label: "Show", run: () => go(screen) };
  if (job.event === null) return notify(job.summary ?? `${name} is done.`, options);
  const receipt = { outcome: job, done: Promise.resolve(job) };
  return acknowledge(remember({ what: name, receipt }, screen), job.summary, options);
}
