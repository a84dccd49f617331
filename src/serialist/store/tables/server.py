"""A shared server's accounts, policy, ledgers, jobs and page cache. Empty in one person's library.

Epochs are text, since an unsigned 64-bit number fits no integer column.
"""

from typing import Any

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, LargeBinary, Table, Text, UniqueConstraint

from serialist.store.tables import metadata


def _actor(*, primary_key: bool = False) -> list[Column[Any]]:
    return [Column(name, Text, nullable=False, primary_key=primary_key) for name in ("tenant", "project", "subject")]


tenants = Table(
    "tenants",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
)
projects = Table(
    "projects",
    metadata,
    Column("id", Text, primary_key=True),
    Column("tenant", Text, nullable=False),
    Column("name", Text, nullable=False),
    UniqueConstraint("tenant", "name"),
)
users = Table(
    "users",
    metadata,
    Column("id", Text, primary_key=True),
    Column("tenant", Text, nullable=False),
    Column("project", Text, nullable=False),
    Column("name", Text, nullable=False, unique=True),
    Column("password_hash", Text),
    Column("stamp", Text, nullable=False),
    Column("disabled", Boolean, nullable=False),
)
api_tokens = Table(
    "api_tokens",
    metadata,
    Column("id", Text, primary_key=True),
    Column("digest", Text, nullable=False, unique=True),
    *_actor(),
    Column("label", Text, nullable=False),
    Column("can_write", Boolean, nullable=False),
    Column("mint_epoch", Text, nullable=False),
    Column("created", Double, nullable=False),
)
policy_revisions = Table(
    "policy_revisions",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("published", Double, nullable=False),
    Column("documents", Integer, nullable=False),
    Column("severity", Text, nullable=False),
    Column("note", Text, nullable=False),
)


def _generation() -> list[Column[Any]]:
    return [
        Column("scope", Text, primary_key=True),
        Column("tenant", Text, nullable=False),
        Column("project", Text),
        Column("epoch", Text, nullable=False),
        Column("content", Text, nullable=False),
    ]


policy_documents = Table(
    "policy_documents",
    metadata,
    Column("revision", Integer, primary_key=True, autoincrement=False),
    *_generation(),
    Column("body", Text, nullable=False),
)
policy_fences = Table("policy_fences", metadata, *_generation(), Column("revision", Integer, nullable=False))
leases = Table(
    "leases",
    metadata,
    Column("id", Text, primary_key=True),
    *_actor(),
    Column("expires", Double, nullable=False),
    Column("life", Double),
)
budget_holds = Table(
    "budget_holds",
    metadata,
    Column("id", Text, primary_key=True),
    *_actor(),
    Column("period", BigInteger, nullable=False),
    Column("amount", BigInteger, nullable=False),
    Column("expires", Double, nullable=False),
    Column("life", Double),
)
spending = Table(
    "spending",
    metadata,
    Column("period", BigInteger, primary_key=True, autoincrement=False),
    *_actor(primary_key=True),
    *(Column(name, BigInteger, nullable=False) for name in ("microdollars", "fetches", "size", "model_milliseconds")),
)
scope_ledgers = Table(
    "scope_ledgers",
    metadata,
    Column("scope", Text, primary_key=True),
    Column("period", BigInteger, primary_key=True, autoincrement=False),
    Column("microdollars", BigInteger, nullable=False),
)
server_jobs = Table(
    "server_jobs",
    metadata,
    Column("id", Text, primary_key=True),
    *_actor(),
    Column("kind", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("origin", Text, nullable=False),
    # Null once the job has ended, so that only active jobs are unique.
    Column("active_key", Text),
    Column("background", Boolean, nullable=False),
    Column("state", Text, nullable=False),
    Column("lease", Text),
    Column("work", Text),
    Column("title", Text, nullable=False, default=""),
    Column("message", Text, nullable=False, default=""),
    Column("notice", Text),
    Column("doubts", Text),
    Column("warnings", Text),
    Column("question", Text),
    *(Column(name, Integer, nullable=False, default=0) for name in ("done", "new", "missing", "setbacks")),
    Column("total", Integer),
    *(Column(name, Double, nullable=False) for name in ("created", "due", "served")),
    Column("ended", Double),
    # While it waits at a limit: a digest of the settings and the period under which it was refused.
    Column("refused_under", Text),
    UniqueConstraint("project", "subject", "active_key"),
    Index("server_jobs_by_state", "state", "due"),
    Index("server_jobs_by_origin", "origin", "state"),
)
# A user's "try now", until a worker that runs one of their jobs on the host takes it.
wanted_probes = Table(
    "wanted_probes",
    metadata,
    Column("subject", Text, primary_key=True),
    Column("host", Text, primary_key=True),
)
shared_pages = Table(
    "shared_pages",
    metadata,
    Column("key", Text, primary_key=True),
    Column("url", Text, nullable=False),
    Column("content_type", Text, nullable=False),
    Column("etag", Text),
    Column("last_modified", Text),
    Column("moved_permanently", Boolean, nullable=False),
    Column("fetched", Double, nullable=False, index=True),
    Column("fetched_for", Text, nullable=False),
    Column("body", LargeBinary, nullable=False),
)
# One project's own part in the traffic to a host.
site_use = Table(
    "site_use",
    metadata,
    Column("project", Text, primary_key=True),
    Column("host", Text, primary_key=True),
    Column("requests", BigInteger, nullable=False),
    Column("refusals", BigInteger, nullable=False),
    Column("last_request", Double),
    Column("history", Text, nullable=False),
)
