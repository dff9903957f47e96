"""What each proposer makes of the utterances. None of it is a label.

Suggestions are written in batches that never change. A later batch's answer for an utterance stands in for an earlier
one's, so hiding a batch, as the undo of an import does, brings the earlier answer back.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from sqlalchemy import Connection, select

from intentry.core.partitions import partitions
from intentry.store.actions import IDS_PER_QUERY, Action, insert_hidden
from intentry.store.database import Database
from intentry.store.schema import intents, suggestion_batches, suggestions

IntentScores: TypeAlias = Mapping[int, Mapping[int, float | None]]
"""Utterance -> intent -> score, if there is one. An utterance with no entries was answered "no intent"."""

NO_INTENT = 0


class ProposerKind(StrEnum):
    DETECTOR = "detector"
    DESCRIPTIONS = "descriptions"
    OUTSIDE = "outside"
    OWN_ANSWERS = "own answers"
    SECOND_OPINION = "second opinion"  # of an audit, kept under the name of the audited proposer


class SuggestionBatch(NamedTuple):
    id: int
    proposer: str
    kind: ProposerKind


class SuggestionTable:
    def __init__(self, database: Database) -> None:
        self._database = database

    def batches(self) -> list[SuggestionBatch]:
        """Those that show, oldest first."""
        query = select(suggestion_batches).filter_by(hidden=False).order_by(suggestion_batches.c.id)
        with self._database.read() as connection:
            return [SuggestionBatch(row.id, row.proposer, ProposerKind(row.kind)) for row in connection.execute(query)]

    def read(self, batch_ids: Collection[int]) -> IntentScores:
        by_batch: dict[int, dict[int, dict[int, float | None]]] = defaultdict(lambda: defaultdict(dict))
        with self._database.read() as connection:
            for some in partitions(batch_ids, IDS_PER_QUERY):
                rows = connection.execute(select(suggestions).where(suggestions.c.batch_id.in_(some)))
                for batch_id, utterance_id, intent_id, score in rows:
                    by_batch[batch_id][utterance_id] |= {} if intent_id == NO_INTENT else {intent_id: score}
        return {id_: scores for batch_id in sorted(by_batch) for id_, scores in by_batch[batch_id].items()}

    def hidden_intents(self) -> dict[int, str]:
        """The names of the intents that were merged or deleted."""
        with self._database.read() as connection:
            return {row.id: row.name for row in connection.execute(select(intents).filter_by(hidden=True))}

    def add(self, proposer: str, kind: ProposerKind, scores: IntentScores, *, replace: bool = False) -> None:
        """Outside the history. With `replace`, the proposer's earlier batches of this kind are deleted."""
        with self._database.write() as connection:
            batch_id = _write_hidden(connection, proposer, kind, scores)
            connection.execute(suggestion_batches.update().filter_by(id=batch_id).values(hidden=False))
            if replace:
                earlier = select(suggestion_batches.c.id).filter_by(proposer=proposer, kind=kind)
                ids = connection.scalars(earlier.where(suggestion_batches.c.id < batch_id)).all()
                connection.execute(suggestions.delete().where(suggestions.c.batch_id.in_(ids)))
                connection.execute(suggestion_batches.delete().where(suggestion_batches.c.id.in_(ids)))


def add_batch(action: Action, proposer: str, kind: ProposerKind, scores: IntentScores) -> None:
    """As part of a change, whose undo hides it."""
    action.update(suggestion_batches.name, (_write_hidden(action.connection, proposer, kind, scores),), hidden=False)


def _write_hidden(connection: Connection, proposer: str, kind: ProposerKind, scores: IntentScores) -> int:
    batch_id = insert_hidden(connection, suggestion_batches, {"proposer": proposer, "kind": kind})
    rows = [
        {"batch_id": batch_id, "utterance_id": utterance_id, "intent_id": intent_id, "score": score}
        for utterance_id, of_intents in scores.items()
        for intent_id, score in (of_intents or {NO_INTENT: None}).items()
    ]
    if rows:
        connection.execute(suggestions.insert(), rows)
    return batch_id
