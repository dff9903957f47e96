"""`tidy` and `draft`."""

import sys
from itertools import zip_longest
from typing import TYPE_CHECKING, Annotated

import typer

from intentry.cli.common import (
    JsonFlag,
    ProjectArgument,
    acknowledge,
    open_project,
    print_json,
    print_table,
    printable,
    say,
    suggest,
    tell,
)
from intentry.core.errors import InputError
from intentry.core.wording import counted

if TYPE_CHECKING:
    from intentry.project.exploring.tidy import ClusterQuestion
    from intentry.project.project import Project
    from intentry.store.actions import Outcome

commands = typer.Typer()

_KEYS = "y: same, n: different, s: skip, u: undo, q: stop"


@commands.command()
def tidy(
    location: ProjectArgument,
    same: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="A B", help="Say that these clusters are one intent. B may be an intent's name."),
    ] = None,
    different: Annotated[tuple[str, str] | None, typer.Option(metavar="A B", help="Say that they are not.")] = None,
    intents: Annotated[
        bool, typer.Option("--intents", help="With --json, list the questions about existing intents instead.")
    ] = False,
    limit: Annotated[int, typer.Option(min=1, max=1000, help="How many questions --json lists.")] = 50,
    as_json: Annotated[
        bool, typer.Option("--json", help="List the questions, the most useful first, and ask nothing.")
    ] = False,
) -> None:
    """Ask whether two clusters are one intent, or whether a cluster is an intent that you have.

    It learns how fine you want your intents, and joins other clusters to match. Answers undo, and they apply to the
    next `discover` too. For example: intentry tidy calls.intentry --same 12 31
    """
    with open_project(location) as project:
        for pair, is_same in ((same, True), (different, False)):
            if pair:
                outcome = _answer(project, *pair, same=is_same)
                tell(printable(outcome.summary)) if as_json else acknowledge(outcome)
        if as_json:
            print_json(project.tidy.questions(limit, pairs=not intents, intents=intents).questions)
        elif not (same or different):
            _ask(project)
    suggest("draft", project.location, why="to make the clusters intents")


@commands.command()
def draft(
    location: ProjectArgument,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what it would make.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Make an intent of each cluster, and label its clear members.

    The drafted labels train a detector, but no score rests on them, and your own labels overrule them. `undo` takes it
    all back.
    """
    with open_project(location) as project:
        drafted = project.acting(dry_run=dry_run).draft()
    if as_json:
        print_json(drafted)
    else:
        rows = [
            (it.domain, it.name + " (existing)" * (not it.new), it.utterances, it.doubtful) for it in drafted.intents
        ]
        if rows:
            print_table(["Domain", "Intent", "Labelled", "Doubtful"], rows)
        say(f"Nothing was saved. The change would be: {drafted.summary}") if dry_run else acknowledge(drafted)
    if dry_run:
        suggest("draft", project.location)
    else:
        suggest("train", project.location, "-o", "model")


def _answer(project: "Project", one: str, other: str, *, same: bool) -> "Outcome":
    if not one.isdecimal():
        one, other = other, one
    if not one.isdecimal():
        raise InputError(
            "Give two clusters' ids, or a cluster's id and an intent's name. `intentry clusters` has the ids."
        )
    if other.isdecimal():
        return project.tidy.answer(int(one), int(other), same=same)
    return project.tidy.answer_intent(int(one), other, same=same)


def _ask(project: "Project") -> None:
    steps: list[str | Outcome] = []  # the key of each skipped question, or what an answer did
    has_said = False
    while (found := project.tidy.questions(skip=[it for it in steps if isinstance(it, str)])).questions:
        [question] = found.questions
        if found.little_left and not has_said:
            say("\nLittle is left to gain, so this is a good place to stop.", "green")
        has_said = found.little_left
        _show(question)
        if (key := _key()) == "q":
            break
        if key == "s":
            steps.append(question.key)
        elif key != "u":
            outcome = project.tidy.answer_question(question, same=key == "y")
            say(printable(outcome.summary))
            steps.append(outcome)
        elif not steps:
            say("There is nothing to undo here. `intentry undo` takes back earlier answers.")
        elif not isinstance(last := steps.pop(), str) and last.event:
            say(printable(project.history.undo(last.event).summary))
    else:
        say("There is nothing more to ask.")
    say(f"{counted(found.clusters, 'cluster')}, after {counted(found.answers, 'answer')}.")


def _show(question: "ClusterQuestion") -> None:
    say()
    titles = [f"Cluster {it}" for it in question.clusters] + ["The intent"]
    header = [
        printable(f"{title}: {it.name} ({it.utterances:,})") for title, it in zip(titles, question.sides, strict=False)
    ]
    print_table(header, zip_longest(*(side.examples or [side.description] for side in question.sides)))
    say(f"Are they one intent? ({_KEYS})", "bold")


def _key() -> str:
    """One key from a terminal, or one line from a pipe. The end of the input stops."""
    while True:
        try:
            typed = typer.getchar() if sys.stdin.isatty() else input()
        except EOFError:
            return "q"
        words = {"same": "y", "yes": "y", "different": "n", "d": "n", "no": "n", "skip": "s", "undo": "u", "stop": "q"}
        if (key := words.get(typed := typed.strip().lower(), typed)) in words.values():
            return key
        tell(f"The keys are {_KEYS}.")
