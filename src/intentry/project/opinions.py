"""What each person has said of an utterance, and the one function that makes a label of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import NamedTuple, Self, TypeAlias

from intentry.core.records import Mark

SETTLED = "(settled)"
"""The author of an editor's ruling. It outranks everyone, and leaves what they said for measuring agreement."""
DRAFT = "(draft)"
"""The author of what `draft` labelled, and of suggestions accepted unread. Everyone outranks it, and nobody disagrees
with it."""


class Origin(StrEnum):
    READ = "read"
    IMPORTED = "imported"
    INHERITED = "inherited"
    BULK = "bulk"
    DRAFTED = "drafted"


def accepted_from(proposer: str) -> str:
    """The origin of a suggestion that was accepted unread."""
    return f"suggested by {proposer}"


class Vote(NamedTuple):
    intent: int
    yes: bool
    origin: str
    among: frozenset[int] = frozenset()
    """For a yes given in a finished answer or a file's list of labels, all the intents that existed then."""


@dataclass(frozen=True)
class Opinion:
    """One person's labels and mark for one utterance."""

    votes: frozenset[Vote] = frozenset()
    mark: Mark | None = None
    mark_origin: str | None = None

    def __bool__(self) -> bool:
        return bool(self.votes or self.mark)

    @cached_property
    def yes(self) -> frozenset[int]:
        return frozenset(vote.intent for vote in self.votes if vote.yes)

    @cached_property
    def no(self) -> frozenset[int]:
        return frozenset(vote.intent for vote in self.votes if not vote.yes)

    @cached_property
    def answered(self) -> frozenset[int]:
        """The intents that it was finished with, less any added since."""
        first_hand = (Origin.READ, Origin.INHERITED)
        return frozenset(vote.intent for vote in self.votes if vote.among and vote.origin in first_hand)

    @cached_property
    def among(self) -> frozenset[int]:
        """The intents that it was finished among. It says nothing of any made later."""
        return frozenset[int]().union(*(vote.among for vote in self.votes))

    @property
    def is_exhaustive(self) -> bool:
        """Whether it means no for the rest of `among`, even in training. One intent alone may be only the main one."""
        stated = self.mark == Mark.COMPLETE and self.mark_origin == Origin.IMPORTED
        return stated or sum(bool(vote.among) for vote in self.votes) > 1

    @property
    def dismisses(self) -> bool:
        """Whether it says that the utterance has no intent at all."""
        return self.mark in (Mark.OUT_OF_SCOPE, Mark.IGNORED)

    def voting(self, intents: Iterable[int], yes: bool, origin: str) -> Self:
        """A yes lifts a dismissal. Repeating a vote keeps its origin, unless the utterance has now been read."""
        held = self.yes if yes else self.no
        cast = {intent for intent in intents if intent not in held or origin == Origin.READ}
        repeated = {vote._replace(origin=origin) for vote in self.votes if vote.intent in cast & held}
        new = {Vote(intent, yes, origin) for intent in cast - held}
        voted = replace(self, votes=self.without(cast).votes | repeated | new)
        return voted.marked(None, origin) if voted.yes and voted.dismisses else voted

    def listing(self, intents: frozenset[int], origin: str, among: frozenset[int]) -> Self:
        """A yes for each of these, given together while the intents `among` existed."""
        voted = self.voting(intents, True, origin)
        votes = (vote._replace(among=among) if vote.intent in intents else vote for vote in voted.votes)
        return replace(voted, votes=frozenset(votes))

    def unsaying(self, intents: frozenset[int]) -> Self:
        """Silent on these intents: no vote for them, and no place among those that it was finished with."""
        votes = (vote._replace(among=vote.among - intents) for vote in self.without(intents).votes)
        return replace(self, votes=frozenset(votes))

    def without(self, intents: Iterable[int]) -> Self:
        dropped = set(intents)
        return replace(self, votes=frozenset(vote for vote in self.votes if vote.intent not in dropped))

    def marked(self, mark: Mark | None, origin: str) -> Self:
        """A dismissal takes back every yes."""
        if mark == self.mark and origin != Origin.READ:
            return self
        marked = replace(self, mark=mark, mark_origin=origin if mark else None)
        return marked.without(self.yes) if marked.dismisses else marked


Opinions: TypeAlias = tuple[tuple[str, Opinion], ...]
"""Each author's opinion of one utterance, sorted by author."""


@dataclass(frozen=True)
class Label:
    """The effective label of an utterance."""

    intents: frozenset[int] = frozenset()
    refused: frozenset[int] = frozenset()
    mark: Mark | None = None
    disputed: bool = False
    """People disagree. The other fields hold what nobody disputes, and the utterance trains nothing."""
    among: frozenset[int] = frozenset()
    """The intents that existed when it was finished. A test counts any other answer among them as wrong."""
    ruled_out: frozenset[int] = frozenset()
    """Those of `among` that train as a no, besides `refused`."""
    drafted: bool = False
    """Its intents are the draft's, and no person's. They train, and stand until someone decides."""

    @property
    def dismissed(self) -> bool:
        return self.mark in (Mark.OUT_OF_SCOPE, Mark.IGNORED)

    @property
    def decided(self) -> bool:
        """Whether anyone has said what it is. A bare *no* leaves that open."""
        return bool(self.intents) or self.dismissed or self.disputed

    @property
    def by_people(self) -> "Label":
        """What it would be without the draft."""
        return replace(self, intents=frozenset(), drafted=False) if self.drafted else self

    @cached_property
    def answer(self) -> tuple[frozenset[int], Mark | None]:
        """What two utterances must share to be labelled alike."""
        return self.intents, self.mark if self.dismissed else None

    @property
    def shown(self) -> tuple[object, ...]:
        """All that a list or an export shows of it."""
        return self.answer, self.refused, self.disputed, self.drafted


UNLABELLED = Label()


@lru_cache(maxsize=2**16)
def effective_label(opinions: Opinions, hidden: frozenset[int]) -> Label:
    """What people have said or, until one of them decides, what was drafted and nobody has refused."""
    said = {author: opinion.unsaying(hidden) for author, opinion in opinions}
    drafted = said.pop(DRAFT, Opinion()).yes
    label = _together([said[SETTLED]] if SETTLED in said else list(said.values()))
    standing = drafted - label.refused
    return replace(label, intents=standing, drafted=True) if standing and not label.decided else label


def _together(heard: list[Opinion]) -> Label:
    """Opinions add up, since silence is not a *no*. They clash on a yes against a no or against a dismissal, on
    two kinds of dismissal, and where one person finished the utterance with an intent that another left out."""
    yes = frozenset[int]().union(*(opinion.yes for opinion in heard))
    no = frozenset[int]().union(*(opinion.no for opinion in heard))
    dismissals = {opinion.mark for opinion in heard if opinion.dismisses}
    if dismissals:
        if yes or len(dismissals) > 1:
            return Label(refused=no - yes, disputed=True)
        return Label(refused=no, mark=dismissals.pop())
    answers = [opinion for opinion in heard if opinion.answered]
    contested = (yes & no).union(*(one.answered & other.among - other.yes for one in answers for other in answers))
    mark = Mark.COMPLETE if not contested and any(it.mark == Mark.COMPLETE and it.yes for it in heard) else None
    among = frozenset[int]().union(*(opinion.among for opinion in heard))
    ruled_out = frozenset[int]().union(*(opinion.among for opinion in heard if opinion.is_exhaustive))
    return Label(yes - contested, no - yes, mark, bool(contested), among, ruled_out - yes - no)
