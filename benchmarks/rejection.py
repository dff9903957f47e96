"""What a log does to routing, where traffic is unlike the examples or holds intents that they lack."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchmarks.detector import Answers, labelled, train
from benchmarks.harness import SHARED, publish, records, table
from intentry import Record
from intentry.formats import ReadOptions, read

BOT_NAMES = {"checkbalance": "check_balance", "transfermoney": "transfer_money"}
NO_REQUESTS = {
    "contentonly",
    "thankyou",
    "confirmation",
    "openinggreeting",
    "closinggreeting",
    "rejection",
    "outofdomain",
}


class Case(NamedTuple):
    name: str
    examples: Sequence[Record]
    log: Sequence[Record]
    test: Sequence[Record]


def first_of_each(examples: Sequence[Record], count: int) -> list[Record]:
    by_intent = defaultdict(list)
    for record in examples:
        by_intent[record.intents].append(record)
    return [record for group in by_intent.values() for record in group[:count]]


def shuffled(examples: Sequence[Record]) -> list[Record]:
    return random.Random(1).sample(examples, len(examples))


def every(step: int, examples: Sequence[Record]) -> list[Record]:
    known = set(sorted({record.intents for record in examples})[::step])
    return [record for record in examples if record.intents in known]


def finance_requests(split: str) -> list[Record]:
    """Under the bot's names, where it has the intent."""
    finance = (
        it for it in records("multidogo", split) if it.domain == "finance" and NO_REQUESTS.isdisjoint(it.intents)
    )
    return [Record(it.text, tuple(BOT_NAMES.get(name, name) for name in it.intents)) for it in finance]


def cases() -> Iterator[Case]:
    shortest = first_of_each(sorted(records("dstc11-insurance", "test"), key=lambda record: len(record.text)), 8)
    calls = records("dstc11-insurance", "train")
    for name, step in [("all", 1), ("half", 2), ("a quarter", 4)]:
        yield Case(f"dstc11-insurance, {name}", every(step, shortest), calls[1::2], calls[0::2])
    chat = records("hint3-sofmattress", "test")
    yield Case("hint3-sofmattress", labelled("hint3-sofmattress"), chat[1::2], chat[0::2])
    [bot] = read(SHARED / "formats" / "rasa" / "financial_demo_nlu.yml", ReadOptions())
    yield Case("Rasa's financial demo, on multidogo", bot.records, finance_requests("valid"), finance_requests("test"))
    typical, banking = labelled("banking77-typical"), [records("banking77", split) for split in ("train", "test")]
    yield Case("banking77-typical, all", typical, *banking)
    yield Case("banking77-typical, half", every(2, typical), *banking)
    drawn = first_of_each(shuffled(banking[0]), 30)
    yield Case("banking77, 30 random rows an intent, half", every(2, drawn), *banking)


def routing(case: Case, log: Sequence[Record]) -> str:
    figures = Answers.of(train(case.examples, log), case.test).figures()
    return f"{figures['routed rightly']:.3f} / {figures['in-scope accuracy']:.3f}"


def main() -> None:
    publish(
        __file__,
        "Training with a log",
        "The share routed rightly (accepted with a true best intent, or rejected if its intent is unknown), of all "
        "utterances / of those in scope. *Half* and *a quarter* have examples for every second or fourth intent. For "
        "dstc11-insurance, the examples are each intent's 8 shortest test utterances, and the spoken train split gives "
        "the log and the scored rows by turns. So does the live chat of hint3-sofmattress. Rasa's bot has multidogo's "
        "valid finance requests as its log, and is scored on those of test. The log of banking77 is the rest of train.",
        table(
            ["Examples", "Without the log", "With the log"],
            ([case.name, routing(case, ()), routing(case, case.log)] for case in cases()),
        ),
    )


if __name__ == "__main__":
    main()
