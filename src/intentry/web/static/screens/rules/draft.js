// The edits that are not saved yet. They outlast a visit to another screen, a reload, and a change of the saved rules.

import { useEffect, useRef, useState } from "preact/hooks";
import { post, session } from "../../lib/api.js";
import { save } from "../../lib/saves.js";

/** `saved` is the draft that the server last sent. */
export function useDraft(saved) {
  const key = `intentry:rules:${session.value.scope}`;
  const [edited, setEdited] = useState(() => JSON.parse(sessionStorage.getItem(key)));
  const [isSaving, setIsSaving] = useState(false);
  const latest = useRef(edited);

  function keep(draft) {
    sessionStorage.setItem(key, JSON.stringify(draft));
    setEdited((latest.current = draft));
  }

  /** Carry the edits over to the rules as they are now, such as after an undo, and note what they overwrite. */
  async function catchUp() {
    const sent = latest.current;
    const merged = await post("rules/merge", { draft: sent }).catch(() => null); // The next request reports it.
    if (merged && latest.current === sent && merged.draft.version !== sent.version) {
      keep({ ...merged.draft, overwrites: [...new Set([...(sent.overwrites ?? []), ...merged.overwrites])] });
    }
    return latest.current;
  }
  useEffect(() => {
    if (edited && saved && !isSaving && edited.version !== saved.version) catchUp();
  }, [edited, saved, isSaving]);

  function saveDraft(draft) {
    setIsSaving(true);
    // The draft's version guards other people's changes, so the screen's revision need not.
    save("rules", { draft }, { what: "Save the rules", seen: null }).done.then((outcome) => {
      if (outcome && latest.current === draft) keep(null);
      setIsSaving(false);
    });
  }
  return { edited, keep, catchUp, saveDraft, isSaving };
}
