"""The estimators of `detect.pu` as methods: trained on text, and on an unlabelled log if there is one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone

from intentry.detect.estimator import Estimator
from intentry.detect.labels import UNLABELLED
from intentry.detect.pu import methods
from intentry.detect.pu.verifiers import PuVerifiers
from intentry.model.examples import Examples
from intentry.model.papers.boostexter_scorer import presence
from intentry.model.papers.pu_scorer import VerifierScorer, features_of
from intentry.text.encoders.ngrams import Ngrams


@dataclass(frozen=True)
class PaperMethod:
    estimator: Estimator[PuVerifiers]

    def fit(self, examples: Examples) -> VerifierScorer:
        texts, log_size = examples.batch.tokens + examples.log.tokens, len(examples.log)
        ngrams = Ngrams.fit(texts)
        estimator: Estimator[PuVerifiers] = clone(self.estimator)
        if "seed" in estimator.get_params():
            estimator.set_params(seed=examples.seed)
        estimator.fit(
            sparse.vstack([features_of(batch, ngrams) for batch in (examples.batch, examples.log)]),
            np.pad(examples.labels, ((0, log_size), (0, 0)), constant_values=UNLABELLED),
            np.pad(examples.counts, (0, log_size), constant_values=1),
            words=presence(texts, {word: column for column, word in enumerate(dict.fromkeys(chain(*texts)))}),
            intents=examples.intents,
        )
        return VerifierScorer(ngrams, estimator.model_)


def _on_text(make: Callable[..., Estimator[PuVerifiers]]) -> Callable[..., PaperMethod]:
    @wraps(make)  # its signature names the method's options
    def method(**options: Any) -> PaperMethod:
        return PaperMethod(make(**options))

    return method


hcpu_sl = _on_text(methods.hcpu_sl)
hcpu_cl = _on_text(methods.hcpu_cl)
hcpu_ga = _on_text(methods.hcpu_ga)
baseline = _on_text(methods.baseline)
one_class = _on_text(methods.one_class)
pebl = _on_text(methods.pebl)
spy_em = _on_text(methods.spy_em)
roc_svm = _on_text(methods.roc_svm)
biased_svm = _on_text(methods.biased_svm)
multiclass = _on_text(methods.multiclass)
