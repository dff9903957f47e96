// Form controls. Each has a visible label, and reports its new value and not the event.

import { useId } from "preact/hooks";
import { classes, html } from "../lib/html.js";
import { useCommands } from "../lib/keys.js";
import { Keys } from "./button.js";
import { Icon } from "./icon.js";

function Field({ id, label, hint, error, children }) {
  return html`
    <div class="field">
      <label for=${id}>${label}</label>
      ${children}
      ${(error || hint) && html`<small id="${id}-note" class=${error ? "error" : "muted"}>${error || hint}</small>`}
    </div>
  `;
}

/** One line of text or, with `rows`, several. `suggestions` are offered while typing. */
export function TextField({ label, hint, error, value, onChange, suggestions, ...attributes }) {
  const id = useId();
  return html`
    <${Field} id=${id} label=${label} hint=${hint} error=${error}>
      <${attributes.rows ? "textarea" : "input"}
        id=${id}
        dir="auto"
        autocomplete="off"
        value=${value}
        onInput=${(event) => onChange(event.target.value)}
        aria-invalid=${Boolean(error)}
        aria-describedby=${error || hint ? `${id}-note` : null}
        list=${suggestions ? `${id}-list` : null}
        ...${attributes}
      />
      ${
        suggestions &&
        html` <datalist id="${id}-list">${suggestions.map((text) => html`<option value=${text} />`)}</datalist> `
      }
    <//>
  `;
}

/** `choices` is a list of `[value, label]`. */
export function SelectField({ label, hint, value, choices, onChange }) {
  const id = useId();
  return html`
    <${Field} id=${id} label=${label} hint=${hint}>
      <select id=${id} onChange=${(event) => onChange(choices[event.target.selectedIndex][0])}>
        ${choices.map(([choice, text]) => html`<option selected=${choice === value}>${text}</option>`)}
      </select>
    <//>
  `;
}

export function CheckField({ label, value, onChange }) {
  return html`
    <label class="check">
      <input type="checkbox" checked=${value} onChange=${(event) => onChange(event.target.checked)} />
      <span>${label}</span>
    </label>
  `;
}

/** `reading` says in words what the position means. `onRelease` is called when it is let go. */
export function Slider({ label, reading, value, onChange, onRelease, ...range }) {
  const style = { "--filled": `${(100 * (value - range.min)) / (range.max - range.min)}%` };
  return html`
    <label class="slider">
      <span class="spread"><span class="muted">${label}</span><span>${reading}</span></span>
      <input
        type="range"
        style=${style}
        aria-label=${label}
        aria-valuetext=${reading}
        ...${range}
        value=${value}
        onInput=${(event) => onChange(event.target.valueAsNumber)}
        onChange=${(event) => onRelease?.(event.target.valueAsNumber)}
      />
    </label>
  `;
}

/** The screen's search box. "/" reaches it, and Enter or Escape hands the keyboard back to the screen. */
export function SearchBox({ label, value, onChange, wide, icon = "search" }) {
  const id = useId();
  useCommands({ search: () => document.getElementById(id).select() });
  function leave(event) {
    if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    event.target.blur();
  }
  return html`
    <div class=${classes("search", wide && "wide")}>
      <${Icon} name=${icon} />
      <input
        id=${id}
        type="search"
        aria-label=${label}
        placeholder=${label}
        dir="auto"
        autocomplete="off"
        value=${value}
        onInput=${(event) => onChange(event.target.value)}
        onKeyDown=${leave}
      />
      <${Keys} binding="/" />
    </div>
  `;
}
