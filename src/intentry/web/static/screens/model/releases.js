// Releasing a run, the record of releases, and the utterances that each must pass.

import { useState } from "preact/hooks";
import { Button } from "../../components/button.js";
import { FormDialog, openDialog } from "../../components/dialog.js";
import { CheckField, SelectField } from "../../components/fields.js";
import { ChooseFilesButton } from "../../components/files.js";
import { Card, Table } from "../../components/layout.js";
import { Loaded, Notice } from "../../components/states.js";
import { UtteranceText } from "../../components/utterance.js";
import { post, upload } from "../../lib/api.js";
import { refresh, useData } from "../../lib/data.js";
import { ago, number, sentenceCase } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { useIntents } from "../../lib/project.js";
import { save } from "../../lib/saves.js";
import { notify, notifyError } from "../../lib/toasts.js";
import { Answer, STRICTNESS, strictnessWords } from "./parts.js";

const ANSWERS_SHOWN = 8;
const MUST_PASS_SHOWN = 100;

export const openRelease = (run, folder) => openDialog(ReleaseDialog, { run, folder });

/** The gate and the must-pass utterances speak of intents by today's names. */
function useToday() {
  return { intent_ids: Object.fromEntries(useIntents().all.map(({ id, name }) => [name, id])) };
}

function ReleaseDialog({ run, folder: given }) {
  const folders = useData("releases/folders", { once: true }).data ?? [];
  const [choice, setChoice] = useState({ folder: given, strictness: null, force: false });
  const { strictness, force } = choice;
  const folder = folders.includes(choice.folder) ? choice.folder : folders[0];
  const answer = useData(folder && `runs/${run}/gate`, { query: { folder, strictness }, once: true });
  const gate = answer.isStale ? undefined : answer.data;
  const isStopped = gate?.objections.length > 0;
  const choose = (name) => (value) => setChoice({ ...choice, force: false, [name]: value });
  async function release() {
    try {
      const made = await post("releases", { run, folder, strictness, force });
      notify(`Released run ${made.run} in ${made.folder}.`);
      refresh();
      return true;
    } catch (error) {
      notifyError(error);
      answer.retry();
      return false;
    }
  }
  const levels = [[null, "As it was"], ...Object.keys(STRICTNESS).map((name) => [name, sentenceCase(name)])];
  return html`
    <${FormDialog}
      wide
      title="Release run ${run}"
      submit=${isStopped ? "Release anyway" : gate?.against > run ? "Go back" : "Release"}
      ready=${Boolean(gate) && (!isStopped || force)}
      footer=${isStopped && html`<${CheckField} label="Overrule the gate, on record" value=${force} onChange=${choose("force")} />`}
      onSubmit=${release}
    >
      <div class="columns">
        <${SelectField}
          label="Served folder"
          hint="A server that reads it switches over by itself."
          value=${folder}
          choices=${folders.map((path) => [path, path])}
          onChange=${choose("folder")}
        />
        <${SelectField} label="Strictness" value=${strictness} choices=${levels} onChange=${choose("strictness")} />
      </div>
      <${Loaded} answer=${{ ...answer, data: gate }}>
        ${() => html`
          <${Note} lines=${gate.note} />
          ${gate.objections.map((objection) => html`<${Objection} gate=${gate} ...${objection} />`)}
        `}
      <//>
    <//>
  `;
}

const Note = ({ lines }) =>
  html`<ul class="release-note">
    ${lines.map((line) => html`<li dir="auto">${line}</li>`)}
  </ul>`;

function Objection({ gate, summary, answers }) {
  const today = useToday();
  const answer = (title, name) => ({ title, cell: (row) => html`<${Answer} run=${today} names=${row[name]} />` });
  const columns = [
    { title: "Utterance", kind: "wide", cell: ({ text }) => html`<${UtteranceText} text=${text} />` },
    answer("Should be", "truth"),
    gate.against && answer(`Run ${gate.against}`, "before"),
    answer(`Run ${gate.run}`, "after"),
  ];
  return html`
    <div class="stack tight">
      <${Notice} tone="danger"><span dir="auto">${summary}</span><//>
      ${answers.length > 0 && html`<${Table} columns=${columns} rows=${answers.slice(0, ANSWERS_SHOWN)} />`}
      ${answers.length > ANSWERS_SHOWN && html`<small class="muted">And ${number(answers.length - ANSWERS_SHOWN)} more.</small>`}
    </div>
  `;
}

export function Releases() {
  const draw = (releases) =>
    releases.length
      ? releases.map((release) => html`<${Release} key=${release.id} ...${release} />`)
      : html`<${Notice}>Nothing has been released yet. Releasing puts a run where a server reads it.<//>`;
  return html`
    <${Loaded} answer=${useData("releases")}>${draw}<//>
    <${MustPass} />
  `;
}

function Release({ id, run, model, at, author, folder, current, note, overruled, ...levels }) {
  const tools = current
    ? html`<span class="chip better">Current</span>`
    : html`<${Button} onClick=${() => openRelease(run, folder)}>Release run ${run} again<//>`;
  const facts = `${sentenceCase(ago(at))}, by ${author}, in ${folder}. Model ${model}, strictness ${strictnessWords(levels)}.`;
  return html`
    <${Card} title="Release ${id}: run ${run}" note=${facts} tools=${tools}>
      <${Note} lines=${note} />
      ${overruled.map((summary) => html`<${Notice} tone="warning"><span dir="auto">Overruled: ${summary}</span><//>`)}
    <//>
  `;
}

function MustPass() {
  const answer = useData("must-pass");
  const today = useToday();
  const [shown, setShown] = useState(MUST_PASS_SHOWN);
  const add = ([file]) =>
    upload(file).then(
      ({ id }) => save("must-pass/import", { upload: id }, { what: `Import ${file.name}` }),
      notifyError,
    );
  const remove = ({ key, text }) => save("must-pass/remove", { keys: [key] }, { what: `Remove “${text}”` });
  const columns = [
    { title: "Utterance", kind: "wide", cell: ({ text }) => html`<${UtteranceText} text=${text} />` },
    { title: "Answer", cell: ({ intents }) => html`<${Answer} run=${today} names=${intents} />` },
    {
      title: "Remove",
      kind: "tools",
      cell: (row) => html`<${Button} kind="quiet" onClick=${() => remove(row)}>Remove<//>`,
    },
  ];
  const draw = (rows) => html`
    ${rows.length > 0 && html`<${Table} columns=${columns} rows=${rows.slice(0, shown)} idOf=${({ key }) => key} />`}
    ${rows.length > shown && html`<footer><${Button} onClick=${() => setShown(Infinity)}>Show all ${number(rows.length)}<//></footer>`}
  `;
  return html`
    <${Card}
      flush
      title="Must-pass utterances"
      note="A run that answers one wrongly is not released. Pin one from its menu in Explore, or import a labelled file."
      tools=${html`<${ChooseFilesButton} onChoose=${add}>Import<//>`}
    >
      <${Loaded} answer=${answer}>${draw}<//>
    <//>
  `;
}
