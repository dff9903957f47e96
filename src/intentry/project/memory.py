"""Derived data that an open project keeps in memory."""

import threading
from collections import defaultdict
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar


class Memory:
    """For each `remembered` function, its latest arguments and result."""

    def __init__(self) -> None:
        self.results: dict[object, tuple[object, Any]] = {}
        self.locks: dict[object, threading.RLock] = defaultdict(threading.RLock)
        self.ahead: dict[object, tuple[object, Any]] = {}
        """Results for arguments that are expected soon. Until then they push nothing out."""


class _HasMemory(Protocol):
    memory: Memory


Owner = TypeVar("Owner", bound=_HasMemory)
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def remembered(
    compute: Callable[Concatenate[Owner, Arguments], Result],
) -> Callable[Concatenate[Owner, Arguments], Result]:
    """Keep the latest result in the first argument's memory, for as long as the other arguments stay equal.

    So all that the result depends on must be among them. Threads that ask at once wait for one computation.
    """

    @wraps(compute)
    def recall(owner: Owner, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        memory = owner.memory
        with memory.locks[compute]:
            call = (args, kwargs)
            known = (found for results in (memory.results, memory.ahead) if (found := results.get(compute)))
            latest = next((found for found in known if found[0] == call), None)
            memory.results[compute] = latest or (call, compute(owner, *args, **kwargs))
            result: Result = memory.results[compute][1]
            return result

    return recall
