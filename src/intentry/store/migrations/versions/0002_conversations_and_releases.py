"""Times, languages and entities of utterances; suggestions; models and releases; answers about clusters;
and the intents that existed when an answer was finished."""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa
from alembic import op

from intentry.core.times import times_said
from intentry.store.id_ranges import as_ranges

revision = "0002"
down_revision = "0001"

_labels = sa.table("labels", *map(sa.column, ["utterance_id", "intent_id", "author", "yes", "origin"]))
_results = sa.table("results", sa.column("kind"), sa.column("payload", sa.JSON))
_suggestions = sa.table("suggestions", *map(sa.column, ["batch_id", "utterance_id", "intent_id", "score"]))
_batches = sa.table("suggestion_batches", *map(sa.column, ["id", "proposer", "kind", "hidden"]))
_changes = sa.table("changes", sa.column("event_id"), sa.column("table_name"), sa.column("rows", sa.JSON))


def upgrade() -> None:
    op.add_column("utterances", sa.Column("said_at", sa.Double))
    op.add_column("utterances", sa.Column("language", sa.Text))
    op.add_column("utterances", sa.Column("entities", sa.JSON(none_as_null=True)))
    op.add_column("utterances", sa.Column("closing", sa.Text))
    op.create_index("ix_utterances_said_at", "utterances", ["said_at"])
    op.add_column("analyses", sa.Column("language", sa.Text))
    op.add_column("labels", sa.Column("among", sa.Text))
    _create_tables()
    _fill_times(op.get_bind())
    _fill_among(op.get_bind())
    _fill_suggestions(op.get_bind())
    # A project that is in use goes on counting every turn of its conversations.
    op.execute("INSERT INTO settings (key, value) SELECT 'all_turns', 'true' WHERE EXISTS (SELECT 1 FROM sources)")


def _create_tables() -> None:
    op.create_table(
        "suggestion_batches",
        _number("id"),
        sa.Column("proposer", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("hidden", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_suggestion_batches"),
    )
    op.create_table(
        "suggestions",
        _number("batch_id", sa.ForeignKey("suggestion_batches.id", name="fk_suggestions_batch_id")),
        _number("utterance_id", sa.ForeignKey("utterances.id", name="fk_suggestions_utterance_id")),
        _number("intent_id"),
        sa.Column("score", sa.Double),
        sa.PrimaryKeyConstraint("batch_id", "utterance_id", "intent_id", name="pk_suggestions"),
    )
    op.create_index("ix_suggestions_utterance_id", "suggestions", ["utterance_id"])
    op.create_table(
        "model_files",
        _number("run"),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("run", "name", name="pk_model_files"),
    )
    op.create_table(
        "releases",
        _number("id"),
        _number("run"),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("against", sa.Integer),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("folder", sa.Text, nullable=False),
        sa.Column("strictness", sa.Double, nullable=False),
        sa.Column("intent_strictness", sa.JSON, nullable=False),
        sa.Column("tuned", sa.Boolean, nullable=False),
        sa.Column("note", sa.JSON, nullable=False),
        sa.Column("overruled", sa.JSON, nullable=False),
        sa.Column("placed", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_releases"),
    )
    op.create_table(
        "run_answers",
        _number("run"),
        _number("utterance_id", sa.ForeignKey("utterances.id", name="fk_run_answers_utterance_id")),
        sa.Column("traffic", sa.Boolean, nullable=False),
        sa.Column("truth", sa.JSON, nullable=False),
        sa.Column("scores", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("run", "utterance_id", "traffic", name="pk_run_answers"),
    )
    op.create_table(
        "must_pass",
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("utterance_id", sa.Integer, sa.ForeignKey("utterances.id", name="fk_must_pass_utterance_id")),
        sa.Column("text", sa.Text),
        sa.Column("intents", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_must_pass"),
    )
    for table in ("run_answers", "must_pass"):
        op.create_index(f"ix_{table}_utterance_id", table, ["utterance_id"])
    op.create_table(
        "cluster_answers",
        _number("id"),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("utterance_ids", sa.JSON, nullable=False),
        sa.Column("other_ids", sa.JSON, nullable=False),
        sa.Column("intent_id", sa.Integer, sa.ForeignKey("intents.id", name="fk_cluster_answers_intent_id")),
        sa.Column("same", sa.Boolean, nullable=False),
        sa.Column("hidden", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_cluster_answers"),
    )


def _fill_times(connection: sa.Connection) -> None:
    """From the columns that came with each file. Where day and month could be either way round, they stay empty."""
    stored = sa.table("utterances", sa.column("id"), sa.column("source_id"), sa.column("columns", sa.JSON))
    for source_id in connection.scalars(sa.select(stored.c.source_id).distinct()).all():
        rows = connection.execute(sa.select(stored.c.id, stored.c.columns).filter_by(source_id=source_id)).all()
        times = times_said([columns or {} for _, columns in rows])
        if filled := [{"id": id_, "at": at} for (id_, _), at in zip(rows, times, strict=True) if at]:
            connection.execute(sa.text("UPDATE utterances SET said_at = :at WHERE id = :id"), filled)


def _fill_among(connection: sa.Connection) -> None:
    """Record which intents existed when each answer was finished, in the labels and in the events alike: undo
    compares whole rows, so the two must agree."""
    finished = _finished_answers(connection)

    def among(label: Mapping[Any, Any]) -> str | None:
        counts = label["yes"] and label["origin"] != "bulk"
        return finished.get((label["utterance_id"], label["author"])) if counts else None

    filled = [
        {"u": row["utterance_id"], "i": row["intent_id"], "a": row["author"], "among": ranges}
        for row in connection.execute(sa.select(_labels)).mappings()
        if (ranges := among(row))
    ]
    if filled:
        update = "UPDATE labels SET among = :among WHERE utterance_id = :u AND intent_id = :i AND author = :a"
        connection.execute(sa.text(update), filled)
    of_labels = _changes.c.table_name == "labels"
    for event_id in connection.scalars(sa.select(_changes.c.event_id).where(of_labels)).all():
        this = of_labels & (_changes.c.event_id == event_id)
        pairs = connection.execute(sa.select(_changes.c.rows).where(this)).scalar_one()
        rows = [[row and row | {"among": among(row)} for row in pair] for pair in pairs]
        connection.execute(_changes.update().where(this).values(rows=rows))


def _finished_answers(connection: sa.Connection) -> dict[tuple[int, str], str | None]:
    """(utterance, author) -> the intents that existed when they last finished it, or when it came in a file."""
    shown, finished, at_import = set[int](), dict[tuple[int, str], str | None](), dict[int, str | None]()
    # In this order, an event's intents are there before its marks and sources.
    replay = sa.select(_changes.c.table_name, _changes.c.rows).order_by(_changes.c.event_id, _changes.c.table_name)
    for table, pairs in connection.execute(replay.where(_changes.c.table_name.in_(["intents", "marks", "sources"]))):
        written = [after for _, after in pairs if after]
        if table == "intents":
            shown = (shown | {row["id"] for row in written}) - {row["id"] for row in written if row["hidden"]}
        ranges = as_ranges(frozenset(shown))
        if table == "marks":
            finished |= {(row["utterance_id"], row["author"]): ranges for row in written if row["mark"] == "complete"}
        elif table == "sources":
            at_import = {row["id"]: ranges for row in written} | at_import
    listed_in_files = connection.exec_driver_sql(
        "SELECT utterance_id, author, source_id FROM utterances JOIN ("
        " SELECT utterance_id, author FROM marks WHERE mark = 'complete' UNION"
        " SELECT utterance_id, author FROM labels WHERE yes AND origin = 'imported'"
        " GROUP BY utterance_id, author HAVING count(*) > 1"
        ") AS listed ON utterance_id = id"
    )
    return {(id_, author): at_import.get(source_id) for id_, author, source_id in listed_in_files} | finished


def _fill_suggestions(connection: sa.Connection) -> None:
    """The last review of the labels, as scores that give the same two lists. Of a mistake, only the gap was kept."""
    is_review = _results.c.kind == "label review"
    if not (review := connection.scalar(sa.select(_results.c.payload).where(is_review))):
        return
    connection.execute(_batches.insert().values(id=1, proposer="detector", kind="detector", hidden=False))
    scores: dict[tuple[int, int], float] = {}
    for finding in review["missing"] + review["mistakes"]:
        strength, doubted = finding["strength"], finding["doubted"]
        for place, id_ in enumerate(reversed(finding["utterance_ids"])):
            score = scores.setdefault((id_, finding["proposed"]), (1 + strength) / 2 if doubted else strength)
            scores[id_, finding["proposed"]] += place * 1e-12  # keeps a family's members in their order
            if doubted:
                scores[id_, doubted] = score - strength
    rows = [{"utterance_id": id_, "intent_id": intent, "score": score} for (id_, intent), score in scores.items()]
    if rows:
        connection.execute(_suggestions.insert().values(batch_id=1), rows)
    connection.execute(_results.update().where(is_review).values(payload={}))


def _number(name: str, *more: sa.ForeignKey) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, *more, autoincrement=False, nullable=False)
