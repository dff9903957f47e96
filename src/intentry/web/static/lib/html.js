// Markup is written as html`…` templates. They build elements, never parse values, so users' text stays text.

import htm from "htm";
import { h } from "preact";

export const html = htm.bind(h);

/** Join the class names that are not false: classes("row", isCurrent && "current"). */
export const classes = (...names) => names.filter(Boolean).join(" ");
