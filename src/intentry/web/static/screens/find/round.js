import { useLayoutEffect } from "preact/hooks";
import { Button } from "../../components/button.js";
import { Size } from "../../components/family-row.js";
import { Labels } from "../../components/intent.js";
import { Empty } from "../../components/states.js";
import { UtteranceText } from "../../components/utterance.js";
import { score } from "../../lib/format.js";
import { classes, html } from "../../lib/html.js";
import { useCursor } from "../../lib/lists.js";
import { lastReversed } from "../../lib/undo.js";

export function Round({ round, marks, threshold, rankAgain }) {
  const { families } = round.data;
  const ids = families.map(({ id }) => id);
  const cursor = useCursor(ids);
  const isFinished = ids.length > 0 && ids.every(marks.verdictOn);
  useLayoutEffect(cursor.reset, [round.data]);
  useLayoutEffect(() => void (isFinished && rankAgain()), [isFinished]);
  // A mark of this round is taken back in its place. Anything else that is undone changes what there is to rank.
  useLayoutEffect(() =>
    lastReversed.subscribe(({ step }) => {
      if (!ids.includes(step.family)) rankAgain();
    }),
  );
  useLayoutEffect(() => {
    if (ids.includes(marks.withdrawn?.id)) cursor.moveTo(marks.withdrawn.id);
  }, [marks.withdrawn]);

  function give(verdict, id = cursor.id) {
    if (isFinished) return; // The next round is on its way, and its rows have not been seen.
    marks.give(families[ids.indexOf(id)], verdict, round.revision);
    if (ids.some((other) => other !== id && !marks.verdictOn(other))) cursor.movePast(id);
  }
  if (!ids.length)
    return html`<${Empty} title="Nothing is left to mark" text="Every family has had a yes, a no or a skip." />`;

  function row(family) {
    const verdict = marks.verdictOn(family.id);
    const button = (value, icon, label) => html`
      <${Button}
        kind="quiet"
        icon=${icon}
        label=${label}
        aria-pressed=${verdict === value}
        onClick=${() => give(value, family.id)}
      />
    `;
    return html`
      <li key=${family.id} class=${classes("candidate", verdict, family.id === cursor.id && "current")}>
        <div class="line">
          <span class=${classes("count relevance", family.score >= threshold && "above")}>${score(family.score)}</span>
          <span class="grow"><${UtteranceText} text=${family.text} entities=${family.entities} /></span>
          <span class="labels"><${Labels} of=${family} /></span>
          <${Size} family=${family} />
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
