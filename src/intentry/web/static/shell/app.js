import { useEffect, useErrorBoundary } from "preact/hooks";
import { COMMANDS } from "../commands.js";
import { Button } from "../components/button.js";
import { DialogHost, openDialog } from "../components/dialog.js";
import { Empty, Loaded } from "../components/states.js";
import { session } from "../lib/api.js";
import { useData } from "../lib/data.js";
import { html } from "../lib/html.js";
import { useCommands } from "../lib/keys.js";
import { IntentsProvider } from "../lib/project.js";
import { go, route } from "../lib/router.js";
import { useStore } from "../lib/store.js";
import { switchTheme } from "../lib/theme.js";
import { redoLast, undoLast } from "../lib/undo.js";
import { SaveNotices, Toasts } from "./feedback.js";
import { KeyHelp, Palette } from "./help.js";
import { Login } from "./login.js";
import { SCREENS } from "./screens.js";
import { Sidebar } from "./sidebar.js";

export function App() {
  const { user, project } = useStore(session);
  return user ? html`<${Workbench} isEditor=${user.is_editor} project=${project} />` : html`<${Login} />`;
}

function Workbench({ isEditor, project }) {
  const { path } = useStore(route);
  const intents = useData("intents");
  const screens = SCREENS.filter((screen) => isEditor || screen.forLabellers);
  const current = screens.find((screen) => screen.path === path) ?? screens[0];
  const palette = () => openDialog(Palette, { isEditor });
  const help = () => openDialog(KeyHelp);

  const goTo = Object.fromEntries(screens.map((screen) => [screen.command, () => go(screen.path)]));
  useCommands({ ...goTo, undo: undoLast, redo: redoLast, palette, help, theme: switchTheme }, { isFallback: true });
  useEffect(() => {
    document.title = `${COMMANDS[current.command].label} · ${project} · Intentry`;
    if (current.path !== path) go(current.path, { replace: true });
  }, [path]);

  return html`
    <${IntentsProvider} intents=${intents.data}>
      <a class="skip" href="#screen">Skip to the screen</a>
      <${Sidebar} screens=${screens} current=${current} onPalette=${palette} onHelp=${help} />
      <main id="screen" class="screen" tabindex="-1">
        <${SaveNotices} />
        <${Loaded} answer=${intents}
          >${() => html`<${Guarded} key=${current.path} Component=${current.Component} />`}<//
        >
      </main>
      <${DialogHost} />
      <${Toasts} />
    <//>
  `;
}

/** A fault in one screen leaves the sidebar and the save queue running. */
function Guarded({ Component }) {
  const [error] = useErrorBoundary((fault) => console.error(fault));
  if (!error) return html`<${Component} />`;
  return html`
    <${Empty} icon="alert" title="This screen met a bug" text="Your work is safe. The fault was: ${error.message}">
      <${Button} onClick=${() => location.reload()}>Reload<//>
    <//>
  `;
}
