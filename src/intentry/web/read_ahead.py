"""Reads a large log before anyone asks for it: at the start, and after each import or change of rules."""

import threading
from contextlib import suppress
from functools import partial

from intentry.core.errors import IntentryError
from intentry.project.project import Project

_POLL_SECONDS = 0.2


class ReadAhead:
    """Whatever fails here fails again, aloud, in the request that needs it."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._read: str | None = None
        self._lock, self._stopped = threading.Lock(), threading.Event()

    def start(self) -> None:
        self._project.workspace.job_processes.afterwards = partial(self._catch_up, after_job=True)
        threading.Thread(target=self._follow, daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()
        if self._lock.acquire(timeout=1):  # the wait is for a query in flight, not for a whole log
            self._lock.release()

    def _follow(self) -> None:
        """A command in a terminal changes the project without telling us."""
        self._catch_up()
        while not self._stopped.wait(_POLL_SECONDS):
            self._catch_up()

    def _catch_up(self, *, after_job: bool = False) -> None:
        with self._lock, suppress(IntentryError):
            if self._stopped.is_set():
                return
            key = self._project.workspace.corpus().key
            if after_job or key != self._read:
                read_overview(self._project)
                self._project.search("a", limit=1)  # builds the index of words
                self._read = key


def read_overview(project: Project) -> None:
    """What the first screen shows. The project remembers most of the work behind it."""
    project.intents.all()
    project.stats()
    if project.clusters.exist():
        project.clusters.list()
