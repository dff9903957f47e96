// Making a change: it is queued, acknowledged in the server's words, and can be undone on its screen.

import { seenRevision, whenShown } from "./data.js";
import { discard, enqueue, outbox } from "./outbox.js";
import { spendPress } from "./presses.js";
import { acknowledge, remember } from "./undo.js";

let latest;

/**
 * Queue a change, described in `what` for the person who may have to decide about it. Returns its step (see undo.js)
 * at once. That has two promises: `done`, of the outcome or of null if the server refused, and `shown`, which waits
 * until the screen has caught up.
 */
export function save(path, body, { what, seen = seenRevision(), quiet = false, onUndo, onRedo }) {
  const last = outbox.value.waiting.at(-1);
  const isWaiting = last?.path === path && JSON.stringify(last.body) === JSON.stringify(body);
  if (!(isWaiting && latest?.receipt.key === last.key)) {
    const receipt = enqueue({ path, body, what, seen, quiet });
    const shown = receipt.done.then((outcome) => whenShown(outcome?.event));
    const step = (latest = remember({ what, receipt, done: receipt.done, shown, onUndo, onRedo }));
    if (!quiet) receipt.done.then((outcome) => outcome && acknowledge(step, outcome.summary));
  }
  spendPress(latest);
  return latest;
}

/** Send a refused change again, this time even if it overwrites someone's later one. */
export function insist(change) {
  discard(change);
  save(change.path, change.body, { what: change.what, seen: change.isConflict ? null : change.seen });
}
