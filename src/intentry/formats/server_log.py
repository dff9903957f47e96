"""The server's log: a JSON line for each request and each piece of feedback."""

import codecs
import re
from collections import Counter
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Annotated, Literal

from pydantic import AwareDatetime, BaseModel, Field, TypeAdapter, ValidationError

from intentry.core.log_files import logged_day
from intentry.core.records import MAX_UTTERANCE_LENGTH, SERVER_LOG, ClientFeedback, Dataset, Record, Suggested
from intentry.formats.bots.builder import intent_name
from intentry.formats.files import File
from intentry.formats.json_nodes import storable
from intentry.formats.limits import MAX_NAME_LENGTH
from intentry.formats.options import ReadOptions

ID_COLUMN = "request_id"

_PROPOSER = "server"
_OPENING = re.compile(rb'\{"time":"[^"]+","event":"(?:request","key|feedback","id)":')


class _Logged(BaseModel):
    time: AwareDatetime
    id: str
    conversation: str | None
    intents: list[str]


class _LoggedRequest(_Logged):
    event: Literal["request"]
    key: str
    model: str
    level: str
    text: str
    scores: dict[str, Annotated[float, Field(ge=0, le=1)]]


class _LoggedFeedback(_Logged):
    event: Literal["feedback"]


_LINE = TypeAdapter[_LoggedRequest | _LoggedFeedback](
    Annotated[_LoggedRequest | _LoggedFeedback, Field(discriminator="event")]
)


def recognises(file: File, options: ReadOptions) -> bool:
    """By its name too, since a file that has just been begun may not have one whole line."""
    return options.format is None and bool(logged_day(PurePosixPath(file.name).name) or _OPENING.match(file.start))


def read(file: File, options: ReadOptions) -> Dataset:
    """A server may be writing to it, or may have been killed while it did, so a broken line is only counted."""
    dataset = Dataset(name=file.name, format=SERVER_LOG, records=[])
    for row, content in enumerate(file.data.removeprefix(codecs.BOM_UTF8).splitlines(), 1):
        try:
            line = _LINE.validate_json(content)
        except ValidationError:
            dataset.skipped.update(["unfinished or damaged line"] if content.strip() else [])
            continue
        id_, conversation, at = storable(line.id), storable(line.conversation or "") or None, line.time.timestamp()
        if isinstance(line, _LoggedFeedback):
            dataset.feedback.append(
                ClientFeedback(id_, conversation, at, tuple(filter(None, map(_name, line.intents))))
            )
            continue
        scores = {_name(intent): line.scores.get(intent) for intent in line.intents}
        dataset.records.append(
            Record(
                storable(line.text)[:MAX_UTTERANCE_LENGTH],  # masking may have made it longer
                row=row,
                columns={ID_COLUMN: id_, "model": line.model},
                conversation=conversation,
                external_id=line.key,
                said_at=at,
                suggested=(Suggested(_PROPOSER, scores, own=True),) if line.level == "intent" else (),
            )
        )
    return dataset


def joined(datasets: list[Dataset]) -> list[Dataset]:
    """The files of every day and server are one source, named after their folder, in the order said."""
    logs = [dataset for dataset in datasets if dataset.format == SERVER_LOG]
    if not logs:
        return datasets
    whole = replace(
        logs[0],
        name=logs[0].name.partition("/")[0],
        records=sorted((record for log in logs for record in log.records), key=lambda record: record.said_at or 0),
        feedback=[said for log in logs for said in log.feedback],
        skipped=sum((log.skipped for log in logs), Counter()),
    )
    return [whole, *(dataset for dataset in datasets if dataset.format != SERVER_LOG)]


def _name(sent: str) -> str:
    """A name that a project would refuse must not stop every import for as long as the log keeps it."""
    return intent_name(" ".join(storable(sent).splitlines()))[:MAX_NAME_LENGTH]
