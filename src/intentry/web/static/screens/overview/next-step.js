import { Button } from "../../components/button.js";
import { Icon } from "../../components/icon.js";
import { useData } from "../../lib/data.js";
import { families, percent, utterances } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { isRunning, startJob, useJob } from "../../lib/jobs.js";
import { go } from "../../lib/router.js";

/** Until this share of the traffic is labelled, naming whole clusters is quicker than labelling one by one. */
const WORTH_EXPLORING = 0.6;
const WORTH_LABELLING = 0.9;

export function NextStep({ stats }) {
  const clustering = useData("clusters");
  const runs = useData("runs");
  const isClustering = isRunning(useJob("discover"));
  if (clustering.data === undefined || !runs.data) return html`<div class="next-step" />`;
  const { icon, title, text, action, href, onClick } = nextStep(stats, clustering.data || isClustering, runs.data);
  return html`
    <section class="next-step" aria-label="Next step">
      <span class="empty-icon"><${Icon} name=${icon} /></span>
      <div class="grow">
        <h2>Next: ${title}</h2>
        <p class="muted">${text}</p>
      </div>
      <${Button} kind="primary" href=${href} onClick=${onClick}>${action}<//>
    </section>
  `;
}

function nextStep({ share_labelled, intents, unlabelled, conflicts, disputed }, hasClusters, runs) {
  const isEarly = unlabelled > 0 && (intents < 2 || share_labelled < WORTH_EXPLORING);
  if (isEarly && !hasClusters) {
    const onClick = () => startJob("discover", {}).then(() => go("/explore"));
    const text = "Intentry groups the utterances by meaning and names each group.";
    return { icon: "explore", title: "see what people ask for", text, action: "Find clusters", onClick };
  }
  if (isEarly) {
    const text = `${percent(1 - share_labelled)} of the traffic has no intent yet. The largest clusters come first.`;
    return { icon: "explore", title: "turn clusters into intents", text, action: "Explore", href: "/explore" };
  }
  if (disputed) {
    const text = `People disagree about ${utterances(disputed)}, which train nothing until you decide.`;
    return {
      icon: "review",
      title: "settle disagreements",
      text,
      action: "Review",
      href: "/review?view=disagreements",
    };
  }
  if (!runs.length) {
    const text = "Its test shows which intents are confused, and which labels look wrong.";
    return { icon: "model", title: "train a first model", text, action: "Go to Model", href: "/model" };
  }
  if (conflicts) {
    const text = `In ${families(conflicts)}, utterances that say the same are labelled differently.`;
    return { icon: "intents", title: "resolve conflicts", text, action: "Resolve", href: "/intents?view=conflicts" };
  }
  if (unlabelled && share_labelled < WORTH_LABELLING) {
    const text = `${utterances(unlabelled)} are left. The queue starts with those that teach the model most.`;
    return { icon: "label", title: "label the rest", text, action: "Label", href: "/label" };
  }
  const text = "The annotation guide, statistics and exports for bot platforms are ready to download.";
  return { icon: "reports", title: "share the result", text, action: "Go to Reports", href: "/reports" };
}
