import { useState } from "preact/hooks";
import { Button, Tabs, keepFocus } from "../../components/button.js";
import { Dialog, openDialog } from "../../components/dialog.js";
import { DownloadButton } from "../../components/files.js";
import { GuideEntry } from "../../components/guide-entry.js";
import { AnswerChip, IntentDot } from "../../components/intent.js";
import { Screen } from "../../components/layout.js";
import { Empty, Loaded, Notice } from "../../components/states.js";
import { session } from "../../lib/api.js";
import { useData } from "../../lib/data.js";
import { number } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { useIntents } from "../../lib/project.js";
import { useQuery } from "../../lib/router.js";
import { save } from "../../lib/saves.js";
import { undo } from "../../lib/undo.js";
import { Item, unsavedName } from "./item.js";
import { useQueue } from "./queue.js";

const RECENT_SHOWN = 5;
const SAMPLE_SIZE = 200;

export function Label() {
  const isSample = useQuery().view === "sample";
  const sample = useData("sample").data;
  const instructions = useData("instructions", { once: true }).data;
  const tabs = [
    { label: "Queue", href: "/label", isCurrent: !isSample },
    { label: "Traffic sample", href: "/label?view=sample", isCurrent: isSample },
  ];
  const tools = html`
    <${Tabs} label="What to label" tabs=${tabs} />
    <span class="grow muted"
      >${isSample && sample?.size > 0 && `${number(sample.answered)} of ${number(sample.size)} labelled`}</span
    >
    ${
      instructions &&
      html` <${Button} kind="quiet" onClick=${() => openDialog(Instructions, { instructions })}>Instructions<//> `
    }
    <${DownloadButton} kind="quiet" path="guide">Guide<//>
  `;
  return html`<${Screen} title="Label" tools=${tools}
    ><${Work} key=${isSample} isSample=${isSample} sample=${sample}
  /><//>`;
}

function Instructions({ instructions }) {
  return html`<${Dialog} title="Instructions"><p class="dialog-body guide-entry" dir="auto">${instructions}</p><//>`;
}

function Work({ isSample, sample }) {
  const queue = useQueue(isSample ? "sample/next" : "queue/next", sample?.size);
  const [consulted, consult] = useState(null);
  const { item, decided } = queue;
  const hasIntents = useIntents().all.length > 0;
  const waiting = () =>
    html`<${Loaded} answer=${{ data: queue.isDry || undefined, error: queue.error, retry: queue.retry }}>
      ${() => (isSample ? html`<${SampleEnd} sample=${sample} />` : html`<${QueueEnd} />`)}
    <//>`;
  return html`
    <section class="pane" aria-label="The item to label">
      ${item && !hasIntents && session.value.user.is_editor && html`<${NoIntents} />`}
      ${
        item
          ? html`
              <${Item}
                key=${item.family.id}
                item=${item}
                isSample=${isSample}
                onConsult=${consult}
                onDecide=${(decision) => queue.decide(item, decision)}
              />
            `
          : waiting()
      }
    </section>
    <aside class="pane side label-side" aria-label="Guide and recent decisions">
      <${Guide} id=${item && consulted} text=${item?.family.text} />
      <${Recent} decided=${decided} />
    </aside>
  `;
}

function NoIntents() {
  return html`
    <${Notice}>
      <span class="grow">There are no intents to choose from yet. Draft makes them from the clusters.</span>
      <${Button} href="/draft">Draft intents<//>
    <//>
  `;
}

function Guide({ id, text }) {
  const intent = useIntents().get(id);
  return html`
    <div class="scroll stack tight" tabindex="0" role="region" aria-label="From the guide">
      <h2 class="nav-heading">From the guide</h2>
      ${
        intent
          ? html`
              <p class="row">
                <${IntentDot} id=${intent.id} /><strong class="truncate"><bdi>${intent.name}</bdi></strong>
              </p>
              <${GuideEntry} intent=${intent} textInQuestion=${text} />
            `
          : html`<p class="muted">Choose an intent, or point at one, to read its entry.</p>`
      }
    </div>
  `;
}

function Recent({ decided }) {
  const chipsOf = ({ answer, words }) =>
    answer?.map((value) => html`<${AnswerChip} value=${value} name=${unsavedName(value)} />`) ??
    html`<span class="chip muted">${words}</span>`;
  const entry = (decision) => html`
    <li key=${decision}>
      <button title="Take it back and look again" onClick=${() => undo(decision.step)} onMouseDown=${keepFocus}>
        <bdi class="truncate">${decision.item.family.text}</bdi>
        <span class="row"> ${chipsOf(decision)} </span>
      </button>
    </li>
  `;
  return html`
    <div class="recent">
      <h2 class="nav-heading spread">Just decided<span>${decided.length > 0 && number(decided.length)}</span></h2>
      ${
        decided.length
          ? html`<ul>
              ${decided.slice(0, RECENT_SHOWN).map(entry)}
            </ul>`
          : html` <p class="muted">U takes back the last decision.</p> `
      }
    </div>
  `;
}

function QueueEnd() {
  return html`
    <${Empty} title="The queue is empty" text="Everything is labelled, passed on, skipped or in someone else's hands.">
      ${session.value.user.is_editor && html`<${Button} kind="primary" href="/">See the next step<//>`}
    <//>
  `;
}

function SampleEnd({ sample }) {
  const draw = () => save("sample/draw", { size: SAMPLE_SIZE }, { what: "Draw a traffic sample" });
  const [title, text] = sample?.size
    ? ["Nothing more to label here", "From 50 answers on, the next training is scored on them."]
    : [
        "No traffic sample yet",
        "Requests drawn at random, and labelled with no hints, give a score that you can quote.",
      ];
  return html`
    <${Empty} icon="label" title=${title} text=${text}>
      ${
        session.value.user.is_editor &&
        html`
          <${Button} kind="primary" onClick=${draw}>Draw ${SAMPLE_SIZE} ${sample?.size ? "more" : "utterances"}<//>
        `
      }
    <//>
  `;
}
