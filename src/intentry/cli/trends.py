"""`trends`: what customers ask about, what changed, and what is new."""

from collections.abc import Iterable, Mapping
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
from intentry.cli.filter_options import ColumnOption, SinceOption, SourceOption, UntilOption

if TYPE_CHECKING:
    from intentry.project.utterances import Page
    from intentry.report.trends import Group, Measure, Share, Trend

commands = typer.Typer()

_GROUPS_SHOWN, _CHANGES_SHOWN, _MEASURES_SHOWN = 6, 8, 2


@commands.command()
def trends(
    location: ProjectArgument,
    by: Annotated[
        str | None,
        typer.Option(
            metavar="GROUPING", help="day, week, month, source or a column.", show_default="what suits the log"
        ),
    ] = None,
    level: Annotated[str, typer.Option(metavar="LEVEL", help="Count each intent, or each domain.")] = "intent",
    source: SourceOption = None,
    column: ColumnOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    intent: Annotated[str | None, typer.Option(metavar="NAME", help="List the requests behind this row.")] = None,
    group: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="List the requests of this period or value. Repeatable.")
    ] = None,
    new: Annotated[int | None, typer.Option(metavar="ID", help="List the requests of this new group.")] = None,
    adopt: Annotated[int | None, typer.Option(metavar="ID", help="Make an intent of this new group.")] = None,
    name: Annotated[str | None, typer.Option(help="That intent's name.", show_default="the group's")] = None,
    limit: Annotated[int, typer.Option(min=1, help="The most rows to print in a table or a list.")] = 20,
    as_json: JsonFlag = False,
) -> None:
    """Show what customers ask about in each period, what changed, and what is new.

    Example: intentry trends calls.intentry --by month
    """
    from intentry.project.filters import Filter

    if name is not None and adopt is None:
        raise typer.BadParameter("--name goes with --adopt.")
    if (adopt is not None) + (new is not None) + (intent is not None or bool(group)) > 1:
        raise typer.BadParameter("Give only one of --adopt, --new, and --intent or --group.")
    where = Filter(source=source, column=column, since=since, until=until)
    with open_project(location) as project:
        if adopt is not None:
            outcome = project.trends.adopt(adopt, name, where)
            (print_json if as_json else acknowledge)(outcome)
            suggest("train", project.location, why="so that the detector knows it")
        elif new is not None:
            _print_requests(project.trends.new_utterances(new, where, limit=limit), as_json)
        elif intent is not None or group:
            page = project.trends.utterances(by, where, intent=intent, groups=group or (), level=level, limit=limit)
            _print_requests(page, as_json)
        else:
            trend = project.trends.by(by, where, level=level)
            print_json(trend) if as_json else _print_trend(trend, limit)
            if unnamed := [it.id for it in trend.new if not it.intent]:
                narrowed = {"--source": [source], "--column": column or (), "--since": [since], "--until": [until]}
                flags = [word for flag, values in narrowed.items() for it in values if it for word in (flag, it)]
                suggest("trends", project.location, *flags, "--adopt", unnamed[0], why="to make that an intent")
            elif trend.groups and not trend.run:
                suggest(
                    "train" if project.workspace.state().intents else "draft" if trend.reasons else "discover",
                    project.location,
                )


def _print_trend(trend: "Trend", limit: int) -> None:
    if trend.reasons and len(trend.groups) > 1:
        say("What changed" if _in_order(trend) else "What stands out", "bold")
        for change in trend.changes[:_CHANGES_SHOWN]:
            say(f"  {printable(change.sentence)}")
        if more := trend.changes[_CHANGES_SHOWN:]:
            say(f"  {len(more)} more are in --json.")
        say("" if trend.changes else "  Nothing, beyond what chance would give.\n")
    if trend.new:
        say("What is new", "bold")
        for new in trend.new[:limit]:
            say(f"  {printable(new.sentence)} Its id is {new.id}.")
            for example in new.examples[:2]:
                say(f"    “{printable(example)[:200]}”")
        say()
    if trend.groups:
        _print_shares(trend, limit)
    say(trend.caption)


def _in_order(trend: "Trend") -> bool:
    return bool(trend.groups[0].start) or trend.by == "source"


def _print_shares(trend: "Trend", limit: int) -> None:
    from intentry.report.wording import percent

    groups = trend.groups[-_GROUPS_SHOWN:] if _in_order(trend) else trend.groups[:_GROUPS_SHOWN]
    columns, reasons = list(trend.measures)[:_MEASURES_SHOWN], trend.reasons[:limit]

    def figures(measure: "Measure | None") -> list[object]:
        if measure is None:
            return [None, None]
        return [round(measure.mean) if abs(measure.mean) >= 20 else measure.mean, round(measure.total)]

    def share(group: "Group", of: "Share") -> str | None:
        return percent(of.share) if group.answered else None

    def row(name: str, cells: Iterable[object], measures: Mapping[str, "Measure"]) -> list[object]:
        return [name, *cells, *(figure for column in columns for figure in figures(measures.get(column)))]

    rows = [row(it.name, (share(group, group.intents[it.name]) for group in groups), it.measures) for it in reasons]
    if reasons and any(group.no_intent.count for group in groups):
        rows.append(row("(no intent)", (share(it, it.no_intent) for it in groups), {}))
    rows.append(row(f"All {trend.basis.unit}s", (it.total for it in groups), trend.measures))
    header = [trend.level.capitalize(), *(printable(it.name) + "*" * it.partial for it in groups)]
    print_table([*header, *(f"{kind} {printable(column)}" for column in columns for kind in ("Mean", "Total"))], rows)
    if any(group.partial for group in groups):
        say("* The log covers only part of this period.")
    if len(groups) < len(trend.groups) or len(reasons) < len(trend.reasons):
        tell(
            f"That is {len(reasons)} of {len(trend.reasons)} rows and {len(groups)} of {len(trend.groups)} groups. "
            "--json has them all."
        )


def _print_requests(page: "Page", as_json: bool) -> None:
    if as_json:
        print_json([{"id": it.id, "text": it.text, "size": it.size} for it in page.families])
    else:
        print_table(["Id", "Size", "Utterance"], [(it.id, it.size, it.text) for it in page.families])
    tell(f"That is {sum(it.size for it in page.families):,} of {page.utterances:,} requests.")
