/** A copy of the list with the item added if it was missing, and removed if it was there. */
export const toggled = (items, item) =>
  items.includes(item) ? items.filter((other) => other !== item) : [...items, item];

export const sum = (items, valueOf) => items.reduce((total, item) => total + valueOf(item), 0);

export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/** Whether every word of the query occurs in the text, whatever the case. */
export function matches(text, query) {
  const haystack = text.toLowerCase();
  return query
    .toLowerCase()
    .split(/[\s_]+/)
    .every((word) => haystack.includes(word));
}
