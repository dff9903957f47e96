"""Long work in a process of its own, so that it can be watched and cancelled and never holds up a save."""

import time
from typing import Any

from pydantic_core import to_jsonable_python

from intentry.core.errors import NotFoundError
from intentry.project.workspace import Workspace
from intentry.store.jobs import Job, JobState


class Jobs:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def start(self, use_case: str, **arguments: Any) -> Job:
        """Call a method of `Project`, such as "discover" or "clusters.map", in the background."""
        store, actor = self._workspace.store, self._workspace.actor
        order = {
            "use_case": use_case,
            "arguments": to_jsonable_python(arguments),
            "author": actor.author,
            "tool": actor.tool,
            "location": store.location.with_password(),
        }
        return self.get(self._workspace.job_processes.start(use_case, actor.author, order))

    def recent(self) -> list[Job]:
        """Newest first."""
        return self._workspace.job_processes.jobs()

    def get(self, job: int) -> Job:
        for found in self.recent():
            if found.id == job:
                return found
        raise NotFoundError(f"There is no job {job}.")

    def cancel(self, job: int) -> Job:
        """Ask a job to stop. What it has not published is dropped."""
        self._workspace.store.jobs.update(self.get(job).id, cancelled=True)
        return self.get(job)

    def wait(self, job: int) -> Job:
        while (found := self.get(job)).state == JobState.RUNNING:
            time.sleep(0.1)
        return found
