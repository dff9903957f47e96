"""Proposals to ignore the turns that are no request."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from intentry.core.arrays import Ints
from intentry.core.errors import InputError
from intentry.core.records import Mark
from intentry.discover.non_requests import NonRequest, non_requests
from intentry.project.corpus import Corpus
from intentry.project.labelling.labels import Labels
from intentry.project.memory import remembered
from intentry.project.selection import Selection
from intentry.project.workspace import Workspace
from intentry.store.actions import Outcome

_EXAMPLES = 5


@dataclass(frozen=True, kw_only=True)
class IgnoreProposal:
    kind: NonRequest
    utterances: int
    examples: list[str]
    family_ids: list[int]
    """Largest first."""


def proposals(workspace: Workspace) -> list[IgnoreProposal]:
    corpus = workspace.corpus()
    found = [
        IgnoreProposal(
            kind=kind,
            utterances=int(corpus.sizes[families].sum()),
            examples=[corpus.texts[row] for row in corpus.representatives[families[:_EXAMPLES]]],
            family_ids=corpus.ids[corpus.representatives[families]].tolist(),
        )
        for kind, families in _proposed(workspace, corpus).items()
        if len(families)
    ]
    return sorted(found, key=lambda proposal: -proposal.utterances)


def accept(workspace: Workspace, kinds: Collection[str], keep: Sequence[int]) -> Outcome:
    if unknown := set(kinds) - set(NonRequest):
        raise InputError(f"There is no kind of turn {min(unknown)!r}. Choose from {', '.join(NonRequest)}.")
    corpus = workspace.corpus()
    proposed = _proposed(workspace, corpus)
    families = np.concatenate([np.empty(0, np.int64), *(proposed[NonRequest(kind)] for kind in kinds)])
    ids = corpus.family_ids[np.setdiff1d(families, corpus.families(keep))].tolist()
    return Labels(workspace).mark(Selection(families=ids), Mark.IGNORED)


def _proposed(workspace: Workspace, corpus: Corpus) -> dict[NonRequest, Ints]:
    """Families, largest first. One in which anybody has decided anything is left to them."""

    undecided = corpus.per_family(workspace.state().labels.decided(corpus)) == 0
    return {kind: families[undecided[families]] for kind, families in _by_kind(workspace, corpus).items()}


@remembered
def _by_kind(_: Workspace, corpus: Corpus) -> dict[NonRequest, Ints]:
    texts = [corpus.tokens[row] for row in corpus.representatives]
    kinds = np.array(non_requests(texts, corpus.languages_of(corpus.representatives)), object)
    largest_first = np.argsort(-corpus.sizes, kind="stable")
    return {kind: largest_first[kinds[largest_first] == kind.value] for kind in NonRequest}
