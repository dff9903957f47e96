"""What the papers' scikit-learn-style estimators share: checked input, and answers from probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Generic, Protocol, Self, TypeVar

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator

from intentry.core.arrays import Bools, Floats
from intentry.core.errors import InputError, NotFittedError, TooFewExamplesError
from intentry.detect.labels import NO, UNLABELLED, YES, Labels


class Configurable(BaseEstimator):  # type: ignore[misc]
    """Its constructor only stores settings, which `get_params`, `set_params` and `sklearn.clone` can then reach."""


@dataclass(frozen=True, eq=False)
class LabelledFeatures:
    """What `fit` was given, once checked."""

    features: sparse.csr_array
    labels: Labels
    weights: Floats
    words: Any
    intents: Sequence[str]


class Model(Protocol):
    def probabilities(self, features: sparse.csr_array) -> Floats: ...


Trained = TypeVar("Trained", bound=Model)


class Estimator(Configurable, Generic[Trained]):
    """A multi-label classifier. What it learns is `model_`: plain arrays that score without scikit-learn."""

    model_: Trained
    n_features_in_: int

    def fit(
        self,
        features: Any,
        labels: Any,
        sample_weight: Any = None,
        *,
        words: Any = None,
        intents: Sequence[str] | None = None,
    ) -> Self:
        """Learn a column of probabilities for each column of `labels`.

        Args:
            features: A dense or sparse matrix with a row per utterance.
            labels: A column per intent, holding 1 for yes, 0 for unlabelled and -1 for no.
            sample_weight: How many utterances each row stands for.
            words: For methods that compare word sets, a matrix that is non-zero at each row's words.
                By default, `features`.
            intents: The columns' names, for messages.
        """
        features, labels = _matrix(features), np.asarray(labels)
        if labels.ndim != 2 or not labels.size or not np.isin(labels, (YES, UNLABELLED, NO)).all():
            raise InputError(
                "The labels must be a matrix with a column per intent: 1 for yes, 0 for unlabelled, -1 for no. "
                "sklearn's MultiLabelBinarizer makes one from names."
            )
        examples = LabelledFeatures(
            features,
            labels.astype(np.int8),
            np.ones(len(labels), np.float32) if sample_weight is None else np.asarray(sample_weight, np.float32),
            features if words is None else _matrix(words),
            intents or [f"column {column}" for column in range(labels.shape[1])],
        )
        if len({features.shape[0], len(labels), len(examples.weights), examples.words.shape[0]}) > 1:
            raise InputError("The features, labels, weights and words differ in length. Give each a row per utterance.")
        if not (has_example := (labels == YES).any(axis=0)).all():
            raise TooFewExamplesError(f"{examples.intents[has_example.argmin()]!r} has no example. Label at least one.")
        if not features.nnz:
            raise TooFewExamplesError("The examples have no words to learn from. Add more of them.")
        self.model_, self.n_features_in_ = self._learn(examples), features.shape[1]
        return self

    def predict_proba(self, features: Any) -> Floats:
        """A row per utterance and an independent probability per intent."""
        if not hasattr(self, "model_"):
            raise NotFittedError("This estimator has seen no examples. Call fit(features, labels) first.")
        features = _matrix(features)
        if features.shape[1] != self.n_features_in_:
            raise InputError(
                f"This estimator was fitted on {self.n_features_in_} features, not {features.shape[1]}. "
                "Make the features in the same way as for fit."
            )
        return self.model_.probabilities(features)

    def predict(self, features: Any) -> Bools:
        """Every intent that each utterance has. A row with none is out of scope."""
        return self.predict_proba(features) >= 0.5

    def _learn(self, examples: LabelledFeatures) -> Trained:
        raise NotImplementedError


def check_number(name: str, value: Any, *, above: float, at_most: float = np.inf, whole: bool = False) -> None:
    """Refuse a setting of the wrong type or outside its range."""
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral if whole else Real)
        or not (above < float(value) <= at_most and np.isfinite(float(value)))
    ):
        limit = f" and at most {at_most:,g}" if at_most < np.inf else ""
        raise InputError(f"{name} must be a {'whole ' * whole}number above {above:g}{limit}, not {value!r}.")


def _matrix(values: Any) -> sparse.csr_array:
    matrix = sparse.csr_array(values, dtype=np.float64)
    if matrix.ndim != 2 or not np.isfinite(matrix.data).all():
        raise InputError("The features must be a matrix of finite numbers, with a row per utterance.")
    # LIBLINEAR and LIBSVM take 32-bit indices only.
    matrix.indices, matrix.indptr = sparse.safely_cast_index_arrays(matrix)
    return matrix
