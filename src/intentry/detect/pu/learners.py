"""The binary learners underneath the methods: support vector machines, and naive Bayes with EM."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC, LinearSVC, OneClassSVM

from intentry.core.arrays import Bools, Floats
from intentry.core.errors import InputError
from intentry.detect.estimator import Configurable, LabelledFeatures, check_number
from intentry.detect.pu.verifiers import PuVerifiers, RbfKernel

_SVM_SLOPE = 4.0  # a margin of 1 is 98%; the paper gives decisions only
_BAYES_SMOOTHING = 0.1


@dataclass(eq=False, repr=False)
class Svm(Configurable):
    """A "linear" SVM (LIBLINEAR), or the paper's: LIBSVM with an "rbf" kernel and no shrinking.

    `gamma` is by default 1 over the rows' mean squared length. LIBSVM's own default, 1 over the number of features,
    makes all texts look alike.
    """

    kernel: str = "linear"
    cost: float = 1.0
    gamma: float | None = None

    def separate(
        self, examples: LabelledFeatures, positive: Bools, negative: Bools, seed: int, bias: float = 1
    ) -> PuVerifiers:
        """The boundary between two sets of rows, where an error on a positive costs `bias` times as much."""
        self._check()
        rows = np.flatnonzero(positive | negative)
        settings = {"C": self.cost, "class_weight": {True: bias, False: 1}, "random_state": seed}
        if self.kernel == "rbf":
            svm = SVC(gamma=self._gamma(examples), shrinking=False, **settings)
        else:
            svm = LinearSVC(dual=True, tol=0.1, **settings)  # LIBLINEAR's own tolerance
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            svm.fit(examples.features[rows], positive[rows], examples.weights[rows])
        return self._verifier(svm, 1)

    def enclose(self, examples: LabelledFeatures, positive: Bools, nu: float) -> PuVerifiers:
        """Schölkopf's one-class boundary, which leaves about the share `nu` of the positives outside."""
        self._check()
        svm = OneClassSVM(kernel=self.kernel, gamma=self._gamma(examples), nu=nu, shrinking=False)
        svm.fit(examples.features[positive], sample_weight=examples.weights[positive])
        # Its margins grow with the number of examples. In units of the offset, intents can be compared.
        return self._verifier(svm, 1 / max(float(svm.offset_[0]), 1e-9))

    def _check(self) -> None:
        if self.kernel not in ("linear", "rbf"):
            raise InputError(f"There is no kernel {self.kernel!r}. Choose 'linear' or 'rbf'.")
        check_number("cost", self.cost, above=0)
        if self.gamma is not None:
            check_number("gamma", self.gamma, above=0)

    def _gamma(self, examples: LabelledFeatures) -> float:
        return self.gamma or float(len(examples.labels) / np.square(examples.features.data).sum())

    def _verifier(self, svm: Any, scale: float) -> PuVerifiers:
        kernel = None
        if self.kernel == "rbf":
            kernel = RbfKernel(sparse.csr_array(svm.support_vectors_, dtype=np.float32), svm.gamma)
        weights = sparse.csr_array(svm.dual_coef_ if kernel else svm.coef_).toarray().T * scale
        return PuVerifiers(weights.astype(np.float32), (svm.intercept_ * scale).astype(np.float32), _SVM_SLOPE, kernel)


def bayes_em(examples: LabelledFeatures, positive: Bools, negative: Bools, open_rows: Bools) -> Iterator[PuVerifiers]:
    """Multinomial naive Bayes, first from `positive` and `negative`, then again after each round of EM.

    Positives stay positive. Each of `open_rows` is shared between the two classes by its last probability.
    """
    if examples.features.min() < 0:
        raise InputError("Naive Bayes needs features that are never negative. Give it word counts or TF-IDF.")
    yes, no = positive.astype(np.float32), negative.astype(np.float32)
    while True:
        verifier = _naive_bayes(examples.features, yes * examples.weights, no * examples.weights)
        yield verifier
        chances = verifier.probabilities(examples.features)[open_rows, 0]
        yes[open_rows], no[open_rows] = chances, 1 - chances


def _naive_bayes(features: sparse.csr_array, yes: Floats, no: Floats) -> PuVerifiers:
    counts = features.T @ np.stack([yes, no], axis=1) + _BAYES_SMOOTHING
    likelihoods = np.log(counts / counts.sum(axis=0))
    prior = np.log((yes.sum(keepdims=True) + 1) / (no.sum() + 1))
    return PuVerifiers((likelihoods[:, :1] - likelihoods[:, 1:]).astype(np.float32), prior.astype(np.float32))
