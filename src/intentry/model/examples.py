"""The table of examples. Only here do labels and marks become training targets, and texts features."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Self

import numpy as np
import regex
from scipy import sparse

from intentry.core.arrays import Bools, Ints
from intentry.core.errors import InputError, TooFewExamplesError
from intentry.core.records import Mark, Record, name_key
from intentry.core.wording import counted
from intentry.detect.labels import NO, UNLABELLED, YES, Labels
from intentry.model.encoding import Batch, BatchEncoder
from intentry.model.naming import Level, Naming, domains_of
from intentry.text.encoders.loading import default_encoder, load_encoder
from intentry.text.preprocessor import Preprocessor
from intentry.text.settings import TextSettings

MAX_LOG = 20_000
"""A larger log is sampled: past this it costs encoding time and model size, and teaches little more."""
MAX_INTENTS = 3_000
"""Training holds a few numbers for every example and intent, so its memory grows as their product."""

_WORD_BREAK = regex.compile(r"[_./:-]+|(?<=\p{Ll})(?=\p{Lu})")
_NOT_LETTERS = regex.compile(r"\P{L}+")
_LEAST_LIKENESS = 0.2
"""A name with a lower cosine to its intent's examples is a code, or a word of another language."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Examples:
    """A row for each distinct text and its labels, and beside them the log, of which nothing is known."""

    intents: tuple[str, ...]
    batch: Batch
    labels: Labels
    """YES, NO or UNLABELLED for each row and intent. An out-of-scope row is NO for those that there were."""
    log: Batch
    log_counts: Mapping[str, int]
    """How often each text of the log was said."""
    records: Sequence[Record]
    """Those that the rows stand for, under the names in `intents`."""
    row_of: Ints
    """Each record's row."""
    level: str
    domains: Mapping[str, str]
    descriptions: Mapping[str, str]
    """Of the intents that have one."""
    seed: int

    @classmethod
    def of(
        cls,
        records: Iterable[Record],
        unlabelled: Iterable[str] = (),
        *,
        listed_together: bool = True,
        level: str = Level.INTENT,
        domains: Mapping[str, str] | None = None,
        descriptions: Mapping[str, str] | None = None,
        made_since: Mapping[int, Collection[str]] | None = None,
        encoder: str | None = None,
        text_settings: TextSettings | None = None,
        cache: Path | None = None,
        seed: int = 0,
    ) -> Self:
        """The arguments are those of `Detector.train`. `domains` are those of intents whose records name none.

        Whoever wrote several intents in one record was listing them all, so it is complete. Without `listed_together`
        they may have been given one by one, and say nothing of the rest. An out-of-scope record says nothing of the
        intents that `made_since` has under its id.
        """
        given = list(records)
        domains = {**(domains or {}), **domains_of(given)}
        usable = Naming(level, domains).applied(record for record in given if record.text.strip())
        intents = tuple(sorted({name for record in usable for name in record.intents}))
        if not intents:
            raise TooFewExamplesError(
                f"There is nothing to learn from: of {counted(len(given), 'utterance')}, none has an intent. "
                "Label a few examples of each intent, or choose the column of labels.",
                options=["label_column"],
            )
        if len(intents) > MAX_INTENTS:
            raise InputError(
                f"There are {len(intents):,} {level}s, and the limit is {MAX_INTENTS:,}. Check the column of labels. "
                "If it is right, merge some intents, or train one detector for the domains and one for each domain.",
                options=["label_column"],
            )
        described = {name_key(name): text.strip() for name, text in (descriptions or {}).items()}
        later = _at_level(made_since or {}, level, domains)
        columns = {name: column for column, name in enumerate(intents)}
        rows: dict[tuple[str, bytes], int] = {}
        kept, row_of, log = [], [], Counter(text for text in unlabelled if text.strip())
        for record in usable:
            if listed_together and len(record.intents) > 1:
                record = replace(record, mark=Mark.COMPLETE)
            if (targets := _targets(record, columns, later.get(record.id or 0, ()))).any():
                kept.append(record)
                row_of.append(rows.setdefault((record.text, targets.tobytes()), len(rows)))
            else:
                log[record.text] += 1
        texts = [text for text, _ in rows]
        labelled = set(texts)
        texts += _sampled([text for text in log if text not in labelled], seed)

        settings = text_settings or TextSettings.for_records(given)
        sentence_encoder = load_encoder(encoder or default_encoder(settings.overall_language))
        batch = BatchEncoder(Preprocessor.from_settings(settings), sentence_encoder).encode_all(texts, cache)
        return cls(
            intents=intents,
            batch=batch.take(range(len(rows))),
            labels=np.frombuffer(b"".join(targets for _, targets in rows), np.int8).reshape(len(rows), -1).copy(),
            log=batch.take(range(len(rows), len(batch))),
            log_counts=log,
            records=kept,
            row_of=np.array(row_of),
            level=str(level),
            domains=domains,
            descriptions={name: text for name in intents if (text := described.get(name_key(name)))},
            seed=seed,
        )

    @cached_property
    def counts(self) -> Ints:
        """How many records each row stands for."""
        return np.bincount(self.row_of)

    @cached_property
    def families(self) -> Ints:
        """A number per row. Members of one family belong on the same side of any split."""
        return numbered(utterance.family for utterance in self.batch.processed)

    @property
    def decided(self) -> Bools:
        """The rows that have an intent or are out of scope. The others have only been refused something."""
        said = [bool(record.intents or record.mark) for record in self.records]
        return np.bincount(self.row_of, weights=said) > 0

    def with_descriptions(self) -> Self:
        """With each intent's name and description as further examples of it, in rows after the others."""
        names = [(_WORD_BREAK.sub(" ", name).strip().lower(), name) for name in self.intents]
        described = [(self.descriptions[name], name) for name in self.intents if name in self.descriptions]
        offered = [Record(text, (name,)) for text, name in (*names, *described)]
        # "Cluster 7" and "cluster 8" say nothing.
        letters = [_NOT_LETTERS.sub("", record.text) for record in offered]
        uses = Counter(letters)
        offered = [record for record, key in zip(offered, letters, strict=True) if key and uses[key] == 1]
        batch = self.batch.batch_encoder.encode([record.text for record in offered])
        columns = {name: column for column, name in enumerate(self.intents)}
        labels = np.array([_targets(record, columns) for record in offered], np.int8).reshape(-1, len(columns))
        said = {utterance.family for utterance in self.batch.processed}  # a person's label outranks a name
        kept = np.array([utterance.family not in said for utterance in batch.processed], bool)
        if batch.vectors.shape[1]:
            centres = (sparse.csr_array(self.labels.T == YES) @ self.batch.vectors)[labels.argmax(axis=1)]
            kept &= (centres * batch.vectors).sum(axis=1) > _LEAST_LIKENESS * np.linalg.norm(centres, axis=1)
        added = batch.take(np.flatnonzero(kept))
        return replace(
            self,
            batch=Batch(
                [*self.batch.processed, *added.processed],
                np.vstack([self.batch.vectors, added.vectors]),
                batch.batch_encoder,
            ),
            labels=np.vstack([self.labels, labels[kept]]),
            records=[*self.records, *compress(offered, kept)],
            row_of=np.concatenate([self.row_of, len(self.batch) + np.arange(len(added))]),
        )

    def take(self, rows: Bools) -> Self:
        """These rows alone. Intents that none of them has are dropped, as is the log of the other rows' families."""
        left_out = {utterance.family for utterance in compress(self.batch.processed, ~rows)}
        learnt = (self.labels[rows] == YES).any(axis=0)
        rows = rows & self.labels[:, learnt].any(axis=1)
        return replace(
            self,
            intents=tuple(compress(self.intents, learnt)),
            batch=self.batch.take(np.flatnonzero(rows)),
            labels=self.labels[np.ix_(rows, learnt)],
            log=self.log.take(row for row, each in enumerate(self.log.processed) if each.family not in left_out),
            records=list(compress(self.records, rows[self.row_of])),
            row_of=(np.cumsum(rows) - 1)[self.row_of[rows[self.row_of]]],
        )


def numbered(keys: Iterable[Hashable]) -> Ints:
    """0 for the first key and its repeats, 1 for the next, and so on."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)


def _targets(record: Record, columns: Mapping[str, int], unsaid: Collection[str] = ()) -> Labels:
    targets = np.full(len(columns), NO if record.mark in (Mark.COMPLETE, Mark.OUT_OF_SCOPE) else UNLABELLED, np.int8)
    for names, answer in ((unsaid, UNLABELLED), (record.refused, NO), (record.intents, YES)):
        targets[[columns[name] for name in names if name in columns]] = answer
    return targets


def _at_level(
    intents: Mapping[int, Collection[str]], level: str, domains: Mapping[str, str]
) -> Mapping[int, Collection[str]]:
    if level == Level.INTENT:
        return intents
    return {id_: {domains.get(name, name) for name in names} for id_, names in intents.items()}


def _sampled(log: list[str], seed: int) -> list[str]:
    if len(log) <= MAX_LOG:
        return log
    return [log[row] for row in np.sort(np.random.default_rng(seed).choice(len(log), MAX_LOG, replace=False))]
