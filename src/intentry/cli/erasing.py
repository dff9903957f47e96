"""`intentry erase`."""

import sys
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from intentry.cli.common import JsonFlag, ProjectArgument, ask, open_project, print_json, printable, say, tell
from intentry.core.errors import InputError
from intentry.core.wording import counted

if TYPE_CHECKING:
    from intentry.project.erasing.erasure import Erasure

commands = typer.Typer()

_SOURCES_SHOWN = 10
_LONGEST_EXAMPLE = 80


@commands.command()
def erase(
    location: ProjectArgument,
    conversation: Annotated[
        str | None, typer.Option(metavar="ID", help="This conversation, in every file unless --source names one.")
    ] = None,
    source: Annotated[str | None, typer.Option(metavar="FILE", help="Every import of this file.")] = None,
    before: Annotated[str | None, typer.Option(metavar="DATE", help="All that was said before this, in UTC.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would go.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Remove utterances for good: from the project, its history, its files and its cache. It cannot be undone.

    For example: intentry erase calls.intentry --before 2026-01-01
    """
    with open_project(location) as project:
        chosen = partial(project.erase, conversation=conversation, source=source, before=before)
        plan = chosen(dry_run=True)
        for line in _what_goes(plan):
            tell(line)
        if plan.utterances:
            tell("These will still hold or reflect that text:")
            for line in _what_stays(plan, on_server=project.location.path is None):
                tell(f"  {line}")
        if plan.utterances and not dry_run:
            if not yes:
                _confirm()
            plan = chosen(expected=plan.utterances)
    if as_json:
        print_json(plan)
    else:
        say(plan.summary if plan.utterances and not dry_run else "Nothing was erased.")


def _confirm() -> None:
    if not sys.stdin.isatty():
        raise InputError("Nothing was erased, since there is no terminal in which to ask first.", options=["yes"])
    if ask("Erase it for good? This cannot be undone.", "yes", "no") != "yes":
        say("Nothing was erased.")
        raise typer.Exit(1)


def _what_goes(plan: "Erasure") -> Iterator[str]:
    calls = f" in {counted(plan.conversations, 'conversation')}" if plan.conversations else ""
    yield f"This erases {counted(plan.utterances, 'utterance')}{calls}{':' if plan.utterances else '.'}"
    for it in plan.sources[:_SOURCES_SHOWN]:
        undone = ", whose import was undone" if it.undone else ""
        yield f"  {it.utterances:,} of the {it.out_of:,} from {printable(it.name)}{undone}"
    if more := plan.sources[_SOURCES_SHOWN:]:
        yield f"  {sum(it.utterances for it in more):,} from {counted(len(more), 'more source')}"
    for text in map(printable, plan.examples):
        yield f"  “{text[:_LONGEST_EXAMPLE]}{'…' * (len(text) > _LONGEST_EXAMPLE)}”"
    also = {
        f"the labels of {plan.labelled:,}": plan.labelled,
        f"the notes on {plan.notes:,}": plan.notes,
        counted(plan.must_pass, "must-pass utterance"): plan.must_pass,
        f"their quotes in {counted(len(plan.descriptions), 'description')}": len(plan.descriptions),
    }
    if going := [what for what, count in also.items() if count]:
        yield f"With them go {', and '.join(going)}."
    if plan.undated:
        yield f"It leaves {counted(plan.undated, 'utterance')} with no time. Erase those by their source."
    if plan.shared_with:
        yield f"It leaves the rows that were first imported from {', '.join(plan.shared_with)}."


def _what_stays(plan: "Erasure", *, on_server: bool) -> Iterator[str]:
    if plan.runs:
        runs = "models of runs" if len(plan.runs) > 1 else "model of run"
        yield f"The {runs} {', '.join(map(str, plan.runs))}, as hashes and vectors. Train again to leave it out."
    for folder in plan.releases:
        yield f"The release in {folder}."
    for backup in plan.backups:
        yield f"The backup in {backup}, in full. Delete it."
    for name in dict.fromkeys(it.name for it in plan.sources if it.is_server_log):
        yield f"The server's log in {printable(name)}, until those days expire. Importing it passes over the erased."
    if not all(it.is_server_log for it in plan.sources):
        yield "The files that it was imported from. Importing one again brings it back."
    if on_server:
        yield "PostgreSQL's write-ahead log until it is recycled, and the server's replicas and backups."
    yield "Any copy, export, document or model folder that you have made."
