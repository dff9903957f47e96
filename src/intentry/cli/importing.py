"""`import`, `stats` and `copy`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from intentry.cli.common import (
    EncodingOption,
    FormatOption,
    JsonFlag,
    LabelColumnOption,
    ProjectArgument,
    SchedulerOption,
    TextColumnOption,
    acknowledge,
    open_project,
    print_json,
    print_table,
    say,
    scheduled,
    suggest,
    tell,
)
from intentry.cli.read_options import (
    ConversationColumnOption,
    CustomerOption,
    HeaderOption,
    SheetOption,
    SpeakerColumnOption,
)
from intentry.core.records import SourceKind
from intentry.core.times import DateOrder
from intentry.core.wording import counted

if TYPE_CHECKING:
    from intentry.project.intake.importing import ImportReport

commands = typer.Typer()


@commands.command("import")
def import_(
    location: ProjectArgument,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files, folders or archives.")],
    text_column: TextColumnOption = None,
    label_column: LabelColumnOption = None,
    label: Annotated[str | None, typer.Option(metavar="NAME", help="Give every row this intent or domain.")] = None,
    no_labels: Annotated[bool, typer.Option("--no-labels", help="Leave the files' labels out.")] = False,
    as_suggestions: Annotated[
        str | None, typer.Option(metavar="NAME", help="Take the labels as this proposer's suggestions, to be audited.")
    ] = None,
    score_column: Annotated[
        str | None, typer.Option(help="The column of the suggestions' scores, if its name is unusual.")
    ] = None,
    id_column: Annotated[
        str | None, typer.Option(help="A column of ids, so that overlapping files count once.")
    ] = None,
    speaker_column: SpeakerColumnOption = None,
    conversation_column: ConversationColumnOption = None,
    time_column: Annotated[
        str | None, typer.Option(help="The column that says when a row was said, if its name is unusual.")
    ] = None,
    date_order: Annotated[
        DateOrder | None, typer.Option(help="How to read a date such as 03/04/2026.", show_default="by the column")
    ] = None,
    customer: CustomerOption = None,
    opening_only: Annotated[
        bool, typer.Option("--opening-only", help="Keep each call's opening request alone.")
    ] = False,
    sheet: SheetOption = None,
    header: HeaderOption = None,
    labeller: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who filled in a sheet, if copies of it went to several people.")
    ] = None,
    kind: Annotated[
        SourceKind | None, typer.Option(help="Only traffic counts towards shares.", show_default="by format")
    ] = None,
    format_: FormatOption = None,
    language: Annotated[
        str | None, typer.Option(help="Such as ko, or several, such as en,es.", show_default="detected")
    ] = None,
    encoding: EncodingOption = None,
    scheduler: SchedulerOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Add a log, a spreadsheet or a bot to a project, making the project if need be.

    Example: intentry import calls.intentry calls.csv
    """
    from intentry.formats import ReadOptions

    options = ReadOptions(
        format=format_,
        encoding=encoding,
        text_column=text_column,
        label_column=label_column,
        id_column=id_column,
        speaker_column=speaker_column,
        conversation_column=conversation_column,
        time_column=time_column,
        date_order=date_order,
        customer=customer,
        label=label,
        no_labels=no_labels,
        kind=kind,
        opening_only=opening_only,
        sheet=sheet,
        header=header,
        labeller=labeller,
        as_suggestions=as_suggestions,
        score_column=score_column,
    )
    with open_project(location, create=True) as project, scheduled(scheduler):
        first = not project.workspace.state().sources
        report = project.import_files(files, options, language=language)
    if as_json:
        print_json(report)
    else:
        _print_import(report, first=first)
    if report.proposers:
        suggest("suggestions", project.location, "--proposer", report.proposers[0])
    elif any(0 < file.added == file.labelled for file in report.files):
        suggest("train", project.location, why="to see what those labels cover")
    else:
        suggest("discover", project.location)


def _print_import(report: "ImportReport", *, first: bool) -> None:
    for file in report.files:
        labelled = f", {file.labelled:,} of them labelled" if file.labelled else ""
        read_as = ", ".join(filter(None, [file.format, file.encoding, file.kind]))
        earlier = " and ".join(file.known_from)
        if not file.known and not file.added:
            say(f"{file.name}: no utterances, so only its intents and value lists were taken.")
        elif file.known and not file.added:
            say(f"{file.name}: already imported (as {earlier}), so its {counted(file.known, 'row')} count once.")
        elif file.known:
            say(f"{file.name} extends {earlier}: added only its {counted(file.added, 'new row')}{labelled}.")
        else:
            say(f"{file.name}: added {counted(file.added, 'utterance')}{labelled} ({read_as}).")
        for reason, count in file.skipped.items():
            say(f"  Skipped {count:,}: {reason}.")
    if report.new_intents:
        more = ", …" if len(report.new_intents) > 8 else ""
        say(f"{counted(len(report.new_intents), 'new intent')}: {', '.join(report.new_intents[:8])}{more}")
    for remark in report.remarks:
        say(remark)
    if report.inherited:
        tell(f"The inheriting is change {report.inherited.event}, which can be undone on its own.", "dim")
    if first:
        say(f"Language: {', '.join(report.languages) or report.language}. `intentry language` changes it.")
    acknowledge(report.outcome)


@commands.command()
def stats(location: ProjectArgument, as_json: JsonFlag = False) -> None:
    """Count a project's utterances, families and labels."""
    with open_project(location) as project:
        found = project.stats()
    if as_json:
        print_json(found)
        return
    stages = {
        "Original": found.reduction.original,
        "Distinct as typed": found.reduction.as_typed,
        "After normalisation": found.reduction.after_normalisation,
        "After entities": found.reduction.after_entities,
        "After features (families)": found.reduction.after_features,
    }
    labels = {
        f"Labelled, with {counted(found.intents, 'intent')}": found.labelled,
        **({"Drafted": found.drafted} if found.drafted else {}),
        "Out of scope": found.out_of_scope,
        "Ignored": found.ignored,
        "Disputed": found.disputed,
        "Unlabelled": found.unlabelled,
        **({"Left out as no request": found.left_out} if found.left_out else {}),
    }
    print_table(["Labels", "Utterances"], labels.items())
    drafted = f" Only drafted: {found.share_drafted:.0%}." if found.drafted else ""
    labelled = f"Labelled: {found.share_labelled:.0%} of {found.basis.whole}.{drafted}"
    say(f"{labelled} Families in conflict: {found.conflicts:,}.\n")
    print_table(["Source", "Kind", "Utterances"], [(it.name, it.kind, it.utterances) for it in found.sources])
    say()
    print_table(["Stage", "Utterances"], stages.items())
    say(f"Redundancy: {found.redundancy:.3f}. Language: {found.language}.")
    suggest("open", project.location)


@commands.command()
def copy(
    location: ProjectArgument,
    target: Annotated[str, typer.Argument(help="A new file, or the URL of an empty database.")],
) -> None:
    """Copy a whole project, with its rules and history, to one portable file or to PostgreSQL."""
    with open_project(location) as project:
        copied = project.copy_to(target)
    say(f"Copied {project.location} to {copied}.")
    suggest("open", copied)
