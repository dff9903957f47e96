"""The model that a server answers with, which each release replaces and nothing else does."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from intentry.core.errors import IntentryError
from intentry.model.detector import Detector
from intentry.model.folder import ReleaseStamp, release_in

_POLL_SECONDS, _CLOSE_SECONDS = 0.25, 5
_LONGEST_WAIT = 60  # seconds between two tries of a release that fails


@dataclass(frozen=True)
class Loaded:
    """A detector that has answered once, so that no caller waits for what loads on first use."""

    detector: Detector
    release: ReleaseStamp | None = None

    def __post_init__(self) -> None:
        self.detector.predict(["Is this ready on 1 May, and can I pay now?"])

    @classmethod
    def read(cls, path: Path, load: Callable[[Path], Detector]) -> Self:
        while True:
            release, detector = release_in(path), load(path)
            if release_in(path) == release:  # or else the two may not belong together
                return cls(detector, release)

    def __str__(self) -> str:
        model = f"model {self.detector.id}"
        return f"release {self.release.number} (run {self.release.run}, {model})" if self.release else model


@dataclass
class Served:
    current: Loaded
    """A request reads this once, so all of its answer comes from one model."""
    stale: bool = False
    """Whether the folder has a release that cannot be loaded, or has lost the one that is being served."""


@dataclass
class ReleaseFollower:
    served: Served
    path: Path
    load: Callable[[Path], Detector]
    report: Callable[[str], None]

    def __post_init__(self) -> None:
        self._failed: ReleaseStamp | None = None
        self._retry_at = self._wait = 0.0
        self._reported = ""

    @contextmanager
    def following(self) -> Iterator[None]:
        def watch() -> None:
            while not stop.wait(_POLL_SECONDS):
                self.check()

        stop = threading.Event()
        watcher = threading.Thread(target=watch, name="intentry-releases", daemon=True)
        watcher.start()
        try:
            yield
        finally:
            stop.set()
            watcher.join(_CLOSE_SECONDS)

    def check(self) -> None:
        """Swap in the folder's release, if it is another and works."""
        try:
            release = release_in(self.path)
            if release == self.served.current.release:
                self.served.stale, self._reported = False, ""
            elif release is None:
                self._complain(f"{self.path} no longer holds a release.")
            elif release != self._failed or time.monotonic() >= self._retry_at:
                self._swap(release)
        except IntentryError as error:
            self._complain(str(error))
        except Exception as error:  # whatever a new model does, the old one goes on, and so does this watch
            self._complain(f"The release in {self.path} failed when it was tried ({type(error).__name__}).")

    def _swap(self, release: ReleaseStamp) -> None:
        try:
            loaded = Loaded.read(self.path, self.load)
        except Exception:
            # It is tried again, ever more rarely: a copy may bring `model.json` before the files that it names.
            self._wait = min(2 * self._wait, _LONGEST_WAIT) if release == self._failed else _POLL_SECONDS
            self._failed, self._retry_at = release, time.monotonic() + self._wait
            raise
        if loaded.release:
            self.served.current, self.served.stale, self._reported = loaded, False, ""
            self.report(f"Now serving {loaded}.")

    def _complain(self, problem: str) -> None:
        self.served.stale = True
        if problem != self._reported:
            self._reported = problem
            self.report(f"{problem} Still serving {self.served.current}.")
