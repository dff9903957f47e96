import { Button } from "../../components/button.js";
import { Icon } from "../../components/icon.js";
import { shareOf } from "../../components/shares.js";
import { useData } from "../../lib/data.js";
import { families, utterances } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { isRunning, startJob, useJob } from "../../lib/jobs.js";
import { useIntents } from "../../lib/project.js";
import { go, link } from "../../lib/router.js";

/** Until this share of the traffic is labelled, naming whole clusters is quicker than labelling one by one. */
const WORTH_EXPLORING = 0.6;
const WORTH_LABELLING = 0.9;
/** The share of the traffic that makes a drafted intent worth reading before anything else. */
const WORTH_CHECKING = 0.05;

export function NextStep({ stats }) {
  const clustering = useData("clusters", { query: { limit: 1 } });
  const runs = useData("runs");
  const drafted = useData("draft").data;
  const intents = useIntents();
  const isClustering = isRunning(useJob("discover"));
  const isEarly = drafted && !Object.keys(drafted).length && isEarlyOn(stats);
  const tidy = useData(isEarly && clustering.data && "tidy");
  const isLoading = clustering.data === undefined || !runs.data || !drafted;
  if (isLoading || (isEarly && clustering.data && !tidy.data && !tidy.error)) return html`<div class="next-step" />`;
  const { icon, title, text, action, href, onClick } = isEarly
    ? firstSteps(stats, clustering.data || isClustering, tidy.data, runs.data)
    : (settling(stats) ?? afterDrafting(stats, drafted, intents, runs.data) ?? laterSteps(stats, runs.data));
  return html`
    <section class="next-step" aria-label="Next step">
      <span class="empty-icon"><${Icon} name=${icon} /></span>
      <div class="grow">
        <h2>Next: ${title}</h2>
        <p class="muted">${text}</p>
      </div>
      <${Button} kind="primary" command="goOn" href=${href} onClick=${onClick}>${action}<//>
    </section>
  `;
}

const isEarlyOn = ({ unlabelled, intents, share_labelled }) =>
  unlabelled > 0 && (intents < 2 || share_labelled < WORTH_EXPLORING);

function firstSteps({ share_labelled, basis, intents, labelled, sources }, hasClusters, tidy, runs) {
  if (intents > 1 && !labelled) {
    const text = "There are intents, and no labels yet. Their descriptions, or a file’s suggestions, give you a start.";
    return { icon: "suggestions", title: "check the suggestions", text, action: "Suggestions", href: "/suggestions" };
  }
  if (!hasClusters && intents > 1 && sources.some(({ kind }) => kind === "examples")) return withABot(runs);
  if (!hasClusters) {
    const onClick = () => startJob("discover", {}).then(() => go("/tidy"));
    const text = "Intentry groups the utterances by meaning and names each group.";
    return { icon: "explore", title: "see what people ask for", text, action: "Find clusters", onClick };
  }
  if (!tidy?.little_left) {
    const text = "Say which clusters are one intent. Ten or twenty answers, of one key each, are usually enough.";
    return { icon: "merge", title: "tidy the clusters", text, action: "Tidy", href: "/tidy" };
  }
  const text = `No intent yet covers ${shareOf(1 - share_labelled, basis)}. One step names and labels the clusters.`;
  return { icon: "edit", title: "turn clusters into intents", text, action: "Draft", href: "/draft" };
}

/** Its examples already make a model, which shows what the log has and the bot lacks. */
function withABot(runs) {
  if (!runs.length) return trainFirst("Your examples are enough for one. It shows how much of the log they cover.");
  const onClick = () => startJob("discover", { rejected: true }).then(() => go("/explore"));
  const text = "Intentry groups what the model rejects by meaning, and names each group.";
  return { icon: "explore", title: "see what your intents miss", text, action: "Find clusters", onClick };
}

function trainFirst(text) {
  const onClick = () => startJob("train", {}).then(() => go("/model"));
  return { icon: "model", title: "train a first model", text, action: "Train", onClick };
}

/** A model comes first, since it costs no labelling. Then the intents that most rests on, and a score to quote. */
function afterDrafting({ basis }, drafted, intents, runs) {
  if (!Object.keys(drafted).length) return null;
  if (!runs.length) {
    return trainFirst("The drafted labels are enough for one. Its confused pairs show which intents to check first.");
  }
  const unchecked = intents.all.filter(({ id, utterances }) => drafted[id] === utterances);
  const [largest] = unchecked.toSorted((one, other) => other.utterances - one.utterances);
  if (largest?.share >= WORTH_CHECKING) {
    const text = `It is the largest drafted intent that nobody has read, with ${shareOf(largest.share, basis)}. Move out what does not belong, and confirm the rest.`;
    const href = link("/intents", { intent: largest.id });
    return { icon: "intents", title: `check ${largest.name}`, text, action: "Check it", href };
  }
  if (runs[0].headline?.basis === "traffic_sample") return null;
  const text = "Drafted labels give no score. Label 50 requests or more, drawn at random, and train again for one.";
  return { icon: "label", title: "measure the model", text, action: "Traffic sample", href: "/label?view=sample" };
}

function settling({ disputed }) {
  if (!disputed) return null;
  const text = `People disagree about ${utterances(disputed)}, which train nothing until you decide.`;
  return { icon: "review", title: "settle disagreements", text, action: "Review", href: "/review?view=disagreements" };
}

function laterSteps({ share_labelled, unlabelled, conflicts }, runs) {
  if (!runs.length) return trainFirst("Its test shows which intents are confused, and which labels look wrong.");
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
