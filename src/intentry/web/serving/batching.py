"""Answering waiting requests together, which costs far less than answering each alone."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice

from starlette.concurrency import run_in_threadpool

from intentry.model.detector import Detector
from intentry.model.prediction import Prediction

_MOST_REQUESTS = 64
# A request past either of these gets a thread of its own, so that short ones never wait for its end.
_MOST_TEXTS, _MOST_CHARACTERS = 16, 2000


@dataclass(frozen=True, slots=True)
class _Job:
    detector: Detector
    allowed: frozenset[str] | None
    texts: Sequence[str]
    answer: asyncio.Future[list[Prediction]]


class Batcher:
    """One thread takes whatever came while it was busy. No request is held back in the hope of company."""

    def __init__(self) -> None:
        self._waiting: deque[_Job] = deque()
        self._worker = ThreadPoolExecutor(1, "intentry-answers")

    async def predict(
        self, detector: Detector, texts: Sequence[str], allowed: Sequence[str] | None = None
    ) -> list[Prediction]:
        """What `detector.predict` gives."""
        if len(texts) > _MOST_TEXTS or sum(map(len, texts)) > _MOST_CHARACTERS:
            return await run_in_threadpool(detector.predict, texts, allowed=allowed)
        answer: asyncio.Future[list[Prediction]] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Job(detector, None if allowed is None else frozenset(allowed), texts, answer))
        self._worker.submit(self._answer_waiting)
        return await answer

    def _answer_waiting(self) -> None:
        alike = defaultdict(list)
        for _ in range(min(len(self._waiting), _MOST_REQUESTS)):
            job = self._waiting.popleft()
            alike[job.answer.get_loop(), job.detector, job.allowed].append(job)
        for (loop, *_), jobs in alike.items():
            loop.call_soon_threadsafe(_deliver, jobs, _outcomes(jobs))


def _outcomes(jobs: Sequence[_Job]) -> list[list[Prediction] | Exception]:
    try:
        found = iter(jobs[0].detector.predict([text for job in jobs for text in job.texts], allowed=jobs[0].allowed))
    except Exception as error:  # one request's fault must not fail its neighbours
        return [error] if len(jobs) == 1 else [outcome for job in jobs for outcome in _outcomes([job])]
    return [list(islice(found, len(job.texts))) for job in jobs]


def _deliver(jobs: Sequence[_Job], outcomes: Sequence[list[Prediction] | Exception]) -> None:
    for job, outcome in zip(jobs, outcomes, strict=True):
        if job.answer.cancelled():
            continue
        if isinstance(outcome, Exception):
            job.answer.set_exception(outcome)
        else:
            job.answer.set_result(outcome)
