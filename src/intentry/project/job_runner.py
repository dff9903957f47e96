"""The process behind a background job. `JobProcesses` speaks with it through standard input and output."""

import _thread
import json
import os
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from functools import partial
from operator import attrgetter
from typing import Any

from pydantic import ConfigDict, validate_call
from pydantic_core import to_jsonable_python

from intentry.core.errors import IntentryError, StorageError
from intentry.core.progress import Reporter, reporting_to, step
from intentry.core.signals import on_stop
from intentry.project.exploring.clustering import Method, current_clustering
from intentry.project.feature_space import encoder_name, feature_space
from intentry.project.job_processes import MESSAGE, StagedImport
from intentry.project.project import Project
from intentry.project.requests import requests_of
from intentry.project.workspace import Workspace
from intentry.store.jobs import JobState, JobTable
from intentry.text.encoders.loading import NO_ENCODER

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
        while not self.ended.wait(_BEAT_SECONDS):
            with suppress(StorageError):  # the work itself will report a database that stays away
                self._jobs.update(self._job, heartbeat=time.time(), notes=self.notes, **self._progress)
                if self._jobs.recent()[self._job].cancelled:
                    _thread.interrupt_main()  # the same way out as Ctrl-C, which every use case survives


def run(order: dict[str, Any]) -> None:
    ending: dict[str, Any] = {}
    try:
        with Project(order["location"], author=order["author"], tool=order["tool"]) as project:
            project.workspace.on_import = partial(_get_ready, project.workspace)
            ending = _work(project, order)
            project.workspace.store.jobs.update(order["job"], **ending)
    except StorageError as error:  # such as a full disk. Whoever started the job goes on trying to record its end
        _send(unrecorded=ending or {"state": JobState.FAILED, "error": str(error)})


def _get_ready(workspace: Workspace, staged: StagedImport) -> None:
    """Do now, with progress to show, what the first click after this import would otherwise wait for."""
    clustering = current_clustering(workspace)
    if clustering and clustering.discovery.method == Method.SEMANTIC:
        with suppress(IntentryError), workspace.ahead_of(staged) as future:  # an import needs no encoder
            if encoder_name(future) != NO_ENCODER:  # n-grams are not kept on disk, so they would not reach the server
                corpus = future.corpus()
                feature_space(future, corpus).family_vectors(requests_of(future, corpus).sizes.nonzero()[0])
    with step("Reading the new utterances"):
        _send(staged=staged)
        sys.stdin.readline()


def _send(**message: Any) -> None:
    with suppress(BrokenPipeError):  # a job may outlive the program that started it
        print(MESSAGE + json.dumps(message), flush=True)


def _work(project: Project, order: dict[str, Any]) -> dict[str, Any]:
    """Returns how it ended, as values for the job's row."""
    heartbeat = _Heartbeat(project.workspace.store.jobs, order["job"])
    beating = threading.Thread(target=heartbeat.beat, daemon=True)
    beating.start()
    ending: dict[str, Any]
    try:
        # The arguments came as JSON, and the method's annotations turn them back into what it takes.
        checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True))
        with reporting_to(heartbeat):
            result = checked(attrgetter(order["use_case"])(project))(**order["arguments"])
        _ignore_stops()
        ending = {
            "state": JobState.DONE,
            "result": to_jsonable_python(result, fallback=lambda _: None, inf_nan_mode="null"),
        }
    except KeyboardInterrupt:
        ending = {"state": JobState.CANCELLED}
    except IntentryError as error:
        ending = {"state": JobState.FAILED, "error": str(error)}
    except OSError as error:
        ending = {"state": JobState.FAILED, "error": f"A file could not be read or written: {error.strerror or error}."}
    except Exception:
        traceback.print_exc()
        ending = {"state": JobState.FAILED, "error": "Intentry hit a bug. The server's log has its trace."}
    _ignore_stops()
    heartbeat.ended.set()
    beating.join()
    return ending | {"notes": heartbeat.notes}


def _ignore_stops() -> None:
    signal.signal(signal.SIGINT, lambda *_: None)
    on_stop(lambda *_: None)


def _stop(*_: object) -> None:
    """Only once: Ctrl-C reaches a job and its server, which then asks again while the job is tidying up."""
    _ignore_stops()
    raise KeyboardInterrupt


if __name__ == "__main__":
    signal.signal(signal.SIGINT, _stop)  # even where a server started in the background has passed on "ignore"
    on_stop(_stop)
    if hasattr(os, "nice"):
        os.nice(19)  # people's saves come first
    with suppress(KeyboardInterrupt):
        run(json.loads(sys.stdin.readline()))
