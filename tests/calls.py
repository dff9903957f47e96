"""A tiny model-written log, and short ways to act on it."""

import subprocess
import sys
from pathlib import Path

from intentry import Project, Record
from intentry.core.records import Dataset
from intentry.project.selection import Selection

CALLS = [
    "pay my bill",  # 1, 2 and 3 are one family
    "Pay my bill.",
    "uh pay my bill",
    "close the account",  # 4 and 5 are another
    "close the account",
    "what is my balance",
    "give me extension 12345",  # 7 and 8 are a third
    "give me extension 54321",
    "I want to talk to a person",
    "is it going to rain",
]


def project_with(location, texts=CALLS, author="first"):
    project = Project(location, create=True, author=author)
    add(project, texts)
    return project


def add(project, rows, name="calls.csv", **options):
    records = [row if isinstance(row, Record) else Record(row) for row in rows]
    return project.import_datasets([Dataset(name=name, format="csv", records=records, **options)], language="en")


def one(*ids):
    return Selection(utterances=ids, read=True)


def bulk(*ids):
    return Selection(families=ids)


def labelled(project):
    """Utterance id -> its intents joined, or its dismissal."""
    said = {record.id: ";".join(record.intents) or record.mark for record in project.records()}
    return {id_: label for id_, label in said.items() if label and label != "complete"}


def command(*arguments):
    return [str(Path(sys.executable).with_name("intentry")), *map(str, arguments)]


def run(*arguments, **options):
    return subprocess.run(command(*arguments), capture_output=True, text=True, **options)
