import { html } from "../lib/html.js";

const ring = (x, y, radius) =>
  `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;

// Strokes on a 16 × 16 grid.
const PATHS = {
  alert: `${ring(8, 8, 6)}M8 5v3.5M8 11v.01`,
  arrow: "M3 8h10M9 4l4 4-4 4",
  check: "M3 8.5l3.2 3L13 4.5",
  chevron: "M6 4l4 4-4 4",
  close: "M4 4l8 8M12 4l-8 8",
  compare: "M2.5 3h11v10h-11zM8 3v10",
  down: "M8 3v10M4 9l4 4 4-4",
  download: "M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10",
  edit: "M3 13l.7-3L11 2.7 13.3 5 6 12.3zM9.5 4.2l2.3 2.3",
  explore: `${ring(5, 5, 2.5)}${ring(11.75, 6.5, 1.75)}${ring(7.5, 12, 2)}`,
  find: `${ring(8, 8, 6)}${ring(8, 8, 2.75)}M8 8v.01`,
  help: `${ring(8, 8, 6)}M6.3 6.4a1.7 1.7 0 1 1 2.5 1.5c-.5.3-.8.6-.8 1.1M8 11.2v.01`,
  history: `${ring(8, 8, 6)}M8 4.8V8l2.2 1.5`,
  intents: "M2.5 2.5h5l6 6-5 5-6-6zM5.5 5.5v.01",
  label: "M2.5 4.5l1.2 1.2L6 3.3M2.5 11l1.2 1.2L6 9.8M8.5 4.5h5M8.5 11h5",
  leave: "M6 2.5H3v11h3M7 8h6.5M11 5l3 3-3 3",
  merge: "M2.5 3.5h2L8.5 8h5M2.5 12.5h2L8.5 8M11 5.5L13.5 8 11 10.5",
  model: "M8 2l5.5 3v6L8 14l-5.5-3V5zM2.5 5L8 8l5.5-3M8 8v6",
  more: `${ring(3.5, 8, 0.5)}${ring(8, 8, 0.5)}${ring(12.5, 8, 0.5)}`,
  overview: "M2.5 2.5h4.3v4.3H2.5zM9.2 2.5h4.3v4.3H9.2zM2.5 9.2h4.3v4.3H2.5zM9.2 9.2h4.3v4.3H9.2z",
  pin: "M5.5 2.5h5M6.3 2.5v4L4 9.5h8l-2.3-3v-4M8 9.5V14",
  plus: "M8 3v10M3 8h10",
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3",
  reports: "M3.5 2h6l3 3v9h-9zM6 8h4M6 11h4",
  review: `${ring(6, 5.5, 2.25)}M2 13a4 3.5 0 0 1 8 0M10.5 3.5a2.2 2.2 0 0 1 0 4M12 10a3.5 3.5 0 0 1 2 3`,
  rules: "M5 4.5L1.8 8 5 11.5M11 4.5L14.2 8 11 11.5M9 3L7 13",
  scope: `${ring(8, 8, 6)}M3.8 12.2l8.4-8.4`,
  search: `${ring(7, 7, 4.5)}M10.5 10.5L14 14`,
  split: "M2.5 8h4l4-4.5h3M6.5 8l4 4.5h3",
  suggestions: "M6 11.5c0-2-2-2.3-2-5a4 4 0 0 1 8 0c0 2.7-2 3-2 5zM6.5 14h3",
  theme: "M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7z",
  trash: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9",
  trends: "M2 11.5l4-4.5 3 2.5 5-5.5M10.5 4H14v3.5",
  undo: "M5.5 3L2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
  up: "M8 13V3M4 7l4-4 4 4",
  upload: "M8 11V3M4.5 6L8 2.5 11.5 6M3 13.5h10",
};

export function Icon({ name }) {
  return html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
}
