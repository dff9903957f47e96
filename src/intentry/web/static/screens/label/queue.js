// The items in hand and the decisions just made. No key waits for the server: the next items are fetched early.

import { useEffect, useState } from "preact/hooks";
import { call } from "../../lib/api.js";
import { undo } from "../../lib/saves.js";

const BATCH_SIZE = 8;
const REFILL_BELOW = 5;
const RETRY_MILLISECONDS = 2000;

/** `path` gives the next items. When `version` changes, a queue that had run dry is asked again. */
export function useQueue(path, version) {
  const [{ items, decided, isDry, error }, setState] = useState({ items: [], decided: [], isDry: false });
  const [refills, setRefills] = useState(0);
  const change = (changes) => setState((state) => ({ ...state, ...changes(state) }));
  const isLow = items.length < REFILL_BELOW && !isDry;

  useEffect(() => change(() => ({ isDry: false })), [version]);
  useEffect(() => {
    if (!isLow) return;
    const exclude = [...items, ...decided.map(({ item }) => item)].map(({ family }) => family.id);
    const abort = new AbortController();
    const again = () => setRefills((count) => count + 1);
    call(path, { body: { count: BATCH_SIZE, exclude }, signal: abort.signal }).then(
      ({ data, revision }) => {
        const fresh = data.map((item) => ({ ...item, seen: revision }));
        change((state) => ({ items: [...state.items, ...fresh], isDry: fresh.length < BATCH_SIZE, error: null }));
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

  return {
    item: items[0],
    decided,
    isDry,
    error,
    retry: () => setRefills(refills + 1),
    /** `decision` is `{ answer, words, receipt }`; a skip has only its words. */
    decide: (item, decision) =>
      change((state) => ({
        items: state.items.filter((other) => other !== item),
        decided: [{ item, ...decision }, ...state.decided],
      })),
    /** Take a decision back, and show its item again with what had been chosen. */
    revisit(decision) {
      if (decision.receipt) undo(decision.receipt, { quiet: true });
      change((state) => ({
        items: [{ ...decision.item, earlier: decision.answer }, ...state.items],
        decided: state.decided.filter((other) => other !== decision),
      }));
    },
  };
}
