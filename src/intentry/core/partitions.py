"""Work that splits into independent partitions, run here unless a caller supplies somewhere else."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from typing import Any, TypeAlias, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
Mapper: TypeAlias = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]

_mapper: ContextVar[Mapper] = ContextVar("mapper", default=map)


def partitions(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    stream = iter(items)
    while partition := list(islice(stream, size)):
        yield partition


def map_partitions(work: Callable[[list[Item]], Result], items: Iterable[Item], size: int) -> Iterator[Result]:
    """One result per partition, lazily and in order. `work` must be fit to send to another machine."""
    return _mapper.get()(work, partitions(items, size))


@contextmanager
def mapping_with(mapper: Mapper) -> Iterator[None]:
    token = _mapper.set(mapper)
    try:
        yield
    finally:
        _mapper.reset(token)
