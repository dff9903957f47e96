"""Starlette's limit on a request's size, with a refusal that names the limit."""

from starlette.middleware.body_limit import MAX_BODY_SIZE_SCOPE_KEY, RequestBodyLimitMiddleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_TOO_LARGE = 413


class BodyLimit:
    """Middleware. A route may set a `max_body_size` of its own."""

    def __init__(self, app: ASGIApp, max_body_size: int) -> None:
        self._app = RequestBodyLimitMiddleware(app, max_body_size)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_refused = False

        async def send_reworded(message: Message) -> None:
            nonlocal is_refused
            if message.get("status") == _TOO_LARGE:
                is_refused = True
                detail = f"The request is over {scope[MAX_BODY_SIZE_SCOPE_KEY]:,} bytes. Send it in smaller parts."
                await JSONResponse({"detail": detail}, _TOO_LARGE)(scope, receive, send)
            elif not is_refused:
                await send(message)

        await self._app(scope, receive, send_reworded)
