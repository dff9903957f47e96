"""What Prometheus scrapes. Every label is a route, a status or part of the model: nothing that a client wrote."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, ProcessCollector, disable_created_metrics
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from intentry.model.prediction import Prediction
from intentry.web.serving.releases import Served
from intentry.web.serving.request_log import RequestLog

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)


class Metrics:
    def __init__(self, served: Served, log: RequestLog | None) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self._served, self._log = served, log
        self.registry = registry = CollectorRegistry()
        self._requests = Counter("intentry_requests", "HTTP requests.", ["route", "status"], registry=registry)
        self._seconds = Histogram(
            "intentry_request_duration_seconds", "Time to answer.", ["route"], buckets=_BUCKETS, registry=registry
        )
        self._utterances = Counter("intentry_utterances", "Utterances answered.", registry=registry)
        self._rejections = Counter("intentry_rejections", "Answers with no intent.", registry=registry)
        self._ambiguous = Counter("intentry_ambiguous_answers", "Answers that were ambiguous.", registry=registry)
        self._answers = Counter("intentry_answers", "Answers that held the intent.", ["intent"], registry=None)
        registry.register(self)
        ProcessCollector(registry=registry)

    def count_request(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def count_answers(self, answers: Iterable[Prediction]) -> None:
        for answer in answers:
            self._utterances.inc()
            for intent in answer.intents:
                self._answers.labels(intent).inc()
            if not answer.intents:
                self._rejections.inc()
            if answer.ambiguous:
                self._ambiguous.inc()

    def collect(self) -> Iterator[Metric]:
        current = self._served.current
        for intent in current.detector.intents:  # a rate sees the first answer only if the series began at 0
            self._answers.labels(intent)
        yield from self._answers.collect()
        model = GaugeMetricFamily("intentry_model_info", "The model that answers.", labels=["model", "release", "run"])
        numbers = (current.release.number, current.release.run) if current.release else ("", "")
        model.add_metric([current.detector.id, *map(str, numbers)], 1)
        yield model
        yield GaugeMetricFamily(
            "intentry_model_stale", "1 if the folder's release is damaged or gone.", int(self._served.stale)
        )
        if self._log:
            yield CounterMetricFamily("intentry_log_written", "Lines of the log that were saved.", self._log.written)
            yield CounterMetricFamily("intentry_log_dropped", "Lines of the log that were lost.", self._log.dropped)


@dataclass
class CountRequests:
    """Middleware."""

    app: ASGIApp
    metrics: Metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        start, status = time.perf_counter(), 500

        async def send_noted(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self.app(scope, receive, send_noted)
        finally:
            route = scope["route"].path if "route" in scope else "other"
            self.metrics.count_request(route, status, time.perf_counter() - start)
