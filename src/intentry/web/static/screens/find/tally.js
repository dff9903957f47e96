import { useEffect } from "preact/hooks";
import { NewIntentDialog, addTo } from "../../components/bulk.js";
import { Button } from "../../components/button.js";
import { openDialog } from "../../components/dialog.js";
import { Slider } from "../../components/fields.js";
import { IntentPicker } from "../../components/intent.js";
import { Figure } from "../../components/layout.js";
import { post } from "../../lib/api.js";
import { families, number, score, utterances } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { spendPress } from "../../lib/presses.js";
import { adjustQuery, go, link, route, useQuery } from "../../lib/router.js";
import { save } from "../../lib/saves.js";
import { notifyError } from "../../lib/toasts.js";

/** How the search stands, and the ways to finish it. */
export function Tally({ seed, counts, intent, marks, threshold, settled, setThreshold, rankAgain }) {
  const { above, utterances_above, remaining, keep_going } = counts.data ?? {};
  useEffect(() => adjustQuery({ threshold: settled }), [settled]);

  async function acceptAbove() {
    spendPress();
    const above = await post("feedback/above", { query: { ...seed, ...marks.ids }, threshold }).catch(notifyError);
    const done = (step) => step.done.then(rankAgain);
    if (above?.ids.length) addTo({ families: above.ids, parts: above.parts, isBulk: true, done }, intent);
  }
  return html`
    <aside class="pane side tally scroll" aria-label="Progress">
      <${Figure}
        label="Still to find, roughly"
        value=${counts.data ? `${number(remaining)}${keep_going ? "+" : ""}` : "…"}
      >
        ${keep_going && html`<p>The last round was mostly yeses, so there may be many more. Keep going.</p>`}
        ${number(marks.ids.yes.length)} accepted and ${number(marks.ids.no.length)} rejected so far
      <//>
      <div class="stack">
        <${Slider}
          label="Threshold"
          min="0.05"
          max="0.99"
          step="0.01"
          value=${threshold}
          reading=${score(threshold)}
          onChange=${setThreshold}
        />
        <p class="muted">
          ${counts.data ? `${utterances(utterances_above)} in ${families(above)} score at least this, and can be accepted.` : "…"}
        </p>
        ${
          intent &&
          html`
            <${Button} kind="primary" command="acceptAbove" disabled=${!above} onClick=${acceptAbove}
              >Accept them all<//
            >
          `
        }
      </div>
      ${!intent && html`<${Keep} marks=${marks} />`}
    </aside>
  `;
}

/** Turn the marks into labels, and go on with the search under that intent. */
function Keep({ marks }) {
  const { yes, no } = marks.ids;
  const read = (ids) => ({ families: ids, read: true });
  const { like } = useQuery();
  const judge = (intent, judgement) =>
    save("labels/judge", { intent, ...judgement }, { what: "Save a search's marks" });
  async function goOnWith(id, step) {
    await step?.done; // Or the next round would offer these rows again.
    if (route.value.path === "/find") go(link("/find", { intent: id, like }));
  }
  const onCreated = (id) => goOnWith(id, no.length > 0 && judge(id, { no: read(no) }));
  const create = () => openDialog(NewIntentDialog, { choice: { families: yes, done: marks.handOver }, onCreated });
  function onPick({ id }) {
    const step = judge(id, { yes: read(yes), no: read(no) });
    marks.handOver(step);
    goOnWith(id, step);
  }
  const add = () => openDialog(IntentPicker, { title: "Add to an intent", onPick });
  return html`
    <div class="stack">
      <p class="muted">Give your marks an intent. Then you can accept everything above the threshold.</p>
      <${Button} kind="primary" command="newIntent" disabled=${!yes.length} onClick=${create}>New intent<//>
      <${Button} disabled=${!yes.length} onClick=${add}>Add to an intent<//>
    </div>
  `;
}
