// What shares are of, said the same way on every screen.

import { counted, percent } from "../lib/format.js";
import { html } from "../lib/html.js";
import { link } from "../lib/router.js";

export const wholeOf = (basis) => (basis?.unit === "conversation" ? "conversations" : "traffic");

export const shareOf = (share, basis) => `${percent(share)} of ${wholeOf(basis)}`;

export const conversationLink = (utterance) => link("/explore", { view: "conversations", turn: utterance });

/** The way to the turns that a figure does not count, if there are any. */
export function LeftOut({ basis }) {
  return (
    basis?.left_out > 0 &&
    html`<a class="link" href=${link("/explore", { left_out: true })}
      >${counted(basis.left_out, "turn")} left out</a
    >`
  );
}
