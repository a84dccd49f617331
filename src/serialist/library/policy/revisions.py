"""Publishing policy, and reading the policy in force."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from serialist.core.policy.admission import period_at
from serialist.core.policy.document import PolicyDocument, PolicyError, Scope, parse_stored
from serialist.core.policy.fence import Fence, Generation
from serialist.core.policy.revision import Change, Revision, changes, overall, revision_of
from serialist.core.policy.transitions import CLASS_OF, Class, Transition
from serialist.library.context import Context
from serialist.library.policy import server_config
from serialist.library.policy.policy_files import decode_json, read_documents
from serialist.model.actor import Actor
from serialist.model.errors import NotFoundError, StorageError
from serialist.model.text import storable
from serialist.store.server import accounts, jobs, ledger, locks, policies
from serialist.store.server.policies import Publication
from serialist.store.transaction import Tx

_NONE_YET = Revision(0, {})


class _LastLoaded:
    pair: tuple[Publication | None, Revision] = (None, _NONE_YET)


@dataclass(frozen=True, slots=True)
class Plan:
    changes: list[Change]
    severity: Class
    revision: int
    """The revision in force afterwards."""
    published: bool = False


def _parsed(rows: Iterable[tuple[Generation, str]]) -> list[tuple[str, PolicyDocument]]:
    found = []
    for row, body in rows:
        resource = f"The document for {row.scope.key} in revision {row.revision}"
        found.append((resource, parse_stored(decode_json(body, resource), resource, row.scope, row.epoch, row.content)))
    return found


def _load(tx: Tx, publication: Publication) -> Revision:
    documents = _parsed(policies.documents(tx, publication.number))
    if len(documents) != publication.documents:
        problem = f"should be {publication.documents}, but {len(documents)} are stored"
        raise PolicyError("damaged", f"Revision {publication.number}", "documents", problem)
    return revision_of(publication.number, documents)


def current(tx: Tx, context: Context) -> Revision:
    """The latest revision. Every admission asks, which is how a running process adopts a new one."""
    publication, last = policies.latest(tx), context.kept(_LastLoaded)
    known, revision = last.pair
    if publication != known:
        try:
            revision = _NONE_YET if publication is None else _load(tx, publication)
        except PolicyError as error:
            raise StorageError(f"The server's policy can't be read ({error.kind}). Tell its operator.") from error
        last.pair = publication, revision
    return revision


def scope_of(actor: Actor) -> Scope:
    return Scope(actor.tenant, actor.project)


def governing(tx: Tx, context: Context, actor: Actor) -> PolicyDocument:
    return current(tx, context).governing(scope_of(actor), server_config.of(context).limits)


def history(context: Context) -> list[Publication]:
    server_config.of(context)
    with context.read() as tx:
        return policies.history(tx)


def show(context: Context, number: int | None = None) -> Revision:
    """A revision as it is stored now; by default the latest."""
    matching = [each for each in history(context) if number in (None, each.number)]
    if not matching and number:
        raise NotFoundError(f"There is no revision {number}. See `serialist policy history`.")
    with context.read() as tx:
        return _load(tx, matching[-1]) if matching else _NONE_YET


def publish(
    context: Context, paths: Iterable[Path], *, note: str = "", dry_run: bool = False, migrate: bool = False
) -> Plan:
    """Makes these documents the whole policy, or changes nothing. `migrate` reconciles the ledgers as well."""
    settings = server_config.of(context)
    documents = list(read_documents(paths))
    with context.database.write(context.actor) as tx:
        now = locks.lock_policy(tx)
        period = period_at(settings.budget_period, int(now))[0]
        _require_scopes(tx, documents)
        number, old = _last_intact(tx)
        new = revision_of(number + 1, documents)
        withdrawn = {each.scope: each for _, each in _parsed(policies.withdrawn(tx, number))}
        compared = changes(old, new, settings.limits, withdrawn)
        found = [
            _fence_refusal(tx, new, each) or _without_needless_migration(tx, each, period, now) for each in compared
        ]
        severity = overall(found).severity
        is_unchanged = old.number == number and old.documents == new.documents
        if dry_run or severity == "refused" or (severity == "migration-required" and not migrate):
            return Plan(found, severity, number)
        if not is_unchanged:
            publication = Publication(new.number, now, len(documents), severity, storable(note))
            policies.add_revision(
                tx, publication, new, [Fence(new.generation(each)) for each in new.documents.values()]
            )
            jobs.wake(tx, now)
        if migrate or old.documents.keys() != new.documents.keys():
            _reconcile(tx, new, period, now)
        return Plan(found, severity, number if is_unchanged else new.number, published=not is_unchanged)


def reconcile(context: Context) -> int:
    """Rebuilds each capped scope's total from what its subjects spent. Returns how many there are."""
    settings = server_config.of(context)
    with context.database.write(context.actor) as tx:
        now = locks.lock_policy(tx)
        return _reconcile(tx, current(tx, context), period_at(settings.budget_period, int(now))[0], now)


def _reconcile(tx: Tx, revision: Revision, period: int, now: float) -> int:
    ledger.sweep(tx, now)
    ledger.close_scope_totals(tx)
    capped = [
        each for each in revision.documents.values() if each.limits.namespace_budget_limit_microdollars is not None
    ]
    for document in capped:
        ledger.scope_total(tx, document.scope, period)
    return len(capped)


def _require_scopes(tx: Tx, documents: list[tuple[str, PolicyDocument]]) -> None:
    for resource, document in documents:
        scope = document.scope
        if accounts.tenant(tx, scope.tenant) is None:
            raise PolicyError("damaged", resource, "tenant_id", "is not in `serialist admin list`")
        if scope.project and accounts.project(tx, scope.tenant, scope.project) is None:
            raise PolicyError("damaged", resource, "project_id", "is not one of that tenant's projects")


def _last_intact(tx: Tx) -> tuple[int, Revision]:
    """The latest number, and the latest revision that is not damaged: publishing is how damage is mended."""
    publications = policies.history(tx)
    number = publications[-1].number if publications else 0
    for publication in reversed(publications):
        try:
            return number, _load(tx, publication)
        except PolicyError as error:
            if error.kind == "incompatible":
                raise
    return number, _NONE_YET


def _fence_refusal(tx: Tx, revision: Revision, change: Change) -> Change | None:
    """The fence remembers its epoch even where the document that set it is damaged."""
    fence = policies.fence(tx, change.scope)
    reasons = {"stale": "epoch_regressed", "forked": "epoch_not_advanced"}
    adopted = fence and change.after and fence.adopt(revision.generation(change.after))
    if isinstance(adopted, str) and adopted in reasons:
        return replace(change, transition=Transition((reasons[adopted],)))
    return None


def _without_needless_migration(tx: Tx, change: Change, period: int, now: float) -> Change:
    """A first document has no ledger to reconcile while nothing is spent or held in its scope."""
    if change.before or change.transition.severity != "migration-required":
        return change
    if ledger.spent(tx, change.scope, None, period).microdollars or ledger.held(tx, change.scope, None, period, now):
        return change
    reasons = tuple(each for each in change.transition.reasons if CLASS_OF[each] != "migration-required")
    return replace(change, transition=Transition(reasons))
