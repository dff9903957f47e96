import { useState } from "preact/hooks";
import { Button } from "../components/button.js";
import { FormDialog, openDialog } from "../components/dialog.js";
import { CheckField, TextField } from "../components/fields.js";
import { ChooseFilesButton, DownloadButton } from "../components/files.js";
import { Card, Page, Screen } from "../components/layout.js";
import { Loaded } from "../components/states.js";
import { download, upload } from "../lib/api.js";
import { seenRevision, useData } from "../lib/data.js";
import { counted, number, sentenceCase } from "../lib/format.js";
import { html } from "../lib/html.js";
import { link } from "../lib/router.js";
import { save } from "../lib/saves.js";
import { notifyError } from "../lib/toasts.js";

const MOST_LISTED = 1000;

/** The labels that a bot gets only if asked: the query that asks for them, and the fields that set it. */
function useMoreLabels() {
  const [query, setQuery] = useState({});
  const hasDrafted = useData("stats").data?.drafted > 0;
  const field = (name, label) =>
    html`<${CheckField}
      label=${label}
      value=${query[name] ?? false}
      onChange=${(on) => setQuery({ ...query, [name]: on })}
    />`;
  const fields = html`
    <div class="stack tight">
      ${hasDrafted && field("drafted", "Give bots drafted labels that nobody has confirmed")}
      ${field("inherited", "Give bots labels that were only inherited from a family")}
    </div>
  `;
  return [query, fields];
}

export function Reports() {
  const [query, fields] = useMoreLabels();
  const answer = useData("downloads", { once: true });
  const instructions = useData("instructions").data;
  const edit = () => openDialog(InstructionsForm, { instructions });
  const editButton = html`<${Button} icon="edit" disabled=${instructions === undefined} onClick=${edit}
    >Instructions for labellers<//
  >`;
  const draw = ({ documents, exports }) => html`
    <${Page} label="Reports">
      <${Card} flush title="Documents" note="For other people to read. Personal data is masked." tools=${editButton}>
        <${Files} area="documents" files=${documents} />
      <//>
      <${Card}
        flush
        title="Exports"
        note="The utterances as they were said, unmasked, with their labels."
        tools=${fields}
      >
        <${Files} area="exports" files=${exports} query=${query} />
      <//>
      <${Card}
        title="Your own bot, updated"
        note="Give a Rasa file or zip, or a Dialogflow ES agent. You see the changes to its examples, then get a copy."
        tools=${html`<${ChooseFilesButton} onChoose=${updateBot}>Choose the bot<//>`}
      />
      <p class="muted">
        Programs can do all that the workbench does, through its <a href="/docs" target="_blank">API</a>.
      </p>
    <//>
  `;
  return html`<${Screen} title="Reports"><${Loaded} answer=${answer}>${draw}<//><//>`;
}

function updateBot([file]) {
  upload(file)
    .then(({ id }) => openDialog(BotUpdate, { id, name: file.name }))
    .catch(notifyError);
}

function BotUpdate({ id, name }) {
  const [query, fields] = useMoreLabels();
  const answer = useData(`uploads/${id}/changes`, { query, once: true });
  const submit = () =>
    download(`uploads/${id}/updated?copy=${answer.data.copy}`).catch((error) => {
      notifyError(error);
      return false;
    });
  const draw = ({ changes, remarks }) => html`
    <p role="status">${changes.length ? counted(changes.length, "change") : "No changes"} from the original.</p>
    ${[...Map.groupBy(changes, (change) => change.kind)].map(
      ([kind, some]) => html`<${Changes} key=${kind} kind=${kind} changes=${some} />`,
    )}
    <ul class="bot-remarks muted">
      ${remarks.map((remark) => html`<li>${remark}</li>`)}
    </ul>
  `;
  return html`
    <${FormDialog}
      wide
      title="Update ${name}"
      submit="Download the copy"
      ready=${Boolean(answer.data) && !answer.isStale}
      footer="Your own file stays as it is."
      onSubmit=${submit}
    >
      ${fields}
      <${Loaded} answer=${answer}>${draw}<//>
    <//>
  `;
}

function Changes({ kind, changes }) {
  const row = ({ text, before, after }) => html`
    <li>
      ${text && html`<span dir="auto">${text}</span>`}
      <span class=${text && "muted"}>${[before, after].filter(Boolean).join(" → ")}</span>
    </li>
  `;
  return html`
    <details class="bot-changes" open>
      <summary>${sentenceCase(kind)}: ${number(changes.length)}</summary>
      <ul tabindex="0" aria-label=${sentenceCase(kind)}>
        ${changes.slice(0, MOST_LISTED).map(row)}
        ${changes.length > MOST_LISTED && html`<li class="muted">And ${number(changes.length - MOST_LISTED)} more.</li>`}
      </ul>
    </details>
  `;
}

function Files({ area, files, query }) {
  const file = ({ name, title, description, file_name }) => html`
    <li class="row">
      <span class="suffix">${file_name.split(".").at(-1)}</span>
      <div class="grow">
        <strong>${title}</strong>
        <p class="muted">${description}</p>
      </div>
      <${DownloadButton} path=${link(`${area}/${name}`, query)} label="Download ${title}" />
    </li>
  `;
  return html`<ul class="files">
    ${files.map(file)}
  </ul>`;
}

function InstructionsForm({ instructions }) {
  const [text, setText] = useState(instructions);
  const [seen] = useState(seenRevision);
  const submit = () => save("instructions", { text }, { what: "Edit the instructions", seen });
  return html`
    <${FormDialog}
      wide
      title="Instructions for labellers"
      submit="Save"
      footer="They open the guide."
      onSubmit=${submit}
    >
      <${TextField}
        label="What should a labeller know before starting?"
        rows="12"
        autofocus
        value=${text}
        onChange=${setText}
      />
    <//>
  `;
}
