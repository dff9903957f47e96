// Accepting many suggestions at once. The dialog's count comes from a dry run of the same change.

import { Button } from "../../components/button.js";
import { FormDialog, openDialog } from "../../components/dialog.js";
import { Loaded } from "../../components/states.js";
import { DRY_RUN } from "../../lib/api.js";
import { useData } from "../../lib/data.js";
import { score, utterances } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { save } from "../../lib/saves.js";

/** Each button shows only where it takes what the list shows. */
export function BulkButtons({ shown, chosen, filters, verdict }) {
  const { proposer, intent, least } = filters;
  const outside = shown.filter(({ kind }) => kind === "outside");
  const agreed = () =>
    openDialog(AcceptDialog, {
      title: "Accept what the audit agrees with",
      path: "suggestions/accept-agreed",
      body: { proposer, intent },
      text: "A detector that learnt from the other suggestions and from your labels gives these the same intent. It cannot see a mistake that a proposer makes every time.",
      accuracy: chosen?.agreed_accuracy,
    });
  const above = () =>
    openDialog(AcceptDialog, {
      title: `Accept all that score ${score(least)} or more`,
      path: "suggestions/accept-above",
      body: filters,
      text: "A score is the proposer’s own view, and nothing has checked it.",
    });
  if (least > 0) {
    const mayAccept = chosen && chosen.kind !== "own answers" && verdict === "all";
    return mayAccept && html`<${Button} command="acceptAbove" onClick=${above}>Accept them all<//>`;
  }
  const mayAgree = outside.some((it) => it.agreed || (it.open && !it.audited)) && verdict !== "doubted";
  return mayAgree && html`<${Button} command="acceptAgreed" onClick=${agreed}>Accept the agreed<//>`;
}

function AcceptDialog({ title, path, body, text, accuracy }) {
  const trial = useData(path, { body, headers: DRY_RUN, once: true });
  const changed = trial.data?.changed;
  const draw = () => html`
    <p>${text}</p>
    ${accuracy && html`<p>Where the audit agrees: ${accuracy.caption}</p>`}
    <p class="muted">${changed ? "They will train, though nobody has read them." : trial.data.summary}</p>
  `;
  return html`
    <${FormDialog}
      title=${title}
      submit=${changed ? `Label ${utterances(changed)}` : "Label"}
      ready=${changed > 0}
      onSubmit=${() => save(path, body, { what: title })}
    >
      <${Loaded} answer=${trial}>${draw}<//>
    <//>
  `;
}
