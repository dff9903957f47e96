"""The annotation guide as plain data, with the wording that its HTML, Markdown and Word forms share."""

from dataclasses import dataclass
from datetime import date
from itertools import groupby

from intentry.core.shares import ShareBasis
from intentry.core.wording import counted
from intentry.report.wording import long_date, percent

LABELLING_RULES = (
    ("Label the request, not its words.", "A distinguishing phrase is a hint. The description decides."),
    ("Give every intent that applies.", "One utterance may ask for several things."),
    ("Mark it out of scope", "if it asks for something that no intent covers."),
    ("Mark it as not a request", "if it asks for nothing, as a greeting does, and no intent covers it."),
    ("Skip it if you are unsure.", "An utterance with no label does less harm than one with a wrong label."),
)
OUT_OF_SCOPE_MEANING = "These are requests, but no intent covers them. Do not force them into the nearest one."
ENTITIES_MEANING = "These values are found automatically. Two utterances that differ only in one have the same intent."


@dataclass(frozen=True, slots=True)
class Reference:
    """Points to an intent's entry."""

    number: str
    name: str


@dataclass(frozen=True, slots=True)
class GuideExample:
    text: str
    pinned: bool = False
    others: tuple[Reference, ...] = ()
    """The intents that it has besides, or instead of, the entry's own."""


@dataclass(frozen=True, slots=True)
class Contrast:
    """Two utterances that read alike, one on each side of the line between two intents."""

    other: Reference
    ours: str
    theirs: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    number: str
    name: str
    domain: str
    description: str
    includes: str
    excludes: str
    labelled: int
    share: float | None
    """Of all traffic, or None if no traffic is labelled yet."""
    phrases: tuple[str, ...]
    examples: tuple[GuideExample, ...]
    near_misses: tuple[GuideExample, ...]
    contrasts: tuple[Contrast, ...]
    combinations: tuple[GuideExample, ...]

    def size(self, basis: ShareBasis) -> str:
        labelled = counted(self.labelled, "labelled utterance")
        return labelled if self.share is None else f"{percent(self.share)} of {basis.whole} · {labelled}"


@dataclass(frozen=True, slots=True)
class EntityType:
    name: str
    count: int
    examples: tuple[str, ...]

    @property
    def shown(self) -> str:
        return " · ".join(self.examples) or "Personal data, not shown"


@dataclass(frozen=True, slots=True, kw_only=True)
class Guide:
    project: str
    date: date
    revision: int
    """How many changes the project had seen, so that two copies can be told apart."""
    language: str
    instructions: str
    masked: bool
    basis: ShareBasis
    drafted: int
    """Utterances whose labels no person has checked."""
    unlabelled_traffic: int
    entries: tuple[Entry, ...]
    out_of_scope: tuple[str, ...]
    entity_types: tuple[EntityType, ...]

    @property
    def traffic(self) -> int:
        return self.basis.total

    @property
    def domains(self) -> list[tuple[str, list[Entry]]]:
        return [(domain, list(entries)) for domain, entries in groupby(self.entries, lambda entry: entry.domain)]

    @property
    def has_shares(self) -> bool:
        """Until some traffic is labelled, every share would be a misleading 0%."""
        return self.traffic > self.unlabelled_traffic

    @property
    def edition(self) -> str:
        return f"{long_date(self.date)} · Revision {self.revision} · {counted(len(self.entries), 'intent')}"

    @property
    def notes(self) -> list[str]:
        """What a reader needs in order to trust the examples and the figures."""
        notes = ["Words in square brackets, such as [name], may stand for personal data that was hidden."]
        if not self.masked:
            notes = ["The examples are not masked and may hold personal data. Take care where this guide goes."]
        if self.has_shares:
            notes.append(self.basis.caption)
        if self.has_shares and self.unlabelled_traffic:
            unlabelled = percent(self.unlabelled_traffic / self.traffic)
            those = "the conversations" if self.basis.left_out else "those"
            notes.append(f"Of {those}, {unlabelled} have no label yet, so an intent’s true share may be higher.")
        if self.drafted:
            notes.append(
                f"The examples and shares include {counted(self.drafted, 'drafted label')} that nobody has checked."
            )
        return notes
