"""Turns the library's errors into HTTP answers that carry the same words."""

from collections.abc import Sequence
from dataclasses import dataclass

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from intentry.core import errors

_STATUS_OF: dict[type, int] = {
    errors.IntentryError: 400,
    errors.NotAllowedError: 403,
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    # These two may pass, so a client should keep its request and try again.
    errors.StorageError: 503,
    errors.UnavailableError: 503,
}
_MAX_FAULTS_SHOWN = 3


@dataclass(frozen=True)
class ErrorBody:
    """What went wrong and what to do about it."""

    detail: str
    options: Sequence[str] = ()
    """The options of the request that would mend it."""


def answer_errors(app: FastAPI) -> None:
    @app.exception_handler(errors.IntentryError)
    async def known_error(_: Request, error: errors.IntentryError) -> JSONResponse:
        status = next(_STATUS_OF[kind] for kind in type(error).__mro__ if kind in _STATUS_OF)
        return _refusal(status, str(error), error.options)

    @app.exception_handler(RequestValidationError)
    async def malformed_request(_: Request, error: RequestValidationError) -> JSONResponse:
        faults = [f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:_MAX_FAULTS_SHOWN]]
        return _refusal(422, f"The request is malformed ({'; '.join(faults)}). See /docs for its shape.")

    @app.exception_handler(OSError)
    async def failed_file(_: Request, error: OSError) -> JSONResponse:
        remedy = "Check its disk space, then try again."
        return _refusal(503, f"The server could not read or write a file: {error.strerror}. {remedy}")

    @app.exception_handler(Exception)
    async def bug(_: Request, error: Exception) -> JSONResponse:
        return _refusal(500, f"Intentry met a bug ({type(error).__name__}). The server's log says where.")


def _refusal(status: int, detail: str, options: Sequence[str] = ()) -> JSONResponse:
    # A message may quote the request, and JSON can spell half a character that UTF-8 cannot.
    return JSONResponse({"detail": detail.encode(errors="replace").decode(), "options": options}, status_code=status)
