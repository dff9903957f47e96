"""Two of a project's sources side by side: a trend with two groups."""

from dataclasses import replace
from datetime import date

import numpy as np

from intentry.core.arrays import Bools, Doubles
from intentry.core.errors import InputError, TooFewExamplesError
from intentry.core.records import SourceKind
from intentry.discover.trends.changes import Tally, changes_over_time
from intentry.project.documents.masker import Masker
from intentry.project.requests import Shares
from intentry.project.trends.counting import GroupCounts
from intentry.project.trends.new_groups import FoundGroup, NewGroupSearch
from intentry.project.trends.reasons import reasons_of
from intentry.project.trends.traffic import Traffic
from intentry.project.workspace import Workspace
from intentry.report.comparison import Comparison, Shift, Side, by_change

_EXAMPLES = 4


def compare_sources(
    workspace: Workspace, first: int | str | None, second: int | str | None, hide: Masker
) -> Comparison:
    corpus, ids = workspace.corpus(), _chosen(workspace, first, second)
    either, reasons = np.isin(corpus.source_ids, ids[0] + ids[1]), reasons_of(workspace, corpus, clusters=False)
    traffic, sides = Traffic(workspace, corpus, either, either), []
    counts = GroupCounts(traffic, reasons, division := traffic.by_sources(ids))
    for number, (source, *_) in enumerate(ids):
        shares = Shares(reasons.requests, np.append(division.group_of == number, False)[traffic.unit_of])
        sides.append(Side(reasons.state.sources[source].name, int(shares.rows.sum()), shares.basis))
    if empty := [side.name for side in sides if not side.utterances]:
        raise TooFewExamplesError(f"{empty[0]} added no utterances that count. Compare another source.")

    tally, totals = counts.tally, counts.per_group(counts.grouped)
    moved = {change.reason for change in changes_over_time(tally, np.zeros(2, bool))}
    intents = [
        _shift(named.name, its, tally.totals, clear=at in moved)
        for at, (named, its) in enumerate(zip(reasons.named, tally.counts.T[:-1], strict=True))
        if its.any() and tally.totals.all()
    ]
    rejected = traffic.rows_of(counts.no_intent & (division.group_of == 1))
    rejections = _shift("Rejected" if reasons.run else "Out of scope", _rejections(counts), tally.totals)

    def new_cluster(group: FoundGroup) -> Shift:
        name = hide.name(group.name, [corpus.texts[row] for row in group.rows])
        shift = _shift(name, np.array([group.earlier, group.count]), totals, clear=True)
        return replace(shift, examples=tuple(map(hide, group.examples(corpus))))

    return Comparison(
        project=workspace.name,
        date=date.today(),
        first=sides[0],
        second=sides[1],
        by_detector=reasons.run is not None,
        intents=by_change(intents),
        rejections=replace(rejections, examples=tuple(map(hide, _commonest(traffic, rejected)))),
        unlabelled=_shift("Unlabelled", totals - tally.totals, totals),
        new_clusters=tuple(map(new_cluster, NewGroupSearch.of_last(workspace, traffic, division).groups())),
    )


def _chosen(workspace: Workspace, first: int | str | None, second: int | str | None) -> tuple[list[int], list[int]]:
    """The ids of each side's sources: those named, or else the last two that brought traffic."""
    state = workspace.state()
    if first is None and second is None:
        filled = np.unique(workspace.corpus().source_ids).tolist()
        traffic = [id_ for id_ in filled if state.sources[id_].kind == SourceKind.TRAFFIC]
        if len(traffic) < 2:
            raise TooFewExamplesError("A comparison needs two sources of traffic. Import another log first.")
        return traffic[-2:-1], traffic[-1:]
    if first is None or second is None:
        raise InputError("Name both sources to compare, or neither for the last two.")
    earlier, later = state.source_ids(first), state.source_ids(second)
    if set(earlier) & set(later):
        listed = ", ".join(f"{source.id} ({source.name})" for source in state.sources.values())
        raise InputError(f"A source cannot be compared with itself. Give two of these ids: {listed}.")
    return earlier, later


def _shift(name: str, counts: Doubles, totals: Doubles, *, clear: bool | None = None) -> Shift:
    """Unless `clear` is given, the shift is tested on its own."""
    if clear is None:
        clear = bool(changes_over_time(Tally(counts[:, None], counts[:, None], totals), np.zeros(2, bool)))
    before, after = (counts / totals.clip(min=1)).tolist()
    return Shift(name, (int(counts[0]), int(counts[1])), (before, after), clear)


def _rejections(counts: GroupCounts) -> Doubles:
    """A labelled request counts as rejected at the rate of the last test, or its source would look better for it."""
    traffic, reasons = counts.traffic, counts.reasons
    rate = reasons.run.report.routing.rejected if reasons.run and reasons.run.report else 0
    routed, chance = np.flatnonzero(traffic.requests & reasons.having(None)), counts.answered.astype(float)
    np.multiply.at(chance, traffic.unit_of[routed], rate * reasons.alone[routed])
    return counts.per_group(chance).round()


def _commonest(traffic: Traffic, rows: Bools) -> list[str]:
    """One utterance from each of the largest families among `rows`."""
    corpus = traffic.corpus
    sizes = corpus.per_family(rows)
    largest = np.argsort(-sizes, kind="stable")[: min(_EXAMPLES, np.count_nonzero(sizes))]
    return [corpus.texts[row] for row in corpus.shown_among(rows)[largest]]
