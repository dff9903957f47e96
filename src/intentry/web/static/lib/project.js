// What every screen knows about the project: its intents.

import { createContext } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { html } from "./html.js";

const IntentsContext = createContext();

export const MARK_NAMES = { out_of_scope: "Out of scope", ignored: "Ignored" };
export const NOTE_KINDS = { unsure: "Unsure", new_intent: "Needs a new intent" };

export function IntentsProvider({ intents = [], children }) {
  const value = useMemo(() => {
    const byId = new Map(intents.map((intent) => [intent.id, intent]));
    const key = (name) => name.trim().toLowerCase();
    return {
      all: intents,
      get: (id) => byId.get(Number(id)),
      named: (name) => intents.find((intent) => key(intent.name) === key(name)),
    };
  }, [intents]);
  return html`<${IntentsContext.Provider} value=${value}>${children}<//>`;
}

/** `all` the intents, one by id with `get`, or one by name with `named`. */
export const useIntents = () => useContext(IntentsContext);
