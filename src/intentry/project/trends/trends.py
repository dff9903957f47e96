"""`trends`: what customers ask about, what changed, and what is new."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from intentry.core.arrays import Bools
from intentry.core.errors import ConflictError, InputError, NotFoundError
from intentry.core.records import name_key
from intentry.model.naming import Level
from intentry.project.documents.masker import Masker
from intentry.project.filters import Filter
from intentry.project.labelling.intents import Intents
from intentry.project.selection import Selection
from intentry.project.trends import wording
from intentry.project.trends.counting import GroupCounts, shares
from intentry.project.trends.new_groups import FoundGroup, NewGroupSearch
from intentry.project.trends.reasons import Reasons, reasons_of, unpredicted
from intentry.project.trends.traffic import Division, Traffic
from intentry.project.utterances import Page, page_of
from intentry.project.workspace import Workspace
from intentry.report.trends import AnsweredBy, Change, Group, NewGroup, Reason, Segment, Trend, TrendChoices
from intentry.store.actions import Outcome

_MOST_LISTED = 20
_READ = 300  # of a cluster's texts, to mask its name


class Trends:
    """Requests count under their labels, or else the latest run's answers, or with no run their clusters.

    A `grouping` is "day", "week", "month", "source" or a column's name, and by default suits the log. `where` is a
    `Filter`. With `mask`, personal data is hidden.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def by(
        self,
        grouping: str | None = None,
        where: Filter | None = None,
        *,
        level: str = "intent",
        new: bool = True,
        mask: bool = False,
    ) -> Trend:
        """Each intent's or domain's share of each group, what changed and, unless `new` is False, what is new."""
        counts = self._counts(grouping, where, level)
        hide = Masker(mask, counts.traffic.corpus)
        traffic, reasons, division, tally = counts.traffic, counts.reasons, counts.division, counts.tally
        if not division.starts:
            division = replace(division, names=_distinct(map(hide, division.names)))
            division = replace(division, titles=division.names)
        names, overall = _names(reasons, hide), tally.counts.sum(axis=0)[:-1]
        shown = sorted(np.flatnonzero(overall).tolist(), key=lambda at: (-overall[at], names[at]))
        measured = {name: counts.measures(values) for name, values in traffic.measures().items()}
        answered_by = _answered_by(reasons, traffic.rows_of(counts.grouped))
        answered, undated = int(tally.totals.sum()), int((~counts.grouped).sum())
        run = reasons.run.id if reasons.run else None
        return Trend(
            by=division.by,
            level=str(level),
            groups=_groups(counts, division, {names[at]: at for at in shown}),
            reasons=[
                Reason(
                    name=names[at],
                    intent=reasons.named[at].intent,
                    cluster=reasons.named[at].cluster,
                    overall=share,
                    measures={column: it for column, (_, its) in measured.items() if (it := its[at])},
                )
                for at, share in zip(shown, shares(overall[shown], answered), strict=True)
            ],
            changes=_changes(counts, division, names, hide),
            new=self._new(traffic, reasons, hide) if new else [],
            measures={column: whole for column, (whole, _) in measured.items() if whole},
            basis=traffic.basis,
            answered_by=answered_by,
            run=run,
            undated=undated,
            caption=wording.caption(traffic.basis, answered, undated, answered_by, run),
        )

    def utterances(
        self,
        grouping: str | None = None,
        where: Filter | None = None,
        *,
        intent: str | None = None,
        no_intent: bool = False,
        groups: Sequence[str] = (),
        segment: Segment | None = None,
        level: str = "intent",
        offset: int = 0,
        limit: int | None = 50,
    ) -> Page:
        """The requests behind any number of a trend, given by the names that it has there."""
        counts = self._counts(grouping, where, level)
        traffic, reasons = counts.traffic, counts.reasons
        conversations = counts.no_intent if no_intent else counts.grouped
        if groups:
            conversations = conversations & _in_groups(counts.division, [groups] if isinstance(groups, str) else groups)
        if segment:
            conversations = conversations & _in_groups(traffic.divided(segment.column), [segment.value])
        rows = traffic.rows_of(conversations)
        if intent is not None:
            rows &= reasons.having(_position(intent, _distinct(it.name for it in reasons.named), level))
        sizes = traffic.corpus.per_family(rows)
        ranked = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        return page_of(self._workspace, traffic.corpus, ranked, rows, offset=offset, limit=limit)

    def new(self, where: Filter | None = None, *, mask: bool = False) -> list[NewGroup]:
        """Groups of recent requests that are unlike the earlier ones, whatever a detector makes of them."""
        traffic = self._traffic(where)
        return self._new(traffic, reasons_of(self._workspace, traffic.corpus), Masker(mask, traffic.corpus))

    def new_utterances(
        self, group: int, where: Filter | None = None, *, offset: int = 0, limit: int | None = 50
    ) -> Page:
        """The requests of the new group with this id, the most typical first."""
        traffic, found = self._new_group(group, where)
        corpus = traffic.corpus
        ranked = np.array(list(dict.fromkeys(corpus.family_of[found.rows].tolist())))
        return page_of(self._workspace, corpus, ranked, corpus.mask(corpus.ids[found.rows]), offset=offset, limit=limit)

    def adopt(self, group: int, name: str | None = None, where: Filter | None = None) -> Outcome:
        """Make an intent of the new group with this id and label its requests, as one change that undoes."""
        traffic, found = self._new_group(group, where)
        if name is None:
            if intent := self._labelled_as(found):
                raise ConflictError(f"Most of this group is already labelled {intent}. Name the new intent to go on.")
            names = (found.name if number == 1 else f"{found.name}-{number}" for number in count(1))
            name = next(it for it in names if not self._workspace.state().find_intent(it))
        hide = Masker(True, traffic.corpus)
        quotes = " or ".join(f"“{' '.join(hide(it).split())[:200]}”" for it in found.examples(traffic.corpus)[:2])
        selection = Selection(utterances=traffic.corpus.ids[found.rows].tolist())
        return Intents(self._workspace).create(name, selection, description=f"Requests such as {quotes}")

    def choices(self) -> TrendChoices:
        traffic = self._traffic(None)
        return TrendChoices(
            by=traffic.groupings(),
            has_times=bool(traffic.dated.any()),
            has_domains=any(intent.domain for intent in self._workspace.state().intents.values()),
            unpredicted=unpredicted(self._workspace),
            unsearched=NewGroupSearch.of_recent(self._workspace, traffic).unread(),
        )

    def prepare(self) -> None:
        """Do now the slow work that the first trend after an import or a training would wait for."""
        self.new()

    def _traffic(self, where: Filter | None) -> Traffic:
        workspace, corpus = self._workspace, self._workspace.corpus()
        return Traffic(workspace, corpus, corpus.traffic, (where or Filter()).rows(workspace, corpus))

    def _counts(self, grouping: str | None, where: Filter | None, level: str) -> GroupCounts:
        if level not in list(Level):
            raise InputError(f"There is no level {level!r}. Choose {' or '.join(Level)}.")
        traffic = self._traffic(where)
        division = traffic.divided(grouping)  # a mistake here should not wait for the predictions
        return GroupCounts(traffic, reasons_of(self._workspace, traffic.corpus, level), division)

    def _new(self, traffic: Traffic, reasons: Reasons, hide: Masker) -> list[NewGroup]:
        corpus, groups = traffic.corpus, []
        new = NewGroupSearch.of_recent(self._workspace, traffic).groups()
        names = _names(reasons, hide) if new else []
        for found in new:
            has = Counter(names[at] for at in reasons.pairs.reasons[np.isin(reasons.pairs.rows, found.rows)].tolist())
            name = hide.name(found.name, [corpus.texts[row] for row in found.rows])
            counted_as, intent = dict(has.most_common()), self._labelled_as(found)
            groups.append(
                NewGroup(
                    id=int(corpus.ids[found.rows[0]]),
                    name=name,
                    since=found.since,
                    count=found.count,
                    share=found.count / found.out_of,
                    earlier=found.earlier,
                    utterances=len(found.rows),
                    examples=tuple(map(hide, found.examples(corpus))),
                    counted_as=counted_as,
                    intent=intent,
                    sentence=wording.new_group_sentence(name, found, counted_as, intent, traffic.basis.unit),
                )
            )
        return groups

    def _new_group(self, group: int, where: Filter | None) -> tuple[Traffic, FoundGroup]:
        traffic = self._traffic(where)
        for found in NewGroupSearch.of_recent(self._workspace, traffic).groups():
            if group in traffic.corpus.ids[found.rows].tolist():
                return traffic, found
        raise NotFoundError(f"There is no new group {group}. The log or the filter may have changed; see the trends.")

    def _labelled_as(self, found: FoundGroup) -> str | None:
        return self._workspace.state().intent(found.intent).name if found.intent else None


def _groups(counts: GroupCounts, division: Division, shown: dict[str, int]) -> list[Group]:
    totals, answered = counts.per_group(counts.grouped), counts.tally.totals
    figures = counts.tally.counts[:, [*shown.values(), -1]]
    groups = []
    for at, (name, title) in enumerate(zip(division.names, division.titles, strict=True)):
        *intents, no_intent = shares(figures[at], answered[at])
        groups.append(
            Group(
                name=name,
                title=title,
                start=division.starts[at] if division.starts else None,
                partial=at in division.partial,
                total=int(totals[at]),
                answered=int(answered[at]),
                intents=dict(zip(shown, intents, strict=True)),
                no_intent=no_intent,
            )
        )
    return groups


def _changes(counts: GroupCounts, division: Division, names: Sequence[str], hide: Masker) -> list[Change]:
    changes = []
    for change, found_in, (before, after) in counts.changes():
        name, segment = names[change.reason], found_in and replace(found_in, value=hide(found_in.value))
        sentence = wording.change_sentence(name, change, (before, after), division, segment, counts.traffic.basis.unit)
        changes.append(
            Change(
                intent=name,
                group=division.names[change.inside[0]],
                groups=tuple(division.names[at] for at in change.inside),
                before_groups=tuple(division.names[at] for at in change.span if at not in change.inside),
                kind=change.kind,
                before=before,
                after=after,
                segment=segment,
                sentence=sentence,
            )
        )
    return changes


def _answered_by(reasons: Reasons, rows: Bools) -> AnsweredBy:
    labelled, drafted, guessed = (
        int((rows & it).sum()) for it in (reasons.labelled, reasons.drafted, reasons.by_machine)
    )
    return AnsweredBy(
        people=labelled - drafted,
        draft=drafted,
        run=guessed if reasons.run else 0,
        clusters=0 if reasons.run else guessed,
        nothing=int(rows.sum()) - labelled - guessed,
    )


def _names(reasons: Reasons, hide: Masker) -> list[str]:
    """A cluster's name is made of its members' words, so it may need masking."""
    texts, (rows, theirs, _) = reasons.corpus.texts, reasons.pairs
    return _distinct(
        hide.name(it.name, [texts[row] for row in rows[theirs == at][:_READ]]) if it.cluster else it.name
        for at, it in enumerate(reasons.named)
    )


def _distinct(names: Iterable[str]) -> list[str]:
    """Masking can make two names one."""
    seen, distinct = Counter[str](), []
    for name in names:
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} {seen[name]}")
    return distinct


def _in_groups(division: Division, names: Sequence[str]) -> Bools:
    return np.isin(division.group_of, [_position(name, division.names, division.by) for name in names])


def _position(name: str, names: Sequence[str], kind: str) -> int:
    if (key := name_key(name)) not in (keys := list(map(name_key, names))):
        listed = ", ".join(names[:_MOST_LISTED]) + (", …" if len(names) > _MOST_LISTED else "")
        raise NotFoundError(f"The trend has no {kind} {name!r}. It has: {listed or 'none'}.")
    return keys.index(key)
