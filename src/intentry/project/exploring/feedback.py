"""Find more: the relevance feedback loop."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from intentry.core.arrays import Floats, Ints
from intentry.discover.feedback import RelevanceRanker, expected_relevant
from intentry.project.corpus import Corpus
from intentry.project.feature_space import feature_space
from intentry.project.filters import Filter
from intentry.project.labelling.labels import Labels
from intentry.project.selection import Selection
from intentry.project.utterances import Family, describe
from intentry.project.workspace import Workspace
from intentry.store.actions import Outcome

Order = Literal["relevant", "uncertain"]


@dataclass(frozen=True, kw_only=True)
class Query:
    """What is wanted and what is not. Whatever it names, or the intent already has a yes or no for, is not offered."""

    intent: int | str | None = None
    yes: Sequence[int] = ()
    """Families, by any member's id, as is `no`."""
    no: Sequence[int] = ()
    like: Sequence[str] = ()
    """Typed sentences, as is `unlike`."""
    unlike: Sequence[str] = ()
    cluster: int | None = None
    """A hint like a typed sentence: its members guide the ranking, and are still offered."""
    skipped: Sequence[int] = ()
    where: Filter | None = None


@dataclass(frozen=True, kw_only=True)
class Round:
    families: list[Family]
    """Each one's `score` is its relevance, from 0 to 1."""
    above: int
    """Unmarked families at or over the threshold, or all of them if there is none."""
    utterances_above: int
    remaining: int
    """About how many wanted utterances are still unmarked."""


class Feedback:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def round(
        self, query: Query, *, order: Order = "relevant", threshold: float | None = None, limit: int | None = 10
    ) -> Round:
        """Rank what is unmarked: the most relevant first, cut at any threshold, or those nearest the threshold."""
        corpus = self._workspace.corpus()
        ranked, relevance = self._rank(corpus, query)
        above = ranked[relevance[ranked] >= (threshold or 0)]
        offered = above
        shown_by = corpus.shown_among(query.where.rows(self._workspace, corpus)) if query.where else None
        if order == "uncertain":
            offered = ranked[np.argsort(np.abs(relevance[ranked] - (threshold or 0.5)), kind="stable")]
        return Round(
            families=describe(self._workspace, corpus, offered[:limit], relevance, shown_by),
            above=len(above),
            utterances_above=int(corpus.sizes[above].sum()),
            remaining=expected_relevant(np.repeat(relevance[ranked], corpus.sizes[ranked])),
        )

    def above(self, query: Query, threshold: float) -> list[int]:
        """The ids of the unmarked families at or over the threshold, most relevant first."""
        corpus = self._workspace.corpus()
        ranked, relevance = self._rank(corpus, query)
        ids: list[int] = corpus.ids[corpus.representatives[ranked[relevance[ranked] >= threshold]]].tolist()
        return ids

    def accept_above(self, query: Query, threshold: float, intent: int | str) -> Outcome:
        """Label everything at or over the threshold, in bulk."""
        return Labels(self._workspace).add(Selection(families=self.above(query, threshold)), intent)

    def _rank(self, corpus: Corpus, query: Query) -> tuple[Ints, Floats]:
        workspace, state = self._workspace, self._workspace.state()
        yes, no = corpus.families(query.yes), corpus.families(query.no)
        if query.intent is not None:
            intent = state.intent(query.intent).id
            yes = np.union1d(yes, corpus.family_of[corpus.rows_present(state.labels.having(intent))])
            no = np.union1d(no, corpus.family_of[corpus.rows_present(state.labels.refusing(intent))])
        hinted = yes[:0]
        if query.cluster is not None:
            hinted = np.setdiff1d(corpus.family_of[Filter(cluster=query.cluster).rows(workspace, corpus)], no)
        space = feature_space(workspace, corpus)
        vectors = space.family_vectors()
        accepted = np.vstack([vectors[np.union1d(yes, hinted)], space.text_vectors(query.like)])
        rejected = np.vstack([vectors[np.setdiff1d(no, yes)], space.text_vectors(query.unlike)])
        relevance = RelevanceRanker().fit(accepted, rejected, vectors).relevance(vectors)

        unmarked = corpus.per_family((query.where or Filter()).rows(workspace, corpus)) > 0
        unmarked[np.concatenate([yes, no, corpus.families(query.skipped), self._typed(corpus, query)])] = False
        families = np.flatnonzero(unmarked)
        return families[np.argsort(-relevance[families], kind="stable")], relevance

    def _typed(self, corpus: Corpus, query: Query) -> Ints:
        """A sentence copied from the log is a mark on it."""
        typed = {text.strip() for text in (*query.like, *query.unlike)}
        return corpus.family_of[
            [row for row, text in enumerate(corpus.texts if typed else ()) if text.strip() in typed]
        ]


def similar(
    workspace: Workspace,
    like: Sequence[str],
    unlike: Sequence[str] = (),
    where: Filter | None = None,
    *,
    threshold: float | None = None,
    limit: int | None = 20,
) -> list[Family]:
    """One round of relevance feedback from typed sentences, best first."""
    like, unlike = ([texts] if isinstance(texts, str) else texts for texts in (like, unlike))
    return (
        Feedback(workspace)
        .round(Query(like=like, unlike=unlike, where=where), threshold=threshold, limit=limit)
        .families
    )
