import asyncio
import random
import threading

from intentry.web.serving.batching import Batcher
from tests.web.serving.conftest import TEXTS


class Held:
    """A detector that is busy with the text "hold" until it is let go, and fails on "bad"."""

    def __init__(self):
        self.calls, self.busy, self.go = [], threading.Event(), threading.Event()

    def predict(self, texts, allowed):
        self.calls.append(list(texts))
        if "hold" in texts:
            self.busy.set()
            assert self.go.wait(60)
        if "bad" in texts:
            raise ValueError
        return [text.upper() for text in texts]


async def behind_another(detector, requests, *, cancelling=()):
    batcher = Batcher()
    first = asyncio.create_task(batcher.predict(detector, ["hold"]))
    await asyncio.to_thread(detector.busy.wait)
    tasks = [asyncio.create_task(batcher.predict(detector, texts)) for texts in requests]
    await asyncio.sleep(0)
    for at in cancelling:
        tasks[at].cancel()
    detector.go.set()
    return (await asyncio.gather(first, *tasks, return_exceptions=True))[1:]


def test_waiting_requests_are_answered_in_one_call():
    detector = Held()
    assert asyncio.run(behind_another(detector, [["a"], [], ["b", "c"]])) == [["A"], [], ["B", "C"]]
    assert detector.calls == [["hold"], ["a", "b", "c"]]


def test_a_request_that_fails_or_leaves_spoils_no_other():
    left, failed, answered = asyncio.run(behind_another(Held(), [["a"], ["bad"], ["b"]], cancelling=[0]))
    assert (type(left), type(failed), answered) == (asyncio.CancelledError, ValueError, ["B"])


def test_a_short_request_does_not_wait_for_a_long_one():
    async def overtake():
        long = asyncio.create_task(batcher.predict(detector, ["hold"] * 100))
        await asyncio.to_thread(detector.busy.wait)
        assert await batcher.predict(detector, ["a"]) == ["A"]
        assert not long.done()
        detector.go.set()
        assert await long == ["HOLD"] * 100

    batcher, detector = Batcher(), Held()
    asyncio.run(overtake())


def test_each_gets_what_its_own_model_would_have_said_alone(detector, faq_detector):
    async def together():
        return await asyncio.gather(*(batcher.predict(*request) for request in requests))

    batcher, rng = Batcher(), random.Random(0)
    choices = [None, ["pay_bill"], ["close_account", "pay_bill"]]
    requests = [
        (rng.choice([detector, faq_detector]), rng.sample(TEXTS, rng.randrange(3)), rng.choice(choices))
        for _ in range(80)
    ]
    assert asyncio.run(together()) == [model.predict(texts, allowed=allowed) for model, texts, allowed in requests]
