// Relevance feedback: mark a few, rank again, and take the rest above a threshold.

import { useRef, useState } from "preact/hooks";
import { Button, Tabs } from "../../components/button.js";
import { openDialog } from "../../components/dialog.js";
import { TextField } from "../../components/fields.js";
import { IntentChip, IntentPicker } from "../../components/intent.js";
import { Screen } from "../../components/layout.js";
import { Empty, Loaded } from "../../components/states.js";
import { useData, useSettled } from "../../lib/data.js";
import { html } from "../../lib/html.js";
import { useIntents } from "../../lib/project.js";
import { go, link, linkHere, useQuery } from "../../lib/router.js";
import { useMarks } from "./marks.js";
import { Round } from "./round.js";
import { Tally } from "./tally.js";

const USUAL_THRESHOLD = 0.5;

const chooseIntent = () =>
  openDialog(IntentPicker, { title: "Find more of", onPick: ({ id }) => go(link("/find", { intent: id })) });

export function FindMore() {
  const query = useQuery();
  const intent = useIntents().get(query.intent);
  const seed = {
    intent: intent?.id,
    cluster: Number(query.cluster) || undefined,
    like: query.like ? [query.like] : [],
  };
  const canRank = Boolean(intent?.utterances || intent?.description || (intent && query.named) || seed.cluster || query.like);
  const order = query.order === "uncertain" ? "uncertain" : "relevant";
  const tabs = [
    { label: "Best first", href: linkHere({ order: null }), isCurrent: order === "relevant" },
    { label: "Near the threshold", href: linkHere({ order: "uncertain" }), isCurrent: order === "uncertain" },
  ];
  const tools =
    canRank &&
    html`
      ${intent && html`<${IntentChip} id=${intent.id} linked />`}
      <span class="grow truncate muted"
        ><bdi>${query.like ? `like “${query.like}”` : seed.cluster && "like a cluster"}</bdi></span
      >
      <${Tabs} label="Order" tabs=${tabs} />
      <${Button} href="/find">Start another<//>
    `;
  return html`
    <${Screen} title="Find more" tools=${tools}>
      <${canRank ? Loop : Start} key=${JSON.stringify(seed)} seed=${seed} intent=${intent} order=${order} />
    <//>
  `;
}

function Start({ intent }) {
  const [like, setLike] = useState("");
  const hasIntents = useIntents().all.length > 0;
  function start(event) {
    event.preventDefault();
    if (like.trim()) go(linkHere({ like: like.trim() }));
  }
  return html`
    <${Empty}
      icon="find"
      title=${intent ? `Find utterances for ${intent.name}` : "Find every way that it is said"}
      text="Give one example. Accept or reject what comes back, and each round is ranked better than the last."
    >
      <form class="stack find-start" onSubmit=${start}>
        <${TextField} label="Something a customer might say" value=${like} onChange=${setLike} />
        <div class="row">
          <${Button} kind="primary" type="submit">Find<//>
          ${intent && html`<${Button} href=${linkHere({ named: true })}>Start from its name<//>`}
          ${
            hasIntents &&
            !intent &&
            html` <${Button} command="addToIntent" onClick=${chooseIntent}>Start from an intent<//> `
          }
        </div>
      </form>
    <//>
  `;
}

function Loop({ seed, intent, order }) {
  const marks = useMarks(seed, intent);
  const [threshold, setThreshold] = useState(Number(useQuery().threshold) || USUAL_THRESHOLD);
  const settled = useSettled(threshold, 120);
  // Rows never move under the cursor: a round is ranked by the marks as they stood when it began.
  const [basis, setBasis] = useState(marks.ids);
  const query = { ...seed, ...basis };
  const body = { query, order, threshold: order === "uncertain" ? settled : null };
  const round = useData("feedback/round", { body, once: true });
  const counts = useData("feedback/round", { body: { query, threshold: settled, limit: 0 }, once: true });
  const latest = useRef();
  latest.current = marks.ids;
  function rankAgain() {
    setBasis(latest.current);
    round.retry();
    counts.retry();
  }
  return html`
    <section class="pane" aria-label="This round">
      <${Loaded} answer=${round}>${() => html`<${Round} ...${{ round, marks, threshold, rankAgain }} />`}<//>
    </section>
    <${Tally} ...${{ seed, counts, intent, marks, threshold, settled, setThreshold, rankAgain }} />
  `;
}
