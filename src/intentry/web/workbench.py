"""The workbench: one project's JSON API, and the page that uses it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict

from fastapi import Depends, FastAPI, Request
from fastapi.responses import JSONResponse

from intentry.core.errors import NotAllowedError
from intentry.project.project import Project
from intentry.store.actions import RepeatedWriteError
from intentry.web.access import Site, admit
from intentry.web.base_app import base_app
from intentry.web.page import page_routes
from intentry.web.parameters import refuse_unstorable
from intentry.web.read_ahead import ReadAhead
from intentry.web.routes import (
    clusters,
    downloads,
    families,
    feedback,
    importing,
    intents,
    jobs,
    labels,
    model,
    queue,
    review,
    rule_drafts,
    session,
    suggestions,
    tidying,
    trends,
    undo,
)
from intentry.web.security import Address
from intentry.web.uploads import Uploads

MAX_BODY_SIZE = 16_000_000  # room for a selection of two million families

_DESCRIPTION = """\
Everything that the workbench does, it does through these routes.
Each answer carries the header Intentry-Revision. Send it back as Intentry-Seen with a change, and an Idempotency-Key, \
and the change is safe to repeat and overwrites nothing that you have not seen."""
_AREAS = (
    session,
    importing,
    families,
    trends,
    clusters,
    tidying,
    intents,
    labels,
    feedback,
    queue,
    suggestions,
    review,
    model,
    rule_drafts,
    downloads,
    undo,
    jobs,
)


def workbench_app(project: Project, address: Address) -> FastAPI:
    if not address.is_private and not project.accounts.all():
        raise NotAllowedError(
            "Other machines could reach this address, and the project has no accounts. "
            f"Add one first: intentry accounts add {project.location} NAME --role editor"
        )
    app = base_app(
        "Intentry workbench",
        _DESCRIPTION,
        address=address,
        max_body_size=MAX_BODY_SIZE,
        dependencies=[Depends(admit), Depends(refuse_unstorable)],
    )
    app.state.site = Site(project, address)
    app.router.lifespan_context = _lifespan
    app.include_router(page_routes())
    for area in _AREAS:
        app.include_router(area.router)

    @app.exception_handler(RepeatedWriteError)
    async def repeat_the_answer(_: Request, error: RepeatedWriteError) -> JSONResponse:
        return JSONResponse(asdict(error.outcome))

    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    project: Project = app.state.site.project
    app.state.uploads, read_ahead = Uploads(), ReadAhead(project)
    read_ahead.start()
    try:
        yield
    finally:
        read_ahead.stop()
        project.workspace.job_processes.stop()
        app.state.uploads.close()
