// The list of families that clusters, searches and intents are all read in.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { toggled } from "../lib/collections.js";
import { useData } from "../lib/data.js";
import { families as countedFamilies, number } from "../lib/format.js";
import { html } from "../lib/html.js";
import { useCommands } from "../lib/keys.js";
import { useCursor, useTicks } from "../lib/lists.js";
import { FamilyRow } from "./family-row.js";
import { openRowMenu } from "./row-menu.js";
import { Loaded } from "./states.js";

const PAGE_SIZE = 50;
const MOST_SHOWN = 2000;

/**
 * `ids` are all the families, of which more are read as the list is scrolled. Ticks and cursor start afresh when
 * `name` changes. `children(choice)` draws the actions for what is ticked or, if nothing is, for the current row;
 * a choice is `{ families, intents, isBulk, done }`. `intent` is the one that all the rows share, if any.
 */
export function FamilyList({ name, ids, startTicked = false, isActive = true, intent, children: actions }) {
  const [count, setCount] = useState(PAGE_SIZE);
  const [expanded, setExpanded] = useState([]);
  const answer = useData("families", { body: { ids: ids.slice(0, count) } });
  const rows = answer.data ?? [];
  const rowIds = rows.map(({ id }) => id);
  const ticks = useTicks(ids, { startTicked });
  const cursor = useCursor(rowIds, { isActive });
  const expand = (id) => setExpanded((open) => toggled(open, id));

  useLayoutEffect(() => {
    ticks.reset();
    cursor.reset();
    setCount(PAGE_SIZE);
    setExpanded([]);
  }, [name]);
  useCommands(
    isActive &&
      rows.length > 0 && {
        tick: () => ticks.toggle(cursor.id),
        tickAll: ticks.toggleAll,
        expand: () => expand(cursor.id),
        rowMenu: () => openRowMenu(rows[cursor.index]),
      },
  );

  const row = (family, index) => html`
    <${FamilyRow}
      key=${family.id}
      family=${family}
      intent=${intent}
      isCurrent=${isActive && index === cursor.index}
      isTicked=${ticks.has(family.id)}
      onTick=${() => ticks.toggle(family.id)}
      isExpanded=${expanded.includes(family.id)}
      onExpand=${() => expand(family.id)}
      onPoint=${() => cursor.moveTo(index)}
    />
  `;
  const chosen = ticks.ids.length ? rows.filter(({ id }) => ticks.has(id)) : rows.slice(cursor.index, cursor.index + 1);
  const choice = {
    families: ticks.ids.length ? ticks.ids : chosen.map(({ id }) => id),
    intents: chosen.flatMap((family) => family.intents),
    isBulk: ticks.isAllBut && ticks.ids.length > 1,
    done: ticks.reset,
  };
  const hasMore = rows.length === count && count < ids.length;
  return html`
    <${TickAll} ticks=${ticks} total=${ids.length} />
    <div class="scroll" ref=${cursor.ref}>
      <${Loaded} answer=${answer}
        >${() =>
          html`<ul class="rows">
            ${rows.map(row)}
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
