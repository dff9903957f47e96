"""Alembic's entry point. `store.versions.upgrade` supplies the connection and owns the transaction."""

from alembic import context

from intentry.store.schema import VERSION_TABLE

context.configure(
    connection=context.config.attributes["connection"], version_table=VERSION_TABLE, transactional_ddl=True
)
context.run_migrations()
