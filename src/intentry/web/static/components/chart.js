// The server draws each chart (report/charts.py), so that it is the same here and in documents.

import { h } from "preact";
import { classes, html } from "../lib/html.js";
import { go } from "../lib/router.js";

const element = ({ tag, attributes, children, text }) => h(tag, attributes, text || children.map(element));

/** With `linkTo(group)`, a click on a period leads there. The table behind the chart has the same links. */
export function Chart({ shape, linkTo }) {
  function open({ target }) {
    const group = target.closest("[data-group]")?.dataset.group;
    if (group && linkTo) go(linkTo(group));
  }
  return html`<div class=${classes("chart", linkTo && "opens")} onClick=${open}>${element(shape)}</div>`;
}
