"""Work that splits into independent partitions, run here unless a caller supplies somewhere else."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from itertools import islice
from typing import Any, TypeAlias, TypeVar

from intentry.core.progress import step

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


def map_distinct(work: Callable[[str], Result], texts: Iterable[str], size: int, name: str) -> list[Result]:
    """One result per text, worked out once for each distinct one, as the step called `name`."""
    every = list(texts)
    distinct, results = list(dict.fromkeys(every)), list[Result]()
    with step(name, len(distinct)) as advance:
        for partition in map_partitions(partial(_each, work), distinct, size):
            results += partition
            advance(len(partition))
    by_text = dict(zip(distinct, results, strict=True))
    return [by_text[text] for text in every]


def _each(work: Callable[[Item], Result], items: list[Item]) -> list[Result]:
    return list(map(work, items))


@contextmanager
def mapping_with(mapper: Mapper) -> Iterator[None]:
    token = _mapper.set(mapper)
    try:
        yield
    finally:
        _mapper.reset(token)
