"""What each proposer makes of the utterances: a score for an utterance and an intent. None of it is a label."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TypeAlias

from sqlalchemy import select

from intentry.store.database import Database
from intentry.store.schema import suggestions

IntentScores: TypeAlias = Mapping[int, Mapping[int, float]]
"""Utterance -> intent -> score."""


class SuggestionTable:
    def __init__(self, database: Database) -> None:
        self._database = database

    def proposers(self) -> list[str]:
        with self._database.read() as connection:
            return sorted(connection.scalars(select(suggestions.c.proposer).distinct()))

    def read(self, proposer: str) -> IntentScores:
        scores: dict[int, dict[int, float]] = defaultdict(dict)
        with self._database.read() as connection:
            for row in connection.execute(select(suggestions).filter_by(proposer=proposer)):
                scores[row.utterance_id][row.intent_id] = row.score
        return dict(scores)

    def replace(self, proposer: str, scores: IntentScores) -> None:
        rows = [
            {"proposer": proposer, "utterance_id": utterance_id, "intent_id": intent_id, "score": score}
            for utterance_id, of_intents in scores.items()
            for intent_id, score in of_intents.items()
        ]
        with self._database.write() as connection:
            connection.execute(suggestions.delete().filter_by(proposer=proposer))
            if rows:
                connection.execute(suggestions.insert(), rows)
