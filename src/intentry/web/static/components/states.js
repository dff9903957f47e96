// What a screen shows when it has nothing else: loading, empty or failed.

import { classes, html } from "../lib/html.js";
import { Button } from "./button.js";
import { Icon } from "./icon.js";

/** Say why there is nothing here in `text`, and offer the next step as the children. */
export function Empty({ icon = "check", title, text, children }) {
  return html`
    <div class="empty">
      <span class="empty-icon"><${Icon} name=${icon} /></span>
      <h2>${title}</h2>
      <p>${text}</p>
      <div class="row">${children}</div>
    </div>
  `;
}

export function Loading() {
  return html`<div class="loading" role="status" aria-label="Loading"><span class="spinner" /></div>`;
}

/** Draw `children(data)` once the answer of useData has come, and until then say why not. */
export function Loaded({ answer, children: draw }) {
  if (answer.data !== undefined) return draw(answer.data);
  if (!answer.error || answer.isStale) return html`<${Loading} />`;
  return html`
    <${Empty} icon="alert" title="This could not be shown" text=${answer.error.message}>
      <${Button} onClick=${answer.retry}>Try again<//>
    <//>
  `;
}

/** A remark across the top of a pane. `tone` is "warning" or "danger". */
export function Notice({ tone, children }) {
  return html`
    <div class=${classes("notice", tone)} role=${tone === "danger" ? "alert" : null}>
      <${Icon} name="alert" />${children}
    </div>
  `;
}
