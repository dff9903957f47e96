import { useState } from "preact/hooks";
import { FormDialog } from "../../components/dialog.js";
import { TextField } from "../../components/fields.js";
import { intentLink, useNameProblem } from "../../components/intent.js";
import { seenRevision } from "../../lib/data.js";
import { html } from "../../lib/html.js";
import { useIntents } from "../../lib/project.js";
import { go, route } from "../../lib/router.js";
import { save } from "../../lib/saves.js";

const FIELDS = ["name", "domain", "description", "includes", "excludes"];

/** Edit an `intent`, or make a new one. */
export function IntentForm({ intent }) {
  const [original] = useState(Object.fromEntries(FIELDS.map((name) => [name, intent?.[name] ?? ""])));
  const [seen] = useState(seenRevision);
  const [draft, setDraft] = useState(original);
  const problem = useNameProblem(draft.name, intent?.id);
  const domains = [
    ...new Set(
      useIntents()
        .all.map(({ domain }) => domain)
        .filter(Boolean),
    ),
  ];
  const field = (name) => ({
    value: draft[name],
    onChange: (value) => setDraft((last) => ({ ...last, [name]: value })),
  });

  function edit() {
    const changes = Object.fromEntries(Object.entries(draft).filter(([name, value]) => value !== original[name]));
    save(`intents/${intent.id}/edit`, changes, { what: `Edit ${intent.name}`, seen });
  }
  function create() {
    const startedAt = route.value;
    const { done } = save("intents", draft, { what: `Make the intent ${draft.name}` });
    done.then((outcome) => outcome && route.value === startedAt && go(intentLink(outcome.intent)));
  }

  return html`
    <${FormDialog}
      title=${intent ? `Edit ${intent.name}` : "New intent"}
      submit=${intent ? "Save" : "Create"}
      ready=${draft.name.trim() !== "" && !problem}
      onSubmit=${intent ? edit : create}
      footer="Labellers read this in the guide."
    >
      <div class="columns">
        <${TextField} label="Name" maxlength="200" autofocus error=${problem} ...${field("name")} />
        <${TextField} label="Domain" placeholder="A group of intents" suggestions=${domains} ...${field("domain")} />
      </div>
      <${TextField} label="Description" rows="2" placeholder="What the customer wants" ...${field("description")} />
      <${TextField} label="Includes" rows="2" placeholder="Borderline cases that belong here" ...${field("includes")} />
      <${TextField}
        label="Excludes"
        rows="2"
        placeholder="What looks alike, and where it goes"
        ...${field("excludes")}
      />
    <//>
  `;
}
