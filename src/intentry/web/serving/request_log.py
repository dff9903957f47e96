"""Daily files of requests and feedback. Only one thread touches the disk, so no answer waits for it."""

import json
import os
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import count, groupby
from pathlib import Path
from typing import Any

from intentry.core.errors import StorageError
from intentry.core.files import can_write, cannot_write
from intentry.core.log_files import log_file_name, logged_day
from intentry.core.wording import counted
from intentry.model.prediction import Prediction
from intentry.text.masking import mask

_MOST_WAITING = 2**25  # characters held for a slow disk, past which lines are dropped
_LINE_SIZE = 1000  # what a waiting line weighs besides its text
_LARGEST_FILE = 2**27  # bytes, well within what an import reads
_GATHER_SECONDS, _TIDY_SECONDS, _CLOSE_SECONDS = 0.25, 60, 5

_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


@dataclass(frozen=True, slots=True)
class _Line:
    at: datetime
    fields: dict[str, Any]
    saved: Future[bool] | None = None
    """For a caller who waits to hear whether it was written."""

    @property
    def size(self) -> int:
        return _LINE_SIZE + len(self.fields.get("text", ""))


class RequestLog:
    """It takes lines at any time, and saves them while `writing`."""

    def __init__(self, folder: Path, *, days: int, masked: bool, report: Callable[[str], None]) -> None:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise cannot_write(folder, error) from error
        if not can_write(folder):
            raise StorageError(f"You may not write in {folder}. Choose another folder for the log.")
        self.folder, self.days, self.masked = folder, days, masked
        self.written = self.dropped = 0
        self._report, self._reported = report, ""
        self._tag, self._key_prefix, self._numbers = secrets.token_hex(8), secrets.token_hex(8), count(1)
        self._changed = threading.Condition()
        self._waiting: list[_Line] = []
        self._unsaved = self._unsaved_size = 0
        self._closing = self._hurry = False

    def __str__(self) -> str:
        texts = "with personal data masked" if self.masked else "unmasked"
        return f"Logging requests in {self.folder}, {texts}. Files are kept for {counted(self.days, 'day')}."

    def add_request(self, answer: Prediction, *, id_: str | None, conversation: str | None, level: str) -> str:
        """Returns the id: the client's, or else the key, which no other line of any log has."""
        key = f"{self._key_prefix}-{next(self._numbers)}"
        fields = {
            "event": "request",
            "key": key,
            "id": id_ or key,
            "conversation": conversation,
            "model": answer.model,
            "level": level,
            "text": answer.text,
            "intents": answer.intents,
            "scores": answer.scores,
            "ambiguous": answer.ambiguous,
        }
        self._add(_Line(datetime.now(UTC), fields))
        return id_ or key

    def add_feedback(self, intents: Sequence[str], *, id_: str, conversation: str | None) -> Future[bool]:
        saved = Future[bool]()
        saved.set_running_or_notify_cancel()  # so that a caller who gives up cannot cancel it under the writer
        fields = {"event": "feedback", "id": id_, "conversation": conversation, "intents": intents}
        self._add(_Line(datetime.now(UTC), fields, saved))
        return saved

    @contextmanager
    def writing(self) -> Iterator[None]:
        """At the end, what still waits is saved, unless the disk hangs."""
        writer = threading.Thread(target=self._keep_writing, name="intentry-log", daemon=True)
        writer.start()
        try:
            yield
        finally:
            with self._changed:
                self._closing = self._hurry = True
                self._changed.notify()
            writer.join(_CLOSE_SECONDS)
            if lost := self.dropped + self._unsaved:
                self._report(f"{counted(lost, 'line')} of the log could not be written.")

    def _add(self, line: _Line) -> None:
        with self._changed:
            if self._unsaved_size + line.size > _MOST_WAITING:
                self._settle([line], saved=False)
                return
            self._waiting.append(line)
            self._unsaved, self._unsaved_size = self._unsaved + 1, self._unsaved_size + line.size
            self._hurry |= line.saved is not None
            if self._hurry or len(self._waiting) == 1:
                self._changed.notify()

    def _settle(self, lines: Sequence[_Line], *, saved: bool) -> None:
        if saved:
            self.written += len(lines)
        else:
            self.dropped += len(lines)
        for line in lines:
            if line.saved:
                line.saved.set_result(saved)

    def _keep_writing(self) -> None:
        tidied = None
        while self._waiting or not self._closing or not tidied:
            if not tidied or time.monotonic() >= tidied + _TIDY_SECONDS:
                tidied = time.monotonic()
                self._delete_old_days()
            for day, of_day in groupby(self._take(), lambda line: line.at.date()):
                saved = self._save(day, lines := list(of_day))
                with self._changed:
                    self._unsaved -= len(lines)
                    self._unsaved_size -= sum(line.size for line in lines)
                    self._settle(lines, saved=saved)

    def _take(self) -> list[_Line]:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closing, _TIDY_SECONDS)
            self._changed.wait_for(lambda: self._hurry, _GATHER_SECONDS)
            lines, self._waiting, self._hurry = self._waiting, [], self._closing
            return lines

    def _save(self, day: date, lines: Sequence[_Line]) -> bool:
        problem = ""
        try:
            self._append(day, "".join(map(self._spelt, lines)).encode())
        except Exception as error:  # its message might quote an utterance
            cause = error.strerror if isinstance(error, OSError) else type(error).__name__
            problem = f"Cannot write the log in {self.folder}: {cause}. Answers go on, and lost lines are counted."
        if problem != self._reported:
            self._reported = problem
            self._report(problem or f"The log is being written again, after {counted(self.dropped, 'lost line')}.")
        return not problem

    def _spelt(self, line: _Line) -> str:
        fields = {"time": line.at.isoformat(timespec="microseconds"), **line.fields}
        if self.masked and "text" in fields:
            fields["text"] = mask(fields["text"])
        return _to_json(fields) + "\n"

    def _append(self, day: date, content: bytes) -> None:
        """The file is opened each time, since someone may have deleted it, or its folder."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with open(self.folder / log_file_name(day, self._tag), "ab", buffering=0, opener=_privately) as file:
            size, rest = file.tell(), memoryview(content)
            try:
                while rest:
                    rest = rest[file.write(rest) :]
            except OSError:
                file.truncate(size)  # half a line would spoil the next
                raise
        if size + len(content) > _LARGEST_FILE:
            self._tag = secrets.token_hex(8)

    def _delete_old_days(self) -> None:
        first = str(date.fromordinal(max(1, datetime.now(UTC).toordinal() - self.days + 1)))
        for path in self.folder.glob("*.jsonl"):
            if (logged_day(path.name) or first) < first:
                try:
                    path.unlink(missing_ok=True)
                except OSError as error:
                    self._report(f"Cannot delete {path}, which is past its time: {error.strerror}.")


def _privately(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
