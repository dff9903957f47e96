"""A made-up next migration, to try the upgrade machinery on."""

import shutil
from pathlib import Path

from intentry.store import schema, versions

NEXT = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9000", {current!r}


def upgrade():
    with op.batch_alter_table("utterances", recreate={recreate!r}) as batch:
        batch.add_column(sa.Column("audio", sa.Text))
    {then}
"""


def next_migrations(parent, *, recreate, then="pass"):
    folder = Path(shutil.copytree(versions.MIGRATIONS, parent / "migrations"))
    script = NEXT.format(current=schema.SCHEMA_VERSION, recreate=recreate, then=then)
    (folder / "versions" / "9000_next.py").write_text(script)
    return folder
