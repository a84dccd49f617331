"""What only the reading app keeps: who is logged in, and what e-readers have said."""

from sqlalchemy import JSON, Column, Double, Table, Text

from serialist.store.tables import metadata
from serialist.store.tables.works import work_reference

web_sessions = Table(
    "web_sessions",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("subject", Text, nullable=False),
    Column("expires", Double, nullable=False),
)

app_passwords = Table(
    "app_passwords",
    metadata,
    Column("id", Text, primary_key=True),
    Column("subject", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("digest", Text, nullable=False, index=True),
    Column("created", Double, nullable=False),
)

note_drafts = Table(
    "note_drafts",
    metadata,
    Column("project", Text, primary_key=True),
    Column("reader", Text, primary_key=True),
    Column("page", Text, primary_key=True),
    Column("text", Text, nullable=False),
)

# A book file that was handed out, under each digest by which KOReader may name it.
editions = Table(
    "editions",
    metadata,
    Column("project", Text, primary_key=True),
    Column("document", Text, primary_key=True),
    work_reference(),
    Column("spine", JSON, nullable=False),
    Column("made", Double, nullable=False),
)

koreader_progress = Table(
    "koreader_progress",
    metadata,
    Column("project", Text, primary_key=True),
    Column("reader", Text, primary_key=True),
    Column("document", Text, primary_key=True),
    Column("progress", Text, nullable=False),
    Column("percentage", Double, nullable=False),
    Column("device", Text, nullable=False),
    Column("device_id", Text),
    Column("at", Double, nullable=False),
)
