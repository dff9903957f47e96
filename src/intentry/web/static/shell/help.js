// The two ways to find a command: the list of keys, and the palette.

import { COMMANDS } from "../commands.js";
import { Keys } from "../components/button.js";
import { Dialog } from "../components/dialog.js";
import { Icon } from "../components/icon.js";
import { IntentDot } from "../components/intent.js";
import { Picker } from "../components/picker.js";
import { html } from "../lib/html.js";
import { activeCommands } from "../lib/keys.js";
import { useIntents } from "../lib/project.js";
import { go, link } from "../lib/router.js";

export function KeyHelp() {
  const groups = Object.groupBy(
    Object.values(COMMANDS).filter(({ keys }) => keys.length),
    ({ group }) => group,
  );
  const entry = ({ label, keys, shown = keys[0] }) =>
    html`<li class="spread">${label}<${Keys} binding=${shown} spoken /></li>`;
  return html`
    <${Dialog} title="Keyboard" wide>
      <div class="dialog-body" tabindex="0">
        <div class="help">
          ${Object.entries(groups).map(
            ([group, commands]) =>
              html`<section>
                <h3>${group}</h3>
                <ul>
                  ${commands.map(entry)}
                </ul>
              </section>`,
          )}
        </div>
      </div>
    <//>
  `;
}

export function Palette({ isEditor }) {
  const intents = useIntents();
  const commands = activeCommands()
    .filter((command) => !command.keyOnly)
    .map(({ label, group, icon = "chevron", keys, run }) => ({
      label: group === "Go to" ? `Go to ${label}` : label,
      lead: html`<${Icon} name=${icon} />`,
      hint: keys.length > 0 && html`<${Keys} binding=${keys[0]} />`,
      pick: run,
    }));
  const places = (isEditor ? intents.all : []).map(({ id, name }) => ({
    label: name,
    lead: html`<${IntentDot} id=${id} />`,
    hint: "Intent",
    pick: () => go(link("/intents", { intent: id })),
  }));
  const search = (words) => ({
    label: `Search the utterances for “${words}”`,
    lead: html`<${Icon} name="search" />`,
    pick: () => go(link("/explore", { q: words })),
  });
  const extra = (words) => (words && isEditor ? [search(words)] : []);
  return html`<${Picker} title="Type a command or an intent" options=${[...commands, ...places]} extra=${extra} />`;
}
