"""Labelled files as examples or as a test set, with no project."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from intentry.core.errors import InputError
from intentry.core.files import cache_folder
from intentry.core.records import LABEL_SEPARATOR, Dataset, Record, name_key
from intentry.formats import ReadOptions, preview, read, stream_texts
from intentry.model.detector import Detector
from intentry.model.examples import Examples
from intentry.model.naming import Level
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


def read_log(paths: Iterable[Path], options: ReadOptions) -> Counter[str]:
    """How often each text is in the unlabelled files. Of the labelled files' `options`, only the encoding is taken
    over, and the text column where the log has one of that name."""
    texts = Counter[str]()
    for path in paths:
        own = ReadOptions(encoding=options.encoding)
        if options.text_column and name_key(options.text_column) in map(name_key, preview(path, own).columns):
            own = replace(own, text_column=options.text_column)
        texts.update(stream_texts(path, own))
    return texts


def records_to_test_on(path: Path, options: ReadOptions, *detectors: Detector) -> list[Record]:
    """A test file's records. An empty label cell means out of scope, but a file with no such cells is refused."""
    records = _records(read(path, options))
    by_domain = any(detector.info.level == Level.DOMAIN for detector in detectors)
    says_something = any(record.intents or record.mark or (by_domain and record.domain) for record in records)
    if records and not says_something and not preview(path, options).guesses.get("label_column"):
        raise InputError(
            f"{path} has no labels to test against. `intentry predict` shows what the model answers. "
            "If it has labels, choose their column.",
            options=["label_column"],
        )
    return records


def examples_in(paths: Iterable[str], options: ReadOptions, language: str | None, **settings: Any) -> Examples:
    """With the value lists that came with the files. `settings` are the other arguments of `Examples.of`."""
    datasets = [dataset for path in paths for dataset in read(path, options)]
    text_settings = TextSettings().for_files(datasets, language=language)
    return Examples.of(_records(datasets), text_settings=text_settings, cache=cache_folder(), **settings)


def _records(datasets: Sequence[Dataset]) -> list[Record]:
    domains = {name_key(it.name): it.domain for dataset in datasets for it in dataset.intents if it.domain}
    return [  # conversation ids may start again in each file
        _placed(
            replace(record, conversation=f"{at}:{record.conversation}") if at and record.conversation else record,
            domains,
        )
        for at, dataset in enumerate(datasets)
        for record in dataset.records
    ]


def _placed(record: Record, domains: Mapping[str, str]) -> Record:
    """With the domains that a file gave its intents, and without a family number, which is another project's."""
    keys = list(map(name_key, record.intents))
    if record.domain or domains.keys().isdisjoint(keys):
        return record if record.family is None else replace(record, family=None)
    names = dict.fromkeys(domains.get(key, intent) for key, intent in zip(keys, record.intents, strict=True))
    return replace(record, domain=LABEL_SEPARATOR.join(names), family=None)
