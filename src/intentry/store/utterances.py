"""Reading utterances, and keeping what preprocessing made of them."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from sqlalchemy import Connection, Text, cast, func, select, true
from sqlalchemy.sql.selectable import TableValuedAlias

from intentry.core.partitions import partitions
from intentry.core.records import EntityAnnotation, Record
from intentry.store.actions import IDS_PER_QUERY, rows_where_in
from intentry.store.database import Database
from intentry.store.schema import analyses, utterances

ROWS_PER_WRITE = 1000  # few enough that a person's save never waits long behind them
_OWN_COLUMNS = ("conversation", "turn", "speaker")


class Analysis(NamedTuple):
    cleaned: str | None
    normalised: int
    tokens: str
    terms: str
    family: int
    language: str | None = None


class StoredTurn(NamedTuple):
    id: int
    source_id: int
    conversation: str
    turn: int | None
    text: str
    prompt: str | None
    said_at: float | None


class UtteranceTable:
    def __init__(self, database: Database) -> None:
        self._database = database

    def analysed(
        self, source_ids: Collection[int], fingerprint: int
    ) -> Iterator[tuple[int, int, str, Analysis | None]]:
        """In id order: id, source, text, and the analysis under these rules if there is one yet."""
        under_these_rules = (analyses.c.utterance_id == utterances.c.id) & (analyses.c.fingerprint == fingerprint)
        query = (
            select(utterances.c.id, utterances.c.source_id, utterances.c.text, *analyses.c[Analysis._fields])
            .outerjoin_from(utterances, analyses, under_these_rules)
            .where(utterances.c.source_id.in_(source_ids))
            .order_by(utterances.c.id)
        )
        with self._database.read() as connection:
            for id_, source_id, text, *made in connection.execute(query, execution_options={"yield_per": 10_000}):
                analysis = Analysis._make(made)
                yield id_, source_id, text, None if analysis.family is None else analysis

    def save_analyses(self, fingerprint: int, by_utterance: Mapping[int, Analysis]) -> None:
        for some in partitions(by_utterance, ROWS_PER_WRITE):
            with self._database.write() as connection:
                connection.execute(
                    analyses.delete().where(analyses.c.utterance_id.in_(some), analyses.c.fingerprint == fingerprint)
                )
                insert_analyses(connection, fingerprint, {id_: by_utterance[id_] for id_ in some})

    def drop_analyses(self, *, keep: Collection[int]) -> None:
        """Forget what other rules made of the utterances, a little at a time."""
        outdated = analyses.c.fingerprint.not_in(keep)
        with self._database.read() as connection:
            ids = connection.scalars(select(analyses.c.utterance_id).where(outdated).distinct()).all()
        for some in partitions(ids, IDS_PER_QUERY):
            with self._database.write() as connection:
                connection.execute(analyses.delete().where(outdated, analyses.c.utterance_id.in_(some)))

    def declared_languages(self, source_ids: Collection[int]) -> dict[int, str]:
        """The language of each utterance whose file stated one."""
        query = select(utterances.c.id, utterances.c.language).where(
            utterances.c.source_id.in_(source_ids), utterances.c.language.is_not(None)
        )
        with self._database.read() as connection:
            return {row.id: row.language for row in connection.execute(query)}

    def turns(self, source_ids: Collection[int]) -> list[StoredTurn]:
        """The utterances that belong to a conversation, in id order."""
        query = select(*utterances.c[StoredTurn._fields]).where(
            utterances.c.source_id.in_(source_ids), utterances.c.conversation.is_not(None)
        )
        with self._database.read() as connection:
            return list(map(StoredTurn._make, connection.execute(query.order_by(utterances.c.id))))

    def periods(self) -> dict[int, tuple[float, float]]:
        """The first and last time of each source in which every utterance has one."""
        said_at = utterances.c.said_at
        query = select(utterances.c.source_id, func.min(said_at), func.max(said_at)).group_by(utterances.c.source_id)
        with self._database.read() as connection:
            found = connection.execute(query.having(func.count(said_at) == func.count()))
            return {source_id: (first, last) for source_id, first, last in found}

    def count_timed(self) -> int:
        with self._database.read() as connection:
            return connection.scalar(select(func.count()).where(utterances.c.said_at.is_not(None))) or 0

    def times(self) -> dict[int, float]:
        """By id, for the utterances that have one."""
        query = select(utterances.c.id, utterances.c.said_at).where(utterances.c.said_at.is_not(None))
        with self._database.read() as connection:
            return dict(connection.execute(query).all())

    def column_names(self, source_ids: Collection[int]) -> list[str]:
        """The files' own columns, in their order, and then those of ours that any row fills."""
        cells, wanted = self._cells(), utterances.c.source_id.in_(source_ids)
        firsts = select(func.min(utterances.c.id)).join_from(utterances, cells, true()).where(wanted)
        firsts = firsts.group_by(cells.c.key).correlate(None)  # the first row that has each column
        imported = select(utterances.c["columns"]).where(utterances.c.id.in_(firsts)).order_by(utterances.c.id)
        filled = select(*map(func.count, utterances.c[_OWN_COLUMNS])).where(wanted)
        with self._database.read() as connection:
            names = dict.fromkeys(name for row in connection.scalars(imported) for name in row)
            counts = connection.execute(filled).one()
        return [*names, *(name for name, count in zip(_OWN_COLUMNS, counts, strict=True) if count)]

    def cells(self, source_ids: Collection[int], spellings: Collection[str]) -> list[tuple[int, str]]:
        """Each id with its cell in one column. Where a file has a column named as one of ours, its cell comes last."""
        cells, wanted = self._cells(), utterances.c.source_id.in_(source_ids)
        ours = [utterances.c[name] for name in _OWN_COLUMNS if name in spellings]
        queries = [select(utterances.c.id, cast(own, Text)).where(own.is_not(None)) for own in ours]
        imported = select(utterances.c.id, cast(cells.c.value, Text)).join_from(utterances, cells, true())
        queries.append(imported.where(cells.c.key.in_(spellings), cells.c.value.is_not(None)))
        with self._database.read() as connection:
            found = (connection.execute(query.where(wanted).order_by(utterances.c.id)) for query in queries)
            return [(id_, cell) for rows in found for id_, cell in rows]

    def _cells(self) -> TableValuedAlias:
        """A row for each cell. A JSON path would be quicker, but SQLite's cannot hold every name."""
        each = func.json_each if self._database.file else func.json_each_text
        return each(utterances.c["columns"]).table_valued("key", "value")

    def details(self, ids: Collection[int]) -> dict[int, Record]:
        """Each utterance as it was imported, without labels."""
        with self._database.read() as connection:
            return {row["id"]: _record(row) for row in rows_where_in(connection, utterances, "id", ids)}


def insert_analyses(connection: Connection, fingerprint: int, by_utterance: Mapping[int, Analysis]) -> None:
    rows = [{"utterance_id": id_, "fingerprint": fingerprint, **made._asdict()} for id_, made in by_utterance.items()]
    connection.execute(analyses.insert(), rows)


def _record(row: dict[str, Any]) -> Record:
    del row["source_id"]
    row["columns"] = row["columns"] or {}
    row["entities"] = tuple(
        EntityAnnotation(kind, start, end, row["text"][start:end], *more)
        for kind, start, end, *more in row["entities"] or ()
    )
    return Record(**row)
