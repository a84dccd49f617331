"""Admission and settlement. Each function works inside its caller's transaction, and passes the fence there."""

import uuid
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from serialist.core.policy.admission import Balance, Denial, deny_hold, deny_lease, period_at
from serialist.core.policy.document import PolicyDocument, Scope
from serialist.core.policy.fence import Fence, Generation
from serialist.core.policy.revision import BOOTSTRAP_EPOCH
from serialist.library.context import Context
from serialist.library.policy import revisions, server_config
from serialist.model.accounts import Charge
from serialist.model.actor import Actor
from serialist.model.errors import FencedError, OverLimitError
from serialist.model.ids import id_from
from serialist.model.network.fetching import MAX_PAGE_BYTES
from serialist.store.server import ledger, locks, policies
from serialist.store.transaction import Tx

_LONGEST_LIFE = 14 * 86400
"""Policy may name any 64-bit number of seconds, which no timer takes."""
_LARGEST_SUM = 2**62


@dataclass(frozen=True, slots=True)
class Grant:
    """A lease, on the terms under which it was given."""

    id: str
    actor: Actor
    generation: Generation
    life: int


@dataclass(frozen=True, slots=True)
class Hold:
    id: str
    actor: Actor
    generation: Generation
    life: int
    period: int
    amount: int


def dollars(microdollars: int) -> str:
    whole, part = divmod(microdollars, 1_000_000)
    return f"${whole:,}." + f"{part:06}".rstrip("0").ljust(2, "0")


def _refuse(denial: Denial | None, now: float) -> None:
    if denial is None:
        return
    when = datetime.fromtimestamp(now + denial.retry_after, UTC)
    back = f"in {denial.retry_after} s" if denial.retry_after < 120 else f"at {when:%Y-%m-%d %H:%M} UTC"
    if denial.limit == "concurrency":
        reason = f"You have {denial.used} of {denial.allowed} jobs running (max_in_flight_per_subject)"
    else:
        whose = "Your budget" if denial.limit == "subject_budget" else "The shared budget"
        amounts = f"{dollars(denial.used)} of {dollars(denial.allowed)} is used"
        reason = f"{whose} has no room: {amounts}, and the next step may cost {dollars(denial.needed)}"
    raise OverLimitError(
        f"{reason}. Come back {back}.",
        limit=denial.limit,
        used=denial.used,
        allowed=denial.allowed,
        retry_after=denial.retry_after,
    )


def terms_digest(context: Context, now: float) -> str:
    """A digest of all that a refusal rests on, besides the published policy and the ledger."""
    config = server_config.of(context)
    return id_from(repr((config.limits, config.prices, period_at(config.budget_period, int(now)))))


def _fence(tx: Tx, context: Context, actor: Actor) -> Fence:
    if stored := policies.fence(tx, revisions.scope_of(actor)):
        return stored
    scope, limits = Scope(actor.tenant), server_config.of(context).limits
    return Fence(Generation(scope, BOOTSTRAP_EPOCH, 0, PolicyDocument(scope, BOOTSTRAP_EPOCH, limits).content))


def _terms(tx: Tx, context: Context, actor: Actor) -> tuple[PolicyDocument, Generation]:
    revision = revisions.current(tx, context)
    document = revision.governing(revisions.scope_of(actor), server_config.of(context).limits)
    generation = revision.generation(document)
    if refusal := _fence(tx, context, actor).refusal(generation):
        raise FencedError(refusal)
    return document, generation


def _require_room(tx: Tx, context: Context, actor: Actor, document: PolicyDocument, amount: int, now: float) -> int:
    period, end = period_at(server_config.of(context).budget_period, int(now))
    scope, limits = document.scope, document.limits
    spent = ledger.spent(tx, scope, actor.user, period).microdollars
    own, shared = Balance(spent, ledger.held(tx, scope, actor.user, period, now)), Balance()
    if limits.namespace_budget_limit_microdollars is not None:
        shared = Balance(ledger.scope_total(tx, scope, period), ledger.held(tx, scope, None, period, now))
    limits = replace(limits, budget_limit_microdollars=min(limits.budget_limit_microdollars, _LARGEST_SUM))
    _refuse(deny_hold(limits, amount, own, shared, end - int(now)), now)
    return period


def forecast(tx: Tx, context: Context, actor: Actor) -> None:
    """Raises the refusal that a new job would meet now. It takes nothing."""
    now = locks.lock_tenant(tx, actor.tenant)
    document, _ = _terms(tx, context, actor)
    _require_room(tx, context, actor, document, server_config.of(context).prices.of_fetch(MAX_PAGE_BYTES), now)
    _refuse(deny_lease(document.limits, ledger.in_flight(tx, document.scope, actor.user, now)), now)


def take_lease(tx: Tx, context: Context, actor: Actor) -> Grant:
    now = locks.lock_tenant(tx, actor.tenant)
    document, generation = _terms(tx, context, actor)
    _refuse(deny_lease(document.limits, ledger.in_flight(tx, document.scope, actor.user, now)), now)
    grant = Grant(uuid.uuid4().hex, actor, generation, min(document.limits.lease_ttl_seconds, _LONGEST_LIFE))
    ledger.add_lease(tx, grant.id, actor, now, grant.life)
    return grant


def _life_left(tx: Tx, grant: Grant, now: float) -> float:
    expires = ledger.pin_lease(tx, grant.id)
    if expires is None or expires <= now:
        raise FencedError("lease_ended")
    return expires - now


def check(tx: Tx, context: Context, grant: Grant) -> None:
    """Lets this transaction write only under a live lease and the generation in force."""
    # A process that is stopped in mid-transaction must not be able to commit once its lease is over.
    locks.end_if_idle(tx, _life_left(tx, grant, locks.now(tx)))
    if refusal := _fence(tx, context, grant.actor).refusal(grant.generation):
        raise FencedError(refusal)


def adopt(tx: Tx, context: Context, grant: Grant) -> Grant:
    """The same lease, with its old life, under the revision in force."""
    return replace(grant, generation=_terms(tx, context, grant.actor)[1])


def reserve(tx: Tx, context: Context, grant: Grant, amount: int) -> Hold:
    """Each hold is a new admission, so the latest policy binds it, whenever the lease was given."""
    actor = grant.actor
    now = locks.lock_tenant(tx, actor.tenant)
    _life_left(tx, grant, now)
    document, generation = _terms(tx, context, actor)
    if Fence(generation).refusal(grant.generation) == "forked":
        raise FencedError("forked")
    period = _require_room(tx, context, actor, document, amount, now)
    life = min(document.limits.reservation_ttl_seconds, _LONGEST_LIFE)
    hold = Hold(uuid.uuid4().hex, actor, generation, life, period, amount)
    ledger.add_hold(tx, hold.id, actor, period, amount, now, life)
    return hold


def settle(tx: Tx, context: Context, hold: Hold, cost: Charge) -> None:
    """Turns a hold into spending, once, and never for more than was held. An older generation is honoured."""
    now = locks.lock_tenant(tx, hold.actor.tenant)
    fence = _fence(tx, context, hold.actor)
    if fence.refusal(hold.generation) == "forked":
        raise FencedError("forked")
    if not ledger.take_hold(tx, hold.id, now):
        raise FencedError("hold_ended")
    cost = replace(cost, microdollars=min(cost.microdollars, hold.amount))
    ledger.charge(tx, hold.actor, fence.generation.scope, hold.period, cost)
