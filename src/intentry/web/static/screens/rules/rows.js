// What the editors of mappings and of entities share: a list of named rows, of which one is being edited.

import { useRef } from "preact/hooks";
import { Button } from "../../components/button.js";
import { CheckField, TextField } from "../../components/fields.js";
import { Icon } from "../../components/icon.js";
import { SideList } from "../../components/side-list.js";
import { classes, html } from "../../lib/html.js";
import { adjustQuery, linkHere, useQuery } from "../../lib/router.js";

/** The current one of `rows`, and the ways to change the list. */
export function useRows(rows, setRows, problems) {
  const { name } = useQuery();
  // While a name is being typed it may be empty or another row's, so the row is remembered by its place.
  const place = useRef(0);
  if (rows[place.current]?.name !== (name ?? ""))
    place.current = Math.max(
      0,
      rows.findIndex((row) => row.name === name),
    );
  const index = place.current;
  const problemOf = (at) => problems.find((problem) => problem.row === at && problem.name === rows[at].name);
  function set(changed, current) {
    place.current = Math.max(0, changed.indexOf(current));
    setRows(changed);
    adjustQuery({ name: current?.name });
  }
  return {
    rows,
    index,
    current: rows[index],
    problemOf,
    problemIn: (field) => (problemOf(index)?.field === field ? problemOf(index) : undefined),
    edit(changes) {
      const row = { ...rows[index], ...changes };
      set(rows.with(index, row), row);
    },
    /** Where the command line puts it: after the project's own rows, and before the built-in ones. */
    add(stem, fields) {
      const names = new Set(rows.map((row) => row.name));
      let free = stem;
      for (let suffix = 2; names.has(free); suffix++) free = `${stem}_${suffix}`;
      const row = { name: free, on: true, origin: "own", ...fields };
      const at = rows.findIndex(({ origin }) => origin !== "own");
      set(rows.toSpliced(at < 0 ? rows.length : at, 0, row), row);
    },
    move: (by) => set(rows.toSpliced(index, 1).toSpliced(index + by, 0, rows[index]), rows[index]),
    remove: () => set(rows.toSpliced(index, 1), rows[index - 1]),
  };
}

export function RowList({ label, list, children }) {
  const entries = list.rows.map((row, at) => ({
    href: linkHere({ name: row.name }),
    isCurrent: row === list.current,
    content: html`
      <span class=${classes("grow truncate", !row.on && "muted")}>${row.name || "Unnamed"}</span>
      ${
        list.problemOf(at) &&
        html` <span class="row error" role="img" aria-label="Has a mistake"><${Icon} name="alert" /></span> `
      }
      <span class="count">${row.on ? row.origin === "own" && "yours" : "off"}</span>
    `,
  }));
  return html`<div class="pane side narrow">
    <${SideList} label=${label} entries=${entries} />
    <footer>${children}</footer>
  </div>`;
}

export function NameField({ list }) {
  const { name, origin } = list.current;
  const error = list.problemIn("name")?.cause;
  return (
    origin === "own" &&
    html`<${TextField} label="Name" error=${error} value=${name} onChange=${(name) => list.edit({ name })} />`
  );
}

export function RowEditor({ list, about, tools, children }) {
  const { name, on, origin } = list.current;
  return html`
    <section class="pane" aria-label="Editor">
      <header>
        <div class="row">
          <h2 class="grow truncate">${name || "Unnamed"}</h2>
          <${CheckField} label="On" value=${on} onChange=${(value) => list.edit({ on: value })} />
          ${tools}
          ${origin === "own" && html`<${Button} kind="quiet" icon="trash" label="Delete" onClick=${list.remove} />`}
        </div>
        <p class="muted">${about}</p>
      </header>
      <div class="scroll stack editor">${children}</div>
    </section>
  `;
}
