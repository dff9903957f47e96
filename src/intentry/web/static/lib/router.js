// The view lives in the URL: the path names the screen, and the query holds what it shows.

import { Store, useStore } from "./store.js";

/** The names that may be repeated. Their values are lists. */
const LISTS = ["column", "groups"];

function readLocation() {
  const search = new URLSearchParams(location.search);
  const query = [...search].map(([name, value]) => [name, LISTS.includes(name) ? search.getAll(name) : value]);
  return { path: location.pathname, query: Object.fromEntries(query) };
}

export const route = new Store(readLocation());

export const useQuery = () => useStore(route).query;

/** A URL with its query. Empty values are left out, and a list repeats its name. */
export function link(path, query = {}) {
  const pairs = Object.entries(query)
    .flatMap(([name, value]) => [value].flat().map((item) => [name, item]))
    .filter(([, value]) => value != null && value !== "" && value !== false);
  return pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path;
}

/** The present URL with some of its query changed. */
export const linkHere = (changes) => link(route.value.path, { ...route.value.query, ...changes });

export function go(url, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", url);
  route.set(readLocation());
}

/** Change the view without adding a step to the Back button. */
export const adjustQuery = (changes) => go(linkHere(changes), { replace: true });

/** Open plain clicks on our own links without a page load. Everything else stays the browser's business. */
export function followLinks() {
  addEventListener("popstate", () => route.set(readLocation()));
  addEventListener("click", (event) => {
    const anchor = event.target.closest?.("a[href^='/']:not([target], [download])");
    if (!anchor || event.defaultPrevented || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(anchor.href);
  });
}
