// Numbers, dates and colours as the screens show them.

const LOCALE = "en";
const integers = new Intl.NumberFormat(LOCALE);
const relative = new Intl.RelativeTimeFormat(LOCALE, { numeric: "auto" });
const SECONDS_IN = { day: 86400, hour: 3600, minute: 60 };
const GOLDEN_ANGLE = 137.508;

export const number = (value) => integers.format(value);

export const counted = (count, singular, plural = `${singular}s`) =>
  `${number(count)} ${count === 1 ? singular : plural}`;

export const families = (count) => counted(count, "family", "families");

export const utterances = (count) => counted(count, "utterance");

/** A share as a percentage that never rounds "some" to none, or "nearly all" to all. */
export function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  return `${share < 1 ? Math.min(Math.round(share * 100), 99) : 100}%`;
}

/** To a tenth of a point, for shares that are set beside each other. */
export const finePercent = (share) => (share > 0 && share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1)}%`);

export const score = (value) => value?.toFixed(2) ?? "–";

// The server gives times in seconds since 1970.
export const fullDate = (when) => new Date(when * 1000).toLocaleString();

export function ago(when) {
  const seconds = Date.now() / 1000 - when;
  const [unit, length] = Object.entries(SECONDS_IN).find(([, length]) => seconds >= length) ?? [];
  return unit ? relative.format(-Math.floor(seconds / length), unit) : "just now";
}

export const sentenceCase = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

/** The hue of an intent or cluster. Stepping by the golden angle keeps neighbouring ids far apart. */
export const hueOf = (id) => Math.round((id * GOLDEN_ANGLE + 130) % 360);
