import { useState } from "preact/hooks";
import { Button } from "../components/button.js";
import { FormDialog, openDialog } from "../components/dialog.js";
import { TextField } from "../components/fields.js";
import { ChooseFilesButton, DownloadButton, downloadAndTell } from "../components/files.js";
import { Card, Page, Screen } from "../components/layout.js";
import { Loaded } from "../components/states.js";
import { upload } from "../lib/api.js";
import { seenRevision, useData } from "../lib/data.js";
import { html } from "../lib/html.js";
import { save } from "../lib/saves.js";
import { notifyError } from "../lib/toasts.js";

export function Reports() {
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
      <${Card} flush title="Exports" note="The utterances as they were said, unmasked, with their labels.">
        <${Files} area="exports" files=${exports} />
      <//>
      <${Card}
        title="Your own bot, updated"
        note="Give a Rasa file or a Dialogflow ES agent, and get a copy with your changes to its examples."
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
    .then(({ id }) => downloadAndTell(`uploads/${id}/updated`))
    .catch(notifyError);
}

function Files({ area, files }) {
  const file = ({ name, title, description, file_name }) => html`
    <li class="row">
      <span class="suffix">${file_name.split(".").at(-1)}</span>
      <div class="grow">
        <strong>${title}</strong>
        <p class="muted">${description}</p>
      </div>
      <${DownloadButton} path="${area}/${name}" label="Download ${title}" />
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
