"""The default method."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.svm import LinearSVC

from intentry.detect.labels import YES
from intentry.model.default_scorer import DefaultScorer
from intentry.model.ngrams import Ngrams
from intentry.model.training_set import TrainingSet


@dataclass(frozen=True)
class DefaultMethod:
    def fit(self, training: TrainingSet) -> DefaultScorer:
        ngrams = Ngrams.fit(training.examples.tokens)
        features = sparse.hstack([ngrams.transform(training.examples.tokens), training.examples.vectors], format="csr")
        svms = [LinearSVC(tol=0.1, random_state=training.seed).fit(features, each == YES) for each in training.labels.T]
        weights = np.stack([svm.coef_[0] for svm in svms], axis=1).astype(np.float32)
        return DefaultScorer(ngrams, weights, np.array([svm.intercept_[0] for svm in svms], np.float32))
