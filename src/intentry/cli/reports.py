"""`guide`, `report`, `compare-sources` and `sheet`: the documents that are made for other people."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from intentry.cli.common import (
    EncoderOption,
    JsonFlag,
    ProjectArgument,
    open_project,
    print_json,
    print_table,
    say,
    suggest,
    tell,
)
from intentry.core.errors import InputError
from intentry.core.wording import counted

if TYPE_CHECKING:
    from intentry.report.comparison import Comparison

commands = typer.Typer()

MaskOption = Annotated[bool, typer.Option(help="Hide names, card and phone numbers and other personal data.")]


@commands.command()
def guide(
    location: ProjectArgument,
    output: Annotated[Path, typer.Option("--output", "-o", help="Ends in .html, .md or .docx.")] = Path("guide.html"),
    title: Annotated[str | None, typer.Option(help="The guide's title.", show_default="the project's name")] = None,
    examples: Annotated[int, typer.Option(help="How many to show of each intent.")] = 8,
    mask: MaskOption = True,
    encoder: EncoderOption = None,
) -> None:
    """Write the annotation guide, to hand to labellers."""
    with open_project(location) as project:
        written = project.guide(output, title=title, examples=examples, mask=mask, encoder=encoder)
    say(f"Wrote {output}: {counted(len(written.entries), 'intent')}, revision {written.revision}.")
    if bare := [entry.name for entry in written.entries if not entry.description]:
        names = ", ".join(bare[:5]) + (", …" if len(bare) > 5 else "")
        tell(f"No description yet for {counted(len(bare), 'intent')} ({names}). Add them in the workbench.")
    if written.unlabelled_traffic:
        suggest("sheet", project.location, why="for a sheet to send with it")
    else:
        suggest("train", project.location, "-o", "model")


@commands.command()
def report(
    location: ProjectArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="Ends in .html for a summary, or in .xlsx for a workbook.")
    ] = Path("summary.html"),
    by: Annotated[
        str | None,
        typer.Option(metavar="GROUPING", help="For the summary's trend: day, week, month, source or a column."),
    ] = None,
    mask: MaskOption = True,
) -> None:
    """Write a summary of trends with charts, or a workbook of intents, utterances, clusters and the last test."""
    if output.suffix.lower() not in (".html", ".xlsx"):
        raise InputError(f"A report cannot be written as {output.name}. End the name in .html or .xlsx.")
    if by and output.suffix.lower() == ".xlsx":
        raise typer.BadParameter("--by goes with a summary, whose name ends in .html.")
    with open_project(location) as project:
        if output.suffix.lower() == ".xlsx":
            project.reports.workbook(output, mask=mask)
        else:
            project.reports.summary(output, by=by, mask=mask)
    say(f"Wrote {output}.")
    suggest("open", project.location)


@commands.command()
def compare_sources(
    location: ProjectArgument,
    first: Annotated[str | None, typer.Argument(help="The earlier source's name or id.", show_default=False)] = None,
    second: Annotated[str | None, typer.Argument(help="The later one's.", show_default=False)] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Also write it to this .html file.")] = None,
    mask: MaskOption = True,
    as_json: JsonFlag = False,
) -> None:
    """Set two sources side by side, by default the last two: intent shares, rejections and new clusters."""
    with open_project(location) as project:
        found = project.reports.compare(first, second, output, mask=mask)
    if as_json:
        print_json(found)
    else:
        _print_comparison(found)
    if output:
        tell(f"Wrote {output}.")
    if found.by_detector:
        suggest("trends", project.location, why="to see all the sources or periods")
    else:
        suggest("train", project.location, "-o", "model", why="to count unlabelled utterances too")


def _print_comparison(found: "Comparison") -> None:
    from intentry.report.wording import percent, points

    shifts = [*found.intents, found.rejections, *([] if found.by_detector else [found.unlabelled])]
    print_table(
        ["By the detector" if found.by_detector else "By labels", found.first.name, found.second.name, "Clear change"],
        [(it.name, *map(percent, it.shares), f"{points(it.change)} points" if it.clear else "") for it in shifts],
    )
    for side in (found.first, found.second):
        say(f"{side.name}: {side.basis.caption}")
    say()
    if found.new_clusters:
        print_table(
            ["New cluster", found.first.name, found.second.name, "Example"],
            [(it.name, *it.counts, it.examples[0]) for it in found.new_clusters],
        )
    else:
        say("No new clusters.")


@commands.command()
def sheet(
    location: ProjectArgument,
    output: Annotated[Path, typer.Option("--output", "-o", help="Ends in .xlsx.")] = Path("sheet.xlsx"),
    size: Annotated[int, typer.Option(help="How many families, largest first.")] = 200,
    skip: Annotated[int, typer.Option(help="Pass over so many, to give a second labeller the next ones.")] = 0,
    mask: MaskOption = True,
) -> None:
    """Write a sheet of unlabelled families, with a drop-down of intents, for a labeller to fill in."""
    with open_project(location) as project:
        count = project.reports.sheet(output, size=size, skip=skip, mask=mask)
    say(f"Wrote {output}: {counted(count, 'family', 'families')} to label.")
    suggest("import", project.location, output, why="once it is filled in")
