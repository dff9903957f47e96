"""Relevance feedback: how much of an intent a few rounds of marks find."""

import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.harness import publish, records, table
from benchmarks.labeller import Labeller
from intentry.project.exploring.feedback import Query

METHOD = """
For every intent, a simulated labeller starts from three random examples and marks the ten most relevant families in
each of five rounds, through `project.feedback`. R-precision is the share of the intent among the first R utterances
of the final ranking, where R is its size and the marked yeses come first.

The estimate of what remains is taken after each round. Its error is its distance from the number truly left: given
for all intents and for the five largest. A *false finish* is an estimate under 10 just after a round of mostly yeses,
with 20 or more left.
"""
ROUNDS, LARGEST = 5, 5


class RoundEstimate(NamedTuple):
    left: int
    error: int
    is_false_finish: bool


def rounds(labeller: Labeller, intent: str, seed: int) -> tuple[float, list[RoundEstimate]]:
    wanted = [id_ for id_, truth in labeller.truth.items() if intent in truth]
    yes, no = np.random.default_rng(seed).choice(wanted, min(3, len(wanted)), replace=False).tolist(), []
    feedback, corpus, estimates = labeller.project.feedback, labeller.project.workspace.corpus(), []
    found = feedback.round(Query(yes=yes))
    for _ in range(ROUNDS):
        offered = [family.id for family in found.families]
        for id_ in offered:
            (yes if intent in labeller.truth[id_] else no).append(id_)
        found = feedback.round(query := Query(yes=yes, no=no, last_round=offered))
        left = len(set(wanted) - set(corpus.ids[corpus.rows_in(corpus.families(yes + no))].tolist()))
        mostly_yeses = 2 * len(set(offered) & set(yes)) > len(offered)
        estimates.append(
            RoundEstimate(left, abs(found.remaining - left), mostly_yeses and found.remaining < 10 and left >= 20)
        )
    families = dict.fromkeys(corpus.families([*yes, *feedback.above(query, 0)[: len(wanted)]]).tolist())
    ranking = [id_ for family in families for id_ in corpus.ids[corpus.members(family)].tolist()]
    return np.isin(ranking[: len(wanted)], wanted).mean(), estimates


def main() -> None:
    ranking, estimating = [], []
    for name in ("banking77", "hwu64", "dstc11-insurance"):
        with tempfile.TemporaryDirectory() as folder, Labeller(Path(folder), records(name, "train")) as labeller:
            sizes = Counter(intent for truth in labeller.truth.values() for intent in truth)
            results = {intent: rounds(labeller, intent, seed) for seed, intent in enumerate(sorted(sizes))}
        ranking.append([f"{name} train", float(np.mean([precision for precision, _ in results.values()]))])
        for which, count in (("All", None), (f"The {LARGEST} largest", LARGEST)):
            left, error, false = zip(
                *(it for intent, _ in sizes.most_common(count) for it in results[intent][1]), strict=True
            )
            figures = int(np.median(left)), int(np.median(error)), max(error), f"{sum(false)} of {len(false)}"
            estimating.append([f"{name} train", which, *figures])
    publish(
        __file__,
        "Relevance feedback",
        METHOD,
        table(["Data", "Mean R-precision"], ranking),
        table(["Data", "Intents", "Left (median)", "Median error", "Worst error", "False finishes"], estimating),
        uses_adapter=True,
    )


if __name__ == "__main__":
    main()
