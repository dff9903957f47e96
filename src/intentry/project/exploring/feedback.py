"""Find more: the relevance feedback loop."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from intentry.core.arrays import Bools, Floats, Ints
from intentry.discover.feedback import RelevanceRanker, still_to_find
from intentry.project.corpus import Corpus
from intentry.project.feature_space import feature_space
from intentry.project.filters import Filter
from intentry.project.labelling.labels import Labels, bars_bulk_yes
from intentry.project.learning.descriptions import intent_vectors
from intentry.project.opinions import Origin
from intentry.project.requests import requests_of
from intentry.project.utterances import Family, Page, describe_among, page_of
from intentry.project.workspace import Workspace
from intentry.store.actions import Outcome

_ROUND = 10
_RECENT_EVENTS = 30
_MOST_READ_AT_ONCE = 1000  # utterances, with their families; a larger change was made in bulk

Order = Literal["relevant", "uncertain"]


@dataclass(frozen=True, kw_only=True)
class Query:
    """What is wanted and what is not. What it marks, or the intent already has a yes or no for, is not offered."""

    intent: int | str | None = None
    """While nothing else says what is wanted, its name and description do."""
    yes: Sequence[int] = ()
    """Families, by any member's id, as is `no`."""
    no: Sequence[int] = ()
    like: Sequence[str] = ()
    """Typed sentences, as is `unlike`. One that the log holds is no mark on it: it is offered first."""
    unlike: Sequence[str] = ()
    cluster: int | None = None
    """A hint like a typed sentence: its members guide the ranking, and are still offered."""
    skipped: Sequence[int] = ()
    where: Filter | None = None
    last_round: Sequence[int] = ()
    """The families that were marked last; by default, one's latest yeses and noes for the intent. While most of
    them are yeses, `remaining` is never small."""


@dataclass(frozen=True, kw_only=True)
class Round:
    families: list[Family]
    """Each one's `score` is its relevance, from 0 to 1."""
    above: int
    """The families that `accept_above` would label: of all that are unmarked, if there is no threshold."""
    utterances_above: int
    remaining: int
    """About how many wanted utterances are still unmarked."""
    keep_going: bool = False
    """The last round was mostly yeses, so `remaining` may be far too low."""


@dataclass(frozen=True)
class _Ranking:
    corpus: Corpus
    accepted: Floats
    rejected: Floats
    log: Ints
    """The families that are ranked: those with more than turns that are left out."""
    relevance: Floats
    """Of every family."""
    unmarked: Bools
    acceptable: Bools
    """The unmarked rows, less those that a bulk action passes over."""

    def best_first(self, rows: Bools, threshold: float = 0) -> Ints:
        families = np.flatnonzero((self.corpus.per_family(rows) > 0) & (self.relevance >= threshold))
        return families[np.argsort(-self.relevance[families], kind="stable")]


class Feedback:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def round(
        self, query: Query, *, order: Order = "relevant", threshold: float | None = None, limit: int | None = 10
    ) -> Round:
        """Rank what is unmarked: the most relevant first, cut at any threshold, or those nearest the threshold."""
        ranking = self._rank(query)
        corpus, relevance = ranking.corpus, ranking.relevance
        if order == "uncertain":
            offered = ranking.best_first(ranking.unmarked)
            offered = offered[np.argsort(np.abs(relevance[offered] - (threshold or 0.5)), kind="stable")]
        else:
            offered = ranking.best_first(ranking.unmarked, threshold or 0)
        above, counts = ranking.best_first(ranking.acceptable, threshold or 0), corpus.per_family(ranking.acceptable)
        vectors = feature_space(self._workspace, corpus).family_vectors(log := ranking.log)
        remaining = still_to_find(ranking.accepted, ranking.rejected, _rows(vectors, log), relevance[log], counts[log])
        verdicts = [id_ in query.yes for id_ in query.last_round] or self._latest_verdicts(query.intent)
        yeses = sum(verdicts) / max(1, len(verdicts))
        if keep_going := yeses > 0.5:
            remaining = max(remaining, min(round(2 * _ROUND * yeses), int(counts.sum())))
        return Round(
            families=describe_among(self._workspace, corpus, offered[:limit], ranking.unmarked, relevance),
            above=len(above),
            utterances_above=int(counts[above].sum()),
            remaining=remaining,
            keep_going=keep_going,
        )

    def above(self, query: Query, threshold: float) -> list[int]:
        """The ids of the unmarked families at or over the threshold, most relevant first."""
        return self.page_above(query, threshold).ids

    def page_above(self, query: Query, threshold: float, *, limit: int | None = 0) -> Page:
        """The same, with the `selection` of just the utterances that `accept_above` would label."""
        ranking = self._rank(query)
        above, rows = ranking.best_first(ranking.acceptable, threshold), ranking.acceptable
        return page_of(self._workspace, ranking.corpus, above, rows, ranking.relevance, offset=0, limit=limit)

    def accept_above(self, query: Query, threshold: float, intent: int | str) -> Outcome:
        """Label everything at or over the threshold, in bulk."""
        return Labels(self._workspace).add(self.page_above(query, threshold).selection, intent)

    def _latest_verdicts(self, intent: int | str | None) -> list[bool]:
        """One's last round for the intent, as the history has it, or nothing if there has not been a round lately."""
        if intent is None:
            return []
        log, intent_id = self._workspace.store.events, self._workspace.state().intent(intent).id
        verdicts: list[bool] = []
        for event in log.page(limit=_RECENT_EVENTS, author=self._workspace.actor.author):
            if event.kind == "label" and not event.undone and event.changed <= _MOST_READ_AT_ONCE:
                rows = [after for _, after in log.changes(event.id).get("labels", []) if after]
                verdicts += [it["yes"] for it in rows if (it["intent_id"], it["origin"]) == (intent_id, Origin.READ)]
            if len(verdicts) >= _ROUND:
                return verdicts
        return []

    def _rank(self, query: Query) -> _Ranking:
        workspace, corpus, state = self._workspace, self._workspace.corpus(), self._workspace.state()
        intent = 0 if query.intent is None else state.intent(query.intent).id
        having, refusing = corpus.mask(state.labels.having(intent)), corpus.mask(state.labels.refusing(intent))
        yes = np.union1d(corpus.families(query.yes), corpus.family_of[having])
        no = np.union1d(corpus.families(query.no), corpus.family_of[refusing])
        hinted = yes[:0]
        if query.cluster is not None:
            hinted = np.setdiff1d(corpus.family_of[Filter(cluster=query.cluster).rows(workspace, corpus)], no)
        space = feature_space(workspace, corpus)
        searched = ~requests_of(workspace, corpus, state.labels).left_out
        log = np.flatnonzero(corpus.per_family(searched))
        vectors = space.family_vectors(np.concatenate([log, yes, no]))
        accepted = np.vstack([vectors[np.union1d(yes, hinted)], space.text_vectors(query.like)])
        if intent and not len(accepted):
            accepted = intent_vectors(space, [state.intents[intent]])
        rejected = np.vstack([vectors[np.setdiff1d(no, yes)], space.text_vectors(query.unlike)])
        relevance, of_log = np.zeros(len(vectors), np.float32), _rows(vectors, log)
        relevance[log] = RelevanceRanker().fit(accepted, rejected, of_log).relevance(of_log)
        relevance[corpus.families(_saying(corpus, query.like))] = 1

        marked = corpus.families([*query.yes, *query.no, *query.skipped, *_saying(corpus, query.unlike)])
        unmarked = (query.where or Filter()).rows(workspace, corpus) & searched & ~having & ~refusing
        unmarked[corpus.rows_in(marked)] = False
        acceptable = unmarked.copy()
        for label, ids in state.labels.by_label.items():
            if bars_bulk_yes(label, intent):
                acceptable[corpus.rows_present(ids)] = False
        return _Ranking(corpus, accepted, rejected, log, relevance, unmarked, acceptable)


def _rows(vectors: Floats, families: Ints) -> Floats:
    """Without copying a whole log's."""
    return vectors if len(families) == len(vectors) else vectors[families]


def _saying(corpus: Corpus, sentences: Sequence[str]) -> list[int]:
    """The ids of the utterances that are these very sentences."""
    typed = {text.strip() for text in sentences}
    return [int(corpus.ids[row]) for row, text in enumerate(corpus.texts if typed else ()) if text.strip() in typed]


def similar(
    workspace: Workspace,
    like: Sequence[str],
    unlike: Sequence[str] = (),
    where: Filter | None = None,
    *,
    threshold: float | None = None,
    limit: int | None = 20,
) -> list[Family]:
    """One round of relevance feedback from typed sentences, best first. The sentences themselves are left out."""
    like, unlike = ([texts] if isinstance(texts, str) else texts for texts in (like, unlike))
    query = Query(like=like, unlike=unlike, skipped=_saying(workspace.corpus(), like), where=where)
    return Feedback(workspace).round(query, threshold=threshold, limit=limit).families
