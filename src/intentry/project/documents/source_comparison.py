"""Sets two of a project's sources side by side."""

from collections import defaultdict
from dataclasses import replace
from datetime import date

import numpy as np

from intentry.core.arrays import Bools, Floats, Ints
from intentry.core.errors import InputError, TooFewExamplesError
from intentry.core.progress import step
from intentry.core.records import Mark, SourceKind
from intentry.discover.granularity import choose_count
from intentry.discover.naming import Namer
from intentry.discover.semantic import semantic_tree
from intentry.model.detector import Detector
from intentry.project.documents.masker import Masker
from intentry.project.feature_space import feature_space
from intentry.project.learning.runs import Runs
from intentry.project.requests import Shares, requests_of
from intentry.project.workspace import Workspace
from intentry.report.comparison import Comparison, Shift, Side, by_change, is_new, shift

_EXAMPLES = 4


def compare_sources(
    workspace: Workspace, first: int | str | None, second: int | str | None, hide: Masker
) -> Comparison:
    return _Comparer(workspace, _chosen(workspace, first, second), hide).compare()


def _chosen(workspace: Workspace, first: int | str | None, second: int | str | None) -> tuple[list[int], list[int]]:
    """The ids of each side's sources: those named, or else the last two that brought traffic."""
    state = workspace.state()
    if first is None and second is None:
        filled = np.unique(workspace.corpus().source_ids).tolist()
        traffic = [id_ for id_ in filled if state.sources[id_].kind == SourceKind.TRAFFIC]
        if len(traffic) < 2:
            raise TooFewExamplesError("A comparison needs two sources of traffic. Import another log first.")
        return traffic[-2:-1], traffic[-1:]
    if first is None or second is None:
        raise InputError("Name both sources to compare, or neither for the last two.")
    earlier, later = state.source_ids(first), state.source_ids(second)
    if set(earlier) & set(later):
        listed = ", ".join(f"{source.id} ({source.name})" for source in state.sources.values())
        raise InputError(f"A source cannot be compared with itself. Give two of these ids: {listed}.")
    return earlier, later


class _Comparer:
    def __init__(self, workspace: Workspace, sides: tuple[list[int], list[int]], hide: Masker) -> None:
        self._workspace, self._hide = workspace, hide
        self._corpus, self._state = corpus, state = workspace.corpus(), workspace.state()
        self._shares = [Shares(requests_of(workspace, corpus), np.isin(corpus.source_ids, ids)) for ids in sides]
        self._first, self._second = (shares.rows for shares in self._shares)
        self._sides = [
            Side(state.sources[ids[0]].name, int(shares.rows.sum()), shares.basis)
            for ids, shares in zip(sides, self._shares, strict=True)
        ]
        if empty := [side.name for side in self._sides if not side.utterances]:
            raise TooFewExamplesError(f"{empty[0]} added no utterances that count. Compare another source.")
        self._families = np.unique(corpus.family_of[self._first | self._second])

    def compare(self) -> Comparison:
        detector = Runs(self._workspace).detector()
        answers, rejected = self._answers(detector) if detector else self._labels()
        answered = np.logical_or.reduce([rejected, *answers.values()])
        doubt = self._chance_of_rejection(detector) if detector else np.zeros(len(answered), np.float32)
        shares = (self._shift(name, rows * (1 - doubt), answered) for name, rows in answers.items())
        comparable = (answered & self._first).any() and (answered & self._second).any()
        rejections = self._shift("Rejected" if detector else "Out of scope", np.maximum(rejected, doubt), answered)
        return Comparison(
            project=self._workspace.name,
            date=date.today(),
            first=self._sides[0],
            second=self._sides[1],
            by_detector=detector is not None,
            intents=by_change(shares) if comparable else (),
            rejections=replace(rejections, examples=self._commonest(rejected)),
            unlabelled=self._shift("Unlabelled", ~answered),
            new_clusters=self._new_clusters(),
        )

    def _answers(self, detector: Detector) -> tuple[dict[str, Bools], Bools]:
        """The rows that the detector gives each intent, and those that it rejects."""
        corpus = self._corpus
        given: dict[str, Bools] = defaultdict(lambda: np.zeros(corpus.family_count, bool))
        rejected = np.zeros(corpus.family_count, bool)
        predictions = detector.stream(corpus.texts[row] for row in corpus.representatives[self._families])
        with step("Answering", len(self._families)) as advance:
            for family, prediction in zip(self._families, predictions, strict=True):
                rejected[family] = not prediction.intents
                for name in prediction.intents:
                    renamed = self._state.find_intent(name)
                    given[renamed.name if renamed else name][family] = True
                advance(1)
        return {name: families[corpus.family_of] for name, families in given.items()}, rejected[corpus.family_of]

    def _chance_of_rejection(self, detector: Detector) -> Floats:
        """For each row, the chance that the detector would have rejected it, had it not been trained on it.

        It accepts whatever it was taught, so a labelled month would otherwise look better than the next one. A row
        with others in its family would have been known from those.
        """
        corpus = self._corpus
        alone = np.flatnonzero(self._state.labels.decided(corpus) & (corpus.sizes[corpus.family_of] == 1))
        taught = alone[detector.trained_on([corpus.texts[row] for row in alone])]
        ids = set(corpus.ids[taught].tolist())
        tested = [not row.intents for row in Runs(self._workspace).log().rows if row.id in ids]
        chance = np.zeros(len(corpus), np.float32)
        chance[taught] = sum(tested) / max(len(tested), 1)
        return chance

    def _labels(self) -> tuple[dict[str, Bools], Bools]:
        corpus, labels, either = self._corpus, self._state.labels, self._first | self._second
        given = {intent.name: corpus.mask(labels.having(intent.id)) for intent in self._state.intents.values()}
        present = {name: rows for name, rows in given.items() if (rows & either).any()}
        return present, corpus.mask(labels.marked(Mark.OUT_OF_SCOPE))

    def _new_clusters(self) -> tuple[Shift, ...]:
        """Both sources are clustered together afresh, since the project's clusters may be older than the second."""
        corpus, families = self._corpus, self._families
        points = feature_space(self._workspace, corpus).points(families)
        tree = semantic_tree(points)
        cut = tree.cut(choose_count(tree, points))
        groups = [np.flatnonzero(cut == cluster) for cluster in np.unique(cut)]
        groups = [group for group in groups if is_new(self._shift("", self._rows_of(families[group])))]

        rows = corpus.representatives[families]
        namer = Namer([corpus.tokens[row] for row in rows], corpus.sizes[families], corpus.languages_of(rows))
        found = []
        for group, described in zip(groups, namer.describe(groups), strict=True):
            name = self._hide.name(described.name, [corpus.texts[row] for row in rows[group]])
            members = self._rows_of(families[group])
            found.append(replace(self._shift(name, members), examples=self._commonest(members)))
        return by_change(found)

    def _rows_of(self, families: Ints) -> Bools:
        return np.isin(self._corpus.family_of, families)

    def _shift(self, name: str, rows: Bools | Floats, among: Bools | None = None) -> Shift:
        """`rows` may be chances. With `among`, the shares are of the conversations that have one of those rows."""
        first, second = (round(shares.expected(rows.astype(np.float32))) for shares in self._shares)
        totals = [shares.basis.total if among is None else shares.count(among) for shares in self._shares]
        return shift(name, (first, second), (totals[0], totals[1]))

    def _commonest(self, rows: Bools) -> tuple[str, ...]:
        """One utterance of the second source from each of the largest families among `rows`."""
        later = np.flatnonzero(rows & self._second)
        _, first, sizes = np.unique(self._corpus.family_of[later], return_index=True, return_counts=True)
        largest = later[first[np.argsort(-sizes, kind="stable")[:_EXAMPLES]]]
        return tuple(self._hide(self._corpus.texts[row]) for row in largest)
