"""A trend as plain data: what customers ask about, what changed, and what is new."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from intentry.core.shares import ShareBasis


@dataclass(frozen=True, slots=True)
class Share:
    """How many of a group's conversations have a reason, and a 95% interval for the share."""

    count: int
    share: float
    low: float
    high: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Group:
    """One day, week or month, one source, or one value of a column."""

    name: str
    """Such as 2026-07-31, 2026-W31, 2026-07 or billing."""
    title: str
    """For people, such as July 2026."""
    start: date | None
    """A period's first day. A period with no traffic has no group."""
    partial: bool
    """The log starts or ends part of the way through this period."""
    total: int
    """Its conversations, or its utterances in a log that has none."""
    answered: int
    """What the shares are of. It is `total`, unless there are only labels to go by."""
    intents: dict[str, Share]
    """Every one of the trend's `reasons`, in their order."""
    no_intent: Share


@dataclass(frozen=True, slots=True)
class Measure:
    """A numeric column over the `count` conversations that have a value in it."""

    count: int
    mean: float
    total: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Reason:
    """An intent, a domain or a cluster, over all the groups."""

    name: str
    intent: int | None
    """Its id, if it is an intent."""
    cluster: int | None
    """Its id, if it is a cluster."""
    overall: Share
    measures: dict[str, Measure]


@dataclass(frozen=True, slots=True)
class Segment:
    column: str
    value: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    intent: str
    group: str
    """The first group that shows it."""
    groups: tuple[str, ...]
    """All those that `after` is of."""
    before_groups: tuple[str, ...]
    kind: Literal["rose", "fell", "peaked", "higher"]
    """A peak is over. "higher" compares one value of a column with the others."""
    before: float
    after: float
    segment: Segment | None
    """Where it happened, if not everywhere. The two shares are then of that segment."""
    sentence: str


@dataclass(frozen=True, slots=True, kw_only=True)
class NewGroup:
    """Recent requests that are like each other and unlike the earlier ones."""

    id: int
    """That of its most typical utterance."""
    name: str
    since: date | None
    count: int
    """Its recent conversations."""
    share: float
    """Of the recent conversations."""
    earlier: int
    """How many earlier conversations had anything like it."""
    utterances: int
    examples: tuple[str, ...]
    counted_as: dict[str, int]
    """The reasons that its requests have now, the commonest first. The rest have none."""
    intent: str | None
    """The intent that people have given most of them, if they have."""
    sentence: str


@dataclass(frozen=True, slots=True, kw_only=True)
class AnsweredBy:
    """How many of the requests got their intents in each way."""

    people: int
    draft: int
    run: int
    clusters: int
    nothing: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Trend:
    by: str
    """day, week, month, source or a column's name."""
    level: str
    groups: list[Group]
    reasons: list[Reason]
    """The commonest first."""
    changes: list[Change]
    """The largest first."""
    new: list[NewGroup]
    measures: dict[str, Measure]
    """Each numeric column, over all conversations."""
    basis: ShareBasis
    answered_by: AnsweredBy
    run: int | None
    undated: int
    """Conversations that are in no period, because they have no time."""
    caption: str
    """What the shares are of and where the intents come from, in a few sentences."""


@dataclass(frozen=True, slots=True, kw_only=True)
class TrendChoices:
    by: list[str]
    """What a trend can be grouped by. The first is the default."""
    has_times: bool
    has_domains: bool
    unpredicted: int
    """Requests that the latest run has yet to answer. A trend waits for them, at some 500 a second."""
    unsearched: int
    """Requests that the search for new groups has yet to go through. It encodes any that have no vector."""
