"""`search` and `similar`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from intentry.cli.common import JsonFlag, ProjectArgument, open_project, print_json, print_table, suggest, tell
from intentry.cli.filter_options import ColumnOption, SinceOption, SourceOption, UnlabelledOption, UntilOption

if TYPE_CHECKING:
    from intentry.project.project import Project
    from intentry.project.utterances import Family

commands = typer.Typer()

Intent = Annotated[str | None, typer.Option(help="Only utterances with this intent.")]
Cluster = Annotated[int | None, typer.Option(help="Only this cluster.")]
_RANKED_LIMIT = 20


# Unknown options are let through so that an excluded word, such as -online, needs no quoting.
@commands.command(context_settings={"ignore_unknown_options": True})
def search(
    location: ProjectArgument,
    words: Annotated[list[str], typer.Argument(metavar="WORDS...", help="Words, '\"a phrase\"' and -excluded words.")],
    meaning: Annotated[bool, typer.Option("--meaning", help="Rank by meaning instead of matching words.")] = False,
    threshold: Annotated[float | None, typer.Option(min=-1, max=1, help="With --meaning, the lowest cosine.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="The top N.", show_default="all; 20 with --meaning")] = None,
    intent: Intent = None,
    cluster: Cluster = None,
    source: SourceOption = None,
    column: ColumnOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    unlabelled: UnlabelledOption = False,
    as_json: JsonFlag = False,
) -> None:
    """Find the utterances that have all of some words, in any of their forms. A row is a family's matches."""
    from intentry.project.filters import Filter

    if unknown := [word for word in words if word.startswith("--")]:
        raise typer.BadParameter(f"There is no option {unknown[0]}.")
    if threshold is not None and not meaning:
        raise typer.BadParameter("--threshold goes with --meaning.")
    where = Filter(
        intent=intent, cluster=cluster, source=source, column=column, since=since, until=until, unlabelled=unlabelled
    )
    limit = limit or (_RANKED_LIMIT if meaning and threshold is None else None)
    with open_project(location) as project:
        page = project.search(" ".join(words), where, by_meaning=meaning, threshold=threshold, limit=limit)
        _print_families(project, page.families, as_json)
    if page.families:
        suggest("similar", project.location, "--like", " ".join(page.families[0].text.split()))
    elif not meaning:
        suggest("search", project.location, " ".join(words), "--meaning")


@commands.command()
def similar(
    location: ProjectArgument,
    like: Annotated[list[str], typer.Option(metavar="TEXT", help="A sentence of the kind wanted. Repeat for more.")],
    unlike: Annotated[list[str] | None, typer.Option(metavar="TEXT", help="One that is not wanted.")] = None,
    threshold: Annotated[float | None, typer.Option(min=0, max=1, help="The lowest relevance.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="The top N.", show_default="20 without --threshold")] = None,
    intent: Intent = None,
    cluster: Cluster = None,
    source: SourceOption = None,
    column: ColumnOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    unlabelled: UnlabelledOption = False,
    as_json: JsonFlag = False,
) -> None:
    """Find the utterances that are most like your examples."""
    from intentry.project.filters import Filter

    where = Filter(
        intent=intent, cluster=cluster, source=source, column=column, since=since, until=until, unlabelled=unlabelled
    )
    limit = limit or (_RANKED_LIMIT if threshold is None else None)
    with open_project(location) as project:
        _print_families(project, project.similar(like, unlike or (), where, threshold=threshold, limit=limit), as_json)
    suggest("open", project.location, why="to label them under Find more")


def _print_families(project: "Project", families: Sequence["Family"], as_json: bool) -> None:
    intents = project.workspace.state().intents
    rows = [
        {
            "id": it.id,
            "text": it.text,
            "size": it.size,
            "score": it.score,
            "labels": [intents[id_].name for id_ in it.intents],
        }
        for it in families
    ]
    if as_json:
        print_json(rows)
    elif families:
        scored = families[0].score is not None
        print_table(
            ["Id", "Size", *["Score"] * scored, "Utterance", "Labels"],
            [
                (it.id, it.size, *[it.score] * scored, it.text, ", ".join(intents[id_].name for id_ in it.intents))
                for it in families
            ],
        )
    else:
        tell("Nothing matches.")
