import { Button } from "../../components/button.js";
import { CheckField } from "../../components/fields.js";
import { html } from "../../lib/html.js";
import { CodeField } from "./code-field.js";
import { NameField, RowEditor, RowList, useRows } from "./rows.js";

const BLANK = { pattern: "", replacement: "", whole_words: true, cleans: false, description: "" };

export function MappingEditor({ draft, change, problems }) {
  const list = useRows(draft.rules, (rules) => change({ rules }), problems);
  const rule = list.current;
  const field = (name) => ({ value: rule[name], onChange: (value) => list.edit({ [name]: value }) });
  const order = html`
    <${Button} kind="quiet" icon="up" label="Run earlier" disabled=${list.index === 0} onClick=${() => list.move(-1)} />
    <${Button}
      kind="quiet"
      icon="down"
      label="Run later"
      disabled=${rule === list.rows.at(-1)}
      onClick=${() => list.move(1)}
    />
  `;
  return html`
    <${RowList} label="Mappings, in the order that they run" list=${list}>
      <${Button} icon="plus" onClick=${() => list.add("my_rule", BLANK)}>New mapping<//>
    <//>
    <${RowEditor} list=${list} tools=${order} about=${rule.description || "Rewrites text before families are formed."}>
      ${
        rule.origin === "synonyms"
          ? html`<p>This one is made from your <a href="/rules?part=synonyms">synonyms</a>.</p>`
          : html`
              <${NameField} list=${list} />
              <${CodeField}
                label="Find"
                rows="5"
                problem=${list.problemIn("pattern")}
                ...${field("pattern")}
                hint="Words, or a regular expression such as acct|a/c. Each line is an alternative. Case is ignored."
              />
              <${CodeField}
                label="Replace with"
                problem=${list.problemIn("replacement")}
                hint="Empty removes it. \\1 is the first group."
                ...${field("replacement")}
              />
              <${CheckField} label="Whole words only" ...${field("whole_words")} />
              <${CheckField}
                label="It removes noise, so hide that from the sentence encoder too"
                ...${field("cleans")}
              />
            `
      }
    <//>
  `;
}
