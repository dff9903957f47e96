"""The kinds of parameter that routes share."""

from typing import Annotated, Any, TypeVar

from fastapi import Body, Depends, Header, Query, Request
from pydantic import Field

from intentry.core.errors import InputError
from intentry.project.filters import Filter
from intentry.project.project import Project
from intentry.web.access import site_of
from intentry.web.uploads import Uploads

LARGEST_INTEGER = 2**31 - 1  # what every database that we use can hold
_DEEPEST_BODY = 20

Value = TypeVar("Value")

Sent = Annotated[Value, Body(embed=True)]
"""A field of the JSON body."""
Id = Annotated[int, Field(ge=0, le=LARGEST_INTEGER)]
Offset = Annotated[int, Query(ge=0, le=LARGEST_INTEGER)]
Limit = Annotated[int, Query(ge=1, le=5000)]
Words = Annotated[str, Query(max_length=2000)]


async def _scope(
    since: Annotated[str | None, Query(max_length=100, description="A day or month, such as 2026-03.")] = None,
    until: Annotated[str | None, Query(max_length=100, description="All of it is included.")] = None,
    column: Annotated[list[str] | None, Query(max_length=200, description="NAME=VALUE or NAME>=5. Repeatable.")] = None,
) -> Filter:
    return Filter(since=since, until=until, column=column)


Scope = Annotated[Filter, Depends(_scope)]
"""The dates and the values of columns that a view keeps to."""


async def _reader(request: Request) -> Project:
    user = request.state.user
    return site_of(request).project.acting(author=user.name, editor=user.is_editor, tool="workbench")


Reader = Annotated[Project, Depends(_reader)]
"""The project, as the person who is signed in."""


async def _writer(
    project: Reader,
    idempotency_key: Annotated[
        str | None, Header(max_length=100, description="Sending the same key again repeats the answer, not the change.")
    ] = None,
    intentry_tab: Annotated[str, Header(max_length=40, description="Tells this client's changes from others'.")] = "",
    intentry_seen: Annotated[
        int | None,
        Header(
            ge=0,
            le=LARGEST_INTEGER,
            description="The Intentry-Revision of what the client last read. Overwriting a later change gives 409.",
        ),
    ] = None,
    intentry_dry_run: Annotated[bool, Header(description="Only say what the change would do.")] = False,
) -> Project:
    tool = f"workbench {intentry_tab}".strip()
    return project.acting(tool=tool, key=idempotency_key, seen=intentry_seen, dry_run=intentry_dry_run)


Writer = Annotated[Project, Depends(_writer)]
"""The project, for a change that is safe to send twice and overwrites nothing unseen."""


async def _uploads(request: Request) -> Uploads:
    uploads: Uploads = request.app.state.uploads
    return uploads


Kept = Annotated[Uploads, Depends(_uploads)]
"""The files that have been uploaded."""


async def refuse_unstorable(request: Request) -> None:
    """JSON can say things that neither a database nor an array can hold. Runs before every route."""
    _check([value for _, value in request.query_params.multi_items()])
    if request.scope["route"].body_field and "json" in request.headers.get("content-type", "") and await request.body():
        _check(await request.json())


def _check(value: Any, depth: int = 0) -> None:
    match value:
        case int() | float() if not abs(value) <= LARGEST_INTEGER:
            raise InputError(f"The request holds a number beyond {LARGEST_INTEGER:,}. Send a smaller one.")
        case str() if "\0" in value or value.encode(errors="replace").decode() != value:
            raise InputError("The text holds a null character or half of a surrogate pair. Take it out.")
        case list() | dict():
            if depth > _DEEPEST_BODY:
                raise InputError("The request is nested too deeply. See /docs for its shape.")
            for part in [*value, *value.values()] if isinstance(value, dict) else value:
                _check(part, depth + 1)
