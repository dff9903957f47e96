"""Testing a detector, or another bot's recorded answers, on labelled records."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from intentry.core.arrays import Bools, Floats
from intentry.core.errors import InputError, TooFewExamplesError
from intentry.core.partitions import partitions
from intentry.core.progress import step
from intentry.core.records import LABEL_SEPARATOR, Record, name_key
from intentry.core.wording import counted
from intentry.model.evaluation.answers import Answers
from intentry.model.evaluation.report import Basis
from intentry.model.evaluation.scoring import ScoredTest
from intentry.model.info import ModelInfo
from intentry.model.naming import Level, Naming

_ROWS_A_STEP = 512
_FALLBACKS = frozenset(
    {"amazon.fallbackintent", "default fallback intent", "fallbackintent", "irrelevant", "nlu_fallback", "none"}
    | {"fallback", "no_match", "out of scope", "out_of_scope"}
)
"""What bot platforms log when they recognise nothing."""


class Tested(Protocol):
    """What a test asks of a detector."""

    @property
    def intents(self) -> tuple[str, ...]: ...
    @property
    def info(self) -> ModelInfo: ...
    @property
    def strictness(self) -> float: ...
    @property
    def intent_strictness(self) -> Mapping[str, float]: ...
    def probabilities(self, texts: Iterable[str]) -> Floats: ...
    def trained_on(self, texts: Iterable[str]) -> Bools: ...


class TestSet:
    """Labelled records, made ready for the detectors that will be tested on them: at their level, in their spelling."""

    def __init__(
        self, records: Iterable[Record], *detectors: Tested, basis: Basis = Basis.TEST_SET, complete: bool = True
    ) -> None:
        levels = {detector.info.level for detector in detectors} or {Level.INTENT}
        if len(levels) > 1:
            raise InputError("One model finds intents and the other domains. Compare models of the same level.")
        domains = {intent: domain for detector in detectors for intent, domain in detector.info.domains.items()}
        self._naming = Naming(levels.pop(), domains, [name for detector in detectors for name in detector.intents])
        self.records, self.basis, self.complete = self._naming.applied(records), basis, complete
        if not self.records:
            raise TooFewExamplesError("There is nothing to test on. Give utterances with their labels.")
        self.extent = counted(len(self.records), "utterance")
        """What it holds, in words."""
        self._labels = tuple(dict.fromkeys(name for record in self.records for name in record.intents))
        known = self._naming.known
        if basis is Basis.TEST_SET and known and self._labels and set(known).isdisjoint(self._labels):
            raise InputError(
                f"None of the labels (such as {self._labels[0]!r}) is one that the model knows (such as "
                f"{known[0]!r}). Check that the model and the file belong together, or choose the column of labels.",
                options=["label_column"],
            )

    def score(self, detector: Tested) -> ScoredTest:
        return self.score_in_parts([(detector, self.records)])

    def score_in_parts(self, parts: Iterable[tuple[Tested, Sequence[Record]]]) -> ScoredTest:
        """One test, in which each detector answers some of the records."""
        tested: list[Record] = []
        answers, overlap = [], 0
        with step("Testing", len(self.records)) as advance:
            for detector, records in parts:
                for some in partitions(records, _ROWS_A_STEP):
                    texts, intents = [record.text for record in some], self._naming.spelt(detector.intents)
                    own = detector.intent_strictness
                    own = dict(zip(self._naming.spelt(tuple(own)), own.values(), strict=True))
                    answers.append(
                        Answers.from_probabilities(intents, detector.probabilities(texts), detector.strictness, own)
                    )
                    overlap += int(detector.trained_on(texts).sum())
                    advance(len(some))
                tested += records
        return ScoredTest(Answers.joined(answers), tested, self.basis, complete=self.complete, overlap=overlap)

    def score_column(self, column: str) -> ScoredTest:
        """Score the answers that another bot left in a column. An empty cell or a fallback intent is a rejection."""
        titles = {name_key(title): title for record in self.records for title in record.columns}
        if (title := titles.get(name_key(column))) is None:
            others = f"Its other columns are: {', '.join(titles.values())}." if titles else "It has no others."
            raise InputError(f"The file has no column {column!r} beside its texts and labels. {others}")
        nothing = (_FALLBACKS - set(map(name_key, self._labels))) | {""}
        cells = (record.columns.get(title, "").split(LABEL_SEPARATOR) for record in self.records)
        answers = [self._naming.spelt(name for name in cell if name_key(name) not in nothing) for cell in cells]
        return ScoredTest(Answers.from_names(answers, self._labels), self.records, self.basis, complete=self.complete)
