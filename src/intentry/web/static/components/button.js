import { COMMANDS } from "../commands.js";
import { classes, html } from "../lib/html.js";
import { keyCaps, useCommands } from "../lib/keys.js";
import { go } from "../lib/router.js";
import { Icon } from "./icon.js";

/** The keys of a binding. Beside a control they are decoration, and screen readers pass over them unless `spoken`. */
export function Keys({ binding, spoken = false }) {
  const caps = keyCaps(binding).map((cap) => html`<kbd>${cap}</kbd>`);
  return html`<span class="keys" aria-hidden=${!spoken}>${caps}</span>`;
}

/**
 * A button, or a link if it has `href`. Naming a `command` prints its key on the button and makes the key press it.
 * `kind` is "primary", "quiet" or "danger". One with only an icon needs a `label`.
 */
export function Button({ kind, icon, label, command, href, onClick, disabled, children, ...attributes }) {
  const press = href ? () => go(href) : () => onClick?.();
  useCommands({ [command]: !disabled && press });
  const shared = { class: classes("button", kind, !children && "square"), "aria-label": label, title: label };
  const content = html`
    ${icon && html`<${Icon} name=${icon} />`} ${children && html`<span class="truncate">${children}</span>`}
    ${command && children && html`<${Keys} binding=${COMMANDS[command].keys[0]} />`}
  `;
  if (href && !disabled) return html`<a href=${href} ...${shared} ...${attributes}>${content}</a>`;
  return html`
    <button type="button" disabled=${disabled} onClick=${press} onMouseDown=${keepFocus} ...${shared} ...${attributes}>
      ${content}
    </button>
  `;
}

/** A click leaves the focus where it was; otherwise the next Enter would press the same button again. */
export const keepFocus = (event) => event.preventDefault();

/** Links that choose one of a few views. Each tab is `{ label, href, isCurrent, count }`; false ones are left out. */
export function Tabs({ label, tabs }) {
  return html`
    <nav class="tabs" aria-label=${label}>
      ${tabs
        .filter(Boolean)
        .map(
          (tab) => html`
            <a href=${tab.href} aria-current=${tab.isCurrent ? "true" : null} onMouseDown=${keepFocus}>
              ${tab.label}${tab.count > 0 && html`<span class="count">${tab.count}</span>`}
            </a>
          `,
        )}
    </nav>
  `;
}

/** Tabs for a table of views, each of which has a `label` and may have a `count`. */
export const tabsOf = (views, current, linkTo) =>
  Object.entries(views).map(([name, view]) => ({ ...view, href: linkTo(name), isCurrent: name === current }));
