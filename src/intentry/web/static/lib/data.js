// Reading from the server, and knowing how old what is on screen may be.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { call } from "./api.js";
import { Store, useStore } from "./store.js";

const generation = new Store(0);
const revisionsOnScreen = new Map();

/** Have everything on screen read again. */
export const refresh = () => generation.update((count) => count + 1);

/** The oldest revision that is on screen. The server refuses to overwrite what others have changed since. */
export const seenRevision = () => (revisionsOnScreen.size ? Math.min(...revisionsOnScreen.values()) : null);

/**
 * Read `path` (nothing, if it is false), and again whenever the request changes or `refresh` is called.
 * The last answer stays until the next arrives, so that screens do not flicker; `isStale` is true while it
 * answers another request than the present one. With `once`, refreshing leaves it alone.
 */
export function useData(path, { query, body, once = false } = {}) {
  const request = JSON.stringify([path, query, body]);
  const refreshes = useStore(generation);
  const [attempts, setAttempts] = useState(0);
  const [answer, setAnswer] = useState({});
  const owner = useRef();

  useLayoutEffect(() => {
    if (!path) return undefined;
    const abort = new AbortController();
    call(path, { query, body, signal: abort.signal }).then(
      (result) => abort.signal.aborted || setAnswer({ ...result, request }),
      // A refresh that fails keeps what was read before: it is still the best that we know.
      (error) =>
        abort.signal.aborted || setAnswer((last) => ({ ...(last.request === request && last), error, request })),
    );
    return () => abort.abort();
  }, [request, attempts, once && !answer.error?.mayPass ? null : refreshes]);

  useLayoutEffect(() => {
    if (path && !once && answer.data !== undefined) revisionsOnScreen.set(owner, answer.revision);
    return () => revisionsOnScreen.delete(owner);
  }, [path, answer]);

  if (!path) return {};
  return { ...answer, isStale: answer.request !== request, retry: () => setAttempts((count) => count + 1) };
}

/** The value as it was when it last held still, so that typing does not send a request for every letter. */
export function useSettled(value, milliseconds = 200) {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
