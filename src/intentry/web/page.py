"""The workbench's one HTML page and its static files."""

import hashlib
import json
from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import HTMLResponse, Response

from intentry import report
from intentry.core.errors import NotFoundError
from intentry.web.api_page import templates
from intentry.web.security import content_security_policy

SCREEN_PATHS = (
    "/", "/trends", "/explore", "/tidy", "/draft", "/intents", "/find", "/label", "/suggestions", "/review", "/model",
    "/rules", "/reports", "/history",
)  # fmt: skip
STATIC_PATH = "/static/{version}/{name:path}"

_STATIC = Path(__file__).with_name("static")
_PACKAGES = {
    "htm": "vendor/htm-3.1.1.js",
    "preact": "vendor/preact-11.3.0.js",
    "preact/hooks": "vendor/preact-hooks-11.3.0.js",
}
# Not left to `mimetypes`, which on Windows asks a registry that often calls JavaScript plain text.
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".woff2": "font/woff2"}
_CASCADE = ("styles/theme.css", "styles/controls.css", "styles/layout.css", "styles/", "screens/")


def page_routes() -> APIRouter:
    """The files' URLs carry a hash of their content, so a browser may keep them for ever and never has stale ones."""
    files = {
        path.relative_to(_STATIC).as_posix(): path.read_bytes()
        for path in sorted(_STATIC.rglob("*"))
        if path.suffix in _MEDIA_TYPES
    }
    files["styles/charts.css"] = (Path(report.__file__).with_name("templates") / "charts.css").read_bytes()
    digest = hashlib.sha256(b"".join(files.values())).hexdigest()[:12]
    base = f"/static/{digest}"
    import_map = json.dumps({"imports": {package: f"{base}/{name}" for package, name in _PACKAGES.items()}})
    page = templates.get_template("workbench.html").render(
        base=base,
        import_map=import_map,
        styles=sorted((name for name in files if name.endswith(".css")), key=_place_in_cascade),
        modules=[name for name in files if name.endswith(".js")],
    )
    policy = content_security_policy(inline_script=import_map)

    async def screen() -> HTMLResponse:
        return HTMLResponse(page, headers={"Content-Security-Policy": policy})

    async def static_file(version: str, name: str) -> Response:
        if name not in files:
            raise NotFoundError("There is no such file. Reload the page.")
        headers = {"Cache-Control": "public, max-age=31536000, immutable"}
        return Response(files[name], media_type=_MEDIA_TYPES[Path(name).suffix], headers=headers)

    router = APIRouter(include_in_schema=False)
    router.add_api_route(STATIC_PATH, static_file)
    for path in SCREEN_PATHS:
        router.add_api_route(path, screen)
    return router


def _place_in_cascade(name: str) -> int:
    """The general before the particular."""
    return next(place for place, start in enumerate(_CASCADE) if name.startswith(start))
