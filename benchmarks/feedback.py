"""Relevance feedback: how much of an intent a few rounds of marks find."""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks.harness import publish, records, table
from benchmarks.labeller import Labeller
from intentry.project.exploring.feedback import Query

METHOD = """
For every intent, a simulated labeller starts from three random examples and marks the ten most relevant families in
each of five rounds, through `project.feedback`. R-precision is the share of the intent among the first R utterances
of the final ranking, where R is its size and the marked yeses come first. The estimate's error is the median, over
intents, of its distance from the number truly left. The ranker was chosen on hwu64 and half of banking77's intents;
the estimate's three constants were fitted on hwu64, clinc150 and dstc11-insurance.
"""


def rounds(labeller: Labeller, intent: str, seed: int) -> tuple[float, int, int]:
    wanted = [id_ for id_, truth in labeller.truth.items() if intent in truth]
    yes, no = np.random.default_rng(seed).choice(wanted, min(3, len(wanted)), replace=False).tolist(), []
    feedback, corpus = labeller.project.feedback, labeller.project.workspace.corpus()
    for _ in range(5):
        for family in feedback.round(Query(yes=yes, no=no)).families:
            (yes if intent in labeller.truth[family.id] else no).append(family.id)
    query = Query(yes=yes, no=no)
    families = dict.fromkeys(corpus.families([*yes, *feedback.above(query, 0)[: len(wanted)]]).tolist())
    ranking = [id_ for family in families for id_ in corpus.ids[corpus.members(family)].tolist()]
    left = len(set(wanted) - set(corpus.ids[corpus.rows_in(corpus.families(yes + no))].tolist()))
    return np.isin(ranking[: len(wanted)], wanted).mean(), left, abs(feedback.round(query).remaining - left)


def main() -> None:
    body = []
    for name, target in (("banking77", "0.75"), ("hwu64", ""), ("dstc11-insurance", "")):
        with tempfile.TemporaryDirectory() as folder, Labeller(Path(folder), records(name, "train")) as labeller:
            intents = sorted({intent for truth in labeller.truth.values() for intent in truth})
            precision, left, error = zip(*(rounds(labeller, it, seed) for seed, it in enumerate(intents)), strict=True)
        body.append([f"{name} train", target, float(np.mean(precision)), int(np.median(left)), int(np.median(error))])
    header = ["Data", "Target", "Mean R-precision", "Utterances left (median)", "Error of the estimate"]
    publish(__file__, "Relevance feedback", METHOD, table(header, body))


if __name__ == "__main__":
    main()
