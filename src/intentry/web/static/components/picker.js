import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { matches } from "../lib/collections.js";
import { html } from "../lib/html.js";
import { Dialog, closeDialog } from "./dialog.js";
import { Icon } from "./icon.js";

const MAX_SHOWN = 60;

/**
 * Choose one thing by typing part of its name. Each option is `{ label, lead, hint, pick }`.
 * `extra(query)` may offer more options that depend on what was typed.
 */
export function Picker({ title, options, extra = () => [], empty = "Nothing matches." }) {
  const [query, setQuery] = useState("");
  const [cursor, setCursor] = useState(0);
  const list = useRef();
  const found = [...ranked(options, query.trim()).slice(0, MAX_SHOWN), ...extra(query.trim())];

  useLayoutEffect(() => {
    list.current?.children[cursor]?.scrollIntoView({ block: "nearest" });
  }, [cursor, query]);

  function pick(option) {
    closeDialog();
    option.pick();
  }
  function onKeyDown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || !found.length || !(step || event.key === "Enter")) return;
    event.preventDefault();
    if (step) setCursor((cursor + step + found.length) % found.length);
    else pick(found[cursor]);
  }
  function onInput(event) {
    setQuery(event.target.value);
    setCursor(0);
  }

  return html`
    <${Dialog} title=${title} bare>
      <div class="picker-query">
        <${Icon} name="search" />
        <input
          autofocus
          role="combobox"
          aria-label=${title}
          aria-controls="picker-options"
          aria-expanded=${found.length > 0}
          aria-activedescendant=${found.length ? `picker-option-${cursor}` : null}
          placeholder="${title}…"
          dir="auto"
          autocomplete="off"
          value=${query}
          onInput=${onInput}
          onKeyDown=${onKeyDown}
        />
      </div>
      <ul
        ref=${list}
        id="picker-options"
        class="picker-options"
        role="listbox"
        aria-label="Choices"
        hidden=${!found.length}
      >
        ${found.map(
          (option, index) => html`
            <li
              id="picker-option-${index}"
              role="option"
              aria-selected=${index === cursor}
              onPointerMove=${() => setCursor(index)}
              onClick=${() => pick(option)}
            >
              ${option.lead}
              <span class="grow truncate"><bdi>${option.label}</bdi></span>
              <span class="muted">${option.hint}</span>
            </li>
          `,
        )}
      </ul>
      ${!found.length && html`<p class="picker-empty muted">${empty}</p>`}
    <//>
  `;
}

/** The options that match: an exact name first, then those that start with the query, each group in its own order. */
function ranked(options, query) {
  const closeness = ({ label }) =>
    label.toLowerCase().startsWith(query.toLowerCase()) + (label.toLowerCase() === query.toLowerCase());
  return options.filter(({ label }) => matches(label, query)).sort((one, other) => closeness(other) - closeness(one));
}

/** A picker of actions. Each item is `[icon, label, run]`; false ones are left out. */
export function Menu({ title, items }) {
  const options = items
    .filter(Boolean)
    .map(([icon, label, pick]) => ({ label, pick, lead: html`<${Icon} name=${icon} />` }));
  return html`<${Picker} title=${title} options=${options} />`;
}
