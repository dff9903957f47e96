"""The `intentry` command: its sections, and how its failures read."""

import gc
import io
import os
import sys
from typing import Annotated

import typer

from intentry import __version__
from intentry.cli import (
    boosting,
    changes,
    discovery,
    erasing,
    exporting,
    grammars,
    importing,
    language_model,
    models,
    predicting,
    releases,
    reports,
    rules,
    searching,
    serving,
    suggestions,
    team,
    testing,
    tidying,
    training,
    trends,
    workbench,
)
from intentry.cli.common import TerminalReporter, say, tell, with_flags
from intentry.cli.help_pages import GroupPage, with_pages
from intentry.core.errors import IntentryError
from intentry.core.progress import reporting_to
from intentry.core.signals import exit_on_stop

SECTIONS = {
    "The main job": [
        "demo", "import", "discover", "trends", "tidy", "draft", "open", "train", "test", "predict", "release", "serve",
        "guide", "export",
    ],
    "The log": ["stats", "search", "similar", "clusters", "cluster", "merge-clusters", "split-cluster", "ignore"],
    "Labels": ["intents", "suggestions", "llm", "mistakes", "history", "undo"],
    "Models": ["try", "info", "strictness", "compare", "runs", "releases", "must-pass", "show-rules"],
    "Reports and teams": ["report", "compare-sources", "sheet", "agreement", "accounts", "copy", "erase"],
    "Rules": ["explain", "rules", "grammars", "features", "language"],
}  # fmt: skip


class _InSections(GroupPage):
    """Lists the commands in the order of the work, whichever module they come from."""

    sections = SECTIONS


app = typer.Typer(
    cls=_InSections,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"max_content_width": 120},
)
for module in (
    boosting, changes, discovery, erasing, exporting, grammars, importing, language_model, models, predicting, releases,
    reports, rules, searching, serving, suggestions, team, testing, tidying, training, trends, workbench,
):  # fmt: skip
    app.add_typer(with_pages(module.commands))


def _print_version(wanted: bool) -> None:
    if wanted:
        say(f"intentry {__version__}")
        raise typer.Exit


@app.callback()
def _intentry(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Find out what customers ask about, and train a detector that routes it. Try: intentry demo"""


def main() -> None:
    exit_on_stop()
    gc.set_threshold(200_000)  # by default, looking for cycles among a large log's rows takes a third of the time
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # Windows would give a pipe its own code page
    try:
        with reporting_to(TerminalReporter()):
            try:
                app(prog_name="intentry")
            finally:
                _flush_output()
    except (IntentryError, OSError) as error:
        tell(with_flags(f"Error: {error}", error.options if isinstance(error, IntentryError) else ()), "red")
        sys.exit(1)


def _flush_output() -> None:
    """Now, so that a full disk is reported like any other error, and only once."""
    try:
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again as it ends
        if not isinstance(error, BrokenPipeError):  # as with `| head`, where the reader has had enough
            raise
