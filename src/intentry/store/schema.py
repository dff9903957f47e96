"""Every table. A change here needs a migration in `migrations/versions`, and a test checks that the two agree."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

SCHEMA_VERSION = "0002"
VERSION_TABLE = "intentry_version"

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
    }
)


def _id() -> Column[int]:
    # Ids are handed out under the write lock, so a project copies between databases with no sequence to reset.
    return Column("id", Integer, primary_key=True, autoincrement=False)


def _key(name: str, target: str, **options: Any) -> Column[int]:
    return Column(name, Integer, ForeignKey(target), primary_key=True, autoincrement=False, **options)


def _required(name: str, kind: Any = Text, *more: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, *more, nullable=False, **options)


# What was imported.

sources = Table(
    "sources",
    metadata,
    _id(),
    _required("name"),
    _required("format"),
    _required("kind"),
    _required("imported_at", Double),
    _required("extends", JSON),  # ids of the earlier sources whose rows its file also held
    _required("hidden", Boolean),
)

staging = Table(  # sources that are still being written, and so may be cleared once their writer is dead
    "staging",
    metadata,
    _key("source_id", "sources.id"),
    _required("heartbeat", Double),
    _required("intent_ids", JSON),
)

utterances = Table(
    "utterances",
    metadata,
    _id(),
    _required("source_id", Integer, ForeignKey("sources.id"), index=True),
    _required("row", Integer),
    _required("text"),
    Column("columns", JSON(none_as_null=True)),
    Column("conversation", Text, index=True),
    Column("turn", BigInteger),
    Column("speaker", Text),
    Column("prompt", Text),
    Column("external_id", Text),
    Column("said_at", Double, index=True),  # seconds since 1970; a time with no zone is taken as UTC
    Column("language", Text),
    Column("entities", JSON(none_as_null=True)),  # as its file annotated them: [type, start, end, value, role, group]
    Column("closing", Text),  # what the other party said after a conversation's last turn
)

# People's work. These tables, and publishing a source, change only through an `Action`.

settings = Table("settings", metadata, Column("key", Text, primary_key=True), _required("value", JSON))

intents = Table(
    "intents",
    metadata,
    _id(),
    _required("name"),
    _required("description"),
    _required("includes"),
    _required("excludes"),
    Column("domain", Text),
    _required("former_names", JSON),
    _required("hidden", Boolean),
)

labels = Table(
    "labels",
    metadata,
    _key("utterance_id", "utterances.id"),
    _key("intent_id", "intents.id", index=True),
    Column("author", Text, primary_key=True),
    _required("yes", Boolean),
    _required("origin"),
    Column("among", Text),  # for a yes in a finished answer, the intents that existed then, as in "1-12,14"
)

marks = Table(
    "marks",
    metadata,
    _key("utterance_id", "utterances.id"),
    Column("author", Text, primary_key=True),
    _required("mark"),
    _required("origin"),
)

pins = Table(
    "pins", metadata, _key("utterance_id", "utterances.id"), _key("intent_id", "intents.id"), _required("yes", Boolean)
)

notes = Table(
    "notes",
    metadata,
    _key("utterance_id", "utterances.id"),
    Column("author", Text, primary_key=True),
    _required("kind"),
    _required("text"),
    _required("hidden", Boolean),
)

sample = Table(
    "sample",
    metadata,
    _key("utterance_id", "utterances.id"),
    _required("position", Integer),
    _required("answered", Boolean),
)
cluster_answers = Table(  # to "same intent?". They speak of utterances, so they outlive the clusters
    "cluster_answers",
    metadata,
    _id(),
    _required("author"),
    _required("utterance_ids", JSON),
    _required("other_ids", JSON),  # empty where the other side is an intent
    Column("intent_id", Integer, ForeignKey("intents.id")),
    _required("same", Boolean),
    _required("hidden", Boolean),
)
must_pass = Table(  # each is one of the utterances, or has a text of its own
    "must_pass",
    metadata,
    Column("key", Text, primary_key=True),
    Column("utterance_id", Integer, ForeignKey("utterances.id"), index=True),
    Column("text", Text),
    _required("intents", JSON),  # name -> id
)

# What machines have made, and could not make again.

suggestion_batches = Table(
    "suggestion_batches", metadata, _id(), _required("proposer"), _required("kind"), _required("hidden", Boolean)
)
suggestions = Table(
    "suggestions",
    metadata,
    _key("batch_id", "suggestion_batches.id"),
    _key("utterance_id", "utterances.id", index=True),
    Column("intent_id", Integer, primary_key=True, autoincrement=False),  # 0 for the answer "no intent"
    Column("score", Double),
)
model_files = Table(
    "model_files",
    metadata,
    Column("run", Integer, primary_key=True, autoincrement=False),
    Column("name", Text, primary_key=True),
    _required("content", LargeBinary),
)
releases = Table(
    "releases",
    metadata,
    _id(),
    _required("run", Integer),
    _required("model"),
    Column("against", Integer),
    _required("at", Double),
    _required("author"),
    _required("folder"),
    _required("strictness", Double),
    _required("intent_strictness", JSON),
    _required("tuned", Boolean),
    _required("note", JSON),
    _required("overruled", JSON),
    _required("placed", Boolean),  # false until it is known to have reached its folder
)
run_answers = Table(  # what released runs answered when they were tested
    "run_answers",
    metadata,
    Column("run", Integer, primary_key=True, autoincrement=False),
    _key("utterance_id", "utterances.id", index=True),
    Column("traffic", Boolean, primary_key=True),
    _required("truth", JSON),
    _required("scores", JSON),
)

# History.

events = Table(
    "events",
    metadata,
    _id(),
    _required("at", Double),
    _required("author"),
    _required("tool"),
    _required("kind"),
    _required("outcome", JSON),
    Column("key", Text, unique=True),
    Column("undoes", Integer, ForeignKey("events.id"), index=True),
)

changes = Table(
    "changes",
    metadata,
    _key("event_id", "events.id"),
    Column("table_name", Text, primary_key=True),
    _required("rows", JSON),  # [before, after] for each row, with null where there is none
)

# What can be computed again.

analyses = Table(
    "analyses",
    metadata,
    _key("utterance_id", "utterances.id"),
    Column("fingerprint", BigInteger, primary_key=True, autoincrement=False),  # of the preprocessor
    Column("cleaned", Text),  # null where it equals the text
    _required("normalised", BigInteger),  # a hash, as is `family`
    _required("tokens"),
    _required("terms"),
    _required("family", BigInteger),
    Column("language", Text),  # the one that it was read in, which `utterances` has only where its file said
)

results = Table(
    "results",
    metadata,
    _id(),
    _required("kind", index=True),
    _required("at", Double),
    _required("payload", JSON),
)

sides = Table("sides", metadata, _key("utterance_id", "utterances.id"), _required("held_out", Boolean))

# Who works here, and what is under way.

accounts = Table(
    "accounts", metadata, Column("name", Text, primary_key=True), _required("role"), _required("password_hash")
)

sessions = Table(
    "sessions",
    metadata,
    Column("token_hash", Text, primary_key=True),
    _required("account", Text, ForeignKey("accounts.name")),
    _required("expires", Double),
)

login_attempts = Table("login_attempts", metadata, _id(), _required("name", index=True), _required("at", Double))

leases = Table(
    "leases",
    metadata,
    Column("utterance_id", Integer, primary_key=True, autoincrement=False),
    Column("author", Text, primary_key=True),
    _required("expires", Double),
)

jobs = Table(
    "jobs",
    metadata,
    _id(),
    _required("kind"),
    _required("author"),
    _required("state"),
    _required("started_at", Double),
    _required("heartbeat", Double),
    _required("cancelled", Boolean),
    Column("step", Text),
    Column("done", BigInteger),
    Column("total", BigInteger),
    _required("notes", JSON),
    Column("result", JSON(none_as_null=True)),
    Column("error", Text),
)

TRANSIENT = (staging, sessions, login_attempts, leases, jobs)
