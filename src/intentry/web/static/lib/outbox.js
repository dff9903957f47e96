// The outbox. A change is written to the browser's storage before anything else happens, is sent in order,
// and is forgotten only once the server has acknowledged it. Its idempotency key makes sending it twice harmless,
// so after a reload, a lost connection or a restart, any tab may simply send whatever is left.

import { call, session } from "./api.js";
import { refresh } from "./data.js";
import { Store } from "./store.js";
import { notify } from "./toasts.js";

const RETRY_MILLISECONDS = [250, 500, 1000, 2000, 4000];
const PATIENCE_MILLISECONDS = 60_000;

const randomId = (bytes) =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, "0")).join("");

const TAB = randomId(4);

/** `waiting` will be sent; `refused` need a person's decision; `trouble` says why sending has stalled. */
export const outbox = new Store({ waiting: [], refused: [], trouble: null });

const awaited = new Map();
let isSending = false;
let lastOrder = 0;

export function discard(change) {
  localStorage.removeItem(storageKey(change));
  outbox.update((state) => ({ ...state, refused: state.refused.filter((other) => other !== change) }));
  refresh();
}

/** Take up what this person's earlier pages left unsent for this project. Promises that it is sent, or has stalled. */
export function resumeSaves() {
  const kept = Object.keys(localStorage)
    .filter((key) => key.startsWith(storagePrefix()))
    .map((key) => JSON.parse(localStorage.getItem(key)))
    .sort((one, other) => one.order - other.order);
  const refused = kept.filter((change) => change.refusal);
  outbox.set({ waiting: kept.filter((change) => !change.refusal), refused, trouble: null });
  const stalled = new Promise((resolve) => outbox.subscribe(({ trouble }) => trouble && resolve()));
  return Promise.race([sendAll(), stalled]);
}

const storagePrefix = (scope = session.value.scope) => `intentry:save:${scope}:`;
const storageKey = (change) => storagePrefix(change.scope) + change.key;

function keep(change) {
  try {
    localStorage.setItem(storageKey(change), JSON.stringify(change));
  } catch {
    // Storage is full. The change is still sent from memory, and leaving the page asks first.
    addEventListener("beforeunload", (event) => outbox.value.waiting.includes(change) && event.preventDefault());
  }
}

/** Returns a receipt, whose `done` promises the outcome, or null if the server refused. */
export function enqueue(fields) {
  lastOrder = Math.max(lastOrder + 1, Date.now());
  const change = { ...fields, key: randomId(16), tab: TAB, scope: session.value.scope, order: lastOrder };
  const receipt = { key: change.key };
  receipt.done = new Promise((resolve) => awaited.set(change.key, { receipt, resolve }));
  keep(change);
  outbox.update((state) => ({ ...state, waiting: [...state.waiting, change] }));
  sendAll();
  return receipt;
}

async function sendAll() {
  if (isSending || !outbox.value.waiting.length) return;
  isSending = true;
  let failures = 0;
  while (outbox.value.waiting.length && session.value.user) {
    const [change] = outbox.value.waiting;
    try {
      settle(change, await send(change));
      failures = 0;
    } catch (error) {
      if (error.mayPass) {
        outbox.update((state) => ({ ...state, trouble: error.message }));
        const pause = RETRY_MILLISECONDS[failures++] ?? RETRY_MILLISECONDS.at(-1);
        await new Promise((resume) => setTimeout(resume, pause));
      } else {
        const isConflict = error.status === 409 && change.seen !== null;
        settle(Object.assign(change, { refusal: error.message, isConflict }), null);
      }
    }
  }
  isSending = false;
  refresh();
}

async function send({ path, body, key, tab, scope, seen, undoes }) {
  if (undoes && body.event == null) return null; // What it would undo was refused, or changed nothing.
  const headers = { "Idempotency-Key": key, "Intentry-Tab": tab, "Intentry-Scope": scope };
  if (seen !== null) headers["Intentry-Seen"] = seen;
  return (await call(path, { body, headers, signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) })).data;
}

function settle(change, outcome) {
  const waiting = outbox.value.waiting.filter((other) => other.key !== change.key);
  for (const undoing of waiting.filter((other) => other.undoes === change.key)) {
    undoing.body.event = outcome?.event;
    keep(undoing);
  }
  if (change.refusal) keep(change);
  else localStorage.removeItem(storageKey(change));
  outbox.update(({ refused }) => ({
    waiting,
    refused: change.refusal ? [...refused, change] : refused,
    trouble: null,
  }));

  const { receipt, resolve } = awaited.get(change.key) ?? {};
  awaited.delete(change.key);
  if (receipt) resolve((receipt.outcome = outcome));
  else if (outcome && !change.quiet) notify(outcome.summary);
}
