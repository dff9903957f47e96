"""A small log with times, in which one intent rises and a new kind of request arrives."""

import random
from datetime import UTC, datetime

from intentry import Project, Record
from intentry.core.records import Dataset
from intentry.project.feature_space import choose_encoder

RISING = "<b>fraud</b> & <img src=x onerror=console.error(1)>"
THINGS = ["bill", "balance", "invoice", "fee", "charge", "rent", "loan", "fine", "tax", "premium"]
PHONE = "415 555 0132"
SWALLOWED = 24


def dated_project(path):
    chance = random.Random(0)

    def call(text, month, *intents):
        said = datetime(2026, month, chance.randint(1, 15 if month == 4 else 28), 12, tzinfo=UTC)
        columns = {"queue": chance.choice(["phone", "chat"]), "minutes": "9" if RISING in intents else "3"}
        return Record(text, intents, said_at=said.timestamp(), columns=columns)

    records = []
    for month in (1, 2, 3, 4):
        for verb, intent, count in [
            ("pay", "pay", 50),
            ("cancel", "cancel", 40),
            ("dispute", RISING, 5 if month < 3 else 40),
        ]:
            records += [call(f"{verb} my {chance.choice(THINGS)}", month, intent) for _ in range(count)]
    places = (f"{side} {street}" for side in ("north", "south", "east", "west") for street in "abcdef")
    records += [call(f"the cash machine swallowed our card at {place}, ring {PHONE}", 4) for place in places]
    project = Project(path, create=True, author="tester")
    project.import_datasets([Dataset(name="calls.csv", format="csv", records=records)], language="en")
    choose_encoder(project.workspace, "none")
    return project
