"""Small, easily learnt requests for the tests of training and testing. Each is a family of its own."""

import csv
from itertools import islice, product

from intentry.core.records import Record

CORES = {
    "pay_bill": ["pay my bill", "settle the bill", "make a bill payment"],
    "close_account": ["close my account", "shut the account", "terminate the account"],
    "book_flight": ["book a flight", "reserve a flight", "find a plane flight"],
}
_FOR = "aunt uncle nephew niece cousin grandmother neighbour landlord tenant boss lawyer doctor partner".split()  # noqa: SIM905
_WHERE = ["online", "abroad", "downtown", "privately", "urgently"]


def requests(per_intent, start=0):
    """Up to 195 different requests for each intent."""
    return [
        Record(f"{core} for my {whom} {where}", (intent,))
        for intent, cores in CORES.items()
        for where, whom, core in islice(product(_WHERE, _FOR, cores), start, start + per_intent)
    ]


def write_table(path, records, **columns):
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = zip(records, *columns.values(), strict=True)
        csv.writer(file).writerows(
            [["text", "labels", *columns], *([r.text, ";".join(r.intents), *more] for r, *more in rows)]
        )
    return path
