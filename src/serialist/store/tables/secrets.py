"""Addresses with their passwords and tokens. They never leave this library, and no other table holds one."""

from sqlalchemy import Column, Double, ForeignKey, Index, Integer, Table, Text

from serialist.store.tables import metadata

full_addresses = Table(
    "full_addresses",
    metadata,
    Column("project", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("key", Text, nullable=False),  # of the plain address
    Column("url", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("work_pk", Integer, ForeignKey("works.pk", ondelete="CASCADE")),
    Index(None, "project", "key"),
    Index(None, "work_pk"),
)

# What is still to be done about secrets that an earlier release stored or sent.
secret_chores = Table(
    "secret_chores",
    metadata,
    Column("project", Text, primary_key=True),
    Column("chore", Text, primary_key=True),
)
