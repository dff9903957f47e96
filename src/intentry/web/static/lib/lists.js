// The cursor and the ticks of a list of rows.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { clamp, toggled } from "./collections.js";
import { useCommands } from "./keys.js";

/**
 * A cursor that J and K move over `ids`. It stays with its row when others come or go, and takes the next row's
 * place when its own goes. Put `ref` on the list, whose current row must have the class "current".
 */
export function useCursor(ids, { isActive = true } = {}) {
  const [place, setPlace] = useState(null);
  const ref = useRef();
  const kept = ids.indexOf(place?.id);
  const index = kept >= 0 ? kept : clamp(place?.index ?? 0, 0, ids.length - 1);
  const moveTo = (wanted) => {
    const at = clamp(wanted, 0, ids.length - 1);
    setPlace({ id: ids[at], index: at });
  };
  useCommands({ down: isActive && (() => moveTo(index + 1)), up: isActive && (() => moveTo(index - 1)) });
  useLayoutEffect(() => {
    if (place) ref.current?.querySelector(".current")?.scrollIntoView({ block: "nearest" });
  }, [place]);
  function reset() {
    setPlace(null);
    ref.current?.scrollTo(0, 0);
  }
  return { ref, index, id: ids[index], moveTo, reset };
}

/** Which of `ids` are ticked: all or none to begin with, and then the exceptions. */
export function useTicks(ids, { startTicked }) {
  const [{ byDefault, exceptions }, setState] = useState({ byDefault: startTicked, exceptions: [] });
  const excepted = new Set(exceptions);
  const has = (id) => byDefault !== excepted.has(id);
  const ticked = ids.filter(has);
  return {
    has,
    ids: ticked,
    isAllBut: byDefault,
    toggle: (id) => setState((state) => ({ ...state, exceptions: toggled(state.exceptions, id) })),
    toggleAll: () => setState({ byDefault: ticked.length < ids.length, exceptions: [] }),
    reset: () => setState({ byDefault: startTicked, exceptions: [] }),
  };
}

/** Of two panes side by side, one has the keyboard. Returns the function that gives the props of side 0 or 1. */
export function useSides(hasTwo) {
  const [active, setActive] = useState(0);
  useCommands({ otherSide: hasTwo && (() => setActive(1 - active)) });
  return (side) => ({ isActive: side === (hasTwo ? active : 0), activate: () => setActive(side) });
}
