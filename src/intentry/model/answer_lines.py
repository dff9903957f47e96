"""A detector's answers to a log, as JSON objects that can be joined back to its rows."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice, tee
from typing import Any

from intentry.core.records import Record, name_key
from intentry.discover.requests.finder import requests_in
from intentry.model.detector import Detector

Line = dict[str, Any]

_ID_NAMES = ("id", "utteranceid", "messageid", "rowid")


def row_lines(detector: Detector, records: Iterable[Record], allowed: Collection[str] | None = None) -> Iterator[Line]:
    """One for each record, in order and in constant memory."""
    asked, placed = tee(records)
    predictions = detector.stream((record.text for record in asked), allowed=allowed)
    for prediction, record in zip(predictions, placed, strict=True):
        yield _place(record) | prediction.to_dict()


def conversation_lines(
    detector: Detector, conversations: Sequence[Sequence[Record]], allowed: Collection[str] | None = None
) -> Iterator[Line]:
    """One for each conversation: its reasons, in the order asked, and the answer to each of its requests."""
    found = requests_in(conversations)
    answers = row_lines(detector, (request for requests in found for request in requests), allowed)
    for turns, requests in zip(conversations, found, strict=True):
        lines = list(islice(answers, len(requests)))
        reasons = list(dict.fromkeys(intent for line in lines for intent in line["intents"]))
        yield {
            "conversation": turns[0].conversation,
            "intents": reasons,
            "turns": len(turns),
            "requests": lines,
            "model": detector.id,
        }


def _place(record: Record) -> Line:
    """The row's number is given where other speakers' rows have no answer, so that lines and rows are out of step."""
    ids = {name_key(name).replace("_", "").replace(" ", ""): cell for name, cell in record.columns.items()}
    place = {
        "id": record.external_id or record.id or next((ids[name] for name in _ID_NAMES if name in ids), None),
        "conversation": record.conversation,
        "turn": record.turn,
        "row": record.row if record.speaker or record.conversation else None,
    }
    return {key: value for key, value in place.items() if value is not None}
