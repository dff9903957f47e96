"""`release`, `releases` and `must-pass`."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from intentry.cli.common import (
    EncodingOption,
    JsonFlag,
    LabelColumnOption,
    ProjectArgument,
    TextColumnOption,
    acknowledge,
    open_project,
    print_json,
    print_table,
    printable,
    say,
    suggest,
    tell,
)
from intentry.cli.model_options import ROWS_SHOWN, LimitOption
from intentry.cli.report_views import answer_words, show_table
from intentry.core.errors import NotFoundError

if TYPE_CHECKING:
    from intentry.model.evaluation.regressions import Objection
    from intentry.project.learning.releases import Release

commands = typer.Typer()


@commands.command()
def release(
    location: ProjectArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The folder that is served.")],
    run: Annotated[
        int | None,
        typer.Option(metavar="N", help="Going back to an earlier run is never gated.", show_default="the latest"),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Overrule the gate. That goes on record.")] = False,
    strictness: Annotated[
        str | None,
        typer.Option(
            metavar="LEVEL",
            help="lenient, normal, strict, strictest, or 0 to 1. Later runs keep it.",
            show_default="as it was",
        ),
    ] = None,
    intent: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Give --strictness to this intent alone; 'default' takes it away."),
    ] = None,
    bundle_encoder: Annotated[
        bool, typer.Option("--bundle-encoder", help="Copy the encoder into the folder, now and at later releases.")
    ] = False,
    limit: LimitOption = ROWS_SHOWN,
    as_json: JsonFlag = False,
) -> None:
    """Put a trained detector where the server reads it, if it passes the gate.

    If it does not, this says why and exits with status 1.

    Example: intentry release calls.intentry -o prod
    """
    from intentry.project.learning.gate import GateError

    started = time.time()
    with open_project(location) as project:
        try:
            made = project.release(
                output, run=run, force=force, strictness=strictness, intent=intent, bundle_encoder=bundle_encoder
            )
        except GateError as stopped:
            gate = stopped.gate
            if as_json:
                print_json(gate)
            else:
                say("\n".join(map(printable, gate.note)))
                show_objections(
                    gate.objections, f"Run {gate.against}" if gate.against else None, f"Run {gate.run}", limit
                )
            tell(f"\nRun {gate.run} was not released, and {output} is as it was. --force overrules the gate.", "red")
            raise typer.Exit(1) from None
    if as_json:
        print_json(made)
    elif made.at < started:
        say(f"{output} holds run {made.run} already.")
    else:
        _show_note(made)
        say(f"Released run {made.run} in {output}. Its answers carry the id {made.model}.", "bold")
    suggest("serve", output, why="unless a server is following it already")


@commands.command()
def releases(
    location: ProjectArgument,
    number: Annotated[int | None, typer.Argument(metavar="[RELEASE]", help="The release whose note to show.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """List a project's releases, or show one's note and what was overruled for it.

    Example: intentry releases calls.intentry 2
    """
    with open_project(location) as project:
        found = [it for it in project.releases.list() if number in (None, it.id)]
    if number is not None and not found:
        raise NotFoundError(f"There is no release {number}. Leave the number out to list them.")
    if as_json:
        print_json(found if number is None else found[0])
    elif not found:
        say("Nothing has been released yet.")
        suggest("release", project.location, "-o", "prod")
    else:
        print_table(["Release", "Run", "Model", "When", "By", "Forced", "Folder"], map(_cells, found))
        if number is not None:
            say()
            _show_note(found[0])


@commands.command("must-pass")
def must_pass(
    location: ProjectArgument,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="Labelled utterances to add. An empty label cell means out of scope."),
    ] = None,
    remove: Annotated[list[str] | None, typer.Option(metavar="KEY", help="A key from the list. Repeatable.")] = None,
    text_column: TextColumnOption = None,
    label_column: LabelColumnOption = None,
    encoding: EncodingOption = None,
    as_json: JsonFlag = False,
) -> None:
    """List, import or remove the utterances that a run must answer rightly to be released.

    Example: intentry must-pass calls.intentry critical.csv
    """
    from intentry.formats import ReadOptions

    with open_project(location) as project:
        if file:
            options = ReadOptions(encoding=encoding, text_column=text_column, label_column=label_column)
            acknowledge(project.must_pass.import_file(file, options))
        if remove:
            acknowledge(project.must_pass.remove(remove))
        if file or remove:
            return
        found = project.must_pass.list()
    if as_json:
        print_json(found)
    elif found:
        print_table(["Key", "Utterance", "Answer"], ((it.key, it.text, answer_words(it.intents)) for it in found))
    else:
        say("No utterance is must-pass yet. Import a labelled file, or pin some in the workbench.")


def show_objections(objections: Sequence["Objection"], before: str | None, after: str, limit: int) -> None:
    """With no name for the model `before`, its answers are left out."""
    for objection in objections:
        say(f"\n{printable(objection.summary)}", "bold red")
        header = ["Utterance", "Should be", after, *([before] if before else [])]
        rows = [
            (it.text, *map(answer_words, (it.truth, it.after, it.before)))[: len(header)] for it in objection.answers
        ]
        show_table("The utterances", header, rows, tuple, limit)


def _show_note(made: "Release") -> None:
    say("\n".join(map(printable, made.note)))
    for objection in made.overruled:
        say(printable(f"Overruled by {made.author}: {objection}"), "yellow")


def _cells(made: "Release") -> tuple[object, ...]:
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(made.at))
    folder = made.folder + (" (there now)" if made.current else "")
    return made.id, made.run, made.model, when, made.author, "forced" if made.overruled else "", folder
