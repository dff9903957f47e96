// Reading from the server, and knowing how old what is on screen may be.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { call } from "./api.js";
import { Store, useStore } from "./store.js";

const generation = new Store(0);
const answersOnScreen = new Map();
const answersChanged = new Store();

/** Have everything on screen read again. */
export const refresh = () => generation.update((count) => count + 1);

/** The oldest revision that is on screen. The server refuses to overwrite what others have changed since. */
export const seenRevision = () =>
  answersOnScreen.size ? Math.min(...[...answersOnScreen.values()].map(({ revision }) => revision)) : null;

/** Promises that everything on screen has been read again since this revision, or cannot be. */
export const whenShown = (revision) =>
  new Promise((resolve) => {
    const stop = answersChanged.subscribe(check);
    function check() {
      if ([...answersOnScreen.values()].some((answer) => answer.revision < revision && !answer.error)) return;
      stop();
      resolve();
    }
    check();
  });

/**
 * Read `path` (nothing, if it is false), and again whenever the request changes or `refresh` is called.
 * The last answer stays until the next arrives, so that screens do not flicker; `isStale` is true while it
 * answers another request than the present one. With `once`, refreshing leaves it alone.
 */
export function useData(path, { query, body, headers, once = false } = {}) {
  const request = JSON.stringify([path, query, body]);
  const refreshes = useStore(generation);
  const [attempts, setAttempts] = useState(0);
  const [answer, setAnswer] = useState({});
  const owner = useRef();

  useLayoutEffect(() => {
    if (!path) return undefined;
    const abort = new AbortController();
    call(path, { query, body, headers, signal: abort.signal }).then(
      (result) => abort.signal.aborted || setAnswer({ ...result, request }),
      // A refresh that fails keeps what was read before: it is still the best that we know.
      (error) =>
        abort.signal.aborted || setAnswer((last) => ({ ...(last.request === request && last), error, request })),
    );
    return () => abort.abort();
  }, [request, attempts, once && !answer.error?.mayPass ? null : refreshes]);

  useLayoutEffect(() => {
    if (path && !once && answer.data !== undefined) answersOnScreen.set(owner, answer);
    return () => {
      answersOnScreen.delete(owner);
      queueMicrotask(() => answersChanged.set()); // By then a newer answer has taken its place, if there is one.
    };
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
