import { TextField } from "../../components/fields.js";
import { html } from "../../lib/html.js";

/** Source text. Its mistake is shown under it, with the line that holds it and the very place marked. */
export function CodeField({ problem, value, ...field }) {
  const line = problem && value.split("\n")[(problem.line ?? 1) - 1];
  const place = problem?.line ? `Line ${problem.line}${problem.column ? `, column ${problem.column}` : ""}: ` : "";
  return html`
    <div class="stack tight code-field">
      <${TextField}
        dir="ltr"
        spellcheck=${false}
        value=${value}
        error=${problem && place + problem.cause}
        ...${field}
      />
      ${line && problem.column && html`<${Place} characters=${[...line]} at=${problem.column - 1} />`}
    </div>
  `;
}

function Place({ characters, at }) {
  const [before, after] = [characters.slice(0, at).join(""), characters.slice(at + 1).join("")];
  return html`<pre>${before}<mark>${characters[at] ?? " "}</mark>${after}</pre>`;
}
