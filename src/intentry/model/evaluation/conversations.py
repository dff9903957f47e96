"""Testing by conversation: the intents answered for its requests, against the labels of all its turns."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from intentry.core.records import LABEL_SEPARATOR, Record
from intentry.core.wording import counted
from intentry.discover.requests.finder import requests_in
from intentry.model.evaluation.answers import Answers
from intentry.model.evaluation.scoring import ScoredTest
from intentry.model.evaluation.testing import Tested, TestSet


class ConversationTestSet(TestSet):
    """Its records are conversations. The labels play no part in choosing the requests."""

    def __init__(self, conversations: Sequence[Sequence[Record]], *detectors: Tested) -> None:
        self._requests = requests_in(conversations)
        super().__init__(map(_as_one, conversations, self._requests), *detectors)
        requests = sum(map(len, self._requests))
        self.extent = (
            f"{counted(len(conversations), 'conversation')} ({counted(requests, 'request')} answered, "
            f"{counted(sum(map(len, conversations)) - requests, 'other turn')} left out)"
        )

    def score(self, detector: Tested) -> ScoredTest:
        texts = [request.text for requests in self._requests for request in requests]
        starts = np.cumsum([0, *map(len, self._requests[:-1])])
        intents, probabilities = self._naming.spelt(detector.intents), detector.probabilities(texts)
        levels = detector.strictness, detector.intent_strictness
        each = Answers.from_probabilities(intents, probabilities, *levels)
        highest = Answers.from_probabilities(intents, np.maximum.reduceat(probabilities, starts), *levels)
        answers = replace(highest, chosen=np.logical_or.reduceat(each.chosen, starts))
        overlap = int(np.logical_or.reduceat(detector.trained_on(texts), starts).sum())
        return ScoredTest(answers, self.records, self.basis, overlap=overlap)


def _as_one(turns: Sequence[Record], requests: Sequence[Record]) -> Record:
    def joined(cells: Iterable[str | None]) -> str:
        return LABEL_SEPARATOR.join(dict.fromkeys(filter(None, cells)))

    return Record(
        " / ".join(request.text for request in requests),
        intents=tuple(dict.fromkeys(intent for turn in turns for intent in turn.intents)),
        domain=joined(turn.domain for turn in turns if turn.intents or not any(it.intents for it in turns)) or None,
        row=requests[0].row,
        columns={name: joined(turn.columns.get(name) for turn in turns) for name in turns[0].columns},
        conversation=turns[0].conversation,
    )
