"""Accounts, their sessions, and the queue items that each labeller has in hand."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sqlalchemy import func, select

from intentry.store.database import Database, next_id
from intentry.store.schema import accounts, leases, login_attempts, sessions


class StoredAccount(NamedTuple):
    name: str
    role: str
    password_hash: str


class AccountTable:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[StoredAccount]:
        with self._database.read() as connection:
            return [StoredAccount(*row) for row in connection.execute(select(accounts).order_by(accounts.c.name))]

    def replace(self, name: str, account: StoredAccount | None) -> None:
        """Add, change or remove an account. Either way, its sessions end."""
        with self._database.write() as connection:
            connection.execute(sessions.delete().filter_by(account=name))
            connection.execute(login_attempts.delete().filter_by(name=name.casefold()))
            connection.execute(accounts.delete().filter_by(name=name))
            if account:
                connection.execute(accounts.insert(), account._asdict())

    def count_attempt(self, name: str, *, most: int, window: float) -> bool:
        """Count a login attempt before it is checked, so that parallel ones cannot pass the limit. False if over."""
        now = time.time()
        with self._database.write() as connection:
            connection.execute(login_attempts.delete().where(login_attempts.c.at < now - window))
            earlier = select(func.count()).where(login_attempts.c.name == name.casefold())
            if (connection.scalar(earlier) or 0) >= most:
                return False
            attempt = {"id": next_id(connection, login_attempts), "name": name.casefold(), "at": now}
            connection.execute(login_attempts.insert(), attempt)
        return True

    def open_session(self, name: str, token_hash: str, seconds: float) -> None:
        now = time.time()
        with self._database.write() as connection:
            connection.execute(login_attempts.delete().filter_by(name=name.casefold()))
            connection.execute(sessions.delete().where(sessions.c.expires < now))
            connection.execute(sessions.insert(), {"token_hash": token_hash, "account": name, "expires": now + seconds})

    def session(self, token_hash: str) -> StoredAccount | None:
        current = (sessions.c.token_hash == token_hash) & (sessions.c.expires > time.time())
        with self._database.read() as connection:
            row = connection.execute(select(accounts).join(sessions).where(current)).first()
        return StoredAccount(*row) if row else None

    def close_session(self, token_hash: str) -> None:
        with self._database.write() as connection:
            connection.execute(sessions.delete().filter_by(token_hash=token_hash))


class Leases:
    def __init__(self, database: Database) -> None:
        self._database = database

    def take(self, author: str, seconds: float, choose: Callable[[dict[int, set[str]]], Sequence[int]]) -> list[int]:
        """Hold what `choose` picks, given who holds what. Nobody else chooses in the meantime."""
        now = time.time()
        with self._database.write() as connection:
            connection.execute(leases.delete().where(leases.c.expires < now))
            holders = defaultdict(set)
            for utterance_id, holder, _ in connection.execute(select(leases)):
                holders[utterance_id].add(holder)
            chosen = list(choose(dict(holders)))
            connection.execute(leases.delete().where(leases.c.author == author, leases.c.utterance_id.in_(chosen)))
            if chosen:
                rows = [{"utterance_id": id_, "author": author, "expires": now + seconds} for id_ in chosen]
                connection.execute(leases.insert(), rows)
        return chosen
