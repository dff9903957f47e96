// Labels that the model doubts, and labels that it misses. Each is decided where it stands.

import { Button } from "../../components/button.js";
import { IntentChip } from "../../components/intent.js";
import { Card, Table } from "../../components/layout.js";
import { Empty, Loaded } from "../../components/states.js";
import { useData } from "../../lib/data.js";
import { percent } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { save } from "../../lib/saves.js";
import { Answer, UtteranceLink } from "./parts.js";

const UTTERANCE = {
  title: "Utterance",
  kind: "wide",
  cell: ({ utterance_id, text }) => html`<${UtteranceLink} id=${utterance_id} text=${text} />`,
};

const idOf = (row) => `${row.utterance_id} ${row.proposed_id ?? row.intent_id}`;

function Doubts({ path, title, note, columns, whenNone }) {
  const answer = useData(path);
  const draw = (rows) =>
    rows.length
      ? html`<${Card} flush title=${title} note=${note}><${Table} columns=${columns} rows=${rows} idOf=${idOf} /><//>`
      : html`<${Empty} title=${whenNone} text="Each training looks again." />`;
  return html`<${Loaded} answer=${answer}>${draw}<//>`;
}

export function Mistakes({ run }) {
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
  const columns = [
    UTTERANCE,
    { title: "Labelled", cell: ({ labelled }) => html`<${Answer} run=${run} names=${labelled ? [labelled] : []} />` },
    { title: "Looks like", cell: ({ proposed_id }) => html`<${IntentChip} id=${proposed_id} linked />` },
    { title: "Decide", kind: "tools", cell: tools },
  ];
  return html`
    <${Doubts}
      path="mistakes"
      columns=${columns}
      title="Likely label mistakes"
      whenNone="No label looks wrong"
      note="A model that had not seen these utterances gave them another intent."
    />
  `;
}

export function Suggestions({ run }) {
  function tools({ text, utterance_id, intent_id }) {
    const decide = (accept) => () =>
      save("suggestions", { utterance: utterance_id, intent: intent_id, accept }, { what: `Relabel “${text}”` });
    return html`
      <span class="row">
        <${Button} onClick=${decide(true)}>Add<//>
        <${Button} kind="quiet" onClick=${decide(false)}>Refuse<//>
      </span>
    `;
  }
  const columns = [
    UTTERANCE,
    { title: "Labelled", cell: ({ labelled }) => html`<${Answer} run=${run} names=${labelled} />` },
    { title: "Seems also", cell: ({ intent_id }) => html`<${IntentChip} id=${intent_id} linked />` },
    { title: "Probability", kind: "number", cell: ({ probability }) => percent(probability) },
    { title: "Decide", kind: "tools", cell: tools },
  ];
  return html`
    <${Doubts}
      path="suggestions"
      columns=${columns}
      title="Missing labels"
      whenNone="No label seems to be missing"
      note="These seem to hold a second request. A suggestion trains nothing until you add it."
    />
  `;
}
