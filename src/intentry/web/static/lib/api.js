// Every request to the server goes through here. Reads use lib/data.js, and changes use lib/saves.js.

import { link } from "./router.js";
import { Store } from "./store.js";

/** Who is signed in to which project. `undefined` until the server has said; its `user` is null if nobody is. */
export const session = new Store(undefined);

export class ApiError extends Error {
  /** `status` is 0 when the server could not be reached. */
  constructor(status, message) {
    super(message);
    this.status = status;
  }

  /** Whether the same request may succeed later, with nothing changed but the circumstances. */
  get mayPass() {
    return [0, 401, 408, 412, 429, 502, 503, 504].includes(this.status);
  }
}

async function request(path, { query, body, headers, signal } = {}) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const response = await fetch(link(`/api/${path}`, query), {
    method: body === undefined ? "GET" : "POST",
    body: isJson ? JSON.stringify(body) : body,
    headers: {
      ...(isJson && { "Content-Type": "application/json" }),
      ...(session.value?.user && { "Intentry-Scope": session.value.scope }),
      ...headers,
    },
    signal,
  }).catch(unreachable);
  if (response.ok) return response;
  if (response.status === 401) session.update((known) => ({ ...known, user: null }));
  const problem = await response.json().catch(() => ({}));
  throw new ApiError(
    response.status,
    problem.detail ?? `The server answered ${response.status}: ${response.statusText}.`,
  );
}

function unreachable() {
  throw new ApiError(0, "The server cannot be reached. Is it still running?");
}

/** GET, or POST if there is a body. `revision` is how far the project's history had come when it was read. */
export async function call(path, options) {
  const response = await request(path, options);
  const data = await response.json().catch(unreachable);
  return { data, revision: Number(response.headers.get("Intentry-Revision")) };
}

export const get = async (path, query) => (await call(path, { query })).data;

export const post = async (path, body = {}) => (await call(path, { body })).data;

export const upload = async (file, signal) =>
  (await call("uploads", { query: { name: file.name }, body: file, signal })).data;

/** Fetch a file and hand it to the browser, so that a failure is a message here and not a broken download. */
export async function download(path) {
  const response = await request(path);
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(await response.blob().catch(unreachable));
  anchor.download = decodeURIComponent(response.headers.get("Intentry-File-Name"));
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
  return JSON.parse(response.headers.get("Intentry-Notes"));
}

/** The headers that make a change only say what it would do. */
export const DRY_RUN = { "Intentry-Dry-Run": "true" };
