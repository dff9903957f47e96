"""How much each proposer has suggested, and how often it is right by people's answers to the traffic sample."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from intentry.core.records import Record
from intentry.core.wording import counted
from intentry.detect.uncertainty import share_interval
from intentry.project.labelling.sample import answered_records
from intentry.project.learning.audit import verdict
from intentry.project.learning.open_suggestions import open_counts
from intentry.project.proposers import DETECTOR, is_audited, proposer_kinds, said_by
from intentry.project.workspace import Workspace
from intentry.store.suggestions import ProposerKind

_MOST_CONFUSIONS = 10


@dataclass(frozen=True)
class ProposerConfusion:
    """Intents by name. An empty list is "no intent"."""

    answered: list[str]
    suggested: list[str]
    utterances: int


@dataclass(frozen=True, kw_only=True)
class ProposerAccuracy:
    """An answer is right if the person gave every intent in it, or if both gave none."""

    utterances: int
    share: float
    low: float
    """With `high`, the 95% interval."""
    high: float
    confusions: list[ProposerConfusion]
    """The commonest first."""
    caption: str


@dataclass(frozen=True, kw_only=True)
class ProposerReport:
    """Its counts are of utterances."""

    name: str
    kind: ProposerKind
    answered: int
    open: int
    has_scores: bool
    audited: bool
    """Whether there has been an audit since its latest suggestions came."""
    agreed: int
    """Of the open ones, as is `doubted`."""
    doubted: int
    accuracy: ProposerAccuracy | None
    """None until people have answered some of the traffic sample that it answered too."""
    agreed_accuracy: ProposerAccuracy | None
    """The same, among the suggestions that the audit agrees with."""


def proposer_reports(workspace: Workspace) -> list[ProposerReport]:
    sample = answered_records(workspace)
    return [_report(workspace, name, kind, sample) for name, kind in proposer_kinds(workspace).items()]


def _report(workspace: Workspace, name: str, kind: ProposerKind, sample: Sequence[Record]) -> ProposerReport:
    said, second = said_by(workspace, name), said_by(workspace, name, second_opinion=True)
    verdicts = open_counts(workspace, name)
    # The detector speaks only where it has seen a label, which is no random choice.
    shared = [record for record in sample if record.id in said and name != DETECTOR]
    return ProposerReport(
        name=name,
        kind=kind,
        answered=len(said),
        open=verdicts.total(),
        has_scores=any(score is not None for scores in said.values() for score in scores.values()),
        audited=is_audited(workspace, name),
        agreed=verdicts[True],
        doubted=verdicts[False],
        accuracy=_accuracy(workspace, name, shared),
        agreed_accuracy=_accuracy(workspace, name, [it for it in shared if verdict(said, second, it.id or 0)]),
    )


def _accuracy(workspace: Workspace, proposer: str, truths: Sequence[Record]) -> ProposerAccuracy | None:
    if not truths:
        return None
    said, intents = said_by(workspace, proposer), workspace.state().intents
    pairs = [(it.intents, tuple(sorted(intents[id_].name for id_ in said[it.id or 0]))) for it in truths]
    right = np.array([set(given) <= set(truth) and bool(given) == bool(truth) for truth, given in pairs])
    wrong = Counter(pair for pair, is_right in zip(pairs, right, strict=True) if not is_right)
    share, (low, high) = float(right.mean()), share_interval(right, np.arange(len(right)))
    return ProposerAccuracy(
        utterances=len(right),
        share=share,
        low=low,
        high=high,
        confusions=[
            ProposerConfusion(list(truth), list(given), count)
            for (truth, given), count in wrong.most_common(_MOST_CONFUSIONS)
        ],
        caption=f"{share:.0%} right (95% interval {low:.0%} to {high:.0%}), by people's answers to "
        f"{counted(len(right), 'utterance')} of the traffic sample.",
    )
