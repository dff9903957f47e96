"""The plain records that travel between files, projects and detectors."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

LABEL_SEPARATOR = ";"
MAX_UTTERANCE_LENGTH = 20_000
SERVER_LOG = "server-log"
"""The format of what a server has logged. Each row is a request, with a key that no other row has."""


class SourceKind(StrEnum):
    TRAFFIC = "traffic"
    EXAMPLES = "examples"


class Mark(StrEnum):
    """What a person says of a whole utterance, as opposed to one intent."""

    OUT_OF_SCOPE = "out_of_scope"
    IGNORED = "ignored"
    COMPLETE = "complete"  # it has the intents that this person gave it, and no others


@dataclass(frozen=True, slots=True)
class Suggested:
    """What one proposer answered for an utterance. It is no label."""

    proposer: str
    scores: Mapping[str, float | None]
    """Each intent, with its score from 0 to 1 if it has one. Empty means "no intent"."""
    own: bool = False
    """Whether it is an answer of one of Intentry's own detectors."""


@dataclass(frozen=True, slots=True)
class Record:
    """One utterance and what is known of it. An intent in neither `intents` nor `refused` is unlabelled."""

    text: str
    intents: tuple[str, ...] = ()
    refused: tuple[str, ...] = ()
    mark: Mark | None = None
    domain: str | None = None
    row: int = 0
    """Where it stands in its file, counted from 1 as a spreadsheet would."""
    columns: Mapping[str, str] = field(default_factory=dict)
    conversation: str | None = None
    turn: int | None = None
    speaker: str | None = None
    prompt: str | None = None
    """What the other party said since the customer's last turn, a line for each of their turns."""
    external_id: str | None = None
    """The value of the user's own id column."""
    id: int | None = None
    """The utterance's id, if it comes from a project or from one of its exports or sheets."""
    family: int | None = None
    cluster: int | None = None
    said_at: float | None = None
    """Seconds since 1970. A time with no zone is taken as UTC."""
    language: str | None = None
    entities: "tuple[EntityAnnotation, ...]" = ()
    """Those that its file annotated."""
    suggested: tuple[Suggested, ...] = ()
    closing: str | None = None
    """For a conversation's last turn, what the other party said after it."""


@dataclass(frozen=True, slots=True)
class IntentInfo:
    """What a file or document says of an intent."""

    name: str
    description: str = ""
    includes: str = ""
    excludes: str = ""
    domain: str | None = None
    former_names: tuple[str, ...] = ()
    """Names that it had before a rename, and those of intents merged into it."""


@dataclass(frozen=True, slots=True)
class ClientFeedback:
    """What a server's client says that the answer to an earlier request should have been."""

    request_id: str
    conversation: str | None
    at: float
    intents: tuple[str, ...]
    """Empty means out of scope."""


@dataclass(kw_only=True)
class Dataset:
    """The content of one file or bot, on its way in or out."""

    name: str
    format: str
    records: list[Record]
    kind: SourceKind = SourceKind.TRAFFIC
    intents: list[IntentInfo] = field(default_factory=list)
    value_lists: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    """Entity type -> value -> its synonyms."""
    language: str | None = None
    skipped: Counter[str] = field(default_factory=Counter)
    """Reason -> how many rows were left out for it."""
    encoding: str | None = None
    """The one that was detected, unless that is Unicode."""
    speakers: list[str] = field(default_factory=list)
    """Everyone who speaks in a transcript, whether or not their turns were taken."""
    closings: dict[str | None, str] = field(default_factory=dict)
    """While it is being read, what the other party has said in each conversation since the customer's last turn."""
    time_column: str | None = None
    """The one of its records' columns that says when they were said."""
    sheet_of: str | None = None
    """For a labeller's sheet, the id of the project that made it."""
    sheet_id: str | None = None
    """What tells it from the project's other sheets. Those written by 0.1.0 have none."""
    labeller: str | None = None
    """Who filled it in, if the user has said."""
    feedback: list[ClientFeedback] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Entity:
    """A match of a grammar or value list. `start` and `end` slice the original text."""

    type: str
    start: int
    end: int
    text: str
    value: str


@dataclass(frozen=True, slots=True)
class EntityAnnotation(Entity):
    """An entity that a bot's author marked in an example."""

    role: str = ""
    """Rasa's role, or the name of the parameter or slot that it fills."""
    group: str = ""

    @property
    def is_slot(self) -> bool:
        """Whether it is a placeholder with no value, such as Lex's `{City}`."""
        return not self.value


def name_key(name: str) -> str:
    """Names that differ only in case or outer spaces are one intent."""
    return name.strip().casefold()
