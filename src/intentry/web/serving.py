"""A detector behind HTTP. It needs a model's folder and nothing of a project."""

import secrets
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, FastAPI, HTTPException, Request, params
from fastapi.responses import JSONResponse, RedirectResponse
from fastapi.security import APIKeyQuery, HTTPAuthorizationCredentials, HTTPBearer
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Receive, Scope, Send

from intentry.core.errors import InputError
from intentry.core.records import MAX_UTTERANCE_LENGTH
from intentry.core.wording import counted
from intentry.model.detector import Detector
from intentry.web.base_app import base_app
from intentry.web.security import Address
from intentry.web.serving_shapes import MAX_TEXTS, Answer, Health, Question, RasaMessage, RasaParse

TOKEN_VARIABLE = "INTENTRY_TOKEN"
OPEN_ROUTES = frozenset({"/health"})
MAX_BODY_SIZE = 1_000_000

_MIN_TOKEN_LENGTH = 16
_LOOPBACK = Address()


def check_access(address: Address, token: str | None) -> None:
    """Refuse to be reachable from other machines without a token, or to rely on one that can be guessed."""
    remedy = f'Set {TOKEN_VARIABLE} to the output of: python -c "import secrets; print(secrets.token_urlsafe())"'
    if token is None:
        if not address.is_private:
            raise InputError(f"Other machines could reach this server, so it needs a token. {remedy}")
    elif len(token) < _MIN_TOKEN_LENGTH or not all("!" <= character <= "~" for character in token):
        raise InputError(f"A token needs {_MIN_TOKEN_LENGTH} or more ASCII characters, and no spaces. {remedy}")


def serving_app(detector: Detector, *, address: Address = _LOOPBACK, token: str | None = None) -> FastAPI:
    """The ASGI app. With a `token`, every route but `OPEN_ROUTES` needs it."""
    check_access(address, token)
    detector.predict(["Is this ready on 1 May?"])  # so that no caller waits for what loads on first use
    app = base_app(
        "Intentry detector",
        f"Finds every intent in an utterance, or says that there is none. This model knows "
        f"{counted(len(detector.intents), detector.info.level)}. A request may hold {MAX_TEXTS:,} texts of "
        f"{MAX_UTTERANCE_LENGTH:,} characters each, in at most {MAX_BODY_SIZE:,} bytes.",
        address=address,
        max_body_size=MAX_BODY_SIZE,
        dependencies=[_requiring(token)] if token else [],
    )
    app.add_middleware(_EveryBodyIsJson)

    @app.post("/predict", response_model=Answer | list[Answer])
    def predict(question: Question) -> JSONResponse:
        """One prediction for `text`, or a list of them for `texts`. Empty text and gibberish are out of scope."""
        if question.text is not None:
            return JSONResponse(detector.predict([question.text])[0].to_dict())
        return JSONResponse([prediction.to_dict() for prediction in detector.predict(question.texts or [])])

    @app.post("/model/parse", summary="Parse, as Rasa does")
    def parse(message: RasaMessage) -> RasaParse:
        """The same prediction, for a client that was written for Rasa."""
        return RasaParse.of(detector.predict([message.text])[0])

    @app.get("/health")
    async def health() -> Health:  # async, so that it never queues behind predictions
        """Whether the server is ready. It needs no token."""
        return Health()

    @app.get("/", include_in_schema=False)
    async def home(request: Request) -> RedirectResponse:
        return RedirectResponse(f"docs?{request.url.query}".removesuffix("?"))

    return app


def _requiring(token: str) -> params.Depends:
    async def check_token(
        request: Request,
        bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
        in_query: Annotated[str | None, Depends(APIKeyQuery(name="token", auto_error=False))],
    ) -> None:
        given = bearer.credentials if bearer else in_query or ""
        if request.scope["route"].path in OPEN_ROUTES or secrets.compare_digest(given.encode(), token.encode()):
            return
        raise HTTPException(
            401,
            f"The token is {'wrong' if given else 'missing'}. Send the header 'Authorization: Bearer TOKEN', "
            "or add ?token=TOKEN as Rasa's clients do.",
            headers={"WWW-Authenticate": "Bearer"},
        )

    return params.Depends(check_token)


@dataclass
class _EveryBodyIsJson:
    """`curl -d` calls its body a form, and Rasa reads it as JSON all the same. Other sites are kept out by Origin."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            MutableHeaders(scope=scope)["content-type"] = "application/json"
        await self.app(scope, receive, send)
