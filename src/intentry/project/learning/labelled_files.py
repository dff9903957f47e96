"""Training and testing straight from labelled files, with no project."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from intentry.core.errors import InputError
from intentry.core.files import cache_folder
from intentry.core.progress import step
from intentry.core.records import LABEL_SEPARATOR, Dataset, Mark, Record, name_key
from intentry.formats import ReadOptions, preview, read, stream_texts
from intentry.model.detector import Detector
from intentry.model.evaluation.label_doubts import LabelMistake, LabelReview
from intentry.model.evaluation.report import Report
from intentry.model.evaluation.validation import recorded_scores, validate
from intentry.model.training_set import Level, at_level, numbered
from intentry.text.languages import check_language, detect_language
from intentry.text.preprocessor import Preprocessor
from intentry.text.settings import TextSettings

_SQLITE_OPENING = b"SQLite format 3\0"


def is_project(source: str) -> bool:
    """Whether a command's SOURCE is a project, as opposed to a file or folder of utterances."""
    if "://" in source:
        return True
    if not (path := Path(source).expanduser()).is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SQLITE_OPENING)) == _SQLITE_OPENING


def read_log(paths: Iterable[Path], options: ReadOptions) -> list[str]:
    """The distinct texts of unlabelled files. Of the labelled files' `options`, only the encoding is taken over, and
    the text column where the log has one of that name."""
    texts: dict[str, None] = {}
    for path in paths:
        own = ReadOptions(encoding=options.encoding)
        if options.text_column and name_key(options.text_column) in map(name_key, preview(path, own).columns):
            own = replace(own, text_column=options.text_column)
        texts |= dict.fromkeys(stream_texts(path, own))
    return list(texts)


def records_to_test_on(path: Path, options: ReadOptions, *detectors: Detector) -> list[Record]:
    """A test file's records. An empty label cell means out of scope, but a file with no such cells is refused."""
    records = LabelledFiles.read([path], options).records
    by_domain = any(detector.info.level == Level.DOMAIN for detector in detectors)
    says_something = any(record.intents or record.mark or (by_domain and record.domain) for record in records)
    if records and not says_something and not preview(path, options).guesses.get("label_column"):
        raise InputError(
            f"{path} has no labels to test against. Name their column with --label-column, or use "
            "`intentry predict` to see what the model answers."
        )
    return records


@dataclass(frozen=True)
class LabelledFiles:
    """The records of some files, with the language and the value lists that came with them."""

    datasets: list[Dataset]
    records: list[Record]

    @classmethod
    def read(cls, paths: Iterable[str | Path], options: ReadOptions | None = None) -> Self:
        datasets = [dataset for path in paths for dataset in read(path, options)]
        domains = {name_key(it.name): it.domain for dataset in datasets for it in dataset.intents if it.domain}
        return cls(datasets, [_placed(record, domains) for dataset in datasets for record in dataset.records])

    def train(
        self,
        *,
        language: str | None = None,
        level: str = "intent",
        strictness: float | str | None = None,
        hold_out: bool = False,
        seed: int = 0,
        **settings: Any,
    ) -> tuple[Detector, Report | None]:
        """A detector that has learnt from every record and, with `hold_out`, a test as a project's would be.

        `settings` are the other arguments of `Detector.train`.
        """
        text_settings = self._text_settings(language)

        def trained_on(records: Sequence[Record]) -> Detector:
            detector = Detector.train(
                records, level=level, text_settings=text_settings, cache=cache_folder(), seed=seed, **settings
            )
            return detector if strictness is None else detector.with_strictness(strictness)

        with step("Training"):
            detector = trained_on(self.records)
        if not hold_out:
            return detector, None
        spelling = {name_key(intent): intent for intent in detector.intents}
        labelled: list[Record] = []
        undecided: list[Record] = []
        for record in _with_families(at_level(self.records, level), text_settings):
            if record.text.strip() and record.mark is not Mark.IGNORED:
                spelt = replace(record, intents=tuple(spelling.get(name_key(it), it) for it in record.intents))
                (labelled if record.intents or record.mark is Mark.OUT_OF_SCOPE else undecided).append(spelt)
        validation = validate(labelled, undecided, trained_on, seed=seed)
        if validation.report:
            detector = detector.with_scores(recorded_scores(validation.basis, validation.report, detector.strictness))
        return detector, validation.report

    def mistakes(self, *, language: str | None = None, encoder: str | None = None) -> list[LabelMistake]:
        """Labels that verifiers trained on the other rows reject, most doubtful first."""
        with step("Reviewing the labels"):
            scores = Detector.out_of_fold(
                self.records, encoder=encoder, text_settings=self._text_settings(language), cache=cache_folder()
            )
        return LabelReview(self.records, scores).mistakes()

    def _text_settings(self, language: str | None) -> TextSettings:
        code = check_language(language) if language else detect_language([record.text for record in self.records])
        settings = TextSettings(language=code)
        for dataset in self.datasets:
            settings = settings.with_value_lists(dataset.value_lists)
        return settings


def _placed(record: Record, domains: Mapping[str, str]) -> Record:
    """With the domains that a file gave its intents, and without a family number, which is another project's."""
    keys = list(map(name_key, record.intents))
    if record.domain or domains.keys().isdisjoint(keys):
        return record if record.family is None else replace(record, family=None)
    names = dict.fromkeys(domains.get(key, intent) for key, intent in zip(keys, record.intents, strict=True))
    return replace(record, domain=LABEL_SEPARATOR.join(names), family=None)


def _with_families(records: Sequence[Record], settings: TextSettings) -> list[Record]:
    processed = Preprocessor.from_settings(settings).process_all([record.text for record in records])
    families = numbered(utterance.family for utterance in processed).tolist()
    return [replace(record, family=family) for record, family in zip(records, families, strict=True)]
