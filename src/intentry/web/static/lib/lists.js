// The rows of a list, its cursor and its ticks.

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { session } from "./api.js";
import { clamp } from "./collections.js";
import { useCommands } from "./keys.js";
import { allowRepeat } from "./presses.js";
import { route } from "./router.js";
import { Store, useStore } from "./store.js";

/**
 * Rows that hold still. Each of `shown` is `{ id, row, props }`; put `props` on its element, and `listProps` around all.
 *
 * A row that is passed to `decide` is out of reach until the screen shows the outcome, so nothing is decided twice.
 * After a click in the list, no row moves until the pointer leaves or a key is pressed: one that has gone stays in its
 * place, out of reach. `ids` are the rows within reach.
 */
export function useSteadyRows(rows, idOf) {
  const [decisions, setDecisions] = useState([]);
  const [held, setHeld] = useState(null);
  const release = () => setHeld(null);
  useLayoutEffect(() => {
    addEventListener("keydown", release);
    const unsubscribe = route.subscribe(release);
    return () => (removeEventListener("keydown", release), unsubscribe());
  }, []);

  const present = new Map(rows.map((row) => [idOf(row), row]));
  const placed = held ? inPlaces(held, present) : present;
  const isOut = (id) => !present.has(id) || decisions.some((ids) => ids.has(id));
  const shown = [...placed].map(([id, row]) => ({ id, row, props: isOut(id) ? OUT_OF_REACH : undefined }));
  return {
    shown,
    ids: shown.filter(({ props }) => !props).map(({ id }) => id),
    get: (id) => placed.get(id),
    listProps: { onClickCapture: () => setHeld(placed), onPointerLeave: release },
    decide(ids, step) {
      const decision = new Set(ids);
      setDecisions((all) => [...all, decision]);
      step.shown.then(() => setDecisions((all) => all.filter((other) => other !== decision)));
    },
  };
}

const OUT_OF_REACH = { inert: true, "aria-hidden": true };

/** The held rows as they are now, then the new ones that belong below them all. */
function inPlaces(held, present) {
  const rows = [...present];
  const below = rows.slice(rows.findLastIndex(([id]) => held.has(id)) + 1);
  return new Map([...[...held].map(([id, row]) => [id, present.get(id) ?? row]), ...below]);
}

/**
 * A cursor that J and K move over `ids`. It stays with its row when others come or go, and takes the next row's
 * place when its own goes. Put `ref` on the list, whose current row must have the class "current".
 */
export function useCursor(ids, { isActive = true } = {}) {
  const [place, setPlace] = useState(null);
  const [ref, lastIndex] = [useRef(), useRef(0)];
  const kept = ids.indexOf(place?.id);
  const index = kept >= 0 ? kept : clamp(place ? lastIndex.current : 0, 0, ids.length - 1);
  lastIndex.current = index;
  const moveTo = (id) => setPlace({ id });
  const step = (by) => moveTo(ids[clamp(index + by, 0, ids.length - 1)]);
  useCommands({ down: isActive && (() => step(1)), up: isActive && (() => step(-1)) });
  useLayoutEffect(() => {
    if (place) ref.current?.querySelector(".current")?.scrollIntoView({ block: "nearest" });
  }, [place]);
  return {
    ref,
    id: ids[index],
    moveTo,
    /** This row has been decided. The same key is now meant for the next one, if there is one. */
    movePast(id) {
      const next = ids[ids.indexOf(id) + 1];
      moveTo(next ?? id);
      if (next !== undefined) allowRepeat();
    },
    reset() {
      setPlace(null);
      ref.current?.scrollTo(0, 0);
    },
  };
}

const NO_TICKS = { lists: {}, rows: {} };
const keptTicks = new Map();

/** Kept for as long as the tab is open. */
function ticksOf(scope) {
  const key = `intentry:ticks:${session.value.scope}:${scope}`;
  if (!keptTicks.has(key)) {
    keptTicks.set(key, new Store(JSON.parse(sessionStorage.getItem(key)) ?? NO_TICKS));
    keptTicks.get(key).subscribe((ticks) => sessionStorage.setItem(key, JSON.stringify(ticks)));
  }
  return keptTicks.get(key);
}

/**
 * Which of `ids` are ticked: all or none of the list called `name`, but for the rows that were ticked or unticked by
 * hand. Such a row stays so in every list of the same `scope`; without one, the ticks go with the list.
 */
export function useTicks(ids, { name, scope, startTicked }) {
  const store = useMemo(() => (scope ? ticksOf(scope) : new Store(NO_TICKS)), [scope ?? name]);
  const { lists, rows } = useStore(store);
  const isAllBut = lists[name] ?? startTicked;
  const has = (id) => rows[id] ?? isAllBut;
  const ticked = ids.filter(has);
  function setAll(isTicked) {
    const own = new Set(ids);
    const others = Object.entries(rows).filter(([id]) => !own.has(Number(id)));
    store.set({ lists: { ...lists, [name]: isTicked }, rows: Object.fromEntries(others) });
  }
  return {
    has,
    ids: ticked,
    isAllBut,
    toggle: (id) => store.update((now) => ({ ...now, rows: { ...now.rows, [id]: !(now.rows[id] ?? isAllBut) } })),
    toggleAll: () => setAll(ticked.length < ids.length),
    /** After an action on the ticked rows. What was unticked among the rest stays so. */
    finish: () => (startTicked && isAllBut) || setAll(false),
  };
}

/** Of two panes side by side, one has the keyboard. Returns the function that gives the props of side 0 or 1. */
export function useSides(hasTwo) {
  const [active, setActive] = useState(0);
  useCommands({ otherSide: hasTwo && (() => setActive(1 - active)) });
  return (side) => ({ isActive: side === (hasTwo ? active : 0), activate: () => setActive(side) });
}
