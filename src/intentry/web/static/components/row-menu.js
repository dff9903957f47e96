// Everything that can be done to one family, or to one of its members alone.

import { html } from "../lib/html.js";
import { MARK_NAMES, useIntents } from "../lib/project.js";
import { go, link } from "../lib/router.js";
import { save } from "../lib/saves.js";
import { openDialog } from "./dialog.js";
import { IntentPicker } from "./intent.js";
import { Menu } from "./picker.js";
import { conversationLink } from "./shares.js";

export const openRowMenu = (row) => openDialog(RowMenu, { row });

/** `example` is true for an example, false for a counter-example, and null to unpin. */
export const pin = (intent, utterance, example) =>
  save(`intents/${intent.id}/pins`, { utterance, example }, { what: `Change the pins of ${intent.name}` });

function RowMenu({ row }) {
  const intents = useIntents();
  const isFamily = "size" in row;
  const selection = { ...(isFamily ? { families: [row.id], only: row.only } : { utterances: [row.id] }), read: true };
  const own = row.intents.map(intents.get).filter(Boolean);
  const change = (path, body) => save(`labels/${path}`, { selection, ...body }, { what: `Label “${row.text}”` });
  const choose = (title, onPick, options) => () => openDialog(IntentPicker, { title, onPick, ...options });
  const mustPass = () => save("must-pass", { utterance: row.id }, { what: `Pin “${row.text}” as must-pass` });
  const others = { except: row.intents };

  const items = [
    ["plus", "Add an intent…", choose("Add an intent", ({ id }) => change("add", { intent: id }), others)],
    [
      "check",
      row.conflict ? "Settle: give all its members one intent…" : "Give it one intent only…",
      choose("Its one intent", ({ id }) => change("settle", { intents: [id] }), { first: row.intents }),
    ],
    ...own.map(({ id, name }) => ["close", `Remove ${name}`, () => change("remove", { intent: id })]),
    ...Object.entries(MARK_NAMES).map(([mark, name]) =>
      row.mark === mark
        ? ["undo", `No longer ${name.toLowerCase()}`, () => change("mark", { mark: null })]
        : ["scope", `Mark as ${name.toLowerCase()}`, () => change("mark", { mark })],
    ),
    ...own.map((intent) => ["pin", `Pin as an example of ${intent.name}`, () => pin(intent, row.id, true)]),
    [
      "pin",
      "Pin as a counter-example of…",
      choose("Not an example of", (intent) => pin(intent, row.id, false), others),
    ],
    ...(own.length || row.mark === "out_of_scope" ? [["pin", "Pin as must-pass for releases", mustPass]] : []),
    ["find", "Find more like this", () => go(link("/find", { like: row.text }))],
    ["review", "Show its conversation", () => go(conversationLink(row.id))],
  ];
  return html`<${Menu} title=${isFamily ? "This family" : "This utterance alone"} items=${items} />`;
}
