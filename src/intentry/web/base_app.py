"""What the workbench and the detector's server have in common."""

from collections.abc import Sequence

from fastapi import FastAPI, params

from intentry import __version__
from intentry.web.api_page import add_api_page
from intentry.web.body_limit import BodyLimit
from intentry.web.errors import ErrorBody, answer_errors
from intentry.web.security import Address, SiteGuard


def base_app(
    title: str, description: str, *, address: Address, max_body_size: int, dependencies: Sequence[params.Depends] = ()
) -> FastAPI:
    """An app with the site guard, a body limit, our errors and the API page. `dependencies` run before every route."""
    app = FastAPI(
        title=title,
        description=description,
        version=__version__,
        dependencies=dependencies,
        responses={"4XX": {"model": ErrorBody, "description": "Refused, with the cause and the remedy"}},
        openapi_url=None,
        # FastAPI can export requests through OpenTelemetry, and ours hold what customers said.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.add_middleware(BodyLimit, max_body_size=max_body_size)
    app.add_middleware(SiteGuard, address=address)
    answer_errors(app)
    add_api_page(app)
    return app
