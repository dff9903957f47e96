"""Keeps other sites out: a page open in the same browser can neither read from our servers nor write to them."""

import base64
import hashlib
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from intentry.core.errors import InputError
from intentry.core.hosts import as_ip, is_loopback


@dataclass(frozen=True)
class Address:
    """Where a server listens and, if it stands behind a proxy, the URL that people use to reach it."""

    host: str = "127.0.0.1"
    public_url: str | None = None

    def __post_init__(self) -> None:
        if self.public_url is None:
            return
        scheme, _, name = self.public_url.rstrip("/").partition("://")
        if scheme not in ("http", "https") or not _host_name(name) or "/" in name:
            raise InputError(
                f"{self.public_url!r} is not a site's address. Give a scheme and a host with no path, "
                "such as https://intentry.example.com."
            )

    @property
    def is_private(self) -> bool:
        """Whether only this machine can reach the server."""
        return is_loopback(self.host) and self.public_url is None

    @property
    def public_origin(self) -> str | None:
        """The public URL as a browser spells it in `Origin`."""
        if self.public_url is None:
            return None
        origin = self.public_url.lower().rstrip("/")
        return origin.removesuffix(":443" if origin.startswith("https:") else ":80")

    def answers_to(self, host_header: str) -> bool:
        """A foreign name that resolves to us is how a hostile page would pass for our own (DNS rebinding)."""
        name = _host_name(host_header)
        if is_loopback(name) or (self.public_url and name == urlsplit(self.public_url).hostname):
            return True
        if is_loopback(self.host):
            return False
        return as_ip(name) is not None or name in (self.host.lower(), socket.gethostname().lower())

    def is_reached_by_tls(self, host_header: str) -> bool:
        public = urlsplit(self.public_origin or "")
        return public.scheme == "https" and _host_name(host_header) == public.hostname

    def origins_of(self, host_header: str) -> set[str]:
        """Where our own pages may come from. A proxy passes on the public name, or puts the server's in its place."""
        direct = f"http://{host_header}"
        if self.public_origin is None:
            return {direct}
        is_passed_on = _host_name(host_header) == urlsplit(self.public_origin).hostname
        return {self.public_origin} if is_passed_on else {self.public_origin, direct}


def content_security_policy(*, inline_script: str | None = None, inline_style: str | None = None) -> str:
    """Allow our own files and nothing else, but for one inline script or style sheet, named by its hash."""

    def sources(inline: str | None) -> str:
        if inline is None:
            return "'self'"
        return f"'self' 'sha256-{base64.b64encode(hashlib.sha256(inline.encode()).digest()).decode()}'"

    return (
        f"default-src 'none'; script-src {sources(inline_script)}; style-src {sources(inline_style)}; "
        "connect-src 'self'; img-src 'self' data:; font-src 'self'; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    )


_DEFAULT_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": content_security_policy(),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass
class SiteGuard:
    """Middleware that refuses a foreign `Host` or `Origin`, and gives every response the protective headers."""

    app: ASGIApp
    address: Address

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return

        async def send_protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _DEFAULT_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        headers = Headers(scope=scope)
        if self.address.is_reached_by_tls(headers.get("host", "")):
            scope["scheme"] = "https"  # for redirects: the proxy's own request to us is plain
        refusal = self._refusal(scope["method"], headers)
        answer = JSONResponse({"detail": refusal}, status_code=403) if refusal else self.app
        await answer(scope, receive, send_protected)

    def _refusal(self, method: str, headers: Headers) -> str | None:
        host = headers.get("host", "").lower()
        if not self.address.answers_to(host):
            return "This server does not answer to that host name. To use it, make it the server's public address."
        origin = headers.get("origin")
        is_foreign_origin = origin is not None and origin.lower() not in self.address.origins_of(host)
        # Images and scripts are fetched with no Origin, but the browser still says where the request comes from.
        is_foreign_fetch = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        follows_a_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
        if is_foreign_origin or (is_foreign_fetch and not follows_a_link):
            return "Requests from other sites are refused. Behind a proxy, start the server with its public address."
        return None


def _host_name(authority: str) -> str:
    try:
        return urlsplit(f"//{authority}").hostname or ""
    except ValueError:
        return ""
