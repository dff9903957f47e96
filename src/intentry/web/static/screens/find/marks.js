// The marks of one search. For an intent each is saved at once; until there is one, the browser keeps them.

import { useState } from "preact/hooks";
import { session } from "../../lib/api.js";
import { save, undo } from "../../lib/saves.js";

export function useMarks(seed, intent) {
  const storageKey = `intentry:find:${session.value.scope}:${JSON.stringify(seed)}`;
  const [marks, setMarks] = useState(() => (intent ? [] : (JSON.parse(localStorage.getItem(storageKey)) ?? [])));
  function set(changed) {
    if (!intent && changed.length) localStorage.setItem(storageKey, JSON.stringify(changed));
    else localStorage.removeItem(storageKey);
    setMarks(changed);
  }
  function withdraw(id) {
    const receipt = marks.find((mark) => mark.id === id)?.receipt;
    if (receipt) undo(receipt, { quiet: true });
    return marks.filter((mark) => mark.id !== id);
  }
  function send({ id, text }, verdict, seen) {
    const body = { intent: intent.id, [verdict]: { families: [id], read: true } };
    return save("labels/judge", body, { what: `Say ${verdict} to “${text}” for ${intent.name}`, seen, quiet: true });
  }
  const idsWith = (verdict) => marks.filter((mark) => mark.verdict === verdict).map(({ id }) => id);

  return {
    last: marks.at(-1),
    ids: { yes: idsWith("yes"), no: idsWith("no"), skipped: idsWith("skipped") },
    verdictOn: (id) => marks.find((mark) => mark.id === id)?.verdict,
    /** `verdict` is "yes", "no" or "skipped". */
    give(family, verdict, seen) {
      const others = withdraw(family.id);
      const receipt = intent && verdict !== "skipped" ? send(family, verdict, seen) : undefined;
      set([...others, { id: family.id, verdict, receipt }]);
    },
    takeBack: (id) => set(withdraw(id)),
    clear: () => set([]),
  };
}
