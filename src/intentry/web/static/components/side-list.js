// The list at the side of a screen that chooses what the rest of it shows.

import { useLayoutEffect, useRef } from "preact/hooks";
import { clamp } from "../lib/collections.js";
import { html } from "../lib/html.js";
import { useCommands } from "../lib/keys.js";
import { go } from "../lib/router.js";
import { keepFocus } from "./button.js";

/** Each entry is `{ href, isCurrent, content, heading }`. Shift+J and Shift+K step through them. */
export function SideList({ label, entries, children }) {
  const element = useRef();
  const index = entries.findIndex((entry) => entry.isCurrent);
  const step = (by) => () => go(entries[clamp(index + by, 0, entries.length - 1)].href, { replace: true });
  useCommands(entries.length > 0 && { nextGroup: step(1), previousGroup: step(-1) });
  useLayoutEffect(() => {
    element.current.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }, [entries[index]?.href]);
  return html`
    <nav ref=${element} class="scroll side-list" aria-label=${label}>
      ${entries.map(
        ({ href, isCurrent, content, heading }) => html`
          ${heading && html`<h2 class="nav-heading truncate"><bdi>${heading}</bdi></h2>`}
          <a href=${href} aria-current=${isCurrent ? "true" : null} onMouseDown=${keepFocus}>${content}</a>
        `,
      )}
      ${children}
    </nav>
  `;
}
