"""The signals that ask a process to stop in good order, besides Ctrl-C: `kill`, and the closing of its terminal."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from types import FrameType

_STOPS = [stop for stop in signal.Signals if stop.name in ("SIGTERM", "SIGHUP")]  # Windows has no SIGHUP


class _Stopped(SystemExit):
    pass


def on_stop(handler: Callable[[int, FrameType | None], None]) -> None:
    """A signal that is being ignored, as under `nohup`, stays so."""
    for stop in _STOPS:
        if signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, handler)


def exit_on_stop() -> None:
    """Leave through every `with` and `finally`, so that projects are closed and half-written files removed."""

    def leave(number: int, _: FrameType | None) -> None:
        on_stop(lambda *_: None)  # a closing terminal signals twice, and the second would cut the tidying short
        raise _Stopped(128 + number)

    def signal_again(ignored: "sys.UnraisableHookArgs") -> None:
        """Python drops whatever is raised inside a `__del__`, and a signal may arrive there."""
        if not isinstance(ignored.exc_value, _Stopped):
            report(ignored)
            return
        on_stop(leave)
        threading.Timer(0.01, os.kill, [os.getpid(), ignored.exc_value.args[0] - 128]).start()

    report, sys.unraisablehook = sys.unraisablehook, signal_again
    on_stop(leave)
