import { render } from "preact";
import { Empty } from "./components/states.js";
import { get, session } from "./lib/api.js";
import { refresh } from "./lib/data.js";
import { html } from "./lib/html.js";
import { watchJobs } from "./lib/jobs.js";
import { listenToKeys } from "./lib/keys.js";
import { resumeSaves } from "./lib/outbox.js";
import { listenToPresses } from "./lib/presses.js";
import { followLinks } from "./lib/router.js";
import { applyTheme } from "./lib/theme.js";
import { App } from "./shell/app.js";

const RETRY_MILLISECONDS = 2000;
const root = document.getElementById("app");

async function start() {
  try {
    session.set(await get("session"));
  } catch (error) {
    render(html`<${Empty} icon="alert" title="The project could not be opened" text=${error.message} />`, root);
    setTimeout(start, RETRY_MILLISECONDS);
    return;
  }
  if (session.value.user) {
    await resumeSaves(); // Or the first screen would show the project as it was before those changes.
    watchJobs();
    addEventListener("focus", refresh); // Another tab, or a command in the terminal, may have changed the project.
  }
  render(html`<${App} />`, root);
}

applyTheme();
listenToPresses();
followLinks();
listenToKeys();
start();
