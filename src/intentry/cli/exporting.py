"""`export`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from intentry.cli.common import JsonFlag, ProjectArgument, open_project, print_json, printable, say, suggest, tell
from intentry.cli.filter_options import ColumnOption, SinceOption, SourceOption, UntilOption
from intentry.core.wording import counted

if TYPE_CHECKING:
    from intentry.formats import BotChange, ExportReport

commands = typer.Typer()

FORMATS = (
    "csv, jsonl, xlsx, rasa, dialogflow-es, dialogflow-cx, lex, watson, watson-csv, clu, fasttext, boostexter "
    "or label-studio"
)
_SHOWN_OF_A_KIND = 40


@commands.command()
def export(
    location: ProjectArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="PATH", help="Where to write.")],
    to: Annotated[
        str | None, typer.Option(metavar="FORMAT", help=f"{FORMATS}.", show_default="by the suffix, or by --into")
    ] = None,
    into: Annotated[
        Path | None,
        typer.Option(
            metavar="ORIGINAL",
            help="Your Rasa or Dialogflow ES bot. Writes a copy with the examples updated and all else intact.",
        ),
    ] = None,
    source: SourceOption = None,
    column: ColumnOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    inherited: Annotated[
        bool,
        typer.Option("--inherited", help="Give a bot the utterances that only inherited their family's label too."),
    ] = False,
    drafted: Annotated[
        bool, typer.Option("--drafted", help="Give a bot the labels that `draft` gave and nobody has confirmed too.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Write the utterances and their labels as a table, or as training data for a platform.

    Whatever the format cannot hold is counted and listed. For example:

    intentry export calls.intentry --to rasa --into my-bot -o my-bot-updated
    """
    from intentry.formats.bots.into import UPDATABLE
    from intentry.formats.export_report import ONLY_DRAFTED, ONLY_INHERITED

    with open_project(location) as project:
        report = project.export(
            to,
            output,
            into=into,
            source=source,
            column=column,
            since=since,
            until=until,
            inherited=inherited,
            drafted=drafted,
        )
    if as_json:
        print_json(report)
    else:
        _print_report(report, updated=into is not None)
    for warning in report.warnings:
        tell(printable(warning), "yellow")
    if into is None and report.format in UPDATABLE:
        tell("To update your own bot and keep the rest of it, give --into ORIGINAL.", "yellow")
    if ONLY_INHERITED in report.losses:
        tell("To include the utterances that only inherited their labels, give --inherited.")
    if ONLY_DRAFTED in report.losses:
        tell("To include the drafted labels, confirm them in the workbench, or give --drafted.")
    if report.intents:
        suggest("guide", project.location, "-o", "guide.html")
    else:
        suggest("open", project.location)


def _print_report(report: "ExportReport", *, updated: bool) -> None:
    say(
        f"Wrote {counted(report.utterances, 'utterance')} and {counted(report.intents, 'intent')} "
        f"to {' and '.join(report.paths)} ({report.format})."
    )
    for reason, count in report.losses.items():
        say(f"  {reason[0].upper()}{reason[1:]}: {count:,}.")
    for name, written in report.renamed.items():
        say(printable(f"Renamed {name} to {written}, a name that the format allows."))
    if updated:
        _print_changes(report.changes)
    if report.stale:
        say("Still naming a renamed or deleted intent:")
        for place in report.stale:
            say(f"  {printable(place)}")


def _print_changes(changes: "tuple[BotChange, ...]") -> None:
    kinds = Counter(change.kind for change in changes)
    summary = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items())
    say(f"Changes from the original: {summary or 'none'}.")
    for kind, count in kinds.items():
        for change in [change for change in changes if change.kind == kind][:_SHOWN_OF_A_KIND]:
            where = (f" from {change.before}" if change.before else "") + (
                f" to {change.after}" if change.after else ""
            )
            say("  " + printable(f"{kind}{where}" + (f": {change.text}" if change.text else "")))
        if count > _SHOWN_OF_A_KIND:
            say(f"  and {count - _SHOWN_OF_A_KIND:,} more {kind}; --json lists them all.")
