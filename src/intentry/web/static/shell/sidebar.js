import { COMMANDS } from "../commands.js";
import { Button, Keys, keepFocus } from "../components/button.js";
import { Icon } from "../components/icon.js";
import { JobProgress } from "../components/job.js";
import { post, session } from "../lib/api.js";
import { html } from "../lib/html.js";
import { isRunning, jobs } from "../lib/jobs.js";
import { useStore } from "../lib/store.js";
import { switchTheme } from "../lib/theme.js";
import { notifyError } from "../lib/toasts.js";
import { SaveStatus } from "./feedback.js";

export function Logo() {
  return html`<img class="logo" src=${import.meta.resolve("../logo.svg")} alt="" />`;
}

export function Sidebar({ screens, current, onPalette, onHelp }) {
  const { project, user, has_accounts } = useStore(session);
  const signOut = () => post("session/end").then(() => location.reload(), notifyError);
  return html`
    <aside class="sidebar" aria-label="Workbench">
      <div class="brand">
        <${Logo} /><strong class="truncate" title=${project}><bdi>${project}</bdi></strong>
      </div>
      <button class="palette-button" onClick=${onPalette} onMouseDown=${keepFocus}>
        <${Icon} name="search" /><span class="grow">Commands</span><${Keys} binding="mod+k" />
      </button>
      <nav aria-label="Screens">
        ${screens.map((screen) => html`<${ScreenLink} screen=${screen} isCurrent=${screen === current} />`)}
      </nav>
      ${user.is_editor && html`<${RunningJobs} />`}
      <${SaveStatus} />
      <div class="sidebar-foot">
        <span class="grow truncate muted"><bdi>${user.name}</bdi></span>
        <${Button} kind="quiet" icon="theme" label="Switch between light and dark" onClick=${switchTheme} />
        <${Button} kind="quiet" icon="help" label="Keyboard help" onClick=${onHelp} />
        ${has_accounts && html`<${Button} kind="quiet" icon="leave" label="Sign out" onClick=${signOut} />`}
      </div>
    </aside>
  `;
}

function ScreenLink({ screen, isCurrent }) {
  const { label, icon, keys } = COMMANDS[screen.command];
  return html`
    ${screen.heading && html`<p class="nav-heading">${screen.heading}</p>`}
    <a href=${screen.path} aria-current=${isCurrent ? "page" : null} onMouseDown=${keepFocus}>
      <${Icon} name=${icon} /><span class="grow">${label}</span><${Keys} binding=${keys[0]} />
    </a>
  `;
}

function RunningJobs() {
  return useStore(jobs)
    .filter(isRunning)
    .map((job) => html`<${JobProgress} key=${job.id} job=${job} />`);
}
