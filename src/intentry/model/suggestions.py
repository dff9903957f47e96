"""What verifiers make of the labels themselves: which are probably wrong, and which are probably missing.

Both lists are views of one set of scores against the labels as they are now, so whatever a person has dealt with since
drops out of them.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from intentry.core.progress import step
from intentry.core.records import Mark, Record
from intentry.detect.labels import YES
from intentry.model.examples import Examples
from intentry.model.strictness import DECIMALS, YES_FROM

Scored: TypeAlias = tuple[Record, Mapping[str, float]]
"""A record, and a proposer's probabilities: of the intents that it suggests, and of the labels that it rejects."""

_FAMILIES_TO_JUDGE = 3  # with fewer, an intent's examples look wrong only because they are few


@dataclass(frozen=True, kw_only=True)
class Suggestion:
    """An intent that no person has given or refused."""

    utterance_id: int
    text: str
    members: list[int]
    """It and the rest of its family that get the same suggestion. A decision applies to them all."""
    utterances: int
    labelled: list[str]
    intent: str | None
    """None for the answer "no intent", as is `intent_id`."""
    intent_id: int | None
    probability: float | None
    """None if its proposer gave no score."""
    proposer: str = "detector"
    agreed: bool | None = None
    """Whether an audit agrees with it or doubts it. None if there was none, or it could not say."""
    second_opinion: list[str] | None = None
    """The intents that the audit would give."""


@dataclass(frozen=True, kw_only=True)
class Mistake:
    """A suggestion that would take the place of a label. In a file it has a `row`, and perhaps no ids."""

    utterance_id: int | None
    row: int
    text: str
    members: list[int]
    labelled: str | None
    """The doubted intent, or None for a doubted out-of-scope mark."""
    labelled_id: int | None
    proposed: str
    proposed_id: int | None
    doubt: float
    """The probability of `proposed` less that of `labelled`."""


def review(examples: Examples) -> Iterator[Scored]:
    """The records that seem to have an intent which they were not given.

    A model tends to agree with whatever it was trained on, so each is judged by verifiers that never saw its family.
    They are the default method's, whichever one is being trained: it is the labels that are on trial.
    """
    from intentry.model.default.method import DefaultMethod  # its solver is slow to load, and only this needs it

    examples = examples.take(examples.decided)
    with step("Reviewing the labels"):
        probabilities = DefaultMethod().out_of_fold(examples)
    given, found = examples.labels == YES, probabilities >= YES_FROM
    judged = np.array([len(np.unique(examples.families[rows])) >= _FAMILIES_TO_JUDGE for rows in given.T])
    suggested, rejected = found & ~given, given & ~found & judged
    telling = suggested.any(axis=1) & ((given & (found | judged)).any(axis=1) | ~given.any(axis=1))
    for record, row in zip(examples.records, examples.row_of.tolist(), strict=True):
        if telling[row]:
            columns = np.flatnonzero(suggested[row] | rejected[row])
            yield record, {examples.intents[column]: float(probabilities[row, column]) for column in columns}


def likely_mistakes(scored: Iterable[Scored], intent_ids: Mapping[str, int]) -> list[Mistake]:
    """Labels that are rejected in favour of another intent, most doubtful first."""
    cases: list[_Case] = []
    for record, scores in scored:
        rejected = {intent: score for intent, score in scores.items() if score < YES_FROM}
        own = {intent: score for intent, score in rejected.items() if intent in record.intents}
        if (rivals := _open(record, scores)) and (own or (record.mark is Mark.OUT_OF_SCOPE and not rejected)):
            doubted, rival = min(own, key=own.__getitem__, default=None), max(rivals, key=rivals.__getitem__)
            cases.append((rivals[rival] - min(own.values(), default=0), record, doubted, rival))
    return [
        Mistake(
            utterance_id=record.id,
            row=record.row,
            text=record.text,
            members=members,
            labelled=doubted,
            labelled_id=intent_ids.get(doubted or ""),
            proposed=rival,
            proposed_id=intent_ids.get(rival),
            doubt=round(doubt, DECIMALS),
        )
        for (doubt, record, doubted, rival), members in _by_family(cases)
    ]


def missing_labels(scored: Iterable[Scored], intent_ids: Mapping[str, int]) -> list[Suggestion]:
    """Intents that are found beside a record's own, likeliest first. The records must have ids."""
    cases = (
        (score, record, None, intent)
        for record, scores in scored
        if not record.mark and any(scores.get(own, 1) >= YES_FROM for own in record.intents)
        for intent, score in _open(record, scores).items()
    )
    return [
        Suggestion(
            utterance_id=members[0],
            text=record.text,
            members=members,
            utterances=len(members),
            labelled=list(record.intents),
            intent=intent,
            intent_id=intent_ids[intent],
            probability=round(probability, DECIMALS),
        )
        for (probability, record, _, intent), members in _by_family(cases)
    ]


_Case: TypeAlias = tuple[float, Record, str | None, str]
"""Its strength, its record, the label in doubt, and the intent suggested."""


def _open(record: Record, scores: Mapping[str, float]) -> dict[str, float]:
    said = record.intents + record.refused
    return {intent: score for intent, score in sorted(scores.items()) if score >= YES_FROM and intent not in said}


def _by_family(cases: Iterable[_Case]) -> Iterable[tuple[_Case, list[int]]]:
    """The strongest of each family's like cases, with the ids of them all. A record with no family stands alone."""
    alike: dict[object, tuple[_Case, list[int]]] = {}
    for number, case in enumerate(sorted(cases, key=lambda case: -case[0])):
        _, record, doubted, intent = case
        _, members = alike.setdefault(number if record.family is None else (record.family, doubted, intent), (case, []))
        members += [] if record.id is None else [record.id]
    return alike.values()
