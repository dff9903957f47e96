import { useLayoutEffect } from "preact/hooks";
import { Button } from "../../components/button.js";
import { Labels } from "../../components/intent.js";
import { Empty } from "../../components/states.js";
import { UtteranceText } from "../../components/utterance.js";
import { number, score } from "../../lib/format.js";
import { classes, html } from "../../lib/html.js";
import { useCommands } from "../../lib/keys.js";
import { useCursor } from "../../lib/lists.js";

export function Round({ round, marks, threshold, rankAgain }) {
  const { families } = round.data;
  const ids = families.map(({ id }) => id);
  const cursor = useCursor(ids);
  const isFinished = ids.length > 0 && ids.every(marks.verdictOn);
  useLayoutEffect(cursor.reset, [round.data]);
  useLayoutEffect(() => void (isFinished && rankAgain()), [isFinished]);

  function give(verdict, index = cursor.index) {
    if (isFinished) return; // The next round is on its way, and this key was meant for its first row.
    marks.give(families[index], verdict, round.revision);
    cursor.moveTo(index + 1);
  }
  function takeBack() {
    marks.takeBack(marks.last.id);
    if (ids.includes(marks.last.id)) cursor.moveTo(ids.indexOf(marks.last.id));
  }
  useCommands({ undo: marks.last && takeBack });
  if (!ids.length)
    return html`<${Empty} title="Nothing is left to mark" text="Every family has had a yes, a no or a skip." />`;

  function row(family, index) {
    const verdict = marks.verdictOn(family.id);
    const button = (value, icon, label) => html`
      <${Button}
        kind="quiet"
        icon=${icon}
        label=${label}
        aria-pressed=${verdict === value}
        onClick=${() => give(value, index)}
      />
    `;
    return html`
      <li key=${family.id} class=${classes("candidate", verdict, index === cursor.index && "current")}>
        <div class="line">
          <span class=${classes("count relevance", family.score >= threshold && "above")}>${score(family.score)}</span>
          <span class="grow"><${UtteranceText} text=${family.text} entities=${family.entities} /></span>
          <span class="labels"><${Labels} of=${family} /></span>
          ${family.size > 1 && html`<span class="count">×${number(family.size)}</span>`}
          <span class="verdicts">${button("yes", "check", "Accept this")}${button("no", "close", "Reject this")}</span>
        </div>
      </li>
    `;
  }
  return html`
    <div class="scroll" ref=${cursor.ref}>
      <ul class="rows">
        ${families.map(row)}
      </ul>
    </div>
    <footer>
      <${Button} command="accept" onClick=${() => give("yes")}>Accept<//>
      <${Button} command="reject" onClick=${() => give("no")}>Reject<//>
      <${Button} command="skip" onClick=${() => give("skipped")}>Skip<//>
      <span class="grow" />
      <${Button} command="rankAgain" onClick=${rankAgain}>Rank again<//>
    </footer>
  `;
}
