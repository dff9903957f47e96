// The items in hand and the decisions just made. No key waits for the server: the next items are fetched early.

import { useEffect, useState } from "preact/hooks";
import { call } from "../../lib/api.js";
import { outbox } from "../../lib/outbox.js";
import { allowRepeat } from "../../lib/presses.js";
import { save } from "../../lib/saves.js";
import { Store, useStore } from "../../lib/store.js";
import { remember } from "../../lib/undo.js";

const BATCH_SIZE = 8;
const REFILL_BELOW = 5;
const RETRY_MILLISECONDS = 2000;

/** They outlive the screen, so that a decision can still be taken back after a look at another one. */
const queues = {};

/** `path` gives the next items. When `version` changes, a queue that had run dry is asked again. */
export function useQueue(path, version) {
  const store = (queues[path] ??= new Store({ items: [], decided: [], isDry: false }));
  const { items, decided, isDry, error } = useStore(store);
  const [earlier] = useState(new Set(decided));
  const [refills, setRefills] = useState(0);
  const change = (changes) => store.update((state) => ({ ...state, ...changes(state) }));
  const isLow = items.length < REFILL_BELOW && !isDry;

  useEffect(() => () => change(() => ({ items: [], error: null })), []);
  useEffect(() => change(() => ({ isDry: false })), [version]);
  useEffect(() => {
    if (!isLow) return;
    const known = [...items, ...decided.filter((decision) => !earlier.has(decision)).map(({ item }) => item)];
    const exclude = [...known.map(({ family }) => family.id), ...unsavedAnswers()];
    const abort = new AbortController();
    const again = () => setRefills((count) => count + 1);
    call(path, { body: { count: BATCH_SIZE, exclude }, signal: abort.signal }).then(
      ({ data, revision }) => {
        const fresh = data.map((item) => ({ ...item, seen: revision }));
        change((state) => ({
          items: [...state.items, ...without(fresh, state.items)],
          isDry: fresh.length < BATCH_SIZE,
          error: null,
        }));
        again();
      },
      (failure) => {
        if (abort.signal.aborted) return;
        change(() => ({ error: failure }));
        if (failure.mayPass) setTimeout(again, RETRY_MILLISECONDS);
      },
    );
    return () => abort.abort();
  }, [isLow, refills]);

  /** A decision is `{ what, answer or words, path, body }`; a skip has nothing to send. */
  function decide(item, { what, path, body, ...shown }) {
    const decision = { item, ...shown };
    const onRedo = () =>
      change((state) => ({ items: without(state.items, [item]), decided: [decision, ...state.decided] }));
    const onUndo = () =>
      change((state) => ({
        items: [{ ...item, earlier: decision.answer }, ...without(state.items, [item])],
        decided: state.decided.filter((other) => other !== decision),
      }));
    const step = { what, onUndo, onRedo };
    decision.step = path ? save(path, body, { ...step, seen: item.seen, quiet: true }) : remember(step);
    onRedo();
    allowRepeat();
  }
  return { item: items[0], decided, isDry, error, retry: () => setRefills(refills + 1), decide };
}

const without = (items, others) => items.filter((item) => !others.some(({ family }) => family.id === item.family.id));

/** The server would offer these again, since it has not heard of their answers, perhaps from before a reload. */
function unsavedAnswers() {
  const { waiting, refused } = outbox.value;
  return [...waiting, ...refused].flatMap(({ body }) => body.family ?? body.utterance ?? []);
}
