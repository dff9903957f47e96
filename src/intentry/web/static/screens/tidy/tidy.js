// One question at a time: are these one intent? Each answer decides what is best asked next.

import { useState } from "preact/hooks";
import { Button } from "../../components/button.js";
import { IntentDot } from "../../components/intent.js";
import { Screen } from "../../components/layout.js";
import { ProposalsButton } from "../../components/proposals.js";
import { Empty, Loaded, Notice } from "../../components/states.js";
import { UtteranceText } from "../../components/utterance.js";
import { useData } from "../../lib/data.js";
import { counted, utterances } from "../../lib/format.js";
import { classes, html } from "../../lib/html.js";
import { link } from "../../lib/router.js";
import { save } from "../../lib/saves.js";
import { Store, useStore } from "../../lib/store.js";
import { remember } from "../../lib/undo.js";
import { NoClusters } from "../explore/clusters.js";

const MOST_SKIPS = 100;

/** The keys of the skipped questions. They outlive the screen, as its undo does. */
const skipped = new Store([]);

export function Tidy() {
  const skip = useStore(skipped);
  const answer = useData("tidy", { query: { skip: skip.slice(-MOST_SKIPS) } });
  const found = answer.data;
  const facts = found && [
    counted(found.clusters, "cluster"),
    found.answers > 0 && counted(found.answers, "answer"),
    found.implied > 0 && `${counted(found.implied, "more join")} that your answers imply`,
  ];
  const tools = html`
    <span class="grow muted truncate" role="status">${facts?.filter(Boolean).join(" · ")}</span>
    <${ProposalsButton} kind="tidy" />
    ${found && html`<${Button} kind=${found.little_left && "primary"} command="goOn" href="/draft">Draft intents<//>`}
  `;
  function draw() {
    if (!found?.clusters) return html`<${NoClusters} />`;
    if (found.questions.length) return html`<${Asking} found=${found} isStale=${answer.isStale} />`;
    return html`
      <${Empty} title="Nothing more to ask" text="No other clusters look alike. Next, make them intents.">
        ${skip.length > 0 && html`<${Button} onClick=${() => skipped.set([])}>Ask the skipped ones again<//>`}
      <//>
    `;
  }
  return html`<${Screen} title="Tidy" tools=${tools}><${Loaded} answer=${answer}>${draw}<//><//>`;
}

function Asking({ found: { questions, little_left }, isStale }) {
  const [{ key, clusters, intent, sides }] = questions;
  // Until the next question shows, a key could only answer this one again, or one that nobody has read.
  const [saving, setSaving] = useState(null);
  const isWaiting = isStale || saving !== null;
  const names = sides.map(({ name }) => name).join(" and ");

  function say(same) {
    const [path, body] = intent
      ? ["tidy/intent", { cluster: clusters[0], intent, same }]
      : ["tidy/pair", { one: clusters[0], other: clusters[1], same }];
    const step = save(path, body, { what: `Call ${names} ${same ? "the same" : "different"}` });
    setSaving(step);
    step.shown.then(() => setSaving(null));
  }
  function skip() {
    const onRedo = () => skipped.update((keys) => [...keys, key]);
    const onUndo = () => skipped.update((keys) => keys.filter((other) => other !== key));
    remember({ what: `Skip ${names}`, onUndo, onRedo });
    onRedo();
  }
  return html`
    <section class=${classes("pane tidy", isWaiting && "waiting")} aria-label="The question" aria-busy=${isWaiting}>
      ${little_left && html`<${Notice}>Little is left to gain, so this is a good place to stop and draft.<//>`}
      <div class="scroll" tabindex="0" role="region" aria-label="The two sides">
        <div class="page">
          <div class="question" aria-live="polite">
            <h2>${intent ? "Is this cluster that intent?" : "Are these one intent?"}</h2>
            <p class="muted">
              ${
                intent
                  ? "If so, its clear members get the label. Doubtful ones stay unlabelled."
                  : "They are if you would handle them the same way. Intentry learns how fine you want your intents."
              }
            </p>
            <span class="unseen">${names}</span>
          </div>
          <div class="sides">
            <${Side} side=${sides[0]} href=${link("/explore", { cluster: clusters[0] })} />
            <${Side}
              side=${sides[1]}
              intent=${intent}
              href=${intent ? link("/intents", { intent }) : link("/explore", { cluster: clusters[1] })}
            />
          </div>
        </div>
      </div>
      <footer>
        <${Button} icon="merge" command="same" disabled=${isWaiting} onClick=${() => say(true)}>Same<//>
        <${Button} icon="split" command="different" disabled=${isWaiting} onClick=${() => say(false)}>Different<//>
        <${Button} kind="quiet" command="skip" disabled=${isWaiting} onClick=${skip}>Skip<//>
      </footer>
    </section>
  `;
}

function Side({ side: { name, utterances: size, phrases, description, examples }, intent, href }) {
  return html`
    <section class="card flush" aria-label=${name}>
      <header>
        <div class="grow">
          <h3 class="row">
            ${intent && html`<${IntentDot} id=${intent} />`}
            <a class="hover-link truncate" href=${href}><bdi>${name}</bdi></a>
          </h3>
          <p class="muted truncate">
            ${intent ? "Your intent" : "Cluster"} · ${utterances(size)}${" "}
            ${phrases.length > 0 && html`· <bdi>${phrases.slice(0, 3).join(", ")}</bdi>`}
          </p>
        </div>
      </header>
      <ul>
        ${description && html`<li class="muted" dir="auto">${description}</li>`}
        ${examples.map((text) => html`<li><${UtteranceText} text=${text} /></li>`)}
      </ul>
    </section>
  `;
}
