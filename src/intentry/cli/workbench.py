"""Starting the workbench: `open` and `demo`."""

import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from intentry.cli.common import ProjectArgument, open_project, say, suggest, tell
from intentry.core.errors import IntentryError, UnavailableError
from intentry.core.progress import step

if TYPE_CHECKING:
    from intentry.project.project import Project
    from intentry.web.security import Address

commands = typer.Typer()

_USUAL_PORTS = range(8400, 8420)

PortOption = Annotated[
    int | None, typer.Option(help="0 takes any free one.", show_default=f"the first free one from {_USUAL_PORTS[0]}")
]
BrowserFlag = Annotated[bool, typer.Option("--browser/--no-browser", help="Open the workbench in your browser.")]


@commands.command("open")
def open_workbench(
    project: ProjectArgument,
    port: PortOption = None,
    browser: BrowserFlag = True,
    host: Annotated[str, typer.Option(help="The address to listen on. Any but loopback needs accounts.")] = "127.0.0.1",
    public_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The address that people use, if a proxy stands in front.")
    ] = None,
) -> None:
    """Open the workbench on a project. A path that does not exist yet starts an empty one.

    Example: intentry open calls.intentry
    """
    from intentry.web.security import Address

    address = Address(host, public_url)
    with open_project(project, create=address.is_private) as opened, _listen(host, port) as listener:
        _serve(opened, address, listener, browser=browser)
    suggest("open", opened.location, why="to go on where you left off")


@commands.command()
def demo(
    port: PortOption = None,
    browser: BrowserFlag = True,
    project: Annotated[
        Path | None, typer.Option(help="Where to keep the demo's project.", show_default="your data folder")
    ] = None,
) -> None:
    """Try the workbench on a model-written sample: three months' calls to an energy company.

    What you do there is kept for next time. Example: intentry demo
    """
    from platformdirs import user_data_path

    from intentry.project.demo import build_demo
    from intentry.web.security import Address

    path, address = project or user_data_path("intentry") / "demo.intentry", Address()
    with _listen(address.host, port) as listener:
        if path.exists():
            tell(f"Going on with {path}. Delete it to start the demo afresh.")
        else:
            tell(f"Building the demo in {path}")
            path.parent.mkdir(parents=True, exist_ok=True)
            build_demo(path).close()
        with open_project(str(path)) as opened:
            _serve(opened, address, listener, browser=browser)
    suggest("open", "calls.intentry", why="to start on a log of your own")


def _listen(host: str, port: int | None) -> socket.socket:
    from intentry.web.running import listen

    # The same port each time, where possible: a browser keeps unsent changes under the address that it was given.
    if port is None:
        for usual in _USUAL_PORTS:
            with suppress(UnavailableError):
                return listen(host, usual)
    return listen(host, port or 0)


def _serve(project: "Project", address: "Address", listener: socket.socket, *, browser: bool) -> None:
    from intentry.web.read_ahead import read_overview
    from intentry.web.running import run, url_of
    from intentry.web.workbench import workbench_app

    app = workbench_app(project, address)
    with step("Reading the project"), suppress(IntentryError):  # the workbench will show the error, and may mend it
        read_overview(project)
    url = address.public_url or url_of(listener)
    say(f"The workbench is at {url}")
    if project.workspace.store.database.writable:
        tell("Ctrl-C stops it. Every change is saved as you make it.", "dim")
    else:
        tell("Ctrl-C stops it. The project is read-only here: you can read and export it, but not change it.")
    if browser:
        # A browser in the terminal would not return until it is closed.
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    run(app, listener)
    project.workspace.state()  # if the file has gone meanwhile, the last word says so
