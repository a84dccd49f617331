"""The library's replica, and the mailboxes that it hosts for sync groups. Private keys are in files, not here."""

from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, LargeBinary, Table, Text

from serialist.store.tables import metadata
from serialist.store.tables.works import work_reference

states = Table(
    "sync_states",
    metadata,
    Column("project", Text, primary_key=True),
    Column("state", LargeBinary, nullable=False),
    Column("synced_at", Double),
    Column("trouble", Text),
)
sheets = Table(
    "sync_sheets",
    metadata,
    Column("project", Text, primary_key=True),
    Column("document", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("has_history", Boolean, nullable=False),
    Column("snapshot", LargeBinary, nullable=False),
)
envelopes = Table(
    "sync_envelopes",
    metadata,
    Column("project", Text, primary_key=True),
    Column("station", Text, primary_key=True),
    Column("counter", BigInteger, primary_key=True),
    Column("signature", LargeBinary, nullable=False),
    Column("body", LargeBinary, nullable=False),
)
stock = Table(
    "sync_stock",
    metadata,
    Column("project", Text, primary_key=True),
    Column("device", Text, primary_key=True),
    Column("lot", Text, primary_key=True),
    Column("body", LargeBinary, nullable=False),
)
surveys = Table("sync_surveys", metadata, work_reference(primary_key=True), Column("body", LargeBinary, nullable=False))
mailboxes = Table(
    "mailboxes",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("token_hash", LargeBinary, nullable=False),
)
mailbox_files = Table(
    "mailbox_files",
    metadata,
    Column("mailbox", Text, ForeignKey(mailboxes.c.id, ondelete="CASCADE"), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("size", BigInteger, nullable=False),
    Column("data", LargeBinary, nullable=False),
)
