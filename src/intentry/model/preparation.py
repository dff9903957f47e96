"""Everything that comes before a method's `fit`: the language, the encoder, the training set, and its description."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from intentry.core.arrays import Ints
from intentry.core.records import Record
from intentry.detect.labels import NO, YES
from intentry.model.encoding import BatchEncoder
from intentry.model.evaluation.out_of_fold import OutOfFold, cross_validated
from intentry.model.info import ModelInfo, text_hashes
from intentry.model.methods import TrainingMethod, make_method, method_entry
from intentry.model.training_set import TrainingSet, at_level, domains_of_intents, training_set
from intentry.text.encoders.loading import NO_ENCODER, default_encoder, load_encoder
from intentry.text.languages import detect_language
from intentry.text.preprocessor import Preprocessor
from intentry.text.settings import TextSettings


@dataclass(frozen=True, eq=False)
class Prepared:
    method: TrainingMethod
    training: TrainingSet
    rows: Ints
    """Each record's row in `training`, or -1."""
    info: ModelInfo
    hashes: Ints

    def out_of_fold(self) -> OutOfFold:
        scored = self.rows >= 0
        probabilities = cross_validated(self.method, self.training)[self.rows] * scored[:, None]
        return OutOfFold(self.training.intents, probabilities, scored)


def prepare(
    records: Iterable[Record],
    unlabelled: Iterable[str],
    method: str,
    options: Mapping[str, Any],
    level: str,
    encoder: str | None,
    text_settings: TextSettings | None,
    cache: Path | None,
    seed: int,
) -> Prepared:
    learner = make_method(method, options)
    records = list(records)
    domains = domains_of_intents(records)
    records = at_level(records, level)
    settings = text_settings or TextSettings(language=detect_language([record.text for record in records]))
    name = (encoder or default_encoder(settings.language)) if method_entry(method).uses_encoder else NO_ENCODER
    reader = BatchEncoder(Preprocessor.from_settings(settings), load_encoder(name))
    training, rows = training_set(records, unlabelled, reader, cache, seed)
    sizes = training.counts @ (training.labels == YES)
    info = ModelInfo(
        method=method,
        options=dict(options),
        level=str(level),
        language=settings.language,
        encoder=reader.encoder.name if reader.encoder else NO_ENCODER,
        encoder_checksum=reader.encoder.checksum if reader.encoder else None,
        domains=domains,
        seed=seed,
        intentry_version=version("intentry"),
        examples=int(training.counts.sum()),
        out_of_scope=int(training.counts[(training.labels == NO).all(axis=1)].sum()),
        unlabelled=len(training.log),
        examples_per_intent=dict(zip(training.intents, sizes.tolist(), strict=True)),
    )
    hashes = np.unique(text_hashes(record.text for record, row in zip(records, rows, strict=True) if row >= 0))
    return Prepared(learner, training, rows, info, hashes)
