"""The routes."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from fastapi import FastAPI, HTTPException, Request
from fastapi.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Receive, Scope, Send

from intentry.core.errors import ConflictError, NotFoundError, StorageError
from intentry.core.records import MAX_UTTERANCE_LENGTH
from intentry.model.detector import Detector
from intentry.model.prediction import Prediction
from intentry.web.base_app import base_app
from intentry.web.security import Address
from intentry.web.serving.access import check_access, requiring
from intentry.web.serving.batching import Batcher
from intentry.web.serving.metrics import CountRequests, Metrics
from intentry.web.serving.rasa import PARSE_ROUTE, RasaMessage, RasaParse
from intentry.web.serving.releases import Loaded, Served
from intentry.web.serving.request_log import RequestLog
from intentry.web.serving.shapes import MAX_TEXTS, Answer, Correction, Health, Id, Question, Receipt

MAX_BODY_SIZE = 1_000_000

_FEEDBACK_SECONDS = 5
_LOOPBACK = Address()


def serving_app(
    detector: Detector | Served,
    *,
    address: Address = _LOOPBACK,
    token: str | None = None,
    log: RequestLog | None = None,
) -> FastAPI:
    """The ASGI app. With a `token`, every route but /health needs it."""
    check_access(address, token)
    served = detector if isinstance(detector, Served) else Served(Loaded(detector))
    batcher, metrics = Batcher(), Metrics(served, log)
    app = base_app(
        "Intentry detector",
        f"Finds every intent in an utterance, or says that there is none. A request may hold {MAX_TEXTS:,} texts of "
        f"{MAX_UTTERANCE_LENGTH:,} characters each, in at most {MAX_BODY_SIZE:,} bytes.",
        address=address,
        max_body_size=MAX_BODY_SIZE,
        dependencies=[requiring(token)] if token else [],
    )
    app.add_middleware(_EveryBodyIsJson)
    app.add_middleware(CountRequests, metrics=metrics)

    async def answers(model: Detector, texts: Sequence[str], allowed: Sequence[str] | None) -> list[Prediction]:
        try:
            predictions = await batcher.predict(model, texts, allowed)
        except NotFoundError as error:  # a 404 would say that the route is wrong
            raise HTTPException(422, str(error)) from error
        metrics.count_answers(predictions)
        return predictions

    def logged(model: Detector, answer: Prediction, id_: Id | None, conversation: Id | None) -> str | None:
        if log is None:
            return None
        return log.add_request(answer, id_=_text(id_), conversation=_text(conversation), level=model.info.level)

    @app.post("/predict", response_model=Answer | list[Answer])
    async def predict(question: Question) -> JSONResponse:
        """One prediction for `text`, or a list of them for `texts`. Empty text and gibberish are out of scope."""
        model, conversation = served.current.detector, question.conversation
        texts = question.texts or [] if question.text is None else [question.text]
        ids: Sequence[Id | None] = question.ids or [question.id] * len(texts)
        lines: list[dict[str, Any]] = []
        for answer, id_ in zip(await answers(model, texts, question.allowed), ids, strict=True):
            made = logged(model, answer, id_, conversation)
            place = {"id": made if id_ is None else id_, "conversation": conversation}
            lines.append({key: value for key, value in place.items() if value is not None} | answer.to_dict())
        return JSONResponse(lines if question.text is None else lines[0])

    @app.post(PARSE_ROUTE, summary="Parse, as Rasa does")
    async def parse(message: RasaMessage) -> RasaParse:
        """The same prediction, for Rasa or a client that was written for it."""
        model, (id_, conversation) = served.current.detector, message.place()
        if pressed := RasaParse.of_payload(message.text, model.id):
            return pressed
        [answer] = await answers(model, [message.text], message.allowed)
        return RasaParse.of(answer, model.intents, logged(model, answer, id_, conversation) or id_)

    @app.post("/feedback")
    async def feedback(said: Correction) -> Receipt:
        """Record the right intent for a request. An import of the log brings it into a project, as a suggestion."""
        if log is None:
            raise ConflictError("This server keeps no log, so it cannot keep feedback. Start it with a log's folder.")
        intents = list(dict.fromkeys([said.intent] if said.intent else said.intents or ()))
        saved = log.add_feedback(intents, id_=str(said.id), conversation=_text(said.conversation))
        with suppress(TimeoutError):
            if await asyncio.wait_for(asyncio.wrap_future(saved), _FEEDBACK_SECONDS):
                return Receipt(unknown=[name for name in intents if name not in served.current.detector.intents])
        raise StorageError("The feedback could not be written to the log. Check the server's disk, and send it again.")

    @app.get("/health")
    async def health() -> Health:
        """Whether the server is ready, and with which model. It needs no token."""
        current = served.current
        number, run = (current.release.number, current.release.run) if current.release else (None, None)
        return Health(model=current.detector.id, release=number, run=run, stale=served.stale)

    @app.get("/metrics", response_class=PlainTextResponse)
    def measures() -> Response:
        """Requests, latency, answers by intent and the model's id, for Prometheus."""
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    @app.get("/", include_in_schema=False)
    async def home(request: Request) -> RedirectResponse:
        return RedirectResponse(f"docs?{request.url.query}".removesuffix("?"))

    return app


def _text(id_: Id | None) -> str | None:
    return None if id_ is None else str(id_)


@dataclass
class _EveryBodyIsJson:
    """`curl -d` calls its body a form, and Rasa reads it as JSON all the same. Other sites are kept out by Origin."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            MutableHeaders(scope=scope)["content-type"] = "application/json"
        await self.app(scope, receive, send)
