"""Who may use the workbench when it is shared."""

import hashlib
import secrets
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from intentry.core.errors import ConflictError, InputError, NotAllowedError, NotFoundError
from intentry.core.records import name_key
from intentry.project.opinions import DRAFT, SETTLED
from intentry.project.workspace import Workspace
from intentry.store.people import StoredAccount

SESSION_SECONDS = 12 * 60 * 60
SHORTEST_PASSWORD = 8
_LONGEST_NAME = 100
_MOST_ATTEMPTS = 5
_ATTEMPT_MINUTES = 5

_hasher = PasswordHasher()


class Role(StrEnum):
    EDITOR = "editor"
    LABELLER = "labeller"


@dataclass(frozen=True)
class Account:
    name: str
    role: Role


class TooManyAttemptsError(NotAllowedError):
    """Logins under this name are paused."""


class Accounts:
    """Accounts are not part of the history: undo must never bring back a password."""

    def __init__(self, workspace: Workspace) -> None:
        self._table = workspace.store.accounts

    def all(self) -> list[Account]:
        return [Account(stored.name, Role(stored.role)) for stored in self._table.all()]

    def add(self, name: str, password: str, role: Role = Role.LABELLER) -> Account:
        name = name.strip()
        if not _is_name(name):
            raise InputError(
                f"An account's name is 1 to {_LONGEST_NAME} printable characters, and not {SETTLED!r} or {DRAFT!r}."
            )
        if self._find(name):
            raise ConflictError(f"There is already an account called {name}. Change it, or choose another name.")
        self._table.replace(name, StoredAccount(name, role, _hash(password)))
        return Account(name, role)

    def change(self, name: str, *, password: str | None = None, role: Role | None = None) -> Account:
        """Set a new password or role. The account is logged out everywhere."""
        old = self._get(name)
        new = StoredAccount(old.name, role or old.role, old.password_hash if password is None else _hash(password))
        self._table.replace(old.name, new)
        return Account(new.name, Role(new.role))

    def remove(self, name: str) -> None:
        """The person's labels stay."""
        self._table.replace(self._get(name).name, None)

    def log_in(self, name: str, password: str) -> str:
        """Returns a session token."""
        wrong = NotAllowedError("That name and password do not match. An editor can set a new password.")
        if not _is_name(name := name.strip()):
            raise wrong
        if not self._table.count_attempt(name, most=_MOST_ATTEMPTS, window=60 * _ATTEMPT_MINUTES):
            raise TooManyAttemptsError(
                f"Too many wrong passwords for this name. Try again in {_ATTEMPT_MINUTES} minutes."
            )
        account = self._find(name)
        try:
            # An unknown name takes as long as a wrong password, so that timing does not tell them apart.
            _hasher.verify(account.password_hash if account else _decoy(), password.encode(errors="replace"))
        except VerificationError:
            raise wrong from None
        if account is None:
            raise wrong
        token = secrets.token_urlsafe(32)
        self._table.open_session(account.name, _digest(token), SESSION_SECONDS)
        return token

    def session(self, token: str) -> Account | None:
        """Whose token this is, or None if it is unknown or has expired."""
        stored = self._table.session(_digest(token))
        return stored and Account(stored.name, Role(stored.role))

    def log_out(self, token: str) -> None:
        self._table.close_session(_digest(token))

    def _find(self, name: str) -> StoredAccount | None:
        return next((stored for stored in self._table.all() if name_key(stored.name) == name_key(name)), None)

    def _get(self, name: str) -> StoredAccount:
        if stored := self._find(name):
            return stored
        raise NotFoundError(f"There is no account called {name}. `intentry accounts list` shows them.")


def _is_name(name: str) -> bool:
    return 0 < len(name) <= _LONGEST_NAME and name.isprintable() and name_key(name) not in (SETTLED, DRAFT)


def _hash(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise InputError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    return _hasher.hash(password.encode(errors="replace"))


@cache
def _decoy() -> str:
    return _hash(secrets.token_hex())


def _digest(token: str) -> str:
    """Only this is stored, so a copy of the database opens no session."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
