// The pieces that screens are laid out with.

import { score } from "../lib/format.js";
import { classes, html } from "../lib/html.js";
import { useSteadyRows } from "../lib/lists.js";
import { changeByPress } from "../lib/presses.js";

/** A screen: its title bar with `tools`, and below it either panes side by side or one scrolling `Page`. */
export function Screen({ title, tools, children }) {
  return html`
    <header class="bar">
      <h1>${title}</h1>
      ${tools}
    </header>
    <div class="panes">${children}</div>
  `;
}

export function Page({ label, children }) {
  return html`<div class="scroll" tabindex="0" role="region" aria-label=${label}>
    <div class="page">${children}</div>
  </div>`;
}

export function Card({ title, note, tools, flush, children }) {
  return html`
    <section class=${classes("card", flush && "flush")}>
      <header>
        <div class="grow">
          <h2>${title}</h2>
          ${note && html`<p class="muted">${note}</p>`}
        </div>
        ${tools}
      </header>
      ${children}
    </section>
  `;
}

export function Figure({ label, value, children }) {
  return html`
    <div class="figure">
      <span class="muted">${label}</span>
      <strong>${value}</strong>
      <span class="muted">${children}</span>
    </div>
  `;
}

/** A bar that repeats a share given in words beside it. */
export function Meter({ share, hue }) {
  const style = { width: `${100 * share}%`, "--hue": hue };
  return html`<span class="meter" aria-hidden="true"
    ><span class=${classes(hue != null && "tinted")} style=${style}
  /></span>`;
}

/** A figure from 0 to 1, in digits and as a bar. */
export function Score({ value }) {
  return html`<span class="row scored"><${Meter} share=${Math.max(0, value)} />${score(value)}</span>`;
}

/**
 * Each column is `{ title, cell(row), kind }`, where `kind` is a class such as "number". False ones are left out.
 * Where the rows have buttons that change them, `idOf(row)` makes them hold still (see useSteadyRows).
 */
export function Table({ columns, rows, idOf }) {
  const shown = columns.filter(Boolean);
  const steady = useSteadyRows(idOf ? rows : [], idOf);
  const heading = ({ title, kind }) => (kind === "tools" ? html`<span class="unseen">${title}</span>` : title);
  const line = ({ id, row, props }) => html`
    <tr key=${id} onClick=${() => idOf && changeByPress() && steady.decide([id], changeByPress())} ...${props}>
      ${shown.map(({ kind, cell }) => html`<td class=${kind}>${cell(row)}</td>`)}
    </tr>
  `;
  return html`
    <table class="table" ...${idOf && steady.listProps}>
      <thead>
        <tr>
          ${shown.map((column) => html`<th scope="col" class=${column.kind}>${heading(column)}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${(idOf ? steady.shown : rows.map((row) => ({ row }))).map(line)}
      </tbody>
    </table>
  `;
}
