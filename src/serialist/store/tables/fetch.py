"""The frontier's shared state. It belongs to the whole server, and to no project."""

from sqlalchemy import BigInteger, Column, Double, LargeBinary, Table, Text

from serialist.store.tables import metadata

fetchers = Table(
    "fetchers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("machine", Text, nullable=False),
    Column("pid", BigInteger, nullable=False),
    Column("lease_ends", Double, nullable=False),
)

# A queue for each host and origin. The claim with the lowest place has the turn.
site_claims = Table(
    "site_claims",
    metadata,
    Column("key", Text, primary_key=True),
    Column("fetcher", Text, primary_key=True),
    Column("place", BigInteger, nullable=False),
)

site_limits = Table(
    "site_limits",
    metadata,
    Column("key", Text, primary_key=True),
    Column("record", Text, nullable=False),
)

robots_files = Table(
    "robots_files",
    metadata,
    Column("host", Text, primary_key=True),
    Column("site", Text, primary_key=True),
    Column("body", LargeBinary),
    Column("at", Double, nullable=False),
)
