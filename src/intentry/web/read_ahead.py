"""Reads a large log before anyone asks for it: at the start, and with each import or change of rules."""

import copy
import threading
from contextlib import suppress
from functools import partial

from intentry.core.errors import IntentryError
from intentry.project.job_processes import StagedImport
from intentry.project.project import Project

_POLL_SECONDS = 0.2


class ReadAhead:
    """Whatever fails here fails again, aloud, in the request that needs it."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._read: str | None = None
        self._lock, self._stopped = threading.Lock(), threading.Event()

    def start(self) -> None:
        jobs = self._project.workspace.job_processes
        jobs.before_import, jobs.afterwards = self._read_staged, partial(self._catch_up, after_job=True)
        threading.Thread(target=self._follow, daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()
        if self._lock.acquire(timeout=1):  # the wait is for a query in flight, not for a whole log
            self._lock.release()

    def _read_staged(self, staged: StagedImport) -> None:
        """People go on working on the log as it was, and nobody waits when the import shows."""
        future = copy.copy(self._project)
        with suppress(IntentryError), self._project.workspace.ahead_of(staged) as future.workspace:
            _read_all(future)
            for cluster in future.clusters.list(limit=1).clusters if future.clusters.exist() else ():
                future.clusters.get(cluster.id)  # loads the vectors, which the job has just made

    def _follow(self) -> None:
        """A command in a terminal changes the project without telling us."""
        self._catch_up()
        while not self._stopped.wait(_POLL_SECONDS):
            self._catch_up()

    def _catch_up(self, *, after_job: bool = False) -> None:
        workspace = self._project.workspace
        with self._lock, suppress(IntentryError):
            if not self._stopped.is_set() and ((key := workspace.corpus().key) != self._read or after_job):
                _read_all(self._project)
                self._read = key
            if after_job:  # any sooner, what was read ahead may belong to an import that is still to show
                workspace.memory.ahead = {}


def read_overview(project: Project) -> None:
    """What the first screen shows. The project remembers most of the work behind it."""
    project.intents.all()
    project.stats()
    if project.clusters.exist():
        project.clusters.list()


def _read_all(project: Project) -> None:
    read_overview(project)
    project.search("a", limit=1)  # builds the index of words
