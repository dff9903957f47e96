"""What a test finds. Every share is between 0 and 1, and a figure that the rows cannot give is None."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from intentry.core.wording import counted
from intentry.detect.folds import FOLDS


class Basis(StrEnum):
    """What a score was measured on."""

    TRAFFIC_SAMPLE = "traffic_sample"
    HELD_OUT = "held_out"
    CROSS_VALIDATION = "cross_validation"
    TEST_SET = "test_set"  # a file, or records, that the caller brought
    DRAFT = "draft"  # labels that no person gave, so it is never a headline

    def caption(self, utterances: int, overlap: int | None) -> str:
        if self is Basis.TEST_SET:
            return f"Tested on {counted(utterances, 'utterance')}."
        if self is Basis.DRAFT:
            return (
                f"Measured on {counted(utterances, 'utterance')} with drafted labels, kept from training by family. "
                "That shows how well the detector tells the drafted intents apart, not whether they are right: "
                "no person gave those labels, and they are the clearest cases."
            )
        if self is not Basis.TRAFFIC_SAMPLE:
            how = "held out" if self is Basis.HELD_OUT else f"cross-validated in {FOLDS} folds"
            return f"Measured on {counted(utterances, 'labelled utterance')}, {how} by family."
        drawn = f"Measured on the traffic sample: {counted(utterances, 'request')} drawn at random and labelled singly."
        if overlap is None:
            return drawn
        return f"{drawn} The training data had the same sentence for {f'{overlap:,}' if overlap else 'none'} of them."


class RoutingResult(StrEnum):
    """Where an utterance would have been sent, judged by the answer's top intent."""

    RIGHT = "right"  # to one of its intents, or rejected when the detector has none of them
    MISROUTED = "misrouted"
    REJECTED = "rejected"  # although the detector has its intent
    UNVERIFIED = "unverified"  # its intents were all found, but under one that nobody has confirmed or refused


class Advice(StrEnum):
    MERGE = "merge"
    ADD_EXAMPLES = "add_examples"
    CHECK_LABELS = "check_labels"


@dataclass(frozen=True, slots=True, kw_only=True)
class LogRow:
    """One tested utterance. `id` is its id in a project, and `row` its place in a file."""

    id: int | None
    row: int
    text: str
    truth: tuple[str, ...]
    intents: tuple[str, ...]
    """The answer. Empty means out of scope."""
    best: str | None
    scores: dict[str, float]
    """The probabilities of the top five intents, and of the true and answered ones, highest first."""
    slu_score: float | None
    outcome: RoutingResult
    missed: tuple[str, ...]
    wrong: tuple[str, ...]
    unverified: tuple[str, ...]

    @property
    def is_error(self) -> bool:
        return bool(self.missed or self.wrong)


@dataclass(frozen=True, slots=True, kw_only=True)
class IntentScore:
    intent: str
    support: int
    """How many of the tested utterances have it."""
    precision: float
    recall: float
    f1: float
    slu_metric: float | None
    unverified: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Routing:
    """The share of all rows with each `RoutingResult`, and a 95% interval for the first."""

    right: float
    misrouted: float
    rejected: float
    unverified: float
    interval: tuple[float, float]


@dataclass(frozen=True, slots=True, kw_only=True)
class TradeOff:
    """What the same rows would give at one level of strictness."""

    strictness: float
    level: str | None
    current: bool
    right: float
    misrouted: float
    rejected: float
    in_scope_accuracy: float | None
    out_of_scope_recall: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class ConfusedPair:
    """Two intents that the detector does not keep apart. `first` is the one that loses more to the other."""

    first: str
    second: str
    first_as_second: int
    second_as_first: int
    together: int
    """Utterances labelled with one, where the other was answered as well."""
    advice: Advice
    suggestion: str
    utterances: list[LogRow]


@dataclass(frozen=True, kw_only=True)
class Report:
    """A detector's scores on labelled utterances, and what to fix. Its lists put the worst first."""

    basis: Basis
    caption: str
    """What it was measured on, in words."""
    utterances: int
    in_scope: int
    """How many of the utterances have an intent."""
    accuracy: float | None
    """The share of those whose top intent is a true one, rejected or not."""
    accuracy_interval: tuple[float, float] | None
    micro_precision: float
    micro_recall: float
    micro_f1: float
    macro_precision: float
    macro_recall: float
    macro_f1: float
    slu_metric: float | None
    calibration_error: float | None
    """How far the top intent's probability is, on average, from how often it is true, in scope."""
    in_scope_accuracy: float | None
    """Among utterances with an intent that the detector has: the share accepted with a true top intent."""
    out_of_scope_recall: float | None
    """Among the others: the share rejected."""
    routing: Routing
    unverified: int
    """Utterances given a further intent that nobody has confirmed or refused. These are not errors."""
    overlap: int | None
    """Utterances that the detector was trained on."""
    unknown_intents: dict[str, int]
    """True intents that the detector does not have, with their numbers of utterances."""
    trade_off: list[TradeOff]
    intents: list[IntentScore]
    confused_pairs: list[ConfusedPair]
    log: list[LogRow]

    def figures(self) -> dict[str, float | None]:
        """The few numbers that sum it up."""
        return {
            "routed_rightly": self.routing.right,
            "accuracy": self.accuracy,
            "micro_f1": self.micro_f1,
            "macro_f1": self.macro_f1,
            "slu_metric": self.slu_metric,
        }

    def recorded(self, strictness: float) -> dict[str, Any]:
        """What a model's folder keeps of it: figures, and no utterance."""
        return {"basis": self.basis.value, "utterances": self.utterances, "strictness": strictness, **self.figures()}

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
