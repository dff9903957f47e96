from dataclasses import dataclass

from fastapi import APIRouter, Request, Response

from intentry.web.access import Site, User, site_of
from intentry.web.parameters import Sent

router = APIRouter(prefix="/api", tags=["Session"])


@dataclass(frozen=True)
class Session:
    """Until someone is signed in, it says nothing of the project."""

    has_accounts: bool
    user: User | None = None
    project: str | None = None
    scope: str | None = None
    """Send it as Intentry-Scope, and a request is refused if the server has since changed project or person."""


@router.get("/session")
def session(request: Request) -> Session:
    """Who is signed in, and to which project."""
    site = site_of(request)
    if user := site.user_of(request):
        return Session(site.needs_login(), user, site.project.name, site.scope_of(user))
    return Session(has_accounts=True)


@router.post("/session")
def sign_in(request: Request, response: Response, name: Sent[str], password: Sent[str]) -> None:
    """Set the session cookie."""
    site = site_of(request)
    with site.before_sign_in():
        token = site.project.accounts.log_in(name, password)
        response.set_cookie(site.cookie_name, token, httponly=True, samesite="strict", secure=_uses_tls(site))


@router.post("/session/end")
def sign_out(request: Request, response: Response) -> None:
    site = site_of(request)
    site.project.accounts.log_out(request.cookies.get(site.cookie_name, ""))
    response.delete_cookie(site.cookie_name)


def _uses_tls(site: Site) -> bool:
    return (site.address.public_origin or "").startswith("https:")
