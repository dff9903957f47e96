"""How many planted label mistakes, and how many withheld labels, the review of a project's labels finds."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from benchmarks.harness import publish, records, table
from intentry.core.files import cache_folder
from intentry.model.examples import Examples
from intentry.model.suggestions import likely_mistakes, missing_labels, review

SWAPPED_SHARE = 0.05


def reviewed(labelled):
    numbered = [replace(record, row=row, id=row) for row, record in enumerate(labelled)]
    return review(Examples.of(numbered, cache=cache_folder()))


def planted_mistakes(name):
    labelled, rng = records(name, "train"), np.random.default_rng(0)
    intents = sorted({intent for record in labelled for intent in record.intents})
    original = {}
    for row in rng.choice(len(labelled), round(SWAPPED_SHARE * len(labelled)), replace=False):
        original[row] = labelled[row].intents
        other = rng.choice([intent for intent in intents if intent not in original[row]])
        labelled[row] = replace(labelled[row], intents=(str(other),))
    found = [mistake for mistake in likely_mistakes(reviewed(labelled), {})[: len(original)] if mistake.row in original]
    restored = np.mean([mistake.proposed in original[mistake.row] for mistake in found])
    return name, len(original), len(found) / len(original), float(restored)


def withheld_labels():
    truth = {record.text: record.intents for record in records("nlupp-banking", "train")}
    partial = records("nlupp-partial", "train")
    suggestions = missing_labels(reviewed(partial), defaultdict(int))
    right = sum(suggestion.intent in truth[suggestion.text] for suggestion in suggestions)
    withheld = sum(len(truth[record.text]) - 1 for record in partial)
    return "nlupp-partial", withheld, len(suggestions), right / len(suggestions), right / withheld


if __name__ == "__main__":
    publish(
        __file__,
        "Label mistakes and missing labels",
        "5% of a train split's labels are swapped for another intent at random (seed 0). The table gives the share of "
        "the swapped rows among as many of the most doubted rows, and how often the intent proposed for those is the "
        "original one. The sets have mistakes of their own, which count against the ranking here.",
        table(
            ["Set", "Swapped", "Found", "Original proposed"],
            map(planted_mistakes, ["banking77", "dstc11-insurance"]),
        ),
        "Each row of `nlupp-partial` keeps one of its labels. A suggestion is right if `nlupp-banking` has it.",
        table(["Set", "Labels withheld", "Suggestions", "Right", "Share of the withheld found"], [withheld_labels()]),
    )
