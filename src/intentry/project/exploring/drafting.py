"""`draft`: a first set of intents, made from the clusters with no labelling."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from itertools import count

import numpy as np

from intentry.core.arrays import Ints
from intentry.core.records import IntentInfo, name_key
from intentry.core.wording import counted
from intentry.discover.drafting import domains_of
from intentry.discover.vocabulary import vocabulary
from intentry.project.documents.masker import Masker
from intentry.project.exploring.cluster_counts import namer
from intentry.project.exploring.cluster_intents import ClusterIntents, cluster_intents
from intentry.project.labelling.intents import MAX_NAME_LENGTH, create_intent
from intentry.project.labelling.opinion_edits import OpinionEdits
from intentry.project.memory import remembered
from intentry.project.opinions import DRAFT, Opinion, Origin
from intentry.project.workspace import Workspace
from intentry.store.actions import Outcome

_FEWEST = 3  # clear utterances that make an intent
_MAY_BE, _ALMOST_SURE = 0.6, 0.88  # chances that a cluster is an existing intent
_NO_TOPIC = "general"  # the domain of an intent that is like no other, and of all if there are few
_QUOTES, _QUOTES_READ = 3, 40
_LONG_QUOTE, _LONGEST_QUOTE = 120, 240  # characters


@dataclass(frozen=True, kw_only=True)
class DraftedIntent:
    name: str
    domain: str | None
    description: str
    cluster: int
    new: bool
    """False where the cluster went to an intent that the project had."""
    utterances: int
    """How many it labels."""
    doubtful: int
    """How many of the cluster's it leaves unlabelled."""


@dataclass(frozen=True, kw_only=True)
class Drafted(Outcome):
    intents: list[DraftedIntent] = field(default_factory=list)
    """By domain, the largest first."""


def draft(workspace: Workspace) -> Drafted:
    """Make a named, described intent of each cluster and label its clear members, as one change that undoes.

    A cluster that is one of the project's intents goes to that intent. Doubtful members, chatter and whatever has a
    label are left alone. The labels train, but count as no person's, and any person's label overrules them.
    """
    _plan(workspace, cluster_intents(workspace))  # slow the first time, so not under the lock
    with workspace.action("draft") as action:
        found = cluster_intents(workspace)
        plan, state, labels = _plan(workspace, found), found.state, found.state.labels
        intent_ids = [
            create_intent(action, state, IntentInfo(it.name, it.description, domain=it.domain))
            if it.new
            else state.intent(it.name).id
            for it, _ in plan
        ]
        for intent_id in intent_ids:
            labels = labels.with_intent(intent_id)
        edits = OpinionEdits(action, labels)
        for intent_id, (_, ids) in zip(intent_ids, plan, strict=True):
            edits.by(DRAFT, ids, partial(Opinion.voting, intents=[intent_id], yes=True, origin=Origin.DRAFTED))
        changed, intents = edits.write(confirm=False), [it for it, _ in plan]
        left = int((~labels.decided(found.corpus))[np.concatenate([np.empty(0, int), *found.rows.values()])].sum())
        summary = _summary(intents, changed, left - changed)
        if unsure := len(_existing_intents(workspace, found)[1]):
            summary += f" {counted(unsure, 'cluster')} may belong to existing intents: say so in Tidy, and draft again."
        outcome = action.done(summary, changed=changed, skipped=left - changed)
    return Drafted(**vars(outcome), intents=intents)


def _summary(intents: list[DraftedIntent], labelled: int, left: int) -> str:
    if not intents:
        return "There is nothing to draft: each cluster is an intent already, or is doubtful, chatter or too small."
    new, old = [it for it in intents if it.new], {it.name for it in intents if not it.new}
    domains = len({it.domain for it in new if it.domain})
    made = [
        new and f"drafted {counted(len(new), 'intent')}" + (f" in {counted(domains, 'domain')}" if domains else ""),
        old and f"added to {counted(len(old), 'existing intent')}",
    ]
    summary = f"{' and '.join(it for it in made if it).capitalize()}, with {counted(labelled, 'utterance')}."
    return summary + (f" Left {left:,} unlabelled, as doubtful or chatter." if left else "")


@remembered
def _plan(workspace: Workspace, found: ClusterIntents) -> list[tuple[DraftedIntent, list[int]]]:
    """Each intent, with the ids of the utterances to label."""
    state, corpus = found.state, found.corpus
    undecided = ~state.labels.decided(corpus)
    existing, unsure = _existing_intents(workspace, found)
    members = {cluster: _to_label(found, cluster, existing.get(cluster)) for cluster in found.ids}
    new = [
        cluster
        for cluster, ids in members.items()
        if cluster not in existing.keys() | unsure
        and len(ids) >= max(_FEWEST, len(found.rows[cluster]) / 3)
        and not found.is_chatter(cluster)
    ]
    taken = {name_key(name) for it in state.intents.values() for name in (it.name, *it.former_names)}
    infos = {cluster: state.intents[intent].info() for cluster, intent in existing.items() if members[cluster]}
    hide = Masker(True, found.corpus)
    for cluster, domain in zip(new, _domains(workspace, found, new), strict=True):
        name = _free(found.counts.description(cluster).name[: MAX_NAME_LENGTH - 10], taken)
        infos[cluster] = IntentInfo(name, _description(found, cluster, hide), domain=domain)
    intents = [
        DraftedIntent(
            name=info.name,
            domain=info.domain,
            description=info.description,
            cluster=cluster,
            new=cluster not in existing,
            utterances=len(members[cluster]),
            doubtful=int(undecided[found.rows[cluster]].sum()) - len(members[cluster]),
        )
        for cluster, info in infos.items()
    ]
    sizes = Counter[str | None]()
    for intent in intents:
        sizes[intent.domain] += intent.utterances
    intents.sort(key=lambda it: (-sizes[it.domain], it.domain or "", -it.utterances))
    return [(it, members[it.cluster]) for it in intents]


@remembered
def _existing_intents(_: Workspace, found: ClusterIntents) -> tuple[dict[int, int], set[int]]:
    """The clusters that are, or almost surely are, one of the project's intents; and those that only may be.

    The second kind is not drafted: added to the intent it might spoil it, and beside it it might take its traffic.
    """
    clusters = [it for it in found.ids if it not in found.intent_of and not found.is_chatter(it)]
    intents, existing, unsure = list(found.state.intents), dict(found.intent_of), set()
    for cluster, chances in zip(clusters, found.chances(clusters, intents), strict=True):
        if (chance := chances.max(initial=0)) >= _MAY_BE:
            intent = intents[chances.argmax()]
            # What an earlier draft passed over as too small is no likelier to belong now.
            if intent in found.drafted_intents and len(found.clear_rows(cluster)) < _FEWEST:
                continue
            if chance >= _ALMOST_SURE:
                existing[cluster] = intent
            else:
                unsure.add(cluster)
    return existing, unsure


def _to_label(found: ClusterIntents, cluster: int, intent: int | None) -> list[int]:
    """One that was drafted into an intent that has since been deleted is not drafted again."""
    labels = found.state.labels
    return [
        id_
        for id_ in found.corpus.ids[found.clear_rows(cluster)].tolist()
        if not (
            labels.of(id_).decided or intent in labels.of(id_).refused or DRAFT in dict(labels.opinions.get(id_, ()))
        )
    ]


def _domains(workspace: Workspace, found: ClusterIntents, clusters: list[int]) -> list[str | None]:
    if not clusters:
        return []
    numbers = domains_of(found.centres[[found.ids.index(cluster) for cluster in clusters]])
    if not numbers.any():
        return [_NO_TOPIC] * len(clusters)
    groups: list[list[Ints]] = [[] for _ in range(numbers.max() + 1)]
    for cluster, number in zip(clusters, numbers.tolist(), strict=True):
        groups[number].append(found.counts.members(cluster))
    topics = namer(workspace, found.corpus).topics(groups)
    return [topics[number] if len(groups[number]) > 1 else _NO_TOPIC for number in numbers.tolist()]


def _description(found: ClusterIntents, cluster: int, hide: Masker) -> str:
    """Typical members that each add a keyword. It goes into the guide, so those with nothing to mask come first."""
    corpus, ranked = found.corpus, found.typical_first(cluster)
    rows = corpus.representatives[ranked[: max(_QUOTES, min(_QUOTES_READ, len(ranked) * 2 // 3))]].tolist()
    masked = {row: hide(corpus.texts[row]) for row in rows}
    quotes, seen = list[str](), set[str]()
    for row in sorted(rows, key=lambda row: (len(masked[row]) > _LONG_QUOTE, masked[row] != corpus.texts[row])):
        keywords = set(filter(vocabulary(corpus.languages[row]).is_keyword, corpus.tokens[row].split()))
        if len(quotes) < _QUOTES and (keywords - seen or not quotes):
            seen |= keywords
            quote = " ".join(masked[row].split())
            quotes.append(f"“{quote[:_LONGEST_QUOTE]}{'…' * (len(quote) > _LONGEST_QUOTE)}”")
    *most, last = quotes
    return f"Requests such as {', '.join(most)}{' or ' * bool(most)}{last}"


def _free(name: str, taken: set[str]) -> str:
    free = next(it for it in (name if n == 1 else f"{name}-{n}" for n in count(1)) if name_key(it) not in taken)
    taken.add(name_key(free))
    return free
