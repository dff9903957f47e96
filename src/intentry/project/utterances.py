"""Reading utterances a family at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from intentry.core.arrays import Bools, Floats, Ints
from intentry.core.records import Entity, Mark, Record
from intentry.project.corpus import NO_CONVERSATION, Corpus
from intentry.project.feature_space import feature_space
from intentry.project.filters import Filter
from intentry.project.selection import Selection
from intentry.project.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class Utterance:
    id: int
    text: str
    entities: tuple[Entity, ...]
    intents: list[int]
    refused: list[int]
    mark: Mark | None
    """Out of scope or ignored."""
    disputed: bool
    drafted: bool
    """Its intents are only drafted."""


@dataclass(frozen=True, kw_only=True)
class Family(Utterance):
    """Shown by its representative, whose `id` finds it even after a regrouping. The labels are those of any member.

    Under a search or a filter it stands for the members that match, and `size` counts those.
    """

    size: int
    labelled: int
    conflict: bool
    """Its members are labelled differently."""
    score: float | None = None
    only: list[int] = field(default_factory=list)
    """The members that match, unless all do."""
    left_out: int = 0
    """How many members do not."""


@dataclass(frozen=True)
class Page:
    families: list[Family]
    total: int
    """Families on all pages."""
    utterances: int
    """Their members that match."""
    ids: list[int]
    """The id of every family on all pages, in order."""
    parts: dict[int, list[int]] = field(default_factory=dict)
    """For each of those `ids` whose family matches only in part, the members that do."""

    @property
    def selection(self) -> Selection:
        """Just the utterances that match, on all pages."""
        return Selection(families=self.ids, only=[id_ for part in self.parts.values() for id_ in part])


@dataclass(frozen=True)
class Preview:
    """What a selection holds."""

    families: int
    utterances: int
    doubtful: list[Family]
    """The ones least like the rest, most doubtful first."""


@dataclass(frozen=True)
class Turn:
    text: str
    speaker: str | None
    """None for the other party."""
    current: bool


class Utterances:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def families(self, ids: Iterable[int], *, only: Iterable[int] = ()) -> list[Family]:
        """The families of these utterances, in the same order, each shown by the member that was asked for.
        `only` narrows them, as in a `Selection`."""
        corpus = self._workspace.corpus()
        parts = corpus.rows(only)
        rows = ~np.isin(corpus.family_of, corpus.family_of[parts])
        rows[parts] = True
        return _shown_by(self._workspace, corpus, corpus.rows(ids), None, rows)

    def browse(self, where: Filter | None = None, *, offset: int = 0, limit: int = 50) -> Page:
        """The utterances that pass the filter, by family, largest first."""
        corpus = self._workspace.corpus()
        rows = (where or Filter()).rows(self._workspace, corpus)
        counts = corpus.per_family(rows)
        ranked = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        return page_of(self._workspace, corpus, ranked, rows, offset=offset, limit=limit)

    def members(self, family: int, *, offset: int = 0, limit: int = 200) -> list[Utterance]:
        corpus = self._workspace.corpus()
        return self.get(corpus.ids[corpus.members(corpus.families([family])[0])[offset:][:limit]].tolist())

    def get(self, ids: Iterable[int]) -> list[Utterance]:
        """These utterances, each alone."""
        corpus, labels = self._workspace.corpus(), self._workspace.state().labels
        rows = corpus.rows(ids).tolist()
        processed = self._workspace.preprocessor().process_all([corpus.texts[row] for row in rows])
        return [
            Utterance(
                id=(utterance_id := int(corpus.ids[row])),
                text=made.text,
                entities=made.entities,
                intents=sorted((label := labels.of(utterance_id)).intents),
                refused=sorted(label.refused),
                mark=label.answer[1],
                disputed=label.disputed,
                drafted=label.drafted,
            )
            for row, made in zip(rows, processed, strict=True)
        ]

    def preview(self, selection: Selection, *, doubtful: int = 12) -> Preview:
        corpus = self._workspace.corpus()
        ids = selection.ids(corpus)
        families = np.unique(corpus.families(ids))
        vectors = feature_space(self._workspace, corpus).family_vectors(families)[families]
        farthest = np.argsort(vectors @ vectors.sum(axis=0), kind="stable")[:doubtful]
        rows = corpus.mask(np.array(ids, np.int64))
        return Preview(len(families), len(ids), describe_among(self._workspace, corpus, families[farthest], rows))

    def context(self, utterance: int, *, around: int = 2) -> list[Turn]:
        """The turns around an utterance, or none if it came from no conversation."""
        corpus = self._workspace.corpus()
        conversation = corpus.conversation_of[corpus.rows([utterance])[0]]
        ids = [utterance] if conversation == NO_CONVERSATION else corpus.ids[corpus.turns(conversation)].tolist()
        near = ids[max(0, ids.index(utterance) - around) : ids.index(utterance) + around + 1]
        turns = [
            Turn(
                text,
                (record.speaker or "customer") if record else None,
                current=bool(record and record.id == utterance),
            )
            for text, record in both_sides(self._workspace, near)
        ]
        return turns if len(turns) > 1 else []


def both_sides(workspace: Workspace, ids: Sequence[int]) -> Iterator[tuple[str, Record | None]]:
    """What was said, in order: these utterances with their records, and the other party's turns with none."""
    records = workspace.store.utterances.details(ids)
    for record in map(records.__getitem__, ids):
        if record.prompt:
            yield record.prompt, None
        yield record.text, record
        if record.closing and record.id == ids[-1]:
            yield record.closing, None


def page_of(
    workspace: Workspace,
    corpus: Corpus,
    ranked: Ints,
    rows: Bools,
    scores: Floats | None = None,
    *,
    offset: int,
    limit: int | None,
) -> Page:
    """A slice of ranked families, each standing for its members among `rows`."""
    shown, counts = corpus.shown_among(rows)[ranked], corpus.per_family(rows)[ranked]
    parts = {
        int(corpus.ids[row]): corpus.ids[_members_among(corpus, row, rows)].tolist()
        for row in shown[counts < corpus.sizes[ranked]].tolist()
    }
    families = _shown_by(workspace, corpus, shown[offset:][:limit], scores, rows)
    return Page(families, len(ranked), int(counts.sum()), corpus.ids[shown].tolist(), parts)


def describe_among(
    workspace: Workspace, corpus: Corpus, families: Ints, rows: Bools, scores: Floats | None = None
) -> list[Family]:
    """Like `describe`, but each family stands for its members among `rows`, and is shown by one of them."""
    return _shown_by(workspace, corpus, corpus.shown_among(rows)[families], scores, rows)


def describe(
    workspace: Workspace,
    corpus: Corpus,
    families: Ints,
    scores: Floats | None = None,
    shown_by: Ints | None = None,
    among: Bools | None = None,
) -> list[Family]:
    """Families, given by position, as people see them. For every family of the corpus, `scores` has its score and
    `shown_by` the row to show in place of its representative. Each stands for its members `among` some rows."""
    shown = (corpus.representatives if shown_by is None else shown_by)[families]
    return _shown_by(workspace, corpus, shown, scores, among)


def _members_among(corpus: Corpus, row: int, rows: Bools | None) -> Ints:
    members = corpus.members(corpus.family_of[row])
    return members if rows is None else members[rows[members]]


def _shown_by(
    workspace: Workspace, corpus: Corpus, shown: Ints, scores: Floats | None, among: Bools | None = None
) -> list[Family]:
    labels, rows, families = workspace.state().labels, shown.tolist(), corpus.family_of[shown]
    processed = workspace.preprocessor().process_all([corpus.texts[row] for row in rows])
    described = []
    for family, row, made in zip(families.tolist(), rows, processed, strict=True):
        ids = corpus.ids[_members_among(corpus, row, among)].tolist()
        left_out, of_members = int(corpus.sizes[family]) - len(ids), [labels.of(id_) for id_ in ids]
        distinct = {id(label): label for label in of_members}.values()
        marks = sorted(label.mark for label in distinct if label.mark and label.dismissed)
        described.append(
            Family(
                id=int(corpus.ids[row]),
                text=made.text,
                entities=made.entities,
                intents=sorted({intent for label in distinct for intent in label.intents}),
                refused=sorted({intent for label in distinct for intent in label.refused}),
                mark=marks[0] if marks else None,
                disputed=any(label.disputed for label in distinct),
                drafted=any(label.drafted for label in distinct) and not any(it.by_people.intents for it in distinct),
                size=len(of_members),
                labelled=sum(label.decided for label in of_members),
                conflict=len({label.answer for label in distinct if label.by_people.decided and not label.disputed})
                > 1,
                score=None if scores is None else float(scores[family]),
                only=ids if left_out else [],
                left_out=left_out,
            )
        )
    return described
