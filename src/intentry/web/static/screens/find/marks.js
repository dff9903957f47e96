// The marks of one search. For an intent each is saved at once; until there is one, the browser keeps them.

import { useState } from "preact/hooks";
import { session } from "../../lib/api.js";
import { save } from "../../lib/saves.js";
import { Store, useStore } from "../../lib/store.js";
import { remember } from "../../lib/undo.js";

const ROUND_SIZE = 10;
const VERBS = { yes: "Accept", no: "Reject", skipped: "Skip" };

const keptMarks = new Map();

function marksOf(seed) {
  const key = `intentry:find:${session.value.scope}:${JSON.stringify(seed)}`;
  const keep = (marks) =>
    marks.length ? localStorage.setItem(key, JSON.stringify(marks)) : localStorage.removeItem(key);
  if (!keptMarks.has(key)) {
    keptMarks.set(key, new Store(JSON.parse(localStorage.getItem(key)) ?? []));
    keptMarks.get(key).subscribe(keep);
  }
  return keptMarks.get(key);
}

export function useMarks(seed, intent) {
  const [store] = useState(() => (intent ? new Store([]) : marksOf(seed)));
  const marks = useStore(store);
  const [withdrawn, setWithdrawn] = useState(null);
  const verdictOn = (id) => marks.find((mark) => mark.id === id)?.verdict;
  const set = (id, verdict) =>
    store.update((all) => [...all.filter((mark) => mark.id !== id), ...(verdict ? [{ id, verdict }] : [])]);
  const idsWith = (...verdicts) => marks.filter(({ verdict }) => verdicts.includes(verdict)).map(({ id }) => id);

  return {
    ids: {
      yes: idsWith("yes"),
      no: idsWith("no"),
      skipped: idsWith("skipped"),
      last_round: idsWith("yes", "no").slice(-ROUND_SIZE),
    },
    verdictOn,
    /** The mark that was last taken back. */
    withdrawn,
    /** `verdict` is "yes", "no" or "skipped". A skip leaves an earlier yes or no as it is. */
    give({ id, text, only }, verdict, seen) {
      const earlier = verdictOn(id);
      if (earlier === verdict || (earlier && verdict === "skipped")) return;
      set(id, verdict);
      const step = {
        what: `${VERBS[verdict]} “${text}”`,
        onUndo: () => (set(id, earlier), setWithdrawn({ id })),
        onRedo: () => set(id, verdict),
      };
      const body = { intent: intent?.id, [verdict]: { families: [id], only, read: true } };
      const isSaved = intent && verdict !== "skipped";
      (isSaved ? save("labels/judge", body, { ...step, seen, quiet: true }) : remember(step)).family = id;
    },
    /** This step makes labels of the marks. They come back if it is undone. */
    handOver(step) {
      Object.assign(step, { onUndo: () => store.set(marks), onRedo: () => store.set([]) });
      step.done.then((outcome) => outcome && !step.isUndone && store.set([]));
    },
  };
}
