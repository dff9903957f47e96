"""The `intentry` command, and how its failures read."""

import gc
import io
import pkgutil
import sys
from importlib import import_module
from typing import Annotated

import typer

import intentry
from intentry.cli.common import TerminalReporter, say, tell
from intentry.core.errors import IntentryError
from intentry.core.progress import reporting_to

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for found in pkgutil.iter_modules(import_module("intentry.cli").__path__):
    if found.name != "app" and (commands := getattr(import_module(f"intentry.cli.{found.name}"), "commands", None)):
        app.add_typer(commands)


def _print_version(wanted: bool) -> None:
    if wanted:
        say(f"intentry {intentry.__version__}")
        raise typer.Exit


@app.callback()
def _intentry(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """From a log of what customers said to intents, an annotation guide and a detector. Try: intentry demo"""


def main() -> None:
    gc.set_threshold(200_000)  # by default, looking for cycles among a large log's rows takes a third of the time
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # Windows would give a pipe its own code page
    try:
        with reporting_to(TerminalReporter()):
            app(prog_name="intentry")
    except (IntentryError, OSError) as error:
        tell(f"Error: {error}", "red")
        sys.exit(1)
