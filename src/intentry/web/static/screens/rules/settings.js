import { CheckField, SelectField, TextField } from "../../components/fields.js";
import { html } from "../../lib/html.js";
import { CodeField } from "./code-field.js";

const NGRAMS = [
  [1, "Single words"],
  [2, "Words and pairs"],
  [3, "Words, pairs and triples"],
];
const WEIGHTINGS = [
  ["binary", "Present or not"],
  ["tf", "Count"],
  ["tfidf", "TF-IDF"],
];
const REPRESENTATIVES = [
  ["central", "Its most typical member"],
  ["random", "A random member"],
];

function Editor({ title, about, children }) {
  return html`
    <section class="pane" aria-label=${title}>
      <header>
        <h2>${title}</h2>
        <p class="muted">${about}</p>
      </header>
      <div class="scroll stack editor">${children}</div>
    </section>
  `;
}

export function SynonymEditor({ draft, change, problems }) {
  return html`
    <${Editor} title="Synonyms" about="Words that mean the same in your business are read as one.">
      <${CodeField}
        label="A word on each line, then after commas the words that are read as it"
        placeholder="bill, invoice, statement"
        rows="16"
        problem=${problems[0]}
        value=${draft.synonyms}
        onChange=${(synonyms) => change({ synonyms })}
      />
    <//>
  `;
}

export function SettingsEditor({ draft, change, problems }) {
  const setting = (name) => ({ value: draft[name], onChange: (value) => change({ [name]: value }) });
  const setFeature = (name, value) => change({ features: { ...draft.features, [name]: value } });
  const feature = (name) => ({ value: draft.features[name], onChange: (value) => setFeature(name, value) });
  return html`
    <${Editor} title="Settings" about="The language, and the features that decide which utterances are one family.">
      <div class="columns">
        <${TextField}
          label="Language"
          hint="A code such as ko, or several such as en,es."
          error=${problems.find(({ field }) => field === "language")?.cause}
          ...${setting("language")}
        />
        <${SelectField} label="A family is shown by" choices=${REPRESENTATIVES} ...${setting("representative")} />
      </div>
      <div class="columns">
        <${SelectField} label="Features" choices=${NGRAMS} ...${feature("ngrams")} />
        <${SelectField} label="Weighting" choices=${WEIGHTINGS} ...${feature("weighting")} />
      </div>
      <${CheckField} label="Reduce words to their stems" ...${feature("stemming")} />
      <${TextField}
        label="Noise words"
        rows="4"
        hint="Words to pass over, parted by spaces or commas. Empty means the language's own list."
        value=${draft.features.noise_words?.join(" ") ?? ""}
        onChange=${(text) => setFeature("noise_words", text ? text.split(/\s/) : null)}
      />
    <//>
  `;
}
