// What changed, and what is new.

import { useState } from "preact/hooks";
import { Button } from "../../components/button.js";
import { scopeOf } from "../../components/filter.js";
import { IntentChip } from "../../components/intent.js";
import { Card } from "../../components/layout.js";
import { Loaded } from "../../components/states.js";
import { useData } from "../../lib/data.js";
import { counted, finePercent } from "../../lib/format.js";
import { classes, html } from "../../lib/html.js";
import { useCursor, useSteadyRows } from "../../lib/lists.js";
import { useIntents } from "../../lib/project.js";
import { link, useQuery } from "../../lib/router.js";
import { save } from "../../lib/saves.js";
import { Movement, Opens, PERIODS, trendsLink } from "./parts.js";
import { Preparing, isQuick } from "./preparing.js";

const FIRST_CHANGES = 4;
const EXAMPLES = 2;

export function Changes({ trend, changes = trend.changes, tools }) {
  const [isWhole, setWhole] = useState(false);
  const isOverTime = trend.by in PERIODS;
  const shown = isWhole ? changes : changes.slice(0, FIRST_CHANGES);
  const item = (change) => html`<li><${Movement} change=${change} iconOnly /><${Sentence} change=${change} /></li>`;
  const nothing =
    trend.groups.length < 2
      ? `There is only one ${trend.by === "source" ? "log" : trend.by}, so there is nothing to compare. ${isOverTime ? "Choose a shorter period, or import more." : "Import a log with times, or a second log."}`
      : `No share ${isOverTime ? "has moved" : "differs"} by more than chance would explain.`;
  return html`
    <${Card} title=${isOverTime || trend.by === "source" ? "What changed" : "What stands out"} tools=${tools}>
      ${
        changes.length
          ? html`<ol class="findings">
              ${shown.map(item)}
            </ol>`
          : html`<p class="muted">${nothing}</p>`
      }
      ${
        shown.length < changes.length &&
        html`<${Button} kind="quiet" onClick=${() => setWhole(true)}>Show ${changes.length - shown.length} more<//>`
      }
    <//>
  `;
}

/** The server's words, in which the reason and its two shares are links. */
function Sentence({ change: { sentence, intent: of, segment, before, after, before_groups, groups } }) {
  function part(words) {
    const is = (share) => Math.abs(words.match(/^<?([\d.]+)%$/)?.[1] - 100 * share) < 0.1;
    const its = (is(after) && groups) || (is(before) && before_groups);
    return its ? html`<${Opens} ...${{ of, segment }} groups=${its}>${words}<//>` : words;
  }
  return html`
    <div class="grow">
      <a href=${trendsLink({ reason: of })}><bdi>${of}</bdi></a
      >${sentence
        .slice(of.length)
        .split(/(<?[\d.]+%)/)
        .map(part)}
    </div>
  `;
}

export function NewGroups({ trend, choices }) {
  const query = useQuery();
  const answer = useData(isQuick(choices.unsearched) && "trends/new", { query: scopeOf(query) });
  const intents = useIntents();
  const rows = useSteadyRows(answer.data ?? [], ({ id }) => id);
  const open = rows.ids.filter((id) => !rows.get(id).intent);
  const isActive = !query.show && !answer.isStale;
  const cursor = useCursor(open, { isActive: isActive && open.length > 1 });

  function adopt({ id, name }) {
    const path = link(`trends/new/${id}/adopt`, scopeOf(query));
    rows.decide([id], save(path, {}, { what: `Make an intent of ${name}` }));
  }
  function item({ id, row: group, props }) {
    const isCurrent = isActive && id === cursor.id;
    const [countedAs] = Object.entries(group.counted_as).find(([, count]) => 2 * count > group.utterances) ?? [];
    // A cluster of the same name may have had a few strays before, and "What changed" counts those.
    const hadOthers = !group.earlier && trend.changes.some(({ intent, before }) => intent === group.name && before > 0);
    const since = group.since ? `since ${longDate(group.since)}` : "in the last source";
    const facts = `(${finePercent(group.share)}) ${since}, against ${group.earlier || "none"} before.`;
    return html`
      <li key=${id} class=${classes("new-group", isCurrent && open.length > 1 && "current")} ...${props}>
        <div class="row">
          <strong class="grow truncate" title=${group.name}><bdi>${group.name}</bdi></strong>
          ${
            group.intent
              ? html`<${IntentChip} id=${intents.named(group.intent)?.id} name=${group.intent} linked />`
              : html`<${Button} command=${isCurrent && "newIntent"} onClick=${() => adopt(group)}>Make an intent<//>`
          }
        </div>
        <p class="muted">
          <${Opens} new=${id}>${counted(group.count, trend.basis.unit)}<//> ${facts}
          ${hadOthers && " Earlier requests under this name were unlike these."}
          ${!group.intent && countedAs && countedAs !== group.name && html` Most are counted as <bdi>${countedAs}</bdi>.`}
        </p>
        ${group.examples.slice(0, EXAMPLES).map((text) => html`<q class="truncate" title=${text}><bdi>${text.trim()}</bdi></q>`)}
      </li>
    `;
  }
  const nothing =
    choices.has_times || trend.by !== "source" || trend.groups.length > 1
      ? "No group of recent requests is unlike the earlier ones."
      : "To tell recent requests from earlier ones, import a log with times, or a second log.";
  const draw = () =>
    rows.shown.length
      ? html`<ol class="findings" ref=${cursor.ref} ...${rows.listProps}>
          ${rows.shown.map(item)}
        </ol>`
      : html`<p class="muted">${nothing}</p>`;
  const content = isQuick(choices.unsearched)
    ? html`<${Loaded} answer=${answer}>${draw}<//>`
    : html`<${Preparing} requests=${choices.unsearched} atOnce />`;
  return html`<${Card} title="What is new">${content}<//>`;
}

const longDate = (day) => new Date(day).toLocaleDateString("en-GB", { day: "numeric", month: "long", timeZone: "UTC" });
