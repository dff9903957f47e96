import { useState } from "preact/hooks";
import { Button, Tabs, tabsOf } from "../../components/button.js";
import { openDialog } from "../../components/dialog.js";
import { TextField } from "../../components/fields.js";
import { Screen } from "../../components/layout.js";
import { Loaded, Notice } from "../../components/states.js";
import { Entities } from "../../components/utterance.js";
import { useData, useSettled } from "../../lib/data.js";
import { html } from "../../lib/html.js";
import { link, useQuery } from "../../lib/router.js";
import { useDraft } from "./draft.js";
import { EffectDialog } from "./effect.js";
import { EntityEditor } from "./entities.js";
import { MappingEditor } from "./mappings.js";
import { Reduction } from "./reduction.js";
import { SettingsEditor, SynonymEditor } from "./settings.js";

const PARTS = {
  rule: { label: "Mappings", Editor: MappingEditor },
  entity: { label: "Entities", Editor: EntityEditor },
  synonyms: { label: "Synonyms", Editor: SynonymEditor },
  settings: { label: "Settings", Editor: SettingsEditor },
  reduction: { label: "Reduction", Editor: Reduction },
};

export function Rules() {
  const query = useQuery();
  const saved = useData("rules");
  const { edited, keep, catchUp, saveDraft, isSaving } = useDraft(saved.data);
  const draft = edited ?? saved.data;
  const settled = useSettled(edited, 300);
  const checked = useData(edited && settled && "rules/check", { body: { draft: settled }, once: true });
  const problems = checked.data ?? [];
  const isSound = !edited || (settled === edited && !checked.isStale && checked.data?.length === 0);
  const part = query.part in PARTS ? query.part : "rule";

  const tabs = tabsOf(PARTS, part, (name) => link("/rules", { part: name }));
  async function review() {
    const current = await catchUp();
    if (current) openDialog(EffectDialog, { draft: current, onSave: () => saveDraft(current) });
  }
  const tools = html`
    <${Tabs} label="Kinds of rule" tabs=${tabs} />
    <span class="grow" />
    ${edited && html`<${Button} kind="quiet" onClick=${() => keep(null)}>Discard changes<//>`}
    <${Button} kind="primary" command="saveRules" disabled=${!edited || !isSound || isSaving} onClick=${review}>
      Preview and save
    <//>
  `;
  const draw = () => html`
    <${PARTS[part].Editor}
      draft=${draft}
      change=${(changes) => keep({ ...draft, ...changes })}
      problems=${problems.filter((problem) => problem.part === part)}
    />
    <${Trial} draft=${edited} isMixed=${draft.language.includes(",")} isSound=${isSound} problem=${problems[0]} />
  `;
  return html`<${Screen} title="Rules" tools=${tools}><${Loaded} answer=${saved}>${draw}<//><//>`;
}

function Trial({ draft, isMixed, isSound, problem }) {
  const [typed, setTyped] = useState("uh I'd like to pay forty two dollars on march third");
  const text = useSettled(typed);
  const answer = useData(isSound && "rules/try", { body: { text, draft } });
  const stage = (name, value) =>
    html`<div>
      <dt class="muted">${name}</dt>
      <dd dir="auto">${value}</dd>
    </div>`;
  const draw = ({ rules, result }) => html`
    <dl class="stack stages">
      ${isMixed && stage("Language", result.language)} ${rules.map((rule) => stage(`After ${rule.name}`, rule.text))}
      ${stage("Normalised", result.normalised)} ${stage("With entities", result.tokens.join(" "))}
      ${stage("Features", result.terms.join(" "))} ${stage("Family", result.family)}
    </dl>
    <${Entities} entities=${result.entities} />
  `;
  return html`
    <aside class="pane side trial scroll" aria-label="Try the rules">
      <${TextField} label="Try a sentence" rows="3" value=${typed} onChange=${setTyped} />
      ${isSound && html`<${Loaded} answer=${answer}>${draw}<//>`}
      ${
        problem &&
        html`
          <${Notice} tone="warning">
            <p>
              This waits for <a href=${link("/rules", { part: problem.part, name: problem.name })}>a mistake</a> to be
              fixed. ${!problem.field && problem.message}
            </p>
          <//>
        `
      }
    </aside>
  `;
}
