import { useMemo, useRef, useState } from "preact/hooks";
import { useData } from "../lib/data.js";
import { number, utterances } from "../lib/format.js";
import { classes, html } from "../lib/html.js";
import { Button, keepFocus } from "./button.js";
import { Icon } from "./icon.js";
import { Labels } from "./intent.js";
import { openRowMenu } from "./row-menu.js";
import { Loaded } from "./states.js";
import { UtteranceText } from "./utterance.js";

const MEMBERS_AT_FIRST = 5;
const MOST_MEMBERS = 2000;

/** One family, shown by its representative. Without `onExpand` it is only there to be ticked. */
export function FamilyRow(props) {
  // A key changes one or two rows of a long list, so the others are not drawn again.
  const { family, intent, attributes, isCurrent, isTicked, isExpanded } = props;
  const latest = useRef();
  latest.current = props;
  const onTick = () => latest.current.onTick();
  const inputs = [family, intent, attributes, isCurrent, isTicked, isExpanded];
  return useMemo(() => html`<${Row} ...${props} onTick=${onTick} />`, inputs);
}

function Row({ family, intent, attributes, isCurrent, isTicked, isExpanded, onTick, onExpand, onPoint }) {
  return html`
    <li class=${classes("family", isCurrent && "current", !isTicked && "unticked")} onClick=${onPoint} ...${attributes}>
      <div class="line">
        <label class="check grow">
          <input type="checkbox" checked=${isTicked} onChange=${onTick} />
          <${UtteranceText} text=${family.text} entities=${family.entities} />
        </label>
        <span class="labels"><${Labels} of=${family} omit=${intent?.id} /></span>
        <${Size} family=${family} isExpanded=${isExpanded} onExpand=${onExpand} />
        ${onExpand && html`<${RowMenuButton} row=${family} />`}
      </div>
      ${isExpanded && html`<${Members} family=${family} />`}
    </li>
  `;
}

/** How many utterances a row stands for: "3 of 12" where only part of its family matches. */
export function Size({ family: { size, left_out }, isExpanded, onExpand }) {
  if (size + left_out === 1) return null;
  const words = left_out ? `${number(size)} of ${number(size + left_out)}` : number(size);
  const title = left_out ? "The rest of this family is not in this list, and is left alone" : null;
  if (!onExpand) return html`<span class="count" title=${title}>${!left_out && "×"}${words}</span>`;
  return html`
    <button
      class="size count"
      title=${title}
      aria-expanded=${isExpanded}
      aria-label="Show its ${utterances(size)}"
      onClick=${onExpand}
      onMouseDown=${keepFocus}
    >
      ${words}<${Icon} name="chevron" />
    </button>
  `;
}

function RowMenuButton({ row }) {
  const label = row.size ? "Actions for this family" : "Actions for this utterance alone";
  return html`<${Button} kind="quiet" icon="more" label=${label} onClick=${() => openRowMenu(row)} />`;
}

function Members({ family }) {
  const [limit, setLimit] = useState(MEMBERS_AT_FIRST);
  const answer = family.left_out
    ? useData("utterances", { body: { ids: family.only.slice(0, limit) } })
    : useData(`families/${family.id}/members`, { query: { limit } });
  const more = Math.min(limit * 20, MOST_MEMBERS);
  const member = (utterance) => html`
    <li key=${utterance.id} class="line">
      <span class="grow"><${UtteranceText} text=${utterance.text} entities=${utterance.entities} /></span>
      <span class="labels"><${Labels} of=${utterance} /></span>
      <${RowMenuButton} row=${utterance} />
    </li>
  `;
  return html`
    <div class="members">
      <${Loaded} answer=${answer}
        >${(members) =>
          html`<ul>
            ${members.map(member)}
          </ul>`}<//
      >
      ${
        limit < Math.min(family.size, MOST_MEMBERS) &&
        html`
          <${Button} kind="quiet" onClick=${() => setLimit(more)}
            >${more < family.size ? "Show more" : `Show all ${number(family.size)}`}<//
          >
        `
      }
    </div>
  `;
}
