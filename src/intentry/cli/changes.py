"""`intents`, `history` and `undo`."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from intentry.cli.common import (
    JsonFlag,
    ProjectArgument,
    acknowledge,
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
    from intentry.project.project import Project

commands = typer.Typer()

Pair = tuple[str, str]


@commands.command()
def intents(
    location: ProjectArgument,
    create: Annotated[str | None, typer.Option(metavar="NAME", help="Make an intent.")] = None,
    cluster: Annotated[
        int | None,
        typer.Option("--cluster", "--from-cluster", metavar="ID", help="With --create, label this cluster with it."),
    ] = None,
    description: Annotated[str | None, typer.Option(metavar="TEXT", help="With --create, its description.")] = None,
    domain: Annotated[
        str | None, typer.Option(metavar="NAME", help="With --create, --rename or --describe, put it in this domain.")
    ] = None,
    rename: Annotated[Pair | None, typer.Option(metavar="OLD NEW", help="Rename an intent.")] = None,
    describe: Annotated[Pair | None, typer.Option(metavar="NAME TEXT", help="Replace its description.")] = None,
    merge: Annotated[
        Pair | None, typer.Option(metavar="NAME INTO", help="Give an intent's labels to another, and delete it.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """List a project's intents with their counts, or create, rename, describe or merge one.

    For example: intentry intents calls.intentry --create pay-bill --cluster 12
    """
    if sum(change is not None for change in (create, rename, describe, merge)) > 1:
        raise InputError("Make one change at a time: --create, --rename, --describe or --merge.")
    if create is None and (cluster is not None or description is not None):
        raise InputError(
            "--cluster and --description go with --create NAME. For an intent that exists, use --describe."
        )
    if domain is not None and create is None and not (rename or describe):
        raise InputError("--domain goes with --create, --rename or --describe.")
    with open_project(location) as project:
        if create is not None:
            members = None if cluster is None else project.clusters.members(cluster, limit=0).selection
            outcome = project.intents.create(create, members, description=description or "", domain=domain)
        elif rename:
            outcome = project.intents.edit(rename[0], name=rename[1], domain=domain)
        elif describe:
            outcome = project.intents.edit(describe[0], description=describe[1], domain=domain)
        elif merge:
            outcome = project.intents.merge(*merge)
        else:
            _list_intents(project, as_json)
            return
    print_json(outcome) if as_json else acknowledge(outcome)
    suggest("intents", project.location)


def _list_intents(project: "Project", as_json: bool) -> None:
    found = project.intents.all()
    if drafted := sum(project.intents.drafted().values()):
        tell(f"These counts include {counted(drafted, 'drafted label')} that nobody has confirmed.")
    if as_json:
        print_json(found)
        return
    basis = project.conversations.share_basis()
    rows = [(it.name, it.domain, it.utterances, it.families, f"{it.share:.1%}") for it in found]
    print_table(["Intent", "Domain", "Utterances", "Families", basis.whole.capitalize()], rows)
    if basis.left_out:
        say(basis.caption)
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
