"""Records turned into what a method learns from: distinct utterances, a label matrix, and an unlabelled log."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

import numpy as np

from intentry.core.arrays import Ints
from intentry.core.errors import InputError, TooFewExamplesError
from intentry.core.progress import note
from intentry.core.records import LABEL_SEPARATOR, Mark, Record, name_key
from intentry.core.wording import counted
from intentry.detect.labels import NO, UNLABELLED, YES, Labels
from intentry.model.encoding import Batch, BatchEncoder

MAX_LOG = 20_000
"""A larger log is sampled: past this it costs encoding time and model size, and teaches little more."""


class Level(StrEnum):
    """What gets a verifier of its own."""

    INTENT = "intent"
    DOMAIN = "domain"


@dataclass(frozen=True, eq=False)
class TrainingSet:
    intents: tuple[str, ...]
    examples: Batch
    labels: Labels
    """YES, NO or UNLABELLED for each example and intent. An out-of-scope example is NO throughout."""
    counts: Ints
    """How many records each example stands for: those with the same text and labels are folded into one."""
    log: Batch
    """Utterances of which nothing is known."""
    seed: int = 0

    @property
    def families(self) -> Ints:
        """A number per example. Members of one family belong on the same side of any split."""
        return numbered(utterance.family for utterance in self.examples.processed)

    def take(self, rows: Ints) -> "TrainingSet":
        """These examples alone, less the intents that none of them has."""
        kept = np.flatnonzero((self.labels[rows] == YES).any(axis=0))
        return replace(
            self,
            intents=tuple(self.intents[column] for column in kept),
            examples=self.examples.take(rows),
            labels=self.labels[np.ix_(rows, kept)],
            counts=self.counts[rows],
        )


def numbered(keys: Iterable[str]) -> Ints:
    """0 for the first key and its repeats, 1 for the next, and so on."""
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)


def domains_of_intents(records: Iterable[Record]) -> dict[str, str]:
    """Intent -> domain, for the intents that are only ever seen in one."""
    seen = defaultdict(set)
    for record in records:
        if record.domain and len(record.intents) == 1:
            seen[record.intents[0]].add(record.domain)
    return {intent: domains.pop() for intent, domains in sorted(seen.items()) if len(domains) == 1}


def at_level(records: Iterable[Record], level: str, domains: Mapping[str, str] | None = None) -> list[Record]:
    """The records as a detector of this level sees them: for domains, each intent gives way to its domain.

    `domains`, a model's `info.domains`, places the records that name an intent but no domain.
    """
    records = list(records)
    if level not in tuple(Level):
        raise InputError(f"There is no level {level!r}. Choose 'intent' or 'domain'.")
    if level == Level.INTENT:
        return records
    if not domains and not any(record.domain for record in records):
        note("No utterance has a domain, so the labels themselves are taken as the domains.")
        return records
    known = {name_key(intent): domain for intent, domain in {**(domains or {}), **domains_of_intents(records)}.items()}

    def domains_of(record: Record) -> tuple[str, ...]:
        cells = [record.domain] if record.domain else [known.get(name_key(name), name) for name in record.intents]
        names = (name.strip() for cell in cells for name in cell.split(LABEL_SEPARATOR))
        return tuple(dict.fromkeys(filter(None, names)))

    # Refusing one intent says nothing of the rest of its domain.
    return [replace(record, intents=domains_of(record), refused=()) for record in records]


def training_set(
    records: Sequence[Record], unlabelled: Iterable[str], reader: BatchEncoder, cache: Path | None, seed: int
) -> tuple[TrainingSet, Ints]:
    """The training set, and each record's row in it, or -1 for one that is no example."""
    names = _intent_names(records)
    columns = {name_key(name): column for column, name in enumerate(names)}
    examples: dict[tuple[str, bytes], int] = {}
    log = dict.fromkeys(text for text in unlabelled if text.strip())
    rows = np.full(len(records), -1, np.int64)
    for position, record in enumerate(records):
        if not _is_usable(record):
            continue
        labels = _labels_of(record, columns)
        if labels.any():
            rows[position] = examples.setdefault((record.text, labels.tobytes()), len(examples))
        else:
            log[record.text] = None

    texts = [text for text, _ in examples]
    labelled = set(texts)
    log_texts = _sample([text for text in log if text not in labelled], seed)
    batch = reader.read_for_training(texts + log_texts, cache)
    training = TrainingSet(
        intents=names,
        examples=batch.take(range(len(texts))),
        labels=np.frombuffer(b"".join(labels for _, labels in examples), np.int8).reshape(len(texts), -1).copy(),
        counts=np.bincount(rows[rows >= 0]),
        log=batch.take(range(len(texts), len(batch))),
        seed=seed,
    )
    return training, rows


def _is_usable(record: Record) -> bool:
    return record.mark is not Mark.IGNORED and bool(record.text.strip())


def _intent_names(records: Sequence[Record]) -> tuple[str, ...]:
    """Each intent under its first spelling, sorted."""
    names: dict[str, str] = {}
    for record in records:
        if _is_usable(record) and record.mark is not Mark.OUT_OF_SCOPE:
            for name in record.intents:
                names.setdefault(name_key(name), name.strip())
    if not names:
        raise TooFewExamplesError(
            f"There is nothing to learn from: of {counted(len(records), 'utterance')}, none has an intent. "
            "Label a few examples of each intent, or name the column of labels with --label-column."
        )
    return tuple(sorted(names.values()))


def _labels_of(record: Record, columns: dict[str, int]) -> Labels:
    labels = np.full(len(columns), UNLABELLED if record.mark is None else NO, np.int8)
    if record.mark is not Mark.OUT_OF_SCOPE:
        for names, answer in ((record.refused, NO), (record.intents, YES)):
            labels[[columns[key] for key in map(name_key, names) if key in columns]] = answer
    return labels


def _sample(texts: list[str], seed: int) -> list[str]:
    if len(texts) <= MAX_LOG:
        return texts
    return [texts[row] for row in np.sort(np.random.default_rng(seed).choice(len(texts), MAX_LOG, replace=False))]
