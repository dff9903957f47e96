"""Reading people's work as of one revision, whole or only what has changed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Table, exists, select

from intentry.core.partitions import partitions
from intentry.store import events
from intentry.store.actions import IDS_PER_QUERY, Row
from intentry.store.database import Database
from intentry.store.schema import (
    cluster_answers,
    intents,
    labels,
    marks,
    notes,
    pins,
    sample,
    settings,
    sources,
    utterances,
)

_SMALL_TABLES = (settings, sources, intents, pins, notes, sample, cluster_answers)


@dataclass(frozen=True)
class Update:
    revision: int
    tables: dict[str, list[Row]]
    """Every row of each small table that changed."""
    relabelled: set[int] | None
    """The utterances that `labels` and `marks` speak for; None means all."""
    labels: Sequence[Any]
    marks: Sequence[Any]


def read_update(database: Database, since: int | None) -> Update | None:
    """What has changed after revision `since`, or None if nothing has. Hidden utterances are left out."""
    with database.read() as connection:
        revision = events.revision(connection)
        if revision == since:
            return None
        changed, relabelled = None, None
        if since is not None:
            changed = events.tables_changed(connection, since)
            if sources.name in changed:
                changed = None
            else:
                relabelled = events.utterances_changed(connection, since, [labels.name, marks.name])
        tables = {
            table.name: [row._asdict() for row in _shown(connection, table, None)]
            for table in _SMALL_TABLES
            if changed is None or table.name in changed
        }
        return Update(
            revision, tables, relabelled, _shown(connection, labels, relabelled), _shown(connection, marks, relabelled)
        )


def read_labels(connection: Connection, utterance_ids: set[int]) -> Update:
    """These utterances' labels and marks as a transaction sees them, with what it has written itself."""
    said = (_shown(connection, table, utterance_ids) for table in (labels, marks))
    return Update(events.revision(connection), {}, utterance_ids, *said)


def update_showing(database: Database, source_ids: Collection[int]) -> Update:
    """What publishing these hidden sources will make of the sources. Their labels are left out."""
    published = sources.c.id.in_(source_ids) & exists().where(utterances.c.source_id == sources.c.id)
    with database.read() as connection:
        rows = connection.execute(select(sources).where(~sources.c.hidden | published).order_by(sources.c.id))
        return Update(events.revision(connection), {sources.name: [row._asdict() for row in rows]}, set(), [], [])


def _shown(connection: Connection, table: Table, utterance_ids: set[int] | None) -> Sequence[Any]:
    query = select(table).order_by(*table.primary_key)
    if "hidden" in table.c:
        query = query.where(~table.c.hidden)
    if "utterance_id" in table.c:
        query = query.select_from(table.join(utterances).join(sources)).where(~sources.c.hidden)
    if utterance_ids is None:
        return connection.execute(query).all()
    return [
        row
        for some in partitions(utterance_ids, IDS_PER_QUERY)
        for row in connection.execute(query.where(table.c.utterance_id.in_(some)))
    ]
