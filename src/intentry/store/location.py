"""Where a project is kept: a SQLite file or a PostgreSQL database."""

import re
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Self

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from intentry.core.errors import InputError

_MEANT_AS_ADDRESS = re.compile(r"(?i)://|^postgres(ql)?:|\bpassword=")
_URL_FORM = (
    "A project is a file, or a URL like postgresql://user:password@host:5432/database. "
    "In a password, write @ as %40, / as %2F and : as %3A."
)


@dataclass(frozen=True)
class Location:
    url: URL = field(repr=False)
    path: Path | None

    @classmethod
    def parse(cls, location: str | PathLike[str]) -> Self:
        if not isinstance(location, str) or not _MEANT_AS_ADDRESS.search(location):
            path = Path(location).expanduser()
            return cls(URL.create("sqlite", database=str(path.absolute())), path)
        # No message repeats the URL: one that does not parse may hold its password anywhere.
        try:
            url = make_url(location)
        except (ArgumentError, ValueError):
            raise InputError(_URL_FORM) from None
        if url.get_backend_name() not in ("postgresql", "postgres") or "@" in f"{url.host}{url.database}":
            raise InputError(_URL_FORM)
        return cls(url.set(drivername="postgresql+psycopg"), None)

    def __str__(self) -> str:
        """For people to read: never with a password."""
        if self.path:
            return str(self.path)
        url = self.url
        query = {key: value for key, value in url.query.items() if "password" not in key.lower()}
        return str(URL.create("postgresql", url.username, None, url.host, url.port, url.database, query))

    def with_password(self) -> str:
        """For another process to open the same project."""
        return str(self.url.database) if self.path else self.url.render_as_string(hide_password=False)
