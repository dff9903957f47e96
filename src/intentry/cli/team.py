"""`accounts` and `agreement`."""

import sys
from typing import Annotated, Literal

import typer

from intentry.cli.common import JsonFlag, ProjectArgument, open_project, print_json, print_table, say, suggest
from intentry.core.wording import counted

commands = typer.Typer()
accounts = typer.Typer(no_args_is_help=True, help="Manage who may use a shared workbench.")
commands.add_typer(accounts, name="accounts")

Name = Annotated[str, typer.Argument(help="The name to log in with; labels are recorded under it.")]
RoleName = Literal["editor", "labeller"]
_ROLE_HELP = "An editor may do everything; a labeller only labels."


@accounts.command("list")
def list_accounts(location: ProjectArgument) -> None:
    """List the accounts."""
    with open_project(location) as project:
        print_table(["Name", "Role"], [(account.name, account.role) for account in project.accounts.all()])
    suggest("accounts", "add", project.location, "NAME")


@accounts.command()
def add(
    location: ProjectArgument,
    name: Name,
    role: Annotated[
        RoleName | None, typer.Option(help=_ROLE_HELP, show_default="editor for the first account, then labeller")
    ] = None,
) -> None:
    """Add an account. The password is asked for, or read from standard input."""
    from intentry.project.accounts import Role

    with open_project(location) as project:
        chosen = Role(role or ("labeller" if project.accounts.all() else "editor"))
        account = project.accounts.add(name, _password(), chosen)
    say(f"Added the {account.role} {account.name}. The workbench now asks everyone to log in.")
    suggest("open", project.location)


@accounts.command()
def change(
    location: ProjectArgument,
    name: Name,
    role: Annotated[RoleName | None, typer.Option(help="Change the role instead of the password.")] = None,
) -> None:
    """Set a new password or role, and log the account out everywhere."""
    from intentry.project.accounts import Role

    with open_project(location) as project:
        account = (
            project.accounts.change(name, role=Role(role))
            if role
            else project.accounts.change(name, password=_password())
        )
    say(f"Changed the {account.role} {account.name}.")
    suggest("accounts", "list", project.location)


@accounts.command()
def remove(location: ProjectArgument, name: Name) -> None:
    """Remove an account. The person's labels stay."""
    with open_project(location) as project:
        project.accounts.remove(name)
    say(f"Removed {name}.")
    suggest("accounts", "list", project.location)


@commands.command()
def agreement(
    location: ProjectArgument,
    twice: Annotated[
        float | None, typer.Option(metavar="SHARE", help="From now on, have this share labelled twice.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show how far labellers agree on each intent (Krippendorff's alpha)."""
    with open_project(location) as project:
        if twice is not None:
            project.queue.set_share_twice(twice)
        report, share = project.agreement.report(), project.queue.share_twice()
    if as_json:
        print_json(report)
        return
    so_far = counted(report.items, "item has", "items have")
    say(f"{share:.0%} of the queue goes to two people. So far, {so_far} been labelled twice.")
    if report.intents:
        print_table(["Intent", "Items", "Alpha"], [(it.name, it.items, it.alpha) for it in report.intents])
    suggest("open", project.location, why="to settle disagreements" if report.items else "to label")


def _password() -> str:
    """Never an argument, which other users of the machine and the shell's history would see."""
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")
