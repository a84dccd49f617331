"""Prices, budget periods, and whether there is room for one more lease or hold. Times are whole Unix seconds."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

from msgspec import Meta

from serialist.core.policy.document import Limits
from serialist.model.errors import Limit

LARGEST_COUNT = 10**9
Count = Annotated[int, Meta(ge=0, le=LARGEST_COUNT)]
Period = Literal["hour", "day", "week", "month"] | Annotated[int, Meta(gt=0, le=LARGEST_COUNT)]
SOON = 2
"""When to come back if only work under way is in the way."""
_SECONDS = {"hour": 3600, "day": 86400, "week": 7 * 86400}
_FIRST_MONDAY = 4 * 86400


@dataclass(frozen=True, slots=True)
class Prices:
    """In microdollars. Each charge is rounded up."""

    fetch: Count
    megabyte: Count
    model_second: Count

    def of_fetch(self, size: int) -> int:
        return self.fetch + -(-size * self.megabyte // 1_000_000)

    def of_model(self, milliseconds: int) -> int:
        return -(-milliseconds * self.model_second // 1000)


def period_at(period: Period, now: int) -> tuple[int, int]:
    """The start and end of the budget period, by the calendar in UTC. Weeks start on Monday."""
    if period == "month":
        first = datetime.fromtimestamp(now, UTC).replace(day=1, hour=0, minute=0, second=0)
        return int(first.timestamp()), int((first + timedelta(days=32)).replace(day=1).timestamp())
    length = period if isinstance(period, int) else _SECONDS[period]
    start = now - (now - (_FIRST_MONDAY if period == "week" else 0)) % length
    return start, start + length


@dataclass(frozen=True, slots=True)
class Balance:
    spent: int = 0
    held: int = 0


@dataclass(frozen=True, slots=True)
class Denial:
    limit: Limit
    used: int
    allowed: int
    retry_after: int
    needed: int = 1


def deny_lease(limits: Limits, in_flight: int) -> Denial | None:
    if in_flight < limits.max_in_flight_per_subject:
        return None
    return Denial("concurrency", in_flight, limits.max_in_flight_per_subject, SOON)


def deny_hold(limits: Limits, amount: int, subject: Balance, scope: Balance, period_left: int) -> Denial | None:
    """None if `amount` fits under both caps. Of two denials, the one that lasts longer."""
    caps: tuple[tuple[Limit, int | None, Balance], ...] = (
        ("subject_budget", limits.budget_limit_microdollars, subject),
        ("scope_budget", limits.namespace_budget_limit_microdollars, scope),
    )
    denials = []
    for limit, cap, balance in caps:
        used = balance.spent + balance.held
        # A cap of zero allows nothing, even where the work is free.
        if cap is not None and (cap == 0 or used + amount > cap):
            only_holds_bind = cap > 0 and balance.spent + amount <= cap
            wait = min(SOON, period_left) if only_holds_bind else period_left
            denials.append(Denial(limit, used, cap, max(wait, 1), amount))
    return max(denials, key=lambda denial: denial.retry_after, default=None)


def admits_token(limits: Limits, mint_epoch: int) -> bool:
    return mint_epoch >= limits.minimum_token_epoch
