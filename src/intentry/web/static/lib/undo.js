// Undo and redo. Each screen has its own steps, so U never reaches what was done elsewhere.
//
// A step has `what`, in words, and the `receipt` of its change unless the server knows nothing of it, as of a skip.
// `onUndo` and `onRedo` put back what only the browser holds.

import { enqueue } from "./outbox.js";
import { spendClick, spendPress } from "./presses.js";
import { go, linkHere, route } from "./router.js";
import { Store } from "./store.js";
import { dismissAbout, notify } from "./toasts.js";

/** The step that was last undone or redone, once the server has saved that. */
export const lastReversed = new Store(null);

/** In the order in which they were done, undone or redone. */
let steps = [];

const drop = (isDropped) => (steps = steps.filter((step) => !isDropped(step)));

/** Add a step to a screen, by default the present one. What was undone there can no longer be redone. */
export function remember(step, url = linkHere()) {
  Object.assign(step, { url, screen: url.split("?")[0], isUndone: false, events: [] });
  drop((other) => other.screen === step.screen && other.isUndone);
  steps.push(step);
  spendPress();
  dismissAbout("train"); // why a training failed was said of the labels as they were
  if (step.receipt) follow(step);
  return step;
}

export function undoLast() {
  const step = lastHere({ isUndone: false });
  if (step) undo(step);
  else notify("There is nothing to undo on this screen. History can undo any change.");
}

export function redoLast() {
  const step = lastHere({ isUndone: true });
  if (step) reverse(step);
  else notify("There is nothing to redo on this screen.");
}

export function undo(step) {
  if (!step.isUndone) reverse(step);
}

/** History is undoing this event, so its own screen no longer can. */
export function forgetEvent(event) {
  for (const step of steps.filter(({ events }) => events.includes(event))) {
    drop((other) => other === step);
    step.receipt = null;
  }
}

/** What it is called to take back the change that has this summary. */
export const wayBack = (summary) => (summary.startsWith("Undid: ") ? "Redo" : "Undo");

/** Say what a step did, and offer the way back. */
export function acknowledge(step, summary, options) {
  const { isUndone } = step;
  const action = { label: wayBack(summary), run: () => step.isUndone === isUndone && reverse(step) };
  notify(summary, { action: steps.includes(step) && action, ...options });
}

const lastHere = ({ isUndone }) =>
  steps.findLast((step) => step.screen === route.value.path && step.isUndone === isUndone);

/** Undo a step or redo it, even one that is still waiting: its event is filled in when the server has named it. */
async function reverse(step) {
  const isUndone = (step.isUndone = !step.isUndone);
  steps = [...drop((other) => other === step), step];
  spendClick();
  (isUndone ? step.onUndo : step.onRedo)?.();
  const view = route.value;
  let summary = `${isUndone ? "Undid" : "Redid"}: ${step.what}.`;
  if (step.receipt) {
    const { key, outcome } = step.receipt;
    const what = `${isUndone ? "Undo" : "Redo"}: ${step.what}`;
    step.receipt = enqueue({ path: "history/undo", body: { event: outcome?.event }, what, undoes: key, seen: null });
    summary = (await follow(step))?.summary;
  }
  if (summary) acknowledge(step, summary);
  lastReversed.set({ step });
  if (step === steps.at(-1) && route.value === view && view.path === step.screen) showAgain(step);
}

/** Go back to the view that the step was made in or, for a redo, to the one that it was undone in. */
function showAgain(step) {
  const { url } = step;
  step.url = linkHere();
  if (url !== step.url) go(url, { replace: true });
}

/** A change that was refused or changed nothing is no step, unless the screen has something to put back. */
async function follow(step) {
  const outcome = await step.receipt.done;
  if (outcome?.event != null) step.events.push(outcome.event);
  else if (!step.onUndo) drop((other) => other === step);
  return outcome;
}
