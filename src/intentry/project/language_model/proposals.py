"""Asking a language model, and what a person may then accept. Asking changes no label, intent or cluster."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from intentry.core.errors import InputError, NotFoundError
from intentry.core.hashes import short_hash
from intentry.core.wording import counted
from intentry.project.documents.masker import Masker
from intentry.project.exploring.cluster_intents import ClusterIntents, cluster_intents
from intentry.project.exploring.clustering import current_clustering
from intentry.project.exploring.tidy import ClusterQuestion, Tidy, typical_examples
from intentry.project.labelling.intents import Intents, check_name
from intentry.project.language_model import prompts
from intentry.project.language_model.endpoint import Asker
from intentry.project.proposers import add_suggestions, check_proposer, said_by
from intentry.project.selection import Selection
from intentry.project.workspace import Workspace
from intentry.store.actions import Outcome

PROPOSALS = "language model's proposals"
"""The kind of the result that holds them: key -> the proposer and its reply."""

_MOST_QUESTIONS = 200


@dataclass(frozen=True, kw_only=True)
class ProposedChange:
    key: str
    kind: Literal["name", "tidy"]
    proposer: str
    about: str
    says: str
    examples: list[list[str]]
    """Of the cluster or intent, or of both sides of a question."""


@dataclass(frozen=True, kw_only=True)
class _Unnamed:
    """A drafted intent, or else a cluster that is no intent yet."""

    name: str
    intent: int | None
    cluster: int
    examples: list[str]


class LanguageModel:
    """Each way of asking returns a sentence on what came of it."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def label(self, asker: Asker) -> str:
        """Have it label utterances by the guide. Its labels are suggestions, under the model's name."""
        workspace, proposer, labelled = self._workspace, check_proposer(asker.endpoint.model), 0
        ids = {intent.name: intent.id for intent in workspace.state().intents.values()}
        asked = prompts.to_label(workspace, said_by(workspace, proposer), self._masker())
        for members, reply in asker.ask(asked, self._cache):
            intents = {ids[name]: None for name in reply.intents}
            add_suggestions(workspace, proposer, dict.fromkeys(members, intents))
            labelled += len(members)
        return _summary(asker, f"suggested labels for {counted(labelled, 'utterance')}")

    def name(self, asker: Asker) -> str:
        """Have it name and describe the drafted intents, and the clusters that are no intent yet."""
        hide, named = self._masker(), 0
        asked = (prompts.to_name(key, it.examples, hide) for key, it in self._unnamed().items())
        for key, reply in asker.ask(asked, self._cache):
            try:
                name = check_name(reply.name)
            except InputError:
                asker.unusable += 1
            else:
                self._keep(key, asker, name=name, description=" ".join(reply.description.split()))
                named += 1
        return _summary(asker, f"proposed {counted(named, 'name')}")

    def tidy(self, asker: Asker) -> str:
        """Have it answer the questions that Tidy would ask next."""
        hide, answered = self._masker(), 0
        asked = (prompts.to_compare(key, question, hide) for key, question in self._questions().items())
        for key, reply in asker.ask(asked, self._cache):
            self._keep(key, asker, same=reply.same)
            answered += 1
        return _summary(asker, f"proposed {counted(answered, 'answer')}")

    def proposals(self) -> list[ProposedChange]:
        """The names and answers that still apply, the most useful first."""
        return list(self._open(kept)) if (kept := self._kept()) and current_clustering(self._workspace) else []

    def accept(self, key: str) -> Outcome:
        """Answer the question, rename the drafted intent, or make an intent of the cluster's clear members."""
        workspace, said = self._workspace, self._kept().get(key)
        if said and (question := self._questions().get(key)):
            return Tidy(workspace).answer_question(question, same=said["same"])
        if not said or not (unnamed := self._unnamed().get(key)):
            raise NotFoundError("That proposal no longer applies, since its cluster or intent has changed.")
        if unnamed.intent is not None:
            return Intents(workspace).edit(unnamed.intent, name=said["name"], description=said["description"])
        found = cluster_intents(workspace)
        clear = Selection(utterances=found.corpus.ids[found.clear_rows(unnamed.cluster)].tolist())
        return Intents(workspace).create(said["name"], clear, description=said["description"])

    def _open(self, kept: dict[str, Any]) -> Iterator[ProposedChange]:
        for key, question in self._questions().items():
            if said := kept.get(key):
                yield ProposedChange(
                    key=key,
                    kind="tidy",
                    proposer=said["proposer"],
                    about=" and ".join(side.name for side in question.sides),
                    says="The same intent" if said["same"] else "Different intents",
                    examples=[side.examples for side in question.sides],
                )
        for key, it in self._unnamed().items():
            if (said := kept.get(key)) and (it.intent is None or not self._is_called(it.intent, said)):
                says = f"{said['name']}: {said['description']}"
                yield ProposedChange(
                    key=key, kind="name", proposer=said["proposer"], about=it.name, says=says, examples=[it.examples]
                )

    def _is_called(self, intent_id: int, said: dict[str, Any]) -> bool:
        """Or was, before a person gave it another name."""
        intent = self._workspace.state().intents[intent_id]
        is_now = intent.name == said["name"] and intent.description == said["description"]
        return is_now or intent.was_called(said["name"])

    def _questions(self) -> dict[str, ClusterQuestion]:
        discovery = cluster_intents(self._workspace).counts.clustering.discovery_id
        return {f"{discovery}/{it.key}": it for it in Tidy(self._workspace).questions(_MOST_QUESTIONS).questions}

    def _unnamed(self) -> dict[str, _Unnamed]:
        """The largest first. The key follows the examples, so a cluster's name still applies once it is drafted."""
        found, unnamed, seen = cluster_intents(self._workspace), {}, set[int | None]()
        for cluster in found.ids:
            intent = found.intent_of.get(cluster)
            if intent in found.drafted_intents - seen or (intent is None and not found.is_chatter(cluster)):
                seen.add(intent)
                examples = typical_examples(found, cluster)
                unnamed[str(short_hash("\n".join(examples)))] = _Unnamed(
                    name=_name_of(found, cluster, intent), intent=intent, cluster=cluster, examples=examples
                )
        return unnamed

    def _masker(self) -> Masker:
        return Masker(True, self._workspace.corpus())

    @property
    def _cache(self) -> Path:
        return self._workspace.own_cache / "language-model"

    def _kept(self) -> dict[str, Any]:
        result = self._workspace.store.results.latest(PROPOSALS)
        return dict(result.payload) if result else {}

    def _keep(self, key: str, asker: Asker, **said: Any) -> None:
        kept = self._kept() | {key: {"proposer": asker.endpoint.model, **said}}
        self._workspace.store.results.publish(PROPOSALS, kept, keep=1)


def _name_of(found: ClusterIntents, cluster: int, intent: int | None) -> str:
    return found.counts.cluster(cluster).name if intent is None else found.state.intents[intent].name


def _summary(asker: Asker, what: str) -> str:
    summary = f"{asker.endpoint.model} {what}, in {counted(asker.made, 'call')}."
    if asker.unusable:
        summary += f" Left out {counted(asker.unusable, 'reply', 'replies')} that did not fit what was asked."
    return summary + (" That is the budget, so ask again for more." if asker.made == asker.calls else "")
