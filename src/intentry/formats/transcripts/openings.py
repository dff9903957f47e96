"""Keeping only the request that opens each conversation."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from intentry.core.errors import InputError
from intentry.core.records import Dataset, Record
from intentry.discover.requests.finder import conversations_in, requests_in


def keep_openings(datasets: Sequence[Dataset]) -> None:
    """The files are read together, since the finder learns from all their conversations."""
    by_file = [conversations_in(_with_conversations(dataset)) for dataset in datasets]
    requests = iter(requests_in([turns for conversations in by_file for turns in conversations]))
    for dataset, conversations in zip(datasets, by_file, strict=True):
        openings = [next(requests)[0] for _ in conversations]
        dataset.skipped += Counter({"turns other than the opening request": len(dataset.records) - len(openings)})
        has_ids = any(record.conversation for record in dataset.records)
        dataset.records = openings if has_ids else [replace(record, conversation=None) for record in openings]


def _with_conversations(dataset: Dataset) -> Iterator[Record]:
    """With no conversation ids, a call ends where the turn numbers start again."""
    spoken = [record for record in dataset.records if record.text]
    if any(record.conversation for record in dataset.records):
        yield from spoken
        return
    if spoken and all(record.turn is None for record in spoken):
        raise InputError(
            f"{dataset.name} does not say which turns make a conversation, so its opening requests cannot be found. "
            "Choose the column that does, or keep every turn.",
            options=["conversation_column"],
        )
    calls, previous = 0, None
    for record in spoken:
        calls += record.turn is None or previous is None or record.turn <= previous
        previous = record.turn
        yield replace(record, conversation=str(calls))
