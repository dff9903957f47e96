"""A trend's findings and its basis, in plain words."""

from intentry.core.shares import ShareBasis
from intentry.core.wording import counted
from intentry.discover.trends.changes import Deviation
from intentry.discover.trends.periods import Period
from intentry.project.trends.new_groups import FoundGroup
from intentry.project.trends.traffic import Division
from intentry.report.trends import AnsweredBy, Segment
from intentry.report.wording import long_date, percent


def change_sentence(
    name: str, change: Deviation, shares: tuple[float, float], division: Division, segment: Segment | None, unit: str
) -> str:
    before, after = map(percent, shares)
    first, last = (_group(division, change.inside[at]) for at in (0, -1))
    if change.kind == "higher":
        return f"{name} is {after} of {unit}s where {division.by} is {first}, against {before} elsewhere."
    of = f"of {unit}s" + (f" where {segment.column} is {segment.value}" if segment else "")
    when = f"{'on' if division.by == Period.DAY else 'in'} {first}"
    if change.kind == "peaked":
        when = when if first == last else f"from {first} to {last}"
        return f"{name} peaked at {after} {of} {when}, against {before} before and since."
    if first != last:
        when = f"since {first}"
    elif change.inside[0] in division.partial:
        when += " so far"
    return f"{name} {change.kind} from {before} to {after} {of} {when}."


def new_group_sentence(name: str, group: FoundGroup, counted_as: dict[str, int], intent: str | None, unit: str) -> str:
    since = f"since {long_date(group.since)}" if group.since else "in the last source"
    sentence = (
        f"{intent or name} is new {since}: {counted(group.count, unit)} ({percent(group.count / group.out_of)}), "
        f"against {f'{group.earlier:,}' if group.earlier else 'none'} before."
    )
    main, count = next(iter(counted_as.items()), (name, 0))
    is_taken = 2 * count > len(group.rows) and main not in (name, intent)
    return f"{sentence} Most are counted as {main}." if is_taken else sentence


def caption(basis: ShareBasis, answered: int, undated: int, by: AnsweredBy, run: int | None) -> str:
    if not basis.total:
        return "There is no traffic here to count. Import a log, or widen the filter."
    ways = {
        "people's labels": by.people,
        "drafted labels": by.draft,
        f"the answers of run {run}": by.run,
        "the clusters": by.clusters,
    }
    requests = sum(ways.values())
    if not requests:
        return f"The {counted(basis.total, basis.unit)} have no intents or clusters yet. Discover clusters to see them."
    *most, last = (f"{way} ({_whole_percent(count / requests)})" for way, count in ways.items() if count)
    origins = f"{', '.join(most)} and {last}" if most else max(ways, key=ways.__getitem__)
    sentences = [f"Shares are of {counted(answered, basis.unit)}.", f"Intents come from {origins}."]
    if basis.left_out:
        sentences.append(f"Left out, as no request: {counted(basis.left_out, 'turn')}.")
    if left := basis.total - undated - answered:
        sentences.append(f"Left out, with no label: {left:,}. Train a detector to count them all.")
    if undated:
        sentences.append(f"Left out, with no time: {undated:,}.")
    return " ".join(sentences)


def _group(division: Division, group: int) -> str:
    title = division.titles[group]
    return f"the w{title[1:]}" if division.by == Period.WEEK and division.starts else title


def _whole_percent(share: float) -> str:
    return "under 1%" if share < 0.005 else "over 99%" if share >= 0.995 else f"{share:.0%}"
