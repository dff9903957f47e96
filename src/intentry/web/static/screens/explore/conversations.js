// One conversation at a time: both sides, with the requests marked. Any of the customer's turns can be labelled.

import { useLayoutEffect } from "preact/hooks";
import { LabelActions } from "../../components/bulk.js";
import { Button } from "../../components/button.js";
import { IntentChip, IntentDot, Labels } from "../../components/intent.js";
import { openRowMenu } from "../../components/row-menu.js";
import { LeftOut, conversationLink } from "../../components/shares.js";
import { SideList } from "../../components/side-list.js";
import { Empty, Loaded } from "../../components/states.js";
import { UtteranceText } from "../../components/utterance.js";
import { useData } from "../../lib/data.js";
import { counted, number } from "../../lib/format.js";
import { classes, html } from "../../lib/html.js";
import { useCommands } from "../../lib/keys.js";
import { useCursor } from "../../lib/lists.js";
import { useIntents } from "../../lib/project.js";
import { useQuery } from "../../lib/router.js";

/** The list at the side moves on by this many at a time, and always has as many on each side of the open one. */
const STRIDE = 25;

export function ConversationView() {
  const { turn } = useQuery();
  const first = useData(!turn && "conversations", { query: { limit: 1 }, once: true });
  if (turn) return html`<${Reading} turn=${Number(turn)} />`;
  const draw = ({ conversations: [entry] }) =>
    entry
      ? html`<${Reading} turn=${entry.utterance} />`
      : html`<${Empty} title="No conversations" text="Add calls or chats, with a column that says which is which." />`;
  return html`<${Loaded} answer=${first}>${draw}<//>`;
}

function Reading({ turn }) {
  const answer = useData(`utterances/${turn}/conversation`);
  const draw = (conversation) => html`
    ${conversation.position !== null && html`<${ConversationList} position=${conversation.position} />`}
    <${Transcript} conversation=${conversation} turn=${turn} isStale=${answer.isStale} />
  `;
  return html`<${Loaded} answer=${answer}>${draw}<//>`;
}

function ConversationList({ position }) {
  const offset = Math.max(0, Math.floor(position / STRIDE) - 1) * STRIDE;
  const page = useData("conversations", { query: { offset, limit: 3 * STRIDE } }).data;
  const basis = useData("share-basis").data;
  const intents = useIntents();
  const entry = ({ utterance, position: place, text, reasons }) => ({
    href: conversationLink(utterance),
    isCurrent: place === position,
    content: html`
      <${IntentDot} id=${reasons[0]} />
      <span class="grow cluster-entry">
        <span class="truncate"><bdi>${text}</bdi></span>
        <small class="truncate muted">
          <bdi>${reasons.map((id) => intents.get(id)?.name).join(", ") || "No intent yet"}</bdi>
        </small>
      </span>
    `,
  });
  return html`
    <div class="pane side">
      <${SideList} label="Conversations" entries=${page?.conversations.map(entry) ?? []} />
      <footer>
        <small class="grow muted">${page && `${number(position + 1)} of ${number(page.total)}`}</small>
        <small><${LeftOut} basis=${basis} /></small>
      </footer>
    </div>
  `;
}

function Transcript({ conversation: { name, source, reasons, turns }, turn, isStale }) {
  const own = turns.flatMap(({ utterance }) => utterance ?? []);
  const cursor = useCursor(own.map(({ id }) => id));
  const current = own.find(({ id }) => id === cursor.id);
  useLayoutEffect(() => cursor.moveTo(turn), [turn, own[0].id]);
  useCommands({ rowMenu: () => openRowMenu(current) });

  const requests = turns.filter(({ is_request }) => is_request);
  const next = requests.find(({ utterance }) => own.indexOf(utterance) > own.indexOf(current));
  const choice = {
    families: [current.id],
    parts: { [current.id]: [current.id] },
    intents: reasons,
    done: () => next && cursor.moveTo(next.utterance.id),
  };
  const line = ({ text, utterance, is_request }) =>
    utterance
      ? html`
          <li
            key=${utterance.id}
            class=${classes(is_request && "request", utterance === current && "current")}
            onClick=${() => cursor.moveTo(utterance.id)}
          >
            <div class="line">
              <small>${is_request ? "Request" : "Customer"}</small>
              <span class="grow">
                <${UtteranceText} text=${text} />
                ${utterance.text !== text && html`<small class="muted">Read as: <bdi>${utterance.text}</bdi></small>`}
              </span>
              <span class="labels"><${Labels} of=${utterance} /></span>
              <${Button}
                kind="quiet"
                icon="more"
                label="Actions for this turn"
                onClick=${() => openRowMenu(utterance)}
              />
            </div>
          </li>
        `
      : html`
          <li class="other-party">
            <div class="line">
              <small>Other party</small><span class="grow"><${UtteranceText} text=${text} /></span>
            </div>
          </li>
        `;
  const facts = name
    ? `${source} · ${counted(requests.length, "request")} in ${counted(own.length, "customer turn")}`
    : `${source} · It was imported without any other turns`;
  return html`
    <section class="pane" aria-label="Conversation">
      <header>
        <div class="row">
          <h2 class="truncate"><bdi>${name ? `Conversation ${name}` : "One utterance"}</bdi></h2>
          <span class="grow row">${reasons.map((id) => html`<${IntentChip} id=${id} linked />`)}</span>
          <${Button} kind="quiet" onClick=${() => history.back()}>Back<//>
        </div>
        <p class="muted truncate"><bdi>${facts}</bdi></p>
      </header>
      <div class="scroll" ref=${cursor.ref}>
        <ol class="rows transcript">
          ${turns.map(line)}
        </ol>
      </div>
      <footer><${LabelActions} choice=${choice} isActive=${!isStale} isLeading=${false} /></footer>
    </section>
  `;
}
