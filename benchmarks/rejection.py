"""How often the default detector routes rightly when traffic holds intents that it was never taught."""

import random
from collections import defaultdict
from collections.abc import Sequence

from benchmarks.detector import Answers, labelled, train, verdict
from benchmarks.harness import publish, records, table
from intentry import Record


def sampled(name: str, per_intent: int) -> list[Record]:
    by_intent = defaultdict(list)
    for record in labelled(name):
        by_intent[record.intents].append(record)
    draw = random.Random(1)
    return [record for group in by_intent.values() for record in draw.sample(group, per_intent)]


def half(examples: Sequence[Record]) -> list[Record]:
    known = set(sorted({record.intents for record in examples})[::2])
    return [record for record in examples if record.intents in known]


def main() -> None:
    banking, clinc, typical = sampled("banking77", 30), sampled("clinc150", 20), labelled("banking77-typical")
    body = []
    for name, source, examples, target in [
        ("banking77, 30 random rows an intent, half", "banking77", half(banking), 0.85),
        ("banking77, 30 random rows an intent, all", "banking77", banking, 0.89),
        ("clinc150, 20 random rows an intent, half", "clinc150", half(clinc), 0.86),
        ("clinc150, 20 random rows an intent, all", "clinc150", clinc, None),
        ("banking77-typical, half", "banking77", half(typical), 0.8),
        ("banking77-typical, all", "banking77", typical, 0.72),
    ]:
        without, with_log = (
            Answers.of(train(examples, log), records(source, "test")).figures()["routed rightly"]
            for log in ((), records(source, "train"))
        )
        body.append([name, without, with_log, verdict(with_log, target)])

    traffic = records("hint3-sofmattress", "test")
    without, with_log = (
        Answers.of(train(labelled("hint3-sofmattress"), log), traffic[0::2]).figures() for log in ((), traffic[1::2])
    )
    for name, what, target in [("", "routed rightly", 0.72), (", those in scope", "in-scope accuracy", 0.65)]:
        lower = min(without[what], with_log[what])
        body.append([f"hint3-sofmattress{name}", without[what], with_log[what], verdict(lower, target)])

    publish(
        __file__,
        "Out of scope",
        "The share of test utterances routed rightly: accepted with the right best intent, or rejected if their "
        "intent is unknown. *Half* labels every second intent in sorted order. The log is the rest of train. For "
        "hint3-sofmattress, whose test split is live traffic, the odd rows (counted from 1) are scored and the even "
        "ones are the log; its targets hold with the log and without. The constants were chosen on held-out parts of "
        "the train splits, on valid splits, and on the even rows of hint3-sofmattress with their labels.",
        table(["Labelled", "Without the log", "With the log", "Target"], body),
        uses_adapter=True,
    )


if __name__ == "__main__":
    main()
