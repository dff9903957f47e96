"""What a detector makes of the log that it was trained with. This needs no labels, so it shows at once when a score on
tidy examples says little about real traffic."""

from dataclasses import dataclass

import numpy as np

from intentry.core.partitions import partitions
from intentry.core.progress import step
from intentry.core.wording import counted
from intentry.model.detector import PARTITION, Detector
from intentry.model.examples import Examples
from intentry.model.methods import shown_probabilities

_MOST_DRAWN = 2000  # which gives a share to within about two points


@dataclass(frozen=True, kw_only=True)
class LogShares:
    """How much of the unlabelled log each intent takes. These are the detector's answers, which nobody has checked."""

    utterances: int
    """How many were answered, repeats included."""
    intents: dict[str, float]
    """Each intent's share, largest first. An utterance with several intents counts for each."""
    left: float
    """The share that is rejected."""
    caption: str


def log_shares(detector: Detector, examples: Examples) -> LogShares | None:
    log = examples.log
    if not len(log):
        return None
    counts = np.array([examples.log_counts[utterance.text] for utterance in log.processed])
    total = int(counts.sum())
    drawn = np.random.default_rng(examples.seed).multivariate_hypergeometric(counts, min(total, _MOST_DRAWN))
    taken, left = np.zeros(len(detector.intents), np.int64), 0
    distinct = np.flatnonzero(drawn).tolist()
    with step("Answering the log", len(distinct)) as advance:
        for rows in partitions(distinct, PARTITION):
            answers = detector.decide(shown_probabilities(detector.scorer, log.take(rows)))
            taken += drawn[rows] @ answers
            left += int(drawn[rows] @ ~answers.any(axis=1))
            advance(len(rows))
    size = int(drawn.sum())
    order = np.argsort(-taken, kind="stable")
    how = " drawn at random" if size < total else ""
    return LogShares(
        utterances=size,
        intents={detector.intents[column]: int(taken[column]) / size for column in order},
        left=left / size,
        caption=f"These are its answers to {counted(size, 'unlabelled utterance')}{how}, and nobody has checked them. "
        "What is left has no intent yet, or needs more examples.",
    )
