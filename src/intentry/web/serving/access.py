"""The token: when a server needs one, and where a request may carry it."""

import secrets
from typing import Annotated

from fastapi import Depends, HTTPException, Request, params
from fastapi.security import APIKeyQuery, HTTPAuthorizationCredentials, HTTPBearer

from intentry.core.errors import InputError
from intentry.web.security import Address
from intentry.web.serving.rasa import PARSE_ROUTE

TOKEN_VARIABLE = "INTENTRY_TOKEN"
OPEN_ROUTES = frozenset({"/health"})

_MIN_TOKEN_LENGTH = 16


def check_access(address: Address, token: str | None) -> None:
    """Refuse to be reachable from other machines without a token, or to rely on one that can be guessed."""
    remedy = f'Set {TOKEN_VARIABLE} to the output of: python -c "import secrets; print(secrets.token_urlsafe())"'
    if token is None:
        if not address.is_private:
            raise InputError(f"Other machines could reach this server, so it needs a token. {remedy}")
    elif len(token) < _MIN_TOKEN_LENGTH or not all("!" <= character <= "~" for character in token):
        raise InputError(f"A token needs {_MIN_TOKEN_LENGTH} or more ASCII characters, and no spaces. {remedy}")


def requiring(token: str) -> params.Depends:
    async def check_token(
        request: Request,
        bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
        in_query: Annotated[str | None, Depends(APIKeyQuery(name="token", auto_error=False))],
    ) -> None:
        if (route := request.scope["route"].path) in OPEN_ROUTES:
            return
        given = bearer.credentials if bearer else in_query or (await _in_body(request) if route == PARSE_ROUTE else "")
        if not secrets.compare_digest(given.encode(errors="replace"), token.encode()):
            raise HTTPException(
                401,
                f"The token is {'wrong' if given else 'missing'}. Send the header 'Authorization: Bearer TOKEN', "
                "or add ?token=TOKEN. For Rasa, put it under nlu in endpoints.yml.",
                headers={"WWW-Authenticate": "Bearer"},
            )

    return params.Depends(check_token)


async def _in_body(request: Request) -> str:
    """Where Rasa puts it. FastAPI has read the body by now, and refused one that is not JSON."""
    body = await request.json() if await request.body() else None
    return str(body.get("token") or "") if isinstance(body, dict) else ""
