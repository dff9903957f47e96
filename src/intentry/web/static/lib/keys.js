// Connects the table of commands to the keyboard. A command works while a component that handles it is on screen.

import { useLayoutEffect, useRef } from "preact/hooks";
import { COMMANDS } from "../commands.js";

const IS_MAC = navigator.platform.startsWith("Mac");
const SEQUENCE_MILLISECONDS = 1200;
const KEY_NAMES = {
  mod: IS_MAC ? "⌘" : "Ctrl",
  shift: "⇧",
  enter: "↵",
  escape: "Esc",
  backspace: "⌫",
  arrowup: "↑",
  arrowdown: "↓",
  arrowleft: "←",
  arrowright: "→",
};

/** The handlers of each mounted component. Of two that handle one key, the screen's wins over the shell's. */
const layers = [];

/** `handlers` maps command names to functions, which are given the key that was pressed. A false one is off. */
export function useCommands(handlers, { isFallback = false } = {}) {
  const layer = useRef();
  layer.current = handlers;
  useLayoutEffect(() => {
    layers[isFallback ? "push" : "unshift"](layer);
    return () => layers.splice(layers.indexOf(layer), 1);
  }, []);
}

/** The commands that would work now, each with its `name` and the function to `run`. */
export const activeCommands = () =>
  layers
    .flatMap((layer) => Object.entries(layer.current || {}))
    .filter(([name, run]) => run && name in COMMANDS)
    .map(([name, run]) => ({ name, run, ...COMMANDS[name] }));

/** What is printed on the keys of a binding: "mod+k" gives ["Ctrl", "K"]. */
export const keyCaps = (binding) => binding.split(/[ +]/).map((key) => KEY_NAMES[key] ?? key.toUpperCase());

export function listenToKeys() {
  let previous = { key: "", at: 0 };
  let leftBehind = null; // the control that had the focus when a command was last run
  addEventListener("focusin", () => (leftBehind = null));
  addEventListener("keydown", (event) => {
    const key = nameOf(event);
    if (event.defaultPrevented || event.altKey || belongsToControl(key, event.target, leftBehind)) return;
    const isSequence = previous.key === "g" && event.timeStamp - previous.at < SEQUENCE_MILLISECONDS;
    const binding = isSequence ? `g ${key}` : key;
    previous = { key: binding, at: event.timeStamp };
    const command = activeCommands().find(({ keys }) => keys.includes(binding));
    if (!command) return;
    event.preventDefault();
    leftBehind = event.target;
    // A key that is held down may move the cursor, but must not make a run of decisions.
    if (!event.repeat || command.repeats) command.run(binding);
  });
}

function nameOf(event) {
  // On a Korean, Arabic or French keyboard the keys that we name by letter or digit type something else.
  const isForeign = event.key === "Process" || /^[^ -~]+$/.test(event.key);
  const isPhysical = (isForeign && /^Key/.test(event.code)) || (/^Digit/.test(event.code) && !event.shiftKey);
  const key = (isPhysical ? event.code.at(-1) : (event.key ?? "")).toLowerCase();
  const shift = event.shiftKey && /^[a-z]/.test(key) ? "shift+" : "";
  return `${event.ctrlKey || event.metaKey ? "mod+" : ""}${shift}${key}`;
}

function belongsToControl(key, target, leftBehind) {
  if (document.querySelector("dialog[open]")) return true;
  if (key === "mod+k" || key === "mod+enter") return false;
  if (target.matches?.("textarea, select, input:not([type=checkbox], [type=range], [type=file])")) return true;
  if (target.matches?.("[type=range]")) return key.startsWith("arrow");
  // The link to this very view has nowhere to lead, and whoever has gone on by commands is done with the control.
  return key === "enter" && target !== leftBehind && target.matches?.("a:not([aria-current]), button, summary");
}
