"""Testing a detector, or another bot's recorded answers, on labelled records."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from intentry.core.errors import InputError, TooFewExamplesError
from intentry.core.partitions import partitions
from intentry.core.progress import step
from intentry.core.records import LABEL_SEPARATOR, Mark, Record, name_key
from intentry.model.evaluation.answers import Answers
from intentry.model.evaluation.comparison import AnswerComparison, compare
from intentry.model.evaluation.report import Report
from intentry.model.evaluation.scoring import ScoredTest
from intentry.model.training_set import at_level

if TYPE_CHECKING:
    from intentry.model.detector import Detector

_ROWS_A_STEP = 512
_FALLBACKS = frozenset(
    {"amazon.fallbackintent", "default fallback intent", "fallbackintent", "irrelevant", "nlu_fallback", "none"}
    | {"fallback", "no_match", "out of scope", "out_of_scope"}
)
"""What bot platforms log when they recognise nothing."""


def evaluate(detector: "Detector", records: Iterable[Record], *, complete: bool = True) -> Report:
    """Score a detector on labelled records, of which one with no intent is out of scope.

    Pass `complete=False` if a record may have intents that nobody has labelled yet. A further intent in an answer is
    then unverified, not wrong, unless the record refuses it.
    """
    return TestSet(records, detector, complete=complete).sat_by(detector).report()


def compare_detectors(before: "Detector", after: "Detector", records: Iterable[Record]) -> AnswerComparison:
    """What `after` answers better and worse than `before`, and whether the difference is more than noise."""
    exam = TestSet(records, before, after)
    return compare(exam.sat_by(before), exam.sat_by(after))


def answers_of(detector: "Detector", texts: Sequence[str]) -> Answers:
    parts = [detector.probabilities([])]
    with step("Testing", len(texts)) as advance:
        for part in partitions(texts, _ROWS_A_STEP):
            parts.append(detector.probabilities(part))
            advance(len(part))
    return Answers.from_probabilities(detector.intents, np.concatenate(parts), detector.strictness)


class TestSet:
    """Labelled records, made ready for the detectors that will be tested on them: at their level, in their spelling."""

    def __init__(self, records: Iterable[Record], *detectors: "Detector", complete: bool = True) -> None:
        levels = {detector.info.level for detector in detectors} or {"intent"}
        if len(levels) > 1:
            raise InputError("One model finds intents and the other domains. Compare models of the same --level.")
        domains = {intent: domain for detector in detectors for intent, domain in detector.info.domains.items()}
        self.complete = complete
        self._spellings: dict[str, str] = {}
        known = self._spelt(name for detector in detectors for name in detector.intents)
        self.records = [
            replace(
                record,
                intents=() if record.mark is Mark.OUT_OF_SCOPE else self._spelt(record.intents),
                refused=self._spelt(record.refused),
            )
            for record in at_level(records, levels.pop(), domains)
            if record.mark is not Mark.IGNORED
        ]
        if not self.records:
            raise TooFewExamplesError("There is nothing to test on. Give utterances with their labels.")
        self._labels = tuple(dict.fromkeys(name for record in self.records for name in record.intents))
        if known and self._labels and set(known).isdisjoint(self._labels):
            raise InputError(
                f"None of the labels (such as {self._labels[0]!r}) is one that the model knows (such as "
                f"{known[0]!r}). Check that the model and the file belong together, or choose the --label-column."
            )

    def sat_by(self, detector: "Detector") -> ScoredTest:
        texts = [record.text for record in self.records]
        answers = replace(answers_of(detector, texts), intents=self._spelt(detector.intents))
        return ScoredTest(answers, self.records, complete=self.complete, overlap=int(detector.trained_on(texts).sum()))

    def answered_in(self, column: str) -> ScoredTest:
        """Mark the answers that another bot left in a column. An empty cell or a fallback intent is a rejection."""
        titles = {name_key(title): title for record in self.records for title in record.columns}
        if (title := titles.get(name_key(column))) is None:
            others = f"Its other columns are: {', '.join(titles.values())}." if titles else "It has no others."
            raise InputError(f"The file has no column {column!r} beside its texts and labels. {others}")
        nothing = (_FALLBACKS - set(map(name_key, self._labels))) | {""}
        cells = (record.columns.get(title, "").split(LABEL_SEPARATOR) for record in self.records)
        answers = [self._spelt(name for name in cell if name_key(name) not in nothing) for cell in cells]
        return ScoredTest(Answers.from_names(answers, self._labels), self.records, complete=self.complete)

    def _spelt(self, names: Iterable[str]) -> tuple[str, ...]:
        """Each name as it was first spelt, since case and outer spaces make no other intent."""
        return tuple(dict.fromkeys(self._spellings.setdefault(name_key(name), name.strip()) for name in names))
