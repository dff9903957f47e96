import { useMemo, useState } from "preact/hooks";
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
  const { family, intent, isCurrent, isTicked, isExpanded } = props;
  return useMemo(() => html`<${Row} ...${props} />`, [family, intent, isCurrent, isTicked, isExpanded]);
}

function Row({ family, intent, isCurrent, isTicked, isExpanded, onTick, onExpand, onPoint }) {
  return html`
    <li class=${classes("family", isCurrent && "current", !isTicked && "unticked")} onClick=${onPoint}>
      <div class="line">
        <label class="check grow">
          <input type="checkbox" checked=${isTicked} onChange=${onTick} />
          <${UtteranceText} text=${family.text} entities=${family.entities} />
        </label>
        <span class="labels"><${Labels} of=${family} omit=${intent?.id} /></span>
        <${Size} size=${family.size} isExpanded=${isExpanded} onExpand=${onExpand} />
        ${onExpand && html`<${RowMenuButton} row=${family} />`}
      </div>
      ${isExpanded && html`<${Members} family=${family} />`}
    </li>
  `;
}

function Size({ size, isExpanded, onExpand }) {
  if (size === 1) return null;
  if (!onExpand) return html`<span class="count">×${number(size)}</span>`;
  return html`
    <button
      class="size count"
      aria-expanded=${isExpanded}
      aria-label="Show its ${utterances(size)}"
      onClick=${onExpand}
      onMouseDown=${keepFocus}
    >
      ${number(size)}<${Icon} name="chevron" />
    </button>
  `;
}

function RowMenuButton({ row }) {
  const label = row.size ? "Actions for this family" : "Actions for this utterance alone";
  return html`<${Button} kind="quiet" icon="more" label=${label} onClick=${() => openRowMenu(row)} />`;
}

function Members({ family }) {
  const [limit, setLimit] = useState(MEMBERS_AT_FIRST);
  const answer = useData(`families/${family.id}/members`, { query: { limit } });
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
