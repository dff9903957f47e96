// Keeping a view to some dates and some values of the imported columns. The choice lives in the URL.

import { useState } from "preact/hooks";
import { toggled } from "../lib/collections.js";
import { useData, useSettled } from "../lib/data.js";
import { counted, number } from "../lib/format.js";
import { html } from "../lib/html.js";
import { go, linkHere, route, useQuery } from "../lib/router.js";
import { Button } from "./button.js";
import { FormDialog, openDialog } from "./dialog.js";
import { SelectField, TextField } from "./fields.js";
import { Icon } from "./icon.js";
import { Loaded } from "./states.js";

/** The part of a query that the server takes as a filter. */
export const scopeOf = ({ since, until, column }) => ({ since, until, column });

export const hasScope = (query) => Object.values(scopeOf(query)).some(Boolean);

const inWords = (condition) =>
  condition.replace(/[<>!]?=/, (sign) => ({ "=": ": ", ">=": " ≥ ", "<=": " ≤ ", "!=": " ≠ " })[sign]);

export function FilterButton() {
  return html`<${Button} command="filter" onClick=${() => openDialog(FilterDialog)}>Filter<//>`;
}

/** The conditions in force. Each is a link to the view without it. */
export function FilterChips() {
  const { since, until, column = [] } = useQuery();
  const chip = (words, without) => html`
    <a class="chip" href=${linkHere(without)} aria-label="Remove the filter ${words}">
      <bdi class="truncate">${words}</bdi><${Icon} name="close" />
    </a>
  `;
  return html`
    <div class="row wrap">
      ${since && chip(`From ${since}`, { since: null })} ${until && chip(`To ${until}`, { until: null })}
      ${column.map((condition) => chip(inWords(condition), { column: toggled(column, condition) }))}
    </div>
  `;
}

function FilterDialog() {
  const answer = useData("filters");
  const [scope, setScope] = useState(scopeOf(route.value.query));
  const change = (changes) => setScope({ ...scope, ...changes });
  const isBackwards = scope.until && scope.since?.slice(0, scope.until.length) > scope.until;

  function draw({ columns, days }) {
    const day = (name, label, hint, error) => html`
      <${TextField}
        type="date"
        ...${{ label, hint, error }}
        value=${scope[name] ?? ""}
        onChange=${(value) => change({ [name]: value })}
      />
    `;
    return html`
      ${
        days
          ? html`
              <div class="columns">
                ${day("since", "From", `The log starts on ${days[0]}.`)}
                ${day("until", "To", `It ends on ${days[1]}.`, isBackwards ? "This is before the first day." : null)}
              </div>
            `
          : html`<p class="muted">To filter by date, import a log with a column of times.</p>`
      }
      ${
        columns.length > 0 &&
        html`<${Conditions} columns=${columns} all=${scope.column ?? []} onChange=${(column) => change({ column })} />`
      }
    `;
  }
  return html`
    <${FormDialog} title="Filter" submit="Apply" ready=${!isBackwards} onSubmit=${() => go(linkHere(scope))}>
      <${Loaded} answer=${answer}>${draw}<//>
    <//>
  `;
}

function Conditions({ columns, all, onChange }) {
  const [name, setName] = useState(columns.find((column) => all[0]?.startsWith(column)) ?? "");
  const choices = [["", "Choose a column"], ...columns.map((column) => [column, column])];
  const chip = (condition) => html`
    <button
      type="button"
      class="chip"
      aria-label="Remove the filter ${inWords(condition)}"
      onClick=${() => onChange(toggled(all, condition))}
    >
      <bdi class="truncate">${inWords(condition)}</bdi><${Icon} name="close" />
    </button>
  `;
  return html`
    <${SelectField} label="Column" value=${name} choices=${choices} onChange=${setName} />
    ${name && html`<${Values} key=${name} name=${name} all=${all} onChange=${onChange} />`}
    ${all.length > 0 && html`<div class="row wrap">${all.map(chip)}</div>`}
  `;
}

/** A range if the column is numeric, and otherwise values to tick. */
function Values({ name, all, onChange }) {
  const [typed, setTyped] = useState("");
  const answer = useData("filters/values", { query: { name, containing: useSettled(typed) } });
  function bound(sign, label, placeholder) {
    const start = name + sign;
    const others = all.filter((condition) => !condition.startsWith(start));
    return html`
      <${TextField}
        inputmode="decimal"
        ...${{ label, placeholder }}
        value=${all.find((condition) => condition.startsWith(start))?.slice(start.length) ?? ""}
        onChange=${(value) => onChange(value.trim() ? [...others, start + value] : others)}
      />
    `;
  }
  const tick = ([value, count]) => html`
    <label class="check" key=${value}>
      <input
        type="checkbox"
        checked=${all.includes(`${name}=${value}`)}
        onChange=${() => onChange(toggled(all, `${name}=${value}`))}
      />
      <bdi class="grow truncate">${value}</bdi><span class="count">${number(count)}</span>
    </label>
  `;
  const draw = ({ bounds, counts, more }) =>
    bounds
      ? html`<div class="columns">${bound(">=", "At least", bounds[0])}${bound("<=", "At most", bounds[1])}</div>`
      : html`
          ${
            (more > 0 || answer.isStale || typed) &&
            html`<${TextField}
              label="Find a value"
              hint=${more ? `${counted(more, "value")} more` : null}
              value=${typed}
              onChange=${setTyped}
            />`
          }
          <div class="boxed filter-values" role="group" aria-label="Values of ${name}">
            ${counts.length ? counts.map(tick) : html`<p class="list-end">No such value.</p>`}
          </div>
        `;
  return html`<${Loaded} answer=${answer}>${draw}<//>`;
}
