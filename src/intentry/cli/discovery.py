"""`discover`, `clusters`, `cluster` and `ignore`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from intentry.cli.common import (
    EncoderOption,
    JsonFlag,
    ProjectArgument,
    SchedulerOption,
    acknowledge,
    open_project,
    print_json,
    print_table,
    printable,
    say,
    scheduled,
    suggest,
    tell,
)
from intentry.cli.filter_options import ColumnOption, SinceOption, SourceOption, UnlabelledOption, UntilOption
from intentry.core.shares import CONVERSATION
from intentry.core.wording import counted

if TYPE_CHECKING:
    from intentry.project.exploring.cluster_counts import Cluster
    from intentry.project.exploring.clusters import Overview

commands = typer.Typer()

CountOption = Annotated[int | None, typer.Option("--clusters", metavar="K", help="Make this many clusters.")]
ThresholdOption = Annotated[
    float | None, typer.Option(metavar="T", help="Stop merging at this distance, from 0 (finest) to 1 (one cluster).")
]
LimitOption = Annotated[int, typer.Option(min=0, help="Print this many of the largest clusters; 0 prints all.")]
ClusterArgument = Annotated[int, typer.Argument(metavar="ID", help="A cluster's id, as `clusters` lists it.")]


@commands.command()
def discover(
    location: ProjectArgument,
    method: Annotated[
        str, typer.Option(metavar="NAME", help="semantic groups by meaning; lexical by shared words, as in the paper.")
    ] = "semantic",
    count: CountOption = None,
    threshold: ThresholdOption = None,
    source: SourceOption = None,
    column: ColumnOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    unlabelled: UnlabelledOption = False,
    rejected: Annotated[bool, typer.Option("--rejected", help="Only what the latest detector rejects.")] = False,
    model: Annotated[Path | None, typer.Option(help="Only what the detector in this folder rejects.")] = None,
    all_turns: Annotated[
        bool | None,
        typer.Option(
            "--all-turns/--requests-only",
            help="Whether every turn of a conversation counts, or only its requests. The project remembers it.",
            show_default="requests",
        ),
    ] = None,
    encoder: EncoderOption = None,
    scheduler: SchedulerOption = None,
    limit: LimitOption = 25,
    as_json: JsonFlag = False,
) -> None:
    """Group the utterances by meaning, and name each cluster.

    It chooses the number of clusters unless told, and never changes a label.

    Example: intentry discover calls.intentry
    """
    with open_project(location) as project, scheduled(scheduler):
        project.discover(
            method=method,
            clusters=count,
            threshold=threshold,
            source=source,
            column=column,
            since=since,
            until=until,
            unlabelled=unlabelled,
            rejected=rejected,
            model=model,
            encoder=encoder,
            all_turns=all_turns,
        )
        overview = project.clusters.list(limit=limit or None)
        non_requests = sum(proposal.utterances for proposal in project.clusters.non_requests())
    (print_json if as_json else _print_overview)(overview)
    if non_requests > overview.utterances / 20 and not overview.basis.left_out:
        suggest("ignore", project.location, why=f"since {counted(non_requests, 'turn')} ask for nothing")
    else:
        suggest("tidy", project.location, why="to join the clusters that are one intent")
        suggest("open", project.location)


@commands.command()
def clusters(
    location: ProjectArgument,
    count: CountOption = None,
    threshold: ThresholdOption = None,
    limit: LimitOption = 25,
    as_json: JsonFlag = False,
) -> None:
    """List the clusters by size. --clusters or --threshold first changes their granularity, at once."""
    with open_project(location) as project:
        is_recut = count is not None or threshold is not None
        outcome = project.clusters.reshaping.recut(count, threshold=threshold) if is_recut else None
        overview = project.clusters.list(limit=limit or None)
    (print_json if as_json else _print_overview)(overview)
    if outcome and not as_json:
        acknowledge(outcome)
    if overview.stale or not overview.clusters:
        suggest("discover", project.location, why="since the utterances or rules have changed")
    else:
        suggest("cluster", project.location, overview.clusters[0].id)


@commands.command()
def cluster(location: ProjectArgument, cluster_id: ClusterArgument, as_json: JsonFlag = False) -> None:
    """Show a cluster's phrases, its typical and doubtful members, and what lies nearest to it."""
    with open_project(location) as project:
        detail, basis = project.clusters.get(cluster_id), project.clusters.list(limit=0).basis
    if as_json:
        print_json(detail)
    else:
        found = detail.cluster
        extent = _extent(found.utterances, found.families)
        say(f"{printable(found.name)}: {extent}, {found.share:.1%} of {basis.whole}.")
        say(f"Phrases: {printable(', '.join(found.phrases)) or 'none'}.")
        for title, families in [("Most typical", detail.typical), ("Most doubtful", detail.doubtful)]:
            _section([title, "Utterances"], [(family.text, family.size) for family in families])
        for title, near in [("Nearest clusters", detail.nearest_clusters), ("Nearest intents", detail.nearest_intents)]:
            _section(["Id", title, "Distance"], [(f"{it.id}", it.name, it.distance) for it in near])
    suggest("open", project.location, why="to make it an intent")


@commands.command("merge-clusters")
def merge_clusters(
    location: ProjectArgument,
    cluster_ids: Annotated[list[int], typer.Argument(metavar="ID...", help="Two or more clusters.")],
) -> None:
    """Make one cluster of several."""
    with open_project(location) as project:
        outcome = project.clusters.reshaping.merge(cluster_ids)
    _print_clusters(outcome.clusters)
    acknowledge(outcome)
    suggest("cluster", project.location, outcome.clusters[0].id)


@commands.command("split-cluster")
def split_cluster(
    location: ProjectArgument,
    cluster_id: ClusterArgument,
    parts: Annotated[int, typer.Option(help="How many clusters to make of it.")] = 2,
) -> None:
    """Split a cluster further."""
    with open_project(location) as project:
        outcome = project.clusters.reshaping.split(cluster_id, parts)
    _print_clusters(outcome.clusters)
    acknowledge(outcome)
    suggest("cluster", project.location, outcome.clusters[0].id)


@commands.command()
def ignore(
    location: ProjectArgument,
    accept: Annotated[bool, typer.Option("--accept", help="Mark them as ignored; `undo` takes that back.")] = False,
    kinds: Annotated[
        list[str] | None, typer.Option("--kind", metavar="KIND", help="Accept only this kind. May be repeated.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Propose greetings, thanks, a bare yes or no and bare values, to leave out of clusters and shares."""
    with open_project(location) as project:
        if accept:
            outcome = project.clusters.ignore(kinds)
            print_json(outcome) if as_json else acknowledge(outcome)
            suggest("discover", project.location)
            return
        proposals = project.clusters.non_requests()
    if as_json:
        print_json(proposals)
    elif proposals:
        rows = [(it.kind, it.utterances, " | ".join(_short(text, 30) for text in it.examples)) for it in proposals]
        print_table(["Kind", "Utterances", "Commonest"], rows)
    else:
        say("No undecided turn is only a greeting, thanks, a yes or no, or a value.")
    suggest(*(["ignore", project.location, "--accept"] if proposals else ["discover", project.location]))


def _print_overview(overview: "Overview") -> None:
    scope = f" ({overview.scope})" if overview.scope else ""
    cut = "merged or split by hand" if overview.edited else f"at threshold {overview.threshold:.3f}"
    alike = "shared words" if overview.method == "lexical" else "meaning"
    extent = _extent(overview.utterances, overview.families)
    say(f"{counted(overview.total, 'cluster')} from {extent}{scope}, by {alike}, {cut}.")
    if overview.basis.unit == CONVERSATION:
        say(overview.basis.caption + " `discover --all-turns` clusters them too." * bool(overview.basis.left_out))
    if overview.purity is not None:
        say(f"Purity on the labelled utterances: {overview.purity:.3f}.")
    _print_clusters(overview.clusters)
    if hidden := overview.total - len(overview.clusters):
        say(f"… and {hidden:,} smaller. --limit 0 lists all.")
    if overview.stale:
        tell(f"These clusters are stale: {counted(overview.unclustered, 'family is', 'families are')} in none.")


def _print_clusters(shown: "list[Cluster]") -> None:
    rows = [(f"{it.id}", it.name, it.utterances, f"{it.share:.1%}", _short(it.example, 70)) for it in shown]
    _section(["Id", "Name", "Utterances", "Share", "Example"], rows)


def _section(header: list[str], rows: Sequence[Sequence[object]]) -> None:
    if rows:
        say()
        print_table(header, rows)


def _extent(utterances: int, families: int) -> str:
    return f"{counted(utterances, 'utterance')} in {counted(families, 'family', 'families')}"


def _short(text: str, most: int) -> str:
    line = printable(text)
    return line if len(line) <= most else line[: most - 1] + "…"
