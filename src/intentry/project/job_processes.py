"""The processes behind the jobs that one open project has started."""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from intentry.core.errors import StorageError
from intentry.store.jobs import DEAD_AFTER_SECONDS, Job, JobState, JobTable

UNRECORDED = "Unrecorded end: "  # a job that cannot write to its row prints this, and the values

_DIED = "The job's process ended before it finished, perhaps for lack of memory. Nothing was changed; start it again."
_STOPPING_SECONDS = 5
_RETRY_SECONDS = 1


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
        self.afterwards: Callable[[], object] = lambda: None
        """Called once a job's process has ended. The job counts as running until it returns."""

    def start(self, job: int, order: dict[str, Any]) -> None:
        command = [sys.executable, "-P", "-m", "intentry.project.job_runner"]
        child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, errors="replace", text=True)
        watcher = threading.Thread(target=self._watch, args=[job, order], daemon=True)
        self._running[job] = _Process(child, watcher)
        watcher.start()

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
            # The order goes through a pipe, since it holds the address and anyone can read a command line.
            output, _ = process.child.communicate(json.dumps(order))
            if ending := output.partition(UNRECORDED)[2]:
                process.ending = json.loads(ending)
                process.ending["state"] = JobState(process.ending["state"])
            self._record_end(job, process)
            self.afterwards()
        finally:
            del self._running[job]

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
