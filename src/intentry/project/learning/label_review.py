"""What the verifiers make of a project's own labels: likely mistakes, and labels that seem to be missing.

Findings are stored by id, one for each family. Whatever a person has dealt with since drops out as they are read.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from intentry.core.progress import step
from intentry.core.records import Mark, Record
from intentry.model.detector import Detector
from intentry.model.evaluation.label_doubts import LabelReview
from intentry.project.feature_space import encoder_name
from intentry.project.learning.training_data import TrainingData
from intentry.project.memory import remembered
from intentry.project.opinions import Label
from intentry.project.state import State
from intentry.project.workspace import Workspace

_KIND = "label review"


@dataclass(frozen=True)
class Finding:
    """The same finding for some members of one family, the strongest case first."""

    utterance_ids: list[int]
    doubted: int | None
    """For a mistake, the intent in doubt. None stands for an out-of-scope mark."""
    proposed: int
    strength: float


@dataclass(frozen=True)
class Review:
    mistakes: list[Finding]
    missing: list[Finding]


@dataclass(frozen=True, kw_only=True)
class Mistake:
    utterance_id: int
    text: str
    members: list[int]
    """It and the rest of its family that carry the same label."""
    labelled: str | None
    """None for a doubted out-of-scope mark."""
    labelled_id: int | None
    proposed: str
    proposed_id: int
    doubt: float
    """The probability of `proposed` less that of `labelled`."""


def review_labels(workspace: Workspace, labelled: Sequence[Record], encoder: str) -> Review:
    """The default method does the reviewing, whichever one is being trained: it is the labels that are on trial."""
    ids = {intent.name: intent.id for intent in workspace.state().intents.values()}
    with step("Reviewing the labels"):
        scores = Detector.out_of_fold(
            labelled, encoder=encoder, text_settings=workspace.text_settings(), cache=workspace.cache
        )
    review, family_of = LabelReview(labelled, scores), {record.id: record.family for record in labelled}

    def by_family(cases: Sequence[tuple[int | None, str | None, str, float]]) -> list[Finding]:
        alike = defaultdict(list)
        for utterance_id, doubted, proposed, strength in cases:
            if utterance_id is not None and {doubted or proposed, proposed} <= ids.keys():
                alike[family_of[utterance_id], doubted, proposed].append((utterance_id, strength))
        return [
            Finding([utterance_id for utterance_id, _ in members], ids.get(doubted or ""), ids[proposed], members[0][1])
            for (_, doubted, proposed), members in alike.items()
        ]

    return Review(
        by_family([(it.id, it.labelled, it.proposed, it.doubt) for it in review.mistakes()]),
        by_family([(it.id, None, it.proposed, it.probability) for it in review.missing_labels()]),
    )


def publish_review(workspace: Workspace, review: Review) -> None:
    workspace.store.results.publish(_KIND, to_jsonable_python(review), keep=1)


def refresh_review(workspace: Workspace, encoder: str | None = None) -> None:
    """Review the labels as they are now, without training a detector."""
    labelled = TrainingData.of(workspace).labelled
    publish_review(workspace, review_labels(workspace, labelled, encoder or encoder_name(workspace)))


def stored_review(workspace: Workspace) -> Review | None:
    return _read_review(workspace, workspace.store.results.ids(_KIND))


@remembered
def _read_review(workspace: Workspace, _ids: list[int]) -> Review | None:
    result = workspace.store.results.latest(_KIND)
    return TypeAdapter(Review).validate_python(result.payload) if result else None


def open_mistakes(workspace: Workspace) -> list[Mistake]:
    review, corpus, state = stored_review(workspace), workspace.corpus(), workspace.state()
    mistakes = []
    for finding in review.mistakes if review else ():
        members = [id_ for id_, label in undecided_on(finding, state) if _still_carries(label, finding.doubted)]
        if members:
            mistakes.append(
                Mistake(
                    utterance_id=members[0],
                    text=corpus.texts[corpus.rows(members[:1])[0]],
                    members=members,
                    labelled=None if finding.doubted is None else state.intents[finding.doubted].name,
                    labelled_id=finding.doubted,
                    proposed=state.intents[finding.proposed].name,
                    proposed_id=finding.proposed,
                    doubt=finding.strength,
                )
            )
    return mistakes


def undecided_on(finding: Finding, state: State) -> list[tuple[int, Label]]:
    """The finding's utterances that have had neither a yes nor a no for the intent that it proposes."""
    if finding.proposed not in state.intents:
        return []
    labels = ((id_, state.labels.of(id_)) for id_ in finding.utterance_ids if id_ not in state.sample)
    return [
        (id_, label)
        for id_, label in labels
        if not label.disputed and finding.proposed not in label.intents | label.refused
    ]


def _still_carries(label: Label, intent_id: int | None) -> bool:
    return label.mark is Mark.OUT_OF_SCOPE if intent_id is None else intent_id in label.intents
