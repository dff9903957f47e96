"""A run's answers for the log. They are kept in the project, by id, so that each request is predicted once."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from intentry.core.arrays import Bools, Ints
from intentry.core.errors import StorageError
from intentry.core.partitions import partitions
from intentry.core.progress import step
from intentry.model.detector import Detector
from intentry.model.methods import shown_probabilities
from intentry.model.naming import Level
from intentry.project.corpus import Corpus
from intentry.project.learning.intent_names import answer_names_today, names_today
from intentry.project.learning.runs import Runs
from intentry.project.memory import remembered
from intentry.project.state import State
from intentry.project.workspace import Workspace

_RESULT = "predictions"
_KEPT = 2  # one run for intents, and one for domains
_AT_ONCE = 4096
_UNKNOWN = -1


class Predictions:
    def __init__(self, workspace: Workspace, corpus: Corpus, run_id: int) -> None:
        self._workspace, self._corpus, self._lock = workspace, corpus, threading.Lock()
        self.run = Runs(workspace).get(run_id)
        self.answers: dict[tuple[str, ...], int] = {}
        """Each distinct answer, and its number."""
        self.answer_of: Ints = np.full(len(corpus), _UNKNOWN)
        self._read: set[int] = set()

    def missing(self, rows: Bools) -> Ints:
        """Those of these rows that nobody has predicted, here or in another process."""
        if (self.answer_of[rows] == _UNKNOWN).any():
            results = self._workspace.store.results
            for result in map(results.get, set(results.ids(_RESULT)) - self._read):
                if result:
                    self._take(result.payload)
                    self._read.add(result.id)
        return np.flatnonzero(rows & (self.answer_of == _UNKNOWN))

    def complete(self, rows: Bools) -> bool:
        """Predict what is missing of these rows. False if the run's model is no longer there to do it."""
        with self._lock:
            if not len(missing := self.missing(rows)):
                return True
            if (detector := Runs(self._workspace).detector(self.run.id)) is None:
                return False
            self._predict(detector, missing)
            with suppress(StorageError):  # a project that cannot be written is still read
                self._read.add(self._workspace.store.results.publish(_RESULT, self._payload(), keep=_KEPT))
            return True

    def names_today(self, state: State) -> Mapping[str, str]:
        """What its answers are called after any renames and merges."""
        if self.run.level == Level.INTENT:
            return names_today(state, self.run.intent_ids)
        detector = Runs(self._workspace).detector(self.run.id)
        return answer_names_today(state, detector.info, {}) if detector else {}

    def _predict(self, detector: Detector, rows: Ints) -> None:
        texts, known = self._corpus.texts, np.flatnonzero(self.answer_of != _UNKNOWN)
        by_text = dict(zip(map(texts.__getitem__, known), self.answer_of[known].tolist(), strict=True))
        unseen = list(dict.fromkeys(texts[row] for row in rows.tolist() if texts[row] not in by_text))
        with step("Answering", len(unseen)) as advance:
            for some in partitions(unseen, _AT_ONCE):
                batch = detector.batch_encoder.encode_all(some, self._workspace.cache)  # discovery's vectors serve
                answers = detector.decide(shown_probabilities(detector.scorer, batch))
                for text, chosen in zip(some, answers, strict=True):
                    by_text[text] = self._number(tuple(detector.intents[at] for at in np.flatnonzero(chosen)))
                advance(len(some))
        self.answer_of[rows] = [by_text[texts[row]] for row in rows.tolist()]

    def _number(self, answer: tuple[str, ...]) -> int:
        return self.answers.setdefault(answer, len(self.answers))

    def _payload(self) -> dict[str, Any]:
        rows = np.flatnonzero(self.answer_of != _UNKNOWN)
        return {
            "run": [self.run.id, self.run.at],
            "answers": list(self.answers),
            "ids": self._corpus.ids[rows].tolist(),
            "answer_of": self.answer_of[rows].tolist(),
        }

    def _take(self, payload: Mapping[str, Any]) -> None:
        if payload["run"] != [self.run.id, self.run.at]:
            return
        corpus, ids = self._corpus, np.array(payload["ids"], np.int64)
        rows = corpus.rows_present(ids)
        numbers = np.array([self._number(tuple(answer)) for answer in payload["answers"]], np.int64)
        self.answer_of[rows] = numbers[np.array(payload["answer_of"], np.int64)[np.searchsorted(ids, corpus.ids[rows])]]


def latest_predictions(workspace: Workspace, corpus: Corpus, level: str) -> Predictions | None:
    """Those of the latest run that can answer at this level. A run of intents answers for their domains too."""
    latest = next((run for run in Runs(workspace).list() if run.level in (level, Level.INTENT)), None)
    return _predictions(workspace, corpus, latest.id) if latest else None


_predictions = remembered(Predictions)
