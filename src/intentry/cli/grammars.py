"""The `grammars` commands, for entity grammars and value lists."""

from pathlib import Path
from typing import Annotated

import typer

from intentry.cli.common import (
    EncodingOption,
    JsonFlag,
    ProjectArgument,
    open_project,
    print_json,
    print_table,
    say,
    suggest,
)
from intentry.cli.rules import DryRun, Names, Replace, TryOption, change, on_or_off, origin
from intentry.core.errors import InputError

commands = typer.Typer()
grammars = typer.Typer(no_args_is_help=True, help="List, add, remove and propose entity grammars and value lists.")
commands.add_typer(grammars, name="grammars")

_VALUES_SHOWN = 8


@grammars.command("list")
def list_grammars(location: ProjectArgument, json: JsonFlag = False) -> None:
    """List the grammars and value lists. Where two match the same words, the earlier wins."""
    with open_project(location) as project:
        rows = project.rules.draft().entities
        if json:
            print_json(rows)
        else:
            body = (
                (row.name, on_or_off(row.on), origin(row.origin), "values, apart" if row.values_apart else row.kind)
                for row in rows
            )
            print_table(["Entity", "State", "Origin", "Kind"], body)
        suggest("grammars", "show", project.location, rows[0].name)


@grammars.command()
def show(location: ProjectArgument, name: str) -> None:
    """Print a grammar or value list, to read it or to save and edit it."""
    from intentry.project.rules.edits import entity_named

    with open_project(location) as project:
        say(entity_named(project.rules.draft(), name).text.rstrip())


@grammars.command()
def add(
    location: ProjectArgument,
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="BNF, JSGF, SRGS ABNF, or lines of: value, synonym, …")
    ],
    name: Annotated[str | None, typer.Option(show_default="the file's name", help="The entity type.")] = None,
    encoding: EncodingOption = None,
    overwrite: Replace = False,
    dry_run: DryRun = False,
    text: TryOption = None,
) -> None:
    """Add grammars or value lists. Give grammars that refer to each other together.

    Example: intentry grammars add calls.db account.bnf --try "it is AC 1234"
    """
    from intentry.project.rules.edits import read_entity, with_entities

    if name and len(files) > 1:
        raise InputError("--name names one file. Add the files one at a time, or rename them.")
    rows = [read_entity(path, name=name, encoding=encoding) for path in files]
    summary = f"Added {', '.join(row.name for row in rows)}"
    change(location, summary, lambda draft: with_entities(draft, rows, overwrite=overwrite), dry_run, text)


@grammars.command()
def remove(location: ProjectArgument, name: str, dry_run: DryRun = False) -> None:
    """Remove a grammar or value list. A built-in one is switched off instead."""
    from intentry.project.rules.edits import without_entity

    change(location, f"Removed {name}", lambda draft: without_entity(draft, name), dry_run)


@grammars.command("on")
def switch_on(location: ProjectArgument, names: Names, dry_run: DryRun = False) -> None:
    """Switch grammars or value lists on."""
    from intentry.project.rules.edits import with_entities_switched

    change(location, f"Switched on {', '.join(names)}", lambda d: with_entities_switched(d, names, True), dry_run)


@grammars.command("off")
def switch_off(location: ProjectArgument, names: Names, dry_run: DryRun = False) -> None:
    """Switch grammars or value lists off. Other grammars can still refer to them."""
    from intentry.project.rules.edits import with_entities_switched

    change(location, f"Switched off {', '.join(names)}", lambda d: with_entities_switched(d, names, False), dry_run)


@grammars.command()
def apart(location: ProjectArgument, names: Names, dry_run: DryRun = False) -> None:
    """Let the values of these lists part families, as "open" and "close" should."""
    from intentry.project.rules.edits import with_values_apart

    summary = f"Kept the values of {', '.join(names)} apart"
    change(location, summary, lambda draft: with_values_apart(draft, names, True), dry_run)


@grammars.command()
def alike(location: ProjectArgument, names: Names, dry_run: DryRun = False) -> None:
    """Count the values of these lists as the same word, as "Paris" and "Rome" may be."""
    from intentry.project.rules.edits import with_values_apart

    summary = f"Counted the values of {', '.join(names)} alike"
    change(location, summary, lambda draft: with_values_apart(draft, names, False), dry_run)


@grammars.command()
def propose(location: ProjectArgument, json: JsonFlag = False) -> None:
    """Propose entity types from the log, where many families differ in one slot only."""
    with open_project(location) as project:
        proposals = project.rules.proposals()
        if json:
            print_json(proposals)
        elif proposals:
            body = (
                (p.name, p.families, p.contexts[0], len(p.values), ", ".join(p.values[:_VALUES_SHOWN]))
                for p in proposals
            )
            print_table(["Proposal", "Families", "Found in", "Values", "Such as"], body)
        else:
            say("No slot is filled in three or more ways. A larger log may give some.")
        if proposals:
            suggest("grammars", "accept", project.location, proposals[0].name, "--dry-run")


@grammars.command()
def accept(
    location: ProjectArgument,
    proposal: Annotated[str, typer.Argument(help="Its name in `grammars propose`.")],
    name: Annotated[str | None, typer.Option(show_default="the proposal's", help="The list to make or add to.")] = None,
    without: Annotated[list[str] | None, typer.Option(metavar="VALUE", help="A value to leave out. Repeats.")] = None,
    dry_run: DryRun = False,
) -> None:
    """Make a value list of a proposal."""
    from intentry.project.rules.edits import with_values

    with open_project(location) as project:
        values = project.rules.proposed_values(proposal, without=without or ())
    change(
        location, f"Accepted {name or proposal}", lambda draft: with_values(draft, name or proposal, values), dry_run
    )
