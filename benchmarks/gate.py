"""How often the gate stops a run after a harmless change, and after a harmful one."""

from dataclasses import replace

import numpy as np

from benchmarks.harness import publish, records, table
from intentry import Detector
from intentry.core.files import cache_folder
from intentry.model.evaluation.regressions import objections_between
from intentry.model.evaluation.testing import TestSet

INTENTS, TRAINED, TESTED, TRIALS = 20, 40, 20, 4


def relabelled(rows, intent):
    return [replace(record, intents=(intent,)) for record in rows]


def trial(everything, seed):
    """For each change, whether it was stopped."""
    random = np.random.default_rng(seed)
    pools = {name: [rows[at] for at in random.permutation(len(rows))] for name, rows in everything.items()}
    one, other, *_, added = names = [str(name) for name in random.permutation(list(pools))[: INTENTS + 1]]

    def part(start, count, intents=names[:-1]):
        return [record for name in intents for record in pools[name][start : start + count]]

    base, spare = part(TESTED, TRAINED), TESTED + TRAINED
    changes = {
        "Harmless: a tenth more examples": base + part(spare, TRAINED // 10),
        "Harmless: a tenth of the examples replaced": part(TESTED + TRAINED // 10, TRAINED),
        "Harmless: an intent added": base + part(0, TRAINED, [added]),
        "One intent's like is added as a new intent": base + relabelled(part(spare, TRAINED, [one]), "new"),
        "One intent's like is added to another": base + relabelled(part(spare, TRAINED, [one]), other),
        "One intent is cut to two examples": base[TRAINED - 2 :],
    }
    old, *news = (Detector.train(rows, cache=cache_folder()) for rows in [base, *changes.values()])
    test = TestSet(part(0, TESTED), old)
    before = test.score(old)
    return {name: bool(objections_between(before, test.score(new))) for name, new in zip(changes, news, strict=True)}


if __name__ == "__main__":
    by_intent = {}
    for record in records("banking77", "train"):
        by_intent.setdefault(record.intents[0], []).append(record)
    large = {name: rows for name, rows in by_intent.items() if len(rows) >= TESTED + 2 * TRAINED}
    trials = [trial(large, seed) for seed in range(TRIALS)]
    publish(
        __file__,
        "The gate",
        f"Each trial draws {INTENTS} intents from the train split of `banking77`, with {TRAINED} examples of each to "
        f"train on and {TESTED} to test on. It changes the examples, trains again, and asks the gate. *Its like* is "
        f"{TRAINED} more utterances of that intent, under the wrong label.",
        table(["Change", f"Stopped, of {TRIALS}"], ((name, sum(it[name] for it in trials)) for name in trials[0])),
    )
