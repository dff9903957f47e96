"""How far labellers agree, and where they do not."""

from dataclasses import dataclass

import numpy as np

from intentry.core.records import Mark
from intentry.detect.agreement import krippendorff_alpha
from intentry.project.label_state import LabelState
from intentry.project.opinions import DRAFT, SETTLED, Opinion, Origin
from intentry.project.utterances import Family, describe
from intentry.project.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class IntentAgreement:
    intent: int | None
    """None for the rows of out of scope and ignored."""
    name: str
    items: int
    """Items that at least one of their readers gave it."""
    alpha: float | None


@dataclass(frozen=True)
class AgreementReport:
    items: int
    """Utterances that two or more people each read and finished."""
    intents: list[IntentAgreement]
    """Worst first."""


@dataclass(frozen=True, kw_only=True)
class LabellerAnswer:
    author: str
    intents: list[int]
    refused: list[int]
    mark: Mark | None


@dataclass(frozen=True)
class Disagreement:
    family: Family
    answers: list[LabellerAnswer]
    utterances: list[int]
    """The family's disputed members, to pass to `project.labels.settle`."""


@dataclass(frozen=True)
class Disagreements:
    disagreements: list[Disagreement]
    total: int


class Agreement:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def report(self) -> AgreementReport:
        """Krippendorff's alpha for each intent. A finished item means no for the other intents that existed then."""
        state = self._workspace.state()
        items = [list(finished.values()) for finished in finished_opinions(state.labels).values() if len(finished) > 1]
        names: dict[int | Mark, str] = {intent.id: intent.name for intent in state.intents.values()}
        found = []
        for answer, name in (names | {Mark.OUT_OF_SCOPE: "out of scope", Mark.IGNORED: "ignored"}).items():
            verdicts = [[said for it in opinions if (said := _verdict(it, answer)) is not None] for opinions in items]
            yes, raters = (np.array([count(it) for it in verdicts if len(it) > 1], np.int64) for count in (sum, len))
            if yes.any():
                intent, alpha = None if isinstance(answer, Mark) else answer, krippendorff_alpha(yes, raters)
                found.append(IntentAgreement(intent=intent, name=name, items=int((yes > 0).sum()), alpha=alpha))
        return AgreementReport(len(items), sorted(found, key=lambda it: (it.alpha is None, it.alpha or 0, it.name)))

    def disagreements(self, *, offset: int = 0, limit: int = 50) -> Disagreements:
        """The families with an unsettled disagreement, oldest first."""
        corpus, state = self._workspace.corpus(), self._workspace.state()
        disputed = corpus.mask(state.labels.disputed())
        families, shown_by = np.unique(corpus.family_of[disputed]), corpus.shown_among(disputed)
        page, found = families[offset:][:limit], []
        for position, family in zip(
            page.tolist(), describe(self._workspace, corpus, page, None, shown_by), strict=True
        ):
            answers = [
                LabellerAnswer(
                    author=author,
                    intents=sorted(opinion.yes & state.intents.keys()),
                    refused=sorted(opinion.no & state.intents.keys()),
                    mark=opinion.mark if opinion.dismisses else None,
                )
                for author, opinion in state.labels.opinions[family.id]
                if author != DRAFT
            ]
            members = corpus.members(position)
            found.append(Disagreement(family, answers, corpus.ids[members[disputed[members]]].tolist()))
        return Disagreements(found, len(families))


def _verdict(opinion: Opinion, answer: int | Mark) -> bool | None:
    """Whether a finished opinion gives this answer, or None if the intent did not exist yet."""
    if isinstance(answer, Mark) or opinion.dismisses:
        return answer == opinion.mark
    return answer in opinion.answered if answer in opinion.answered | opinion.among else None


def finished_opinions(labels: LabelState) -> dict[int, dict[str, Opinion]]:
    """For each utterance that anyone read and finished, what each of them said."""
    finished = {
        utterance_id: {author: it for author, it in said if it.mark_origin == Origin.READ and author != SETTLED}
        for utterance_id, said in labels.opinions.items()
    }
    return {utterance_id: said for utterance_id, said in finished.items() if said}
