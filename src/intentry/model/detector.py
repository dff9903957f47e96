"""The detector: trained on records, asked about text, kept as a folder."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np

from intentry.core.arrays import Bools, Floats, Ints
from intentry.core.errors import InputError, NotFoundError
from intentry.core.partitions import map_partitions
from intentry.core.records import MAX_UTTERANCE_LENGTH, Record
from intentry.detect.labels import NO, YES
from intentry.model import folder
from intentry.model.encoding import BatchEncoder
from intentry.model.evaluation.report import Report
from intentry.model.evaluation.testing import TestSet
from intentry.model.examples import Examples
from intentry.model.explanation import explain
from intentry.model.info import ModelInfo, model_id, text_hashes
from intentry.model.methods import (
    Saved,
    Scorer,
    encoder_for,
    make_method,
    restore_scorer,
    scorer_name,
    shown_probabilities,
    shown_reading,
)
from intentry.model.prediction import Explanation, IntentSpan, Prediction
from intentry.model.strictness import DECIMALS, LEVELS, chosen, needed, parse_strictness, rivals, strictness_for
from intentry.text.encoders.loading import NO_ENCODER, load_same_encoder
from intentry.text.preprocessor import Preprocessor
from intentry.text.settings import TextSettings

PARTITION = 512
_TOP_SCORES = 5


@dataclass(frozen=True, eq=False, kw_only=True)
class Detector:
    """Finds every intent in an utterance, or says that there is none.

    Make one with `train` or `load`. It never changes afterwards, so threads can share it.

        detector = Detector.load("model")
        detector.predict(["pay my bill and close the account"])[0].intents
    """

    intents: tuple[str, ...]
    """What it can answer, sorted. At the domain level, these are domains."""
    info: ModelInfo
    """Its settings, the size of its training data, and its scores."""
    strictness: float = LEVELS["normal"]
    """The probability that the best intent needs. Below it, an utterance is out of scope."""
    intent_strictness: Mapping[str, float] = field(default_factory=dict)
    """The intents that have a strictness of their own."""
    batch_encoder: BatchEncoder = field(repr=False)
    scorer: Scorer = field(repr=False)
    training_hashes: Ints = field(repr=False)
    bundled: bool = False
    """Whether it was loaded from a folder that holds its encoder. If so, it is saved with the encoder too."""

    @classmethod
    def train(
        cls,
        records: Iterable[Record],
        *,
        unlabelled: Iterable[str] = (),
        method: str = "default",
        options: Mapping[str, Any] | None = None,
        level: str = "intent",
        encoder: str | None = None,
        text_settings: TextSettings | None = None,
        cache: Path | None = None,
        seed: int = 0,
    ) -> "Detector":
        """Learn from labelled records. A record is unlabelled, not negative, for the intents that it does not name.

        Args:
            records: The examples. One with no label and no mark joins `unlabelled`.
            unlabelled: Texts from the same traffic, of which nothing is known.
            method: "default", or another name in `intentry.model.methods.METHODS`.
            options: That method's own settings.
            level: "intent", or "domain" for one verifier per domain.
            encoder: A name or a folder, or "none" for words only. By default, the language's own.
            text_settings: The language, rules and grammars. By default, the built-in ones of the language detected.
            cache: A folder in which sentence vectors are kept between runs.
            seed: The same records and seed give the same detector.
        """
        make_method(method, options or {})  # a mistake in these should not wait for the encoding
        examples = Examples.of(
            records,
            unlabelled,
            level=level,
            encoder=encoder_for(method, encoder),
            text_settings=text_settings,
            cache=cache,
            seed=seed,
        )
        return fit(examples, method, options or {})

    @property
    def id(self) -> str:
        """What its answers carry as `model`."""
        return self.info.id

    def predict(self, texts: Iterable[str], *, allowed: Collection[str] | None = None) -> list[Prediction]:
        """One prediction per text, in order. Each is the same whatever else is asked with it.

        `allowed` names the intents that make sense at this point of a dialogue. No other is answered, or
        competes with them. A clear request for another is out of scope.
        """
        return list(self.stream(texts, allowed=allowed))

    def stream(self, texts: Iterable[str], *, allowed: Collection[str] | None = None) -> Iterator[Prediction]:
        """Like `predict`, but lazily and in constant memory, for a log of any length."""
        predict = partial(self._predict_partition, None if allowed is None else self._among(allowed))
        return chain.from_iterable(map_partitions(predict, _checked(texts), PARTITION))

    def probabilities(self, texts: Iterable[str]) -> Floats:
        """A row per text and a column for each of `intents`."""
        parts = map_partitions(self._probabilities_partition, _checked(texts), PARTITION)
        return np.concatenate([np.zeros((0, len(self.intents)), np.float32), *parts])

    def decide(self, probabilities: Floats) -> Bools:
        """Which intents `predict` answers with, given those probabilities."""
        return chosen(probabilities, needed(self.intents, self.strictness, self.intent_strictness))

    def explain(self, text: str) -> Explanation:
        """The prediction for one text, with the words and entities that drove it."""
        return explain(self.predict([text])[0], self.intents, self.batch_encoder, self.scorer)

    def test(self, records: Iterable[Record], *, complete: bool = True) -> Report:
        """Score the detector on labelled records, of which one with no intent is out of scope.

        Pass `complete=False` if a record may have intents that nobody has labelled yet.
        """
        return TestSet(records, self, complete=complete).score(self).report()

    def trained_on(self, texts: Iterable[str]) -> Bools:
        """Whether each text, but for case and spacing, was among the labelled examples."""
        return np.isin(text_hashes(texts), self.training_hashes)

    def with_strictness(self, level: float | str, intent: str | None = None) -> Self:
        """A copy that needs this probability to route: 0 to 1, or lenient, normal, strict or strictest.

        With `intent`, the level is that intent's own, whatever the model's is. The level "default" takes it away again.
        """
        if intent is None:
            return replace(self, strictness=parse_strictness(level))
        self._among([intent])
        others = {name: value for name, value in self.intent_strictness.items() if name != intent}
        return replace(
            self, intent_strictness=others | ({} if level == "default" else {intent: parse_strictness(level)})
        )

    def with_max_misroutes(self, share: float, records: Iterable[Record]) -> Self:
        """The most lenient copy that routes no more than this share of `records` wrongly.

        They should be a labelled sample of real traffic that training never saw. One with no intent is out of scope.
        """
        test = TestSet(records, self).score(self)
        return replace(self, strictness=strictness_for(share, test.confidence, ~test.top_is_true))

    def with_scores(self, scores: Mapping[str, Any]) -> Self:
        """A copy that records these test results in `info.scores`."""
        return replace(self, info=replace(self.info, scores=dict(scores)))

    def save(self, path: str | Path, bundle_encoder: bool = False) -> None:
        """Write the model's folder, over an earlier model but over nothing else.

        With `bundle_encoder`, the folder holds the encoder too, and runs with no network and no cache.
        """
        saved = self.scorer.to_saved()
        data = {
            "info": asdict(self.info),
            "intents": self.intents,
            "strictness": self.strictness,
            "intent_strictness": self.intent_strictness,
            "preprocessor": self.batch_encoder.preprocessor.to_data(),
            "scorer": {"name": scorer_name(self.scorer), "data": saved.data},
        }
        arrays = {**saved.arrays, "training_hashes": self.training_hashes}
        encoder = self.batch_encoder.encoder
        if encoder and encoder.adapter:  # a later release may ship another
            arrays["encoder_adapter"] = np.frombuffer(encoder.adapter, np.uint8)
        folder.write(Path(path), data, arrays, encoder if bundle_encoder or self.bundled else None)

    @classmethod
    def load(cls, path: str | Path, *, encoder: str | None = None) -> Self:
        """Read a model's folder. `encoder` says where its encoder is now, if it has moved; any other is refused."""
        contents = folder.read(Path(path))
        data, arrays = contents.data, dict(contents.arrays)
        try:
            hashes = arrays.pop("training_hashes")
            adapter = arrays.pop("encoder_adapter").tobytes() if "encoder_adapter" in arrays else None
            info = ModelInfo(**{"id": data["info"].get("id") or model_id(data["intents"], arrays)} | data["info"])
            scorer = restore_scorer(data["scorer"]["name"], Saved(data["scorer"]["data"], arrays))
            preprocessor = Preprocessor.from_data(data["preprocessor"])
            intents, strictness = tuple(data["intents"]), parse_strictness(data["strictness"])
            own = {name: parse_strictness(level) for name, level in data.get("intent_strictness", {}).items()}
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise folder.damaged(Path(path), f"{folder.MANIFEST} was altered: {error!r}") from error
        source = str(encoder or contents.bundled_encoder or info.encoder)
        checksum, revision = info.encoder_checksum, info.encoder_revision
        batch_encoder = BatchEncoder(
            preprocessor, load_same_encoder(source, checksum, revision, adapter) if checksum else None
        )
        try:
            width = scorer.probabilities(batch_encoder.encode(["hello"])).shape[1]
        except (IndexError, ValueError):
            width = None
        if width != len(intents) or intents != tuple(info.examples_per_intent):
            raise folder.damaged(Path(path), f"the intents or words in {folder.MANIFEST} do not match its arrays")
        return cls(
            intents=intents,
            info=info,
            strictness=strictness,
            intent_strictness=own,
            batch_encoder=batch_encoder,
            scorer=scorer,
            training_hashes=hashes,
            bundled=bool(contents.bundled_encoder),
        )

    def _probabilities_partition(self, texts: list[str]) -> Floats:
        return shown_probabilities(self.scorer, self.batch_encoder.encode(texts))

    def _among(self, names: Collection[str]) -> Bools:
        if isinstance(names, str) or not (wanted := set(names)):
            raise InputError("Give the allowed intents as a list of at least one name.")
        if unknown := wanted.difference(self.intents):
            raise NotFoundError(f"The model has no intent {min(unknown)!r}. `intentry info` lists those that it has.")
        return np.array([intent in wanted for intent in self.intents])

    def _predict_partition(self, allowed: Bools | None, texts: list[str]) -> list[Prediction]:
        batch = self.batch_encoder.encode(texts)
        probabilities, spans = shown_reading(self.scorer, batch, allowed)
        answered, ambiguous = self.decide(probabilities), rivals(probabilities)
        columns = np.arange(len(self.intents)) if allowed is None else np.flatnonzero(allowed)
        predictions = []
        for row, text in enumerate(texts):
            ranked = columns[np.argsort(-probabilities[row, columns], kind="stable")]
            shown = ranked[(np.arange(len(ranked)) < _TOP_SCORES) | (answered[row] | ambiguous[row])[ranked]].tolist()
            places = {self.intents[column]: spans[row, column].tolist() for column in shown if answered[row, column]}
            predictions.append(
                Prediction(
                    text,
                    intents=tuple(places),
                    best=self.intents[shown[0]],
                    scores={self.intents[at]: round(float(probabilities[row, at]), DECIMALS) for at in shown},
                    entities=batch.processed[row].entities,
                    ambiguous=tuple(self.intents[column] for column in shown if ambiguous[row, column]),
                    model=self.id,
                    spans={intent: IntentSpan(start, end, text[start:end]) for intent, (start, end) in places.items()},
                )
            )
        return predictions


def fit(examples: Examples, method: str, options: Mapping[str, Any]) -> Detector:
    """`Detector.train`, for a table that is put to other uses too."""
    scorer = make_method(method, options).fit(examples)
    batch_encoder, counts = examples.batch.batch_encoder, examples.counts
    encoder, accuracy = batch_encoder.encoder, getattr(scorer, "held_out_accuracy", None)
    info = ModelInfo(
        id=model_id(examples.intents, scorer.to_saved().arrays),
        method=method,
        options=dict(options),
        level=examples.level,
        language=batch_encoder.preprocessor.language,
        encoder=encoder.name if encoder else NO_ENCODER,
        encoder_checksum=encoder.checksum if encoder else None,
        encoder_revision=encoder.revision if encoder else None,
        domains=examples.domains,
        seed=examples.seed,
        intentry_version=version("intentry"),
        examples=len(examples.records),
        out_of_scope=int(counts[(examples.labels == NO).all(axis=1)].sum()),
        unlabelled=len(examples.log),
        examples_per_intent=dict(zip(examples.intents, (counts @ (examples.labels == YES)).tolist(), strict=True)),
        scores={} if accuracy is None else {"basis": "out_of_fold", "accuracy": round(accuracy, DECIMALS)},
    )
    hashes = np.unique(text_hashes(utterance.text for utterance in examples.batch.processed))
    return Detector(
        intents=examples.intents, info=info, batch_encoder=batch_encoder, scorer=scorer, training_hashes=hashes
    )


def _checked(texts: Iterable[str]) -> Iterator[str]:
    if isinstance(texts, str):
        raise InputError("Give a list of texts, not one string: predict([text]).")
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str):
            raise InputError(f"Utterance {number:,} is {type(text).__name__}, not text. Give strings only.")
        if len(text) > MAX_UTTERANCE_LENGTH:
            raise InputError(
                f"Utterance {number:,} has {len(text):,} characters, and the limit is {MAX_UTTERANCE_LENGTH:,}. "
                "Give one turn of a conversation at a time."
            )
        yield text
