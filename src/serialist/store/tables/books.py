"""The EPUBs that are kept current, the files that were written, and the checks and downloads to come."""

from sqlalchemy import Column, Double, ForeignKey, Integer, Table, Text

from serialist.store.tables import metadata
from serialist.store.tables.works import work_reference

book_files = Table(
    "book_files",
    metadata,
    work_reference(primary_key=True),
    Column("role", Text, primary_key=True),
    Column("path", Text, nullable=False),  # percent-encoded, since a name need not be UTF-8
    Column("fingerprint", Text, nullable=False),
)

# A file that still has its stamp holds nothing but what this library gave it.
written_files = Table(
    "written_files",
    metadata,
    Column("place", Text, primary_key=True),  # a hash of the path
    Column("stamp", Text, nullable=False),
    Column("work_pk", Integer, ForeignKey("works.pk", ondelete="CASCADE"), index=True),
)

checks = Table(
    "checks",
    metadata,
    work_reference(primary_key=True),
    Column("due_at", Double, nullable=False),
    Column("rhythm", Text, nullable=False),
    Column("failure", Text),
    Column("found_at", Double),
    Column("found", Integer, nullable=False),
    Column("failing_since", Double),
    Column("told_at", Double),  # when the reader was notified of this run of failures
)

mailed_chapters = Table(
    "mailed_chapters",
    metadata,
    work_reference(primary_key=True),
    Column("chapter", Text, primary_key=True),
)

waiting_addresses = Table(
    "waiting_addresses",
    metadata,
    Column("project", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("url", Text, nullable=False),
    Column("at", Double, nullable=False),
)
