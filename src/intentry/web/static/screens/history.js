import { Button } from "../components/button.js";
import { Card, Page, Screen, Table } from "../components/layout.js";
import { Empty, Loaded } from "../components/states.js";
import { useData } from "../lib/data.js";
import { ago, fullDate } from "../lib/format.js";
import { html } from "../lib/html.js";
import { link, linkHere, useQuery } from "../lib/router.js";
import { save } from "../lib/saves.js";
import { forgetEvent, wayBack } from "../lib/undo.js";

const PAGE_SIZE = 50;

const COLUMNS = [
  {
    title: "Change",
    kind: "widest",
    cell: ({ summary, undone }) => (undone ? html`<s class="muted">${summary}</s>` : summary),
  },
  {
    title: "Who",
    cell: ({ author }) => html`<a class="link" href=${link("/history", { author })}><bdi>${author}</bdi></a>`,
  },
  { title: "From", kind: "muted truncate", cell: ({ tool }) => tool.replace(/^workbench .*/, "workbench") },
  { title: "When", kind: "muted truncate", cell: ({ at }) => html`<span title=${fullDate(at)}>${ago(at)}</span>` },
  { title: "Undo", kind: "tools", cell: (event) => html`<${UndoButton} event=${event} />` },
];

export function History() {
  const { author, before } = useQuery();
  const answer = useData("history", { query: { author, before, limit: PAGE_SIZE } });
  const tools = author && html`<${Button} icon="close" href="/history">Only ${author}<//>`;
  const draw = (events) => {
    if (!events.length)
      return html`<${Empty}
        icon="history"
        title="No changes"
        text="Every change is listed here, and can be undone."
      />`;
    const older = events.length === PAGE_SIZE && linkHere({ before: events.at(-1).id });
    return html`
      <${Page} label="History">
        <${Card} flush title="Changes" note="Undo takes back any one of them, and leaves alone what has changed since.">
          <${Table} columns=${COLUMNS} rows=${events} idOf=${({ id }) => id} />
          ${
            (older || before) &&
            html`
              <footer class="row">
                <${Button} href=${linkHere({ before: null })} disabled=${!before}>Newest<//>
                <${Button} href=${older} disabled=${!older}>Older<//>
              </footer>
            `
          }
        <//>
      <//>
    `;
  };
  return html`<${Screen} title="History" tools=${tools}><${Loaded} answer=${answer}>${draw}<//><//>`;
}

function UndoButton({ event }) {
  if (event.undone) return html`<span class="chip muted">Undone</span>`;
  const verb = wayBack(event.summary);
  function reverse() {
    forgetEvent(event.id);
    save("history/undo", { event: event.id }, { what: `${verb}: ${event.summary}` });
  }
  return html`<${Button} kind="quiet" icon=${verb.toLowerCase()} onClick=${reverse}>${verb}<//>`;
}
