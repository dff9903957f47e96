"""`intents`, `history` and `undo`."""

from datetime import datetime
from typing import Annotated

import typer

from intentry.cli.common import JsonFlag, ProjectArgument, acknowledge, open_project, print_json, print_table, suggest

commands = typer.Typer()


@commands.command()
def intents(location: ProjectArgument, as_json: JsonFlag = False) -> None:
    """List a project's intents with their counts."""
    with open_project(location) as project:
        found = project.intents.all()
    if as_json:
        print_json(found)
        return
    rows = [(it.name, it.domain, it.utterances, it.families, f"{it.share:.1%}") for it in found]
    print_table(["Intent", "Domain", "Utterances", "Families", "Traffic"], rows)
    suggest("open", project.location, why="to edit them")


@commands.command()
def history(
    location: ProjectArgument,
    limit: Annotated[int, typer.Option(min=1, max=100_000, help="How many changes to show.")] = 20,
    author: Annotated[str | None, typer.Option(help="Only this person's.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show who changed what, newest first."""
    with open_project(location) as project:
        events = project.history.events(limit=limit, author=author)
    if as_json:
        print_json(events)
        return
    rows = [
        (it.id, f"{datetime.fromtimestamp(it.at):%Y-%m-%d %H:%M}", it.author, it.summary + " (undone)" * it.undone)
        for it in events
    ]
    print_table(["Change", "When", "Who", "What"], rows)
    suggest("undo", project.location, "CHANGE", why="to take one back")


@commands.command()
def undo(
    location: ProjectArgument,
    change: Annotated[int | None, typer.Argument(help="A number from `history`.", show_default="your latest")] = None,
) -> None:
    """Take back a change, be it an import, a label, a rule or a merge of clusters. Undoing an undo does it again."""
    with open_project(location) as project:
        acknowledge(project.history.undo(change))
    suggest("history", project.location)
