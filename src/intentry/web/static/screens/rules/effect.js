import { useEffect, useState } from "preact/hooks";
import { FormDialog } from "../../components/dialog.js";
import { JobProgress } from "../../components/job.js";
import { Figure } from "../../components/layout.js";
import { Loaded, Notice } from "../../components/states.js";
import { UtteranceText } from "../../components/utterance.js";
import { useData } from "../../lib/data.js";
import { number } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { isRunning, startJob, useJob } from "../../lib/jobs.js";

/** What a draft would do to the families, and the button that saves it. */
export function EffectDialog({ draft, onSave }) {
  const [startedId, setStartedId] = useState(null);
  const latest = useJob("rules.preview");
  const job = latest?.id === startedId ? latest : null;
  const isOtherRunning = !job && isRunning(latest);
  const answer = useData(job?.state === "done" && `rules/preview/${job.id}`, { once: true });
  useEffect(() => {
    if (!isOtherRunning && !startedId)
      startJob("rules/preview", { draft }).then((started) => setStartedId(started?.id));
  }, [isOtherRunning]);

  return html`
    <${FormDialog}
      wide
      title="What would change"
      submit="Save the rules"
      ready=${Boolean(answer.data)}
      onSubmit=${onSave}
      footer="Families are regrouped. No label moves."
    >
      ${
        draft.overwrites?.length > 0 &&
        html`
          <${Notice} tone="warning">
            Saving replaces what was changed elsewhere since you began: ${draft.overwrites.join(", ")}.
          <//>
        `
      }
      ${isRunning(latest) && html`<${JobProgress} job=${latest} />`}
      ${job?.error && html`<${Notice} tone="danger">${job.error}<//>`}
      ${
        job?.state === "done" &&
        html` <${Loaded} answer=${answer}>${(effect) => html`<${Effect} effect=${effect} />`}<//> `
      }
    <//>
  `;
}

function Effect({ effect }) {
  return html`
    <div class="figures">
      <${Figure} label="Families" value=${number(effect.families_after)}>${number(effect.families_before)} now<//>
      <${Figure} label="Merges" value=${number(effect.merge_count)} />
      <${Figure} label="Splits" value=${number(effect.split_count)} />
      <${Figure} label="New conflicts" value=${number(effect.new_conflicts)} />
    </div>
    <${Groups} title="Would become one family" groups=${effect.merges} />
    <${Groups} title="Would part" groups=${effect.splits} />
  `;
}

function Groups({ title, groups }) {
  const part = ({ text, utterances }) => html`
    <div class="spread"><${UtteranceText} text=${text} /><span class="count">×${number(utterances)}</span></div>
  `;
  const group = ({ parts, conflict }) => html`
    <li>${parts.map(part)}${conflict && html`<span class="chip warning">Their labels differ</span>`}</li>
  `;
  return (
    groups.length > 0 &&
    html`
      <section class="stack tight" tabindex="0">
        <h3>${title}</h3>
        <ul class="rows boxed regrouped">
          ${groups.map(group)}
        </ul>
      </section>
    `
  );
}
