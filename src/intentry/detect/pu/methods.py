"""Each method as a scikit-learn-style estimator, put together from a way to find negatives and a way to train.

    estimator = hcpu_sl().fit(features, labels)  # 1 for yes, 0 for unlabelled, -1 for no
    estimator.predict(new_features)

`kernel`, `cost` and `gamma` are those of `Svm`.
"""

from functools import partial

from intentry.detect.pu.classifiers import Multiclass, TwoStep
from intentry.detect.pu.learners import Svm
from intentry.detect.pu.negatives import AllUnlabelled, Hierarchical, OneDnf, OtherIntents, Rocchio, Spies
from intentry.detect.pu.trainers import BayesEm, Biased, Iterative, Once, OneClass


def hcpu(
    linkage: str,
    /,
    max_distance: float = 0.8,
    min_clusters: int = 2,
    kernel: str = "linear",
    cost: float = 1.0,
    gamma: float | None = None,
) -> TwoStep:
    """The paper's own: Algorithm 1 with "single", "complete" or "average" linkage, then Algorithm 2."""
    return TwoStep(Hierarchical(linkage, max_distance, min_clusters), Iterative(Svm(kernel, cost, gamma)))


hcpu_sl = partial(hcpu, "single")
hcpu_cl = partial(hcpu, "complete")
hcpu_ga = partial(hcpu, "average")


def baseline(kernel: str = "linear", cost: float = 1.0, gamma: float | None = None) -> TwoStep:
    """Every other intent's examples are negatives."""
    return TwoStep(OtherIntents(), Once(Svm(kernel, cost, gamma)))


def one_class(nu: float = 0.1, kernel: str = "linear", gamma: float | None = None) -> TwoStep:
    """A one-class SVM (Schölkopf et al., 2001), which uses no negatives."""
    return TwoStep(OtherIntents(), OneClass(Svm(kernel, gamma=gamma), nu))


def pebl(kernel: str = "linear", cost: float = 1.0, gamma: float | None = None) -> TwoStep:
    """PEBL (Yu, Han and Chang, 2002): 1-DNF, then SVMs until they converge."""
    return TwoStep(OneDnf(), Iterative(Svm(kernel, cost, gamma)))


def spy_em(share: float = 0.15, noise: float = 0.15) -> TwoStep:
    """S-EM (Liu, Lee, Yu and Li, 2002): spies, then naive Bayes with EM."""
    return TwoStep(Spies(share, noise), BayesEm())


def roc_svm(kernel: str = "linear", cost: float = 1.0, gamma: float | None = None) -> TwoStep:
    """Roc-SVM (Li and Liu, 2003): Rocchio, then SVMs until they converge, keeping the first if the last went astray."""
    return TwoStep(Rocchio(), Iterative(Svm(kernel, cost, gamma), max_loss=0.05))


def biased_svm(kernel: str = "linear", gamma: float | None = None) -> TwoStep:
    """Biased-SVM (Liu, Dai, Li, Lee and Yu, 2003): all that is unlabelled is negative, but cheap to get wrong."""
    return TwoStep(AllUnlabelled(), Biased(Svm(kernel, gamma=gamma)))


def multiclass(threshold: float = 0.2, cost: float = 10.0) -> Multiclass:
    """One multi-class model and a score threshold (after Li and Roth, 2002)."""
    return Multiclass(threshold, cost)
