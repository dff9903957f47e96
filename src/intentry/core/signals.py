"""The signals that ask a process to stop in good order, besides Ctrl-C: `kill`, and the closing of its terminal."""

import signal
from collections.abc import Callable
from types import FrameType

_STOPS = [stop for stop in signal.Signals if stop.name in ("SIGTERM", "SIGHUP")]  # Windows has no SIGHUP


def on_stop(handler: Callable[[int, FrameType | None], None]) -> None:
    """A signal that is being ignored, as under `nohup`, stays so."""
    for stop in _STOPS:
        if signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, handler)


def exit_on_stop() -> None:
    """Leave through every `with` and `finally`, so that projects are closed and half-written files removed."""

    def leave(number: int, _: FrameType | None) -> None:
        on_stop(lambda *_: None)  # a closing terminal signals twice, and the second would cut the tidying short
        raise SystemExit(128 + number)

    on_stop(leave)
