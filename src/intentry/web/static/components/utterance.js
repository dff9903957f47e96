import { html } from "../lib/html.js";

/** What was said, in its own direction, with its entities marked. */
export function UtteranceText({ text, entities = [] }) {
  const pieces = cut(text, entities).map(({ piece, span }) =>
    span ? html`<mark class="entity" title="${span.type}: ${span.value}">${piece}</mark>` : piece,
  );
  return html`<span class="utterance" dir="auto">${pieces}</span>`;
}

/** The text in pieces, each with the span that covers it, if any. Spans count characters, as Python does. */
export function cut(text, spans) {
  const characters = [...text];
  const slice = (start, end) => characters.slice(start, end).join("");
  const pieces = [];
  let reached = 0;
  for (const span of spans.toSorted((one, other) => one.start - other.start)) {
    if (span.start < reached) continue;
    pieces.push({ piece: slice(reached, span.start) }, { piece: slice(span.start, span.end), span });
    reached = span.end;
  }
  return [...pieces, { piece: slice(reached) }];
}

/** The turns around an utterance. */
export function Turns({ turns }) {
  return html`
    <ol class="turns">
      ${turns.map(
        ({ speaker, text, current }) => html`
          <li class=${current ? null : "muted"}>
            <small class="truncate">${speaker ?? "other party"}</small><${UtteranceText} text=${text} />
          </li>
        `,
      )}
    </ol>
  `;
}

/** The entities of a text, each with its type and its value. */
export function Entities({ entities }) {
  const chip = ({ type, value }) => html`<li class="chip"><span class="muted">${type}</span><bdi>${value}</bdi></li>`;
  return (
    entities.length > 0 &&
    html`<ul class="row wrap" aria-label="Entities">
      ${entities.map(chip)}
    </ul>`
  );
}
