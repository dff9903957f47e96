// The list of families that clusters, searches and intents are all read in.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { toggled } from "../lib/collections.js";
import { useData } from "../lib/data.js";
import { families as countedFamilies, number } from "../lib/format.js";
import { html } from "../lib/html.js";
import { useCommands } from "../lib/keys.js";
import { useCursor, useSteadyRows, useTicks } from "../lib/lists.js";
import { go } from "../lib/router.js";
import { FamilyRow } from "./family-row.js";
import { openRowMenu } from "./row-menu.js";
import { conversationLink } from "./shares.js";
import { Loaded } from "./states.js";

const PAGE_SIZE = 50;
const MOST_SHOWN = 2000;

/**
 * A `listing` has the `ids` of all the families, of which more are read as the list is scrolled, and the `parts` of
 * those that match only in part. The cursor starts afresh when `name` changes, and the ticks are kept in their `scope`.
 * `children(choice)` draws the actions for what is ticked or, if nothing is, for the current row; a choice is
 * `{ families, parts, intents, isBulk, toggle, done }`. `intent` is the one that all the rows share, if any.
 */
export function FamilyList({ name, scope, listing, startTicked = false, isActive = true, intent, children: actions }) {
  const { ids, parts = {} } = listing;
  const [count, setCount] = useState(PAGE_SIZE);
  const [expanded, setExpanded] = useState([]);
  const page = new Set(ids.slice(0, count));
  const answer = useData("families", { body: { ids: [...page], only: [...page].flatMap((id) => parts[id] ?? []) } });
  const read = answer.data ?? [];
  const listed = read.filter(({ id }) => page.has(id));
  const rows = useSteadyRows(listed, ({ id }) => id);
  const ticks = useTicks(ids, { name, scope, startTicked });
  const cursor = useCursor(rows.ids, { isActive });
  const expand = (id) => setExpanded((open) => toggled(open, id));

  useLayoutEffect(() => {
    cursor.reset();
    setCount(PAGE_SIZE);
    setExpanded([]);
  }, [name]);
  useCommands(
    isActive &&
      rows.ids.length > 0 && {
        tick: () => ticks.toggle(cursor.id),
        tickAll: ticks.toggleAll,
        expand: () => expand(cursor.id),
        conversation: () => go(conversationLink(cursor.id)),
        rowMenu: () => openRowMenu(rows.get(cursor.id)),
      },
  );

  const row = ({ id, row: family, props }) => html`
    <${FamilyRow}
      key=${id}
      family=${family}
      intent=${intent}
      attributes=${props}
      isCurrent=${isActive && id === cursor.id}
      isTicked=${ticks.has(id)}
      onTick=${() => ticks.toggle(id)}
      isExpanded=${expanded.includes(id)}
      onExpand=${() => expand(id)}
      onPoint=${() => cursor.moveTo(id)}
    />
  `;
  const hasTicks = ticks.ids.length > 0;
  const families = hasTicks ? ticks.ids : rows.ids.filter((id) => id === cursor.id);
  const choice = {
    families,
    parts,
    intents: listed.filter(({ id }) => (hasTicks ? ticks.has(id) : id === cursor.id)).flatMap((it) => it.intents),
    isBulk: ticks.isAllBut && ticks.ids.length > 1,
    toggle: hasTicks ? ticks.toggle : undefined,
    done(step, decided) {
      rows.decide(decided, step);
      if (hasTicks) ticks.finish();
      else cursor.movePast(cursor.id);
    },
  };
  // Until another list's rows have come the last ones stay, so that the pane does not flicker, but no key reaches them.
  const shown = listed.length ? rows.shown : read.map((family) => ({ id: family.id, row: family }));
  const hasMore = read.length === count && count < ids.length;
  return html`
    <${TickAll} ticks=${ticks} total=${ids.length} />
    <div class="scroll" ref=${cursor.ref} ...${rows.listProps}>
      <${Loaded} answer=${answer}
        >${() =>
          html`<ul class="rows">
            ${shown.map(row)}
          </ul>`}<//
      >
      ${hasMore && count < MOST_SHOWN && html`<${WhenNear} key=${count} run=${() => setCount(count + PAGE_SIZE)} />`}
      ${
        hasMore &&
        count >= MOST_SHOWN &&
        html` <p class="list-end">These are the first ${number(count)}. Search to narrow the list.</p> `
      }
    </div>
    <footer>${actions(choice)}</footer>
  `;
}

function TickAll({ ticks, total }) {
  const count = ticks.ids.length;
  const words = count === total ? `All ${countedFamilies(total)}` : `${number(count)} of ${countedFamilies(total)}`;
  return html`
    <label class="check list-head">
      <input
        type="checkbox"
        checked=${count === total}
        indeterminate=${count > 0 && count < total}
        onChange=${ticks.toggleAll}
      />
      ${count ? `${words} ticked` : "Tick rows, or act on the current one"}
    </label>
  `;
}

/** Calls `run` when this place in a list is about to scroll into view. */
function WhenNear({ run }) {
  const element = useRef();
  useEffect(() => {
    const options = { root: element.current.parentElement, rootMargin: "600px" };
    const observer = new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && run(), options);
    observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return html`<p ref=${element} class="list-end">Reading more…</p>`;
}
