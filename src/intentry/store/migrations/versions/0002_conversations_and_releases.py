"""Times, languages and entities of utterances; suggestions; models and releases; answers about clusters."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("utterances", sa.Column("said_at", sa.Double))
    op.add_column("utterances", sa.Column("language", sa.Text))
    op.add_column("utterances", sa.Column("entities", sa.JSON(none_as_null=True)))
    op.create_index("ix_utterances_said_at", "utterances", ["said_at"])
    _create_tables()


def _create_tables() -> None:
    op.create_table(
        "suggestions",
        _number("utterance_id", sa.ForeignKey("utterances.id", name="fk_suggestions_utterance_id")),
        _number("intent_id", sa.ForeignKey("intents.id", name="fk_suggestions_intent_id")),
        sa.Column("proposer", sa.Text, nullable=False),
        sa.Column("score", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("proposer", "utterance_id", "intent_id", name="pk_suggestions"),
    )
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
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("folder", sa.Text, nullable=False),
        sa.Column("overruled", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_releases"),
    )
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


def _number(name: str, *more: sa.ForeignKey) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, *more, autoincrement=False, nullable=False)
