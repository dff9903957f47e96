"""The processes behind the jobs that one open project has started."""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypedDict

from intentry.core.errors import StorageError
from intentry.store.jobs import DEAD_AFTER_SECONDS, Job, JobState, JobTable

MESSAGE = "intentry: "  # before each line of JSON that a job prints for us, since its libraries may print too

_DIED = "The job's process ended before it finished, perhaps for lack of memory. Nothing was changed; start it again."
_STOPPING_SECONDS = 5
_RETRY_SECONDS = 1


class StagedImport(TypedDict):
    """An import that is written, and still hidden."""

    sources: list[int]
    text_settings: dict[str, Any]


@dataclass
class _Process:
    child: subprocess.Popen[str]
    watcher: threading.Thread
    ending: dict[str, Any] = field(default_factory=lambda: {"state": JobState.FAILED, "error": _DIED})
    """What to record if the job has not recorded its own end."""
    unrecorded: bool = False


class JobProcesses:
    def __init__(self, table: JobTable) -> None:
        self._table = table
        self._running: dict[int, _Process] = {}
        self.before_import: Callable[[StagedImport], object] = lambda _: None
        """A job's import stays hidden until this returns."""
        self.afterwards: Callable[[], object] = lambda: None
        """Called once a job's process has ended. The job counts as running until it returns."""

    def start(self, kind: str, author: str, order: dict[str, Any]) -> int:
        for job, process in list(self._running.items()):
            if process.unrecorded:  # its row would stand in the way, as if it still ran
                self._table.update(job, **process.ending)
        job = self._table.add(kind, author)
        command = [sys.executable, "-P", "-m", "intentry.project.job_runner"]
        child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, errors="replace")
        watcher = threading.Thread(target=self._watch, args=[job, order | {"job": job}], daemon=True)
        self._running[job] = _Process(child, watcher)
        watcher.start()
        return job

    def jobs(self) -> list[Job]:
        """Newest first, with what is known here that their rows do not say."""
        running = dict(self._running)
        return [_as_it_stands(job, running.get(job.id)) for job in self._table.recent().values()]

    def stop(self) -> None:
        """Cancel them all, and wait until they have let go of the project."""
        running, deadline = list(self._running.values()), time.monotonic() + _STOPPING_SECONDS
        for process in running:
            process.ending = {"state": JobState.CANCELLED}
            process.child.terminate()
        for process in running:
            process.watcher.join(deadline - time.monotonic())
            process.child.kill()  # a compiled loop hears no signal
            process.watcher.join(_RETRY_SECONDS)

    def _watch(self, job: int, order: dict[str, Any]) -> None:
        process = self._running[job]
        try:
            with suppress(BrokenPipeError), process.child:
                self._converse(process, order)
            self._record_end(job, process)
            self.afterwards()
        finally:
            del self._running[job]

    def _converse(self, process: _Process, order: dict[str, Any]) -> None:
        assert process.child.stdin and process.child.stdout
        # The order goes through a pipe, since it holds the address and anyone can read a command line.
        print(json.dumps(order), file=process.child.stdin, flush=True)
        for line in process.child.stdout:
            match json.loads(line.partition(MESSAGE)[2] or "null"):
                case {"staged": staged}:
                    self.before_import(staged)
                    print(file=process.child.stdin, flush=True)
                case {"unrecorded": ending}:
                    process.ending = ending | {"state": JobState(ending["state"])}

    def _record_end(self, job: int, process: _Process) -> None:
        for _ in range(DEAD_AFTER_SECONDS // _RETRY_SECONDS):
            try:
                return self._table.update(job, **process.ending)
            except StorageError:
                process.unrecorded = True
            time.sleep(_RETRY_SECONDS)
        return None


def _as_it_stands(job: Job, process: _Process | None) -> Job:
    if process and process.unrecorded:
        return replace(job, **process.ending) if job.state == JobState.RUNNING else job
    if process and job.state == JobState.DONE:
        return replace(job, state=JobState.RUNNING, step="Finishing", done=0, total=None)
    if not process and job.state == JobState.RUNNING and job.heartbeat < time.time() - DEAD_AFTER_SECONDS:
        return replace(job, state=JobState.FAILED, error=_DIED)
    return job
