"""A readable page for an API's OpenAPI schema. FastAPI's own loads from a CDN; this one needs no network or script."""

import json
from collections import defaultdict
from typing import Any

from fastapi import FastAPI
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader

from intentry.web.security import content_security_policy

templates = Environment(loader=PackageLoader("intentry.web"), autoescape=True, trim_blocks=True, lstrip_blocks=True)


def add_api_page(app: FastAPI) -> None:
    """Serve the schema at /openapi.json and its page at /docs, as routes that the app's dependencies guard too."""

    @app.get("/openapi.json", include_in_schema=False)
    def api_schema() -> dict[str, Any]:
        return app.openapi()

    @app.get("/docs", include_in_schema=False)
    def api_page() -> HTMLResponse:
        schema = app.openapi()
        style = templates.get_template("api.css").render()
        page = templates.get_template("api.html").render(
            api=schema, groups=_operations_by_tag(schema), style=style, to_json=json.dumps
        )
        return HTMLResponse(page, headers={"Content-Security-Policy": content_security_policy(inline_style=style)})


def _operations_by_tag(schema: dict[str, Any]) -> dict[str, list[dict[str, Any]]]:
    groups = defaultdict(list)
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            groups[operation.get("tags", ["Routes"])[0]].append({"method": method.upper(), "path": path, **operation})
    return groups
