"""Published revisions, and the fence of each scope."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import bindparam, delete, func, insert, select

from serialist.core.policy.document import PolicyError, Scope
from serialist.core.policy.fence import Fence, Generation
from serialist.core.policy.revision import Revision
from serialist.store.tables.server import policy_documents, policy_fences, policy_revisions
from serialist.store.transaction import Tx

_LATEST = select(policy_revisions).order_by(policy_revisions.c.number.desc()).limit(1)
_FENCES = select(policy_fences).where(
    (policy_fences.c.scope == bindparam("own")) | (policy_fences.c.scope == bindparam("tenants"))
)


@dataclass(frozen=True, slots=True)
class Publication:
    number: int
    published: float
    documents: int
    severity: str
    note: str


def latest(tx: Tx) -> Publication | None:
    row = tx.sql.execute(_LATEST).first()
    return Publication(*row) if row else None


def history(tx: Tx) -> list[Publication]:
    return [Publication(*row) for row in tx.sql.execute(select(policy_revisions).order_by(policy_revisions.c.number))]


def _generation(row: Any) -> Generation:
    scope, resource = Scope(row.tenant, row.project), f"The row for {row.scope} in revision {row.revision}"
    if scope.key != row.scope:
        raise PolicyError("damaged", resource, "scope", "differs from the row's ids")
    if not (row.epoch.isascii() and row.epoch.isdigit()):
        raise PolicyError("damaged", resource, "epoch", "is not a number")
    return Generation(scope, int(row.epoch), row.revision, row.content)


def _columns(generation: Generation) -> dict[str, object]:
    scope = generation.scope
    return {
        "scope": scope.key,
        "tenant": scope.tenant,
        "project": scope.project,
        "epoch": str(generation.epoch),
        "content": generation.content,
        "revision": generation.revision,
    }


def documents(tx: Tx, revision: int) -> list[tuple[Generation, str]]:
    """What each row says of its document, and the document's text."""
    rows = tx.sql.execute(select(policy_documents).where(policy_documents.c.revision == revision))
    return [(_generation(row), row.body) for row in rows]


def withdrawn(tx: Tx, current: int) -> list[tuple[Generation, str]]:
    """The last document of each scope that has none in the current revision."""
    own = policy_documents.c
    last = select(own.scope, func.max(own.revision).label("revision")).group_by(own.scope).subquery()
    query = select(policy_documents).join(last, (last.c.scope == own.scope) & (last.c.revision == own.revision))
    return [(_generation(row), row.body) for row in tx.sql.execute(query.where(own.revision < current))]


def add_revision(tx: Tx, publication: Publication, revision: Revision, fences: Iterable[Fence]) -> None:
    tx.sql.execute(insert(policy_revisions).values(asdict(publication)))
    for document in revision.documents.values():
        row = _columns(revision.generation(document)) | {"body": json.dumps(document.fields())}
        tx.sql.execute(insert(policy_documents).values(row))
    tx.sql.execute(delete(policy_fences))
    for each in fences:
        tx.sql.execute(insert(policy_fences).values(_columns(each.generation)))


def fence(tx: Tx, scope: Scope) -> Fence | None:
    """The scope's own fence, else its tenant's. None under server.toml's limits."""
    keys = {"own": scope.key, "tenants": Scope(scope.tenant).key}
    rows = {row.scope: row for row in tx.sql.execute(_FENCES, keys)}
    return next((Fence(_generation(rows[key])) for key in keys.values() if key in rows), None)
