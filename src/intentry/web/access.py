"""Who may call what. A route that is not listed here is for editors only."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from fastapi import HTTPException, Request, Response

from intentry.core.errors import NotAllowedError, StorageError
from intentry.project.accounts import Role
from intentry.project.project import Project
from intentry.store.project_file import FileMovedError
from intentry.web.page import SCREEN_PATHS, STATIC_PATH
from intentry.web.security import Address

OPEN = {
    *(("GET", path) for path in (*SCREEN_PATHS, STATIC_PATH)),  # the same for every project, and without its data
    ("GET", "/api/session"),
    ("POST", "/api/session"),
}
FOR_LABELLERS = {
    ("GET", "/docs"),
    ("GET", "/openapi.json"),
    ("POST", "/api/session/end"),
    ("GET", "/api/jobs"),
    ("GET", "/api/intents"),
    ("GET", "/api/intents/{intent}/examples"),
    ("GET", "/api/intents/{intent}/pins"),
    ("GET", "/api/instructions"),
    ("GET", "/api/guide"),
    ("POST", "/api/queue/next"),
    ("POST", "/api/labels/answer"),
    ("GET", "/api/sample"),
    ("POST", "/api/sample/next"),
    ("POST", "/api/sample/answer"),
    ("POST", "/api/notes"),
    ("GET", "/api/history"),
    ("POST", "/api/history/undo"),
}


@dataclass(frozen=True)
class User:
    name: str
    is_editor: bool


class Site:
    """One project, served at one address."""

    def __init__(self, project: Project, address: Address) -> None:
        self.project, self.address = project, address
        self._needed_login = self.needs_login()
        self._logged: str | None = None

    @property
    def cookie_name(self) -> str:
        # Browsers share cookies among the ports of a host, where other projects may be served.
        return f"intentry_{self.project.workspace.id}"

    def needs_login(self) -> bool:
        self._needed_login = not self.address.is_private or bool(self.project.accounts.all())
        return self._needed_login

    def user_of(self, request: Request) -> User | None:
        with self.before_sign_in():
            if not self.needs_login():
                return User(self.project.workspace.actor.author, is_editor=True)
            account = self.project.accounts.session(request.cookies.get(self.cookie_name, ""))
        return User(account.name, account.role == Role.EDITOR) if account else None

    @contextmanager
    def before_sign_in(self) -> Iterator[None]:
        """A storage error says where the project is kept, which is not for strangers. It goes to the log instead."""
        try:
            yield
        except StorageError as error:
            if isinstance(error, FileMovedError) or not self._needed_login:
                raise
            if self._logged != str(error):  # every open page asks again every few seconds
                self._logged = str(error)
                logging.getLogger(__name__).error("%s", error)
            raise StorageError(
                "The workbench cannot use its database just now. Everything saved before is safe. "
                "If this lasts, tell whoever runs the server: its log has the cause."
            ) from None

    def scope_of(self, user: User) -> str:
        """Stands for this person in this project. A browser files its unsent changes under it."""
        return hashlib.sha256(f"{self.project.workspace.id} {user.name}".encode()).hexdigest()[:16]


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


def admit(request: Request, response: Response) -> None:
    """Runs before every route."""
    route = ("GET" if request.method == "HEAD" else request.method, request.scope["route"].path)
    if route in OPEN:
        return
    site = site_of(request)
    user = request.state.user = site.user_of(request)
    if user is None:
        raise HTTPException(401, "You are not signed in, or your session has expired. Sign in again.")
    if request.headers.get("Intentry-Scope") not in (None, site.scope_of(user)):
        raise HTTPException(412, "This page was opened for another project or person. Reload it.")
    if not user.is_editor and route not in FOR_LABELLERS:
        raise NotAllowedError("Only an editor can do this. Ask one to do it, or to make you an editor.")
    # Read before the data, so that a page never believes it has seen more than it has.
    response.headers["Intentry-Revision"] = str(site.project.revision)
