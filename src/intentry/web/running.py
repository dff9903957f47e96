"""Takes a port and runs an app on it, keeping what customers said out of the log."""

import errno
import logging
import socket
import traceback
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from intentry.core.errors import InputError, UnavailableError
from intentry.core.signals import on_stop


def listen(host: str, port: int) -> socket.socket:
    """Take the port now, so that a busy one fails before any slow work. Port 0 means any free one."""
    if not 0 <= port <= 65535:
        raise InputError(f"There is no port {port}. Give --port a number up to 65535.")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UnavailableError(
                f"Port {port} is in use. Stop the program that has it, or choose another with --port."
            ) from error
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another --host or --port."
        ) from error
    # Connections inherit this. Without it, each small answer waits 40 ms for the client's delayed acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    """The address at which a browser on this machine finds the server."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def make_server(app: ASGIApp) -> uvicorn.Server:
    # No access log: a search is a query string. No httptools, which would hold a header of any size in memory.
    config = uvicorn.Config(
        app, http="h11", log_level="warning", access_log=False, server_header=False, timeout_graceful_shutdown=5
    )
    logging.getLogger("uvicorn.error").addFilter(_drop_error_message)
    return uvicorn.Server(config)


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until Ctrl-C, `kill` or the closing of the terminal. Requests in flight are answered first."""
    server = make_server(app)
    on_stop(server.handle_exit)  # uvicorn knows no SIGHUP, and would end the process with SIGTERM once it has stopped
    with listener, suppress(KeyboardInterrupt):
        server.run([listener])


def _drop_error_message(record: logging.LogRecord) -> bool:
    """Log an error's kind and place but not its message, which may quote an utterance."""
    if record.exc_info and (error := record.exc_info[1]):
        record.msg = f"{record.getMessage()}{''.join(traceback.format_tb(error.__traceback__))}{type(error).__name__}"
        record.args = record.exc_info = None
    return True
