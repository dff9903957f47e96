"""Progress and notes from long work. The library reports; whoever calls it decides where that goes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar


class Reporter:
    """Hears nothing. A subclass draws a bar or updates a job, and may raise `CancelledError` to stop the work."""

    def update(self, step: str, done: int, total: int | None) -> None:
        """`done` of `total` units of `step` are finished."""

    def finish(self, step: str) -> None:
        """`step` has ended, well or badly."""

    def note(self, message: str) -> None:
        """Something that the user should know, though it is not a result."""

    def advise(self, message: str, options: Sequence[str]) -> None:
        """A note on a choice that these options would change."""
        self.note(message)


class _StepsOnly(Reporter):
    def __init__(self, outer: Reporter) -> None:
        self._outer = outer

    def update(self, step: str, done: int, total: int | None) -> None:
        self._outer.update(step, done, total)

    def finish(self, step: str) -> None:
        self._outer.finish(step)


_SILENT = Reporter()
_reporter: ContextVar[Reporter] = ContextVar("reporter", default=_SILENT)


@contextmanager
def reporting_to(reporter: Reporter) -> Iterator[None]:
    token = _reporter.set(reporter)
    try:
        yield
    finally:
        _reporter.reset(token)


@contextmanager
def without_notes() -> Iterator[None]:
    """For work that is done several times over, and would say the same each time."""
    with reporting_to(_StepsOnly(_reporter.get())):
        yield


@contextmanager
def step(name: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Announce a step, and yield the function to call with each amount of it that gets done."""
    reporter, done = _reporter.get(), 0

    def advance(amount: int) -> None:
        nonlocal done
        done += amount
        reporter.update(name, done, total)

    try:
        advance(0)
        yield advance
    finally:
        reporter.finish(name)


def note(message: str, *, options: Sequence[str] = ()) -> None:
    """`options` are as an error's."""
    _reporter.get().advise(message, tuple(options))
