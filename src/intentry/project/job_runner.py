"""The process behind a background job. `Jobs.start` writes its order to standard input."""

import _thread
import json
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from operator import attrgetter
from typing import Any

from pydantic import ConfigDict, validate_call
from pydantic_core import to_jsonable_python

from intentry.core.errors import IntentryError, StorageError
from intentry.core.progress import Reporter, reporting_to
from intentry.project.project import Project
from intentry.store.jobs import JobState, JobTable

_BEAT_SECONDS = 0.4


class _Heartbeat(Reporter):
    """Writes the latest progress to the job's row a few times a second, and acts on a request to cancel."""

    def __init__(self, jobs: JobTable, job: int) -> None:
        self._jobs, self._job = jobs, job
        self._progress: dict[str, Any] = {}
        self.notes: list[str] = []
        self.ended = threading.Event()

    def update(self, step: str, done: int, total: int | None) -> None:
        self._progress = {"step": step, "done": done, "total": total}

    def note(self, message: str) -> None:
        self.notes.append(message)

    def beat(self) -> None:
        stopping = False
        while not self.ended.wait(_BEAT_SECONDS):
            with suppress(StorageError):  # the work itself will report a database that stays away
                self._jobs.update(self._job, heartbeat=time.time(), notes=self.notes, **self._progress)
                if not stopping and self._jobs.recent()[self._job].cancelled and not self.ended.is_set():
                    stopping = True
                    _thread.interrupt_main()  # the same way out as Ctrl-C, which every use case survives


def run(order: dict[str, Any]) -> None:
    with Project(order["location"], author=order["author"], tool=order["tool"]) as project:
        heartbeat = _Heartbeat(project.workspace.store.jobs, order["job"])
        threading.Thread(target=heartbeat.beat, daemon=True).start()
        ending: dict[str, Any] = {
            "state": JobState.FAILED,
            "error": "Intentry hit a bug. The server's log has its trace.",
        }
        try:
            # The arguments came as JSON, and the method's annotations turn them back into what it takes.
            checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True))
            with reporting_to(heartbeat):
                result = checked(attrgetter(order["use_case"])(project))(**order["arguments"])
            heartbeat.ended.set()
            ending = {
                "state": JobState.DONE,
                "result": to_jsonable_python(result, fallback=lambda _: None, inf_nan_mode="null"),
            }
        except KeyboardInterrupt:
            ending = {"state": JobState.CANCELLED}
        except IntentryError as error:
            ending["error"] = str(error)
        finally:
            heartbeat.ended.set()
            project.workspace.store.jobs.update(order["job"], notes=heartbeat.notes, **ending)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a server started in the background passes on "ignore"
    if hasattr(os, "nice"):
        os.nice(19)  # people's saves come first
    run(json.load(sys.stdin))
