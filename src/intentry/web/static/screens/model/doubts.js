// Labels that the model doubts. Each is decided where it stands.

import { Button } from "../../components/button.js";
import { IntentChip } from "../../components/intent.js";
import { Card, Table } from "../../components/layout.js";
import { Empty, Loaded } from "../../components/states.js";
import { useData } from "../../lib/data.js";
import { html } from "../../lib/html.js";
import { save } from "../../lib/saves.js";
import { Answer, UtteranceLink } from "./parts.js";

const NOTE = "A model that had not seen these utterances gave them another intent.";

const idOf = (row) => `${row.utterance_id} ${row.proposed_id}`;

function tools({ text, members, labelled_id, proposed_id }) {
  const selection = { utterances: members, read: true };
  const change = (path, body) => () => save(`labels/${path}`, body, { what: `Relabel “${text}”` });
  const add = change("add", { selection, intent: proposed_id });
  const settle = change("settle", { selection, intents: [proposed_id] }); // It was marked out of scope.
  const move = labelled_id ? change("move", { selection, origin: labelled_id, target: proposed_id }) : settle;
  return html`
    <span class="row">
      <${Button} onClick=${move}>Change<//>
      <${Button} kind="quiet" disabled=${!labelled_id} onClick=${add}>Both<//>
      <${Button} kind="quiet" onClick=${change("judge", { no: selection, intent: proposed_id })}>Keep<//>
    </span>
  `;
}

export function Mistakes({ run }) {
  const answer = useData("mistakes");
  const columns = [
    { title: "Utterance", kind: "wide", cell: (it) => html`<${UtteranceLink} id=${it.utterance_id} text=${it.text} />` },
    { title: "Labelled", cell: ({ labelled }) => html`<${Answer} run=${run} names=${labelled ? [labelled] : []} />` },
    { title: "Looks like", cell: ({ proposed_id }) => html`<${IntentChip} id=${proposed_id} linked />` },
    { title: "Decide", kind: "tools", cell: tools },
  ];
  const missing = html`<${Button} href="/suggestions?proposer=detector">Missing labels<//>`;
  const draw = (rows) =>
    rows.length
      ? html`
          <${Card} flush title="Likely label mistakes" note=${NOTE} tools=${missing}>
            <${Table} columns=${columns} rows=${rows} idOf=${idOf} />
          <//>
        `
      : html`<${Empty} title="No label looks wrong" text="Each training looks again.">${missing}<//>`;
  return html`<${Loaded} answer=${answer}>${draw}<//>`;
}
