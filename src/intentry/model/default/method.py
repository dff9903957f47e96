"""The default method. docs/detector.md tells how its parts fit together."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from scipy import sparse

from intentry.core.arrays import Bools, Floats, Ints
from intentry.core.partitions import partitions
from intentry.core.progress import note
from intentry.core.wording import counted
from intentry.detect.calibration import MOST_SUPPORT, Calibration, probabilities
from intentry.detect.dual_svm import Features
from intentry.detect.exemplars import Exemplars, quantised
from intentry.detect.folds import FOLDS, stratified_folds
from intentry.detect.labels import NO, UNLABELLED, YES, Labels
from intentry.detect.overlap import Overlap, find_overlap
from intentry.detect.spreading import LOG_PER_EXAMPLE, spread_labels
from intentry.detect.verifiers import Verifiers, fit_verifiers
from intentry.detect.weights import Weights
from intentry.model.default.phrasing import Phrasing
from intentry.model.default.representation import Representation
from intentry.model.default.scorer import DefaultScorer
from intentry.model.encoding import Batch
from intentry.model.examples import Examples, numbered
from intentry.text.encoders.loading import Encoder

MAX_EXEMPLARS = 20_000
_FEW_EXAMPLES = 5
_ROWS_AT_ONCE = 1024
_MOST_LOG_CELLS = 10_000_000  # rows times intents, which bounds the memory
_UNKNOWN_SHARE = (0.1, 0.2)  # of the log: what is merely oddly put, and what shows intents that nobody has named

# Model-written sentences that share no topic, by which an encoder's cosines are put on the default one's scale.
_UNRELATED = (
    "how do i reset the router",
    "my dog ate a whole onion",
    "book a table for friday",
    "who painted the ceiling of that chapel",
    "the invoice was sent to the wrong office",
    "is it going to snow in the mountains",
    "play some quiet piano music",
    "i need a plumber for a leaking tap",
    "what is the square root of ninety",
    "can you translate this letter",
    "the train left without us",
    "which team won the final",
)
_USUAL_UNRELATED_COSINE = 0.05


@dataclass(frozen=True)
class DefaultMethod:
    """It has no options: what it needs to know about overlap and unknown intents, it reads from the data."""

    def fit(self, examples: Examples) -> DefaultScorer:
        _note_what_is_thin(examples)
        described = examples.with_descriptions()
        fitted = _fit(described)
        kept = _exemplar_rows(fitted.labels, examples.seed)
        weights = fitted.verifiers.weights()
        scorer = DefaultScorer(
            fitted.representation,
            Weights(weights.grams, weights.dense * np.float32(fitted.vector_scale)),
            _exemplars(fitted.points[kept], fitted.labels[kept]),
            _centres(fitted.points, fitted.labels == YES),
            fitted.calibration(),
            fitted.held_out_accuracy(len(examples.batch)),
            Phrasing.fit(described.batch, fitted.points, fitted.labels == YES),
        )
        log = _log_families(examples, min(LOG_PER_EXAMPLE * len(kept), _MOST_LOG_CELLS // len(examples.intents)))
        return _with_log(scorer, log, fitted.labels[kept]) if len(log) else scorer

    def out_of_fold(self, examples: Examples) -> Floats:
        """Each row's probabilities from verifiers that never saw its family, for reviewing the labels.

        Far cheaper than five fits, since the features are shared and each fold starts from the whole's solution.
        """
        fitted = _fit(examples)
        points, folds, positive = fitted.points, fitted.folds, fitted.labels == YES
        kept, calibration = _exemplar_rows(fitted.labels, examples.seed), fitted.calibration()
        exemplars, found = _exemplars(points[kept], fitted.labels[kept]), fitted.verifiers.held_out_margins(folds)
        for fold in np.unique(folds):
            centres = _centres(points, positive & (folds != fold)[:, None])
            for rows in partitions(np.flatnonzero(folds == fold), _ROWS_AT_ONCE):
                likeness = exemplars.likeness(points[rows], (folds[rows], folds[kept]))
                found[rows] = probabilities(calibration.scores(found[rows], likeness, points[rows] @ centres))
        return found


@dataclass(frozen=True, eq=False)
class _Fitted:
    """What the labelled rows alone decide."""

    representation: Representation
    points: Floats
    labels: Labels
    folds: Ints
    verifiers: Verifiers
    overlap: Overlap
    unrelated_cosine: float
    is_tuned: bool

    @property
    def vector_scale(self) -> float:
        return _vector_scale(self.unrelated_cosine)

    def held_out_accuracy(self, rows: int) -> float:
        """Of the first rows, which are no descriptions."""
        positive = self.labels[:rows] == YES
        return float(positive[np.arange(rows), self.verifiers.held_out_best[:rows]][positive.any(axis=1)].mean())

    def calibration(self) -> Calibration:
        has_encoder = self.verifiers.features.dense.shape[1] > 0
        likeness_weight = 1 if has_encoder else 0.5
        # A tuned encoder draws related requests together, those for unknown intents too.
        scope_threshold = 1.65 if self.is_tuned else 1.45 if has_encoder else 0.05
        return Calibration(
            # Where intents combine, a new combination is like no one example.
            scope_threshold=scope_threshold - 0.3 * likeness_weight * self.overlap.degree,
            likeness_weight=likeness_weight,
            # Intents that the labels leave unsaid hold their verifiers down, so less is asked of those.
            further_threshold=0.4 - self.overlap.degree * (0.85 - 0.3 * self.overlap.stated),
            # Verifiers that have seen several intents in one utterance seldom need it cut for them.
            cut_threshold=(0.75 if has_encoder else 1.25) + self.overlap.degree * (1 + self.overlap.stated) / 2,
            unknown_intents=0,
            unrelated_cosine=self.unrelated_cosine,
            usual_reach=1,
            overlap=self.overlap.degree,
        )


def _fit(examples: Examples) -> _Fitted:
    batch = examples.batch
    representation = Representation.fit(batch)
    grams = representation.grams(batch.tokens)
    points = representation.points(batch, grams)
    labels = _pooled(examples)
    has_intent = (labels == YES).any(axis=1)
    overlap = find_overlap(points[has_intent], labels[has_intent] == YES, examples.seed)
    encoder = batch.batch_encoder.encoder
    unrelated = _unrelated_cosine(encoder)
    features = Features(grams, batch.vectors * np.float32(_vector_scale(unrelated)))
    importance = np.sqrt(examples.counts, dtype=np.float32)
    folds = stratified_folds(labels, examples.families, FOLDS, examples.seed)
    verifiers = fit_verifiers(features, labels, importance, folds, overlap)
    return _Fitted(
        representation, points, labels, folds, verifiers, overlap, unrelated, bool(encoder and encoder.adapter)
    )


def _pooled(examples: Examples) -> Labels:
    """The labels, with each text's rows pooled. An intent given under half as often as the commonest is a slip."""
    texts = numbered(utterance.normalised for utterance in examples.batch.processed)
    copies, labels = np.flatnonzero(np.bincount(texts)[texts] > 1), examples.labels.copy()
    texts, positive = numbered(texts[copies].tolist()), labels[copies] == YES
    votes = np.zeros((len(copies), len(examples.intents)), np.int32)
    np.add.at(votes, texts, positive * examples.counts[copies, None].astype(np.int32))
    carried = ((votes > 0) & (2 * votes >= votes.max(axis=1, keepdims=True)))[texts]
    # No intent loses its last example to a vote.
    has_others = carried.any(axis=0) | ((labels == YES).sum(axis=0) > positive.sum(axis=0))
    upheld = (positive & (carried | ~has_others)).any(axis=1)
    labels[copies[positive.any(axis=1) & ~upheld]] = UNLABELLED
    labels[copies] = np.where(carried & (labels[copies] == UNLABELLED), np.int8(YES), labels[copies])
    return labels


def _exemplar_rows(labels: Labels, seed: int) -> Ints:
    """The rows whose vectors the model keeps, those with an intent first. The largest intents give way to the cap."""
    positive = labels == YES
    has_intent = positive.any(axis=1)
    order, place_in_intent = np.random.default_rng(seed).permutation(len(labels)), np.full(len(labels), len(labels))
    member = sparse.csr_array(np.column_stack([positive, ~has_intent])[order]).tocsc()
    np.minimum.at(
        place_in_intent, member.indices, np.arange(member.nnz) - member.indptr[:-1].repeat(np.diff(member.indptr))
    )
    kept = np.sort(order[np.argsort(place_in_intent, kind="stable")[: max(MAX_EXEMPLARS, member.shape[1])]])
    return np.concatenate([kept[has_intent[kept]], kept[~has_intent[kept]]])


def _exemplars(points: Floats, labels: Labels) -> Exemplars:
    has_intent = (labels == YES).any(axis=1)
    positive = sparse.csr_array(labels[has_intent].T == YES)
    no_log = sparse.csr_array((0, labels.shape[1]), dtype=np.float32)
    return Exemplars(quantised(points), positive, labels[~has_intent] == NO, no_log)


def _centres(points: Floats, positive: Bools) -> Floats:
    sums = (sparse.csr_array(positive.T) @ points).T
    return np.ascontiguousarray(sums / np.linalg.norm(sums, axis=0).clip(min=1e-9), np.float32)


def _log_families(examples: Examples, limit: int) -> Batch:
    """One row for each family that has no label. A family's many members would be each other's only neighbours."""
    labelled = {utterance.family for utterance in examples.batch.processed}
    families = {each.family: row for row, each in enumerate(examples.log.processed) if each.family not in labelled}
    rows = np.random.default_rng(examples.seed).permutation(np.fromiter(families.values(), np.int64))
    return examples.log.take(np.sort(rows[:limit]))


def _with_log(scorer: DefaultScorer, log: Batch, labels: Labels) -> DefaultScorer:
    """The scorer, once the `labels` of its exemplars have spread through the log."""
    representation, calibration, exemplars = scorer.representation, scorer.calibration, scorer.exemplars
    grams = representation.grams(log.tokens)
    points = representation.points(log, grams)
    alone = calibration.scores(
        scorer.weights.margins(grams, log.vectors), exemplars.likeness(points), points @ scorer.centres
    )
    codes, positive = np.vstack([exemplars.codes, quantised(points)]), labels == YES
    labelled = positive.any(axis=1) | (labels == NO).all(axis=1)
    spread = spread_labels(codes, positive, labelled, alone.rank - calibration.scope_threshold)
    unknown_intents = float(np.interp(spread.unknown, _UNKNOWN_SHARE, [0, 1]))
    return replace(
        scorer,
        exemplars=replace(exemplars, codes=codes, spread=spread.values, whitening=spread.whitening),
        calibration=replace(
            calibration,
            unknown_intents=unknown_intents,
            usual_reach=spread.usual_reach,
            least_nearness=spread.least_nearness,
            # A log that is smaller than the examples shows less of what traffic is like, as do words alone.
            leniency=MOST_SUPPORT * (1 - unknown_intents) * min(len(log) / len(labels), 1) * bool(log.vectors.size),
        ),
    )


@lru_cache(maxsize=1)
def _unrelated_cosine(encoder: Encoder | None) -> float:
    if encoder is None:
        return 0
    vectors = encoder.encode(_UNRELATED)
    mean = float((vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].mean())
    return round(max(0, (mean - _USUAL_UNRELATED_COSINE) / (1 - _USUAL_UNRELATED_COSINE)), 2)


def _vector_scale(unrelated_cosine: float) -> float:
    """Stretches vectors that crowd together, so that the distances between them are the usual ones."""
    return float((1 - unrelated_cosine) ** -0.5)


def _note_what_is_thin(examples: Examples) -> None:
    sizes = (examples.labels == YES).sum(axis=0)
    if thin := [intent for intent, size in zip(examples.intents, sizes, strict=True) if size < _FEW_EXAMPLES]:
        names = ", ".join(thin[:5]) + (", …" if len(thin) > 5 else "")
        note(
            f"Fewer than {_FEW_EXAMPLES} different examples for {counted(len(thin), 'intent')} ({names}): only close "
            "paraphrases will be found. Add examples; ten or more an intent work well."
        )
    if len(examples.intents) == 1 and not (examples.labels == NO).any():
        note(
            f"{examples.intents[0]} is the only intent, so anything on the same subject may be taken for it. "
            "Add a second intent, or mark a few utterances as out of scope."
        )
