"""Alembic's entry point. `store.schema.migrate` supplies the connection, inside its transaction."""

from alembic import context

from serialist.store.schema import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE, render_as_batch=True)
with context.begin_transaction():
    context.run_migrations()
