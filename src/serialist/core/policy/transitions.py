"""What a change from one document to another means for work under way."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from serialist.core.policy.document import Limits, PolicyDocument

Class = Literal["live", "drain", "migration-required", "refused"]
_MILDEST_FIRST: tuple[Class, ...] = ("live", "drain", "migration-required", "refused")

CLASS_OF: dict[str, Class] = {
    "scope_changed": "refused",
    "epoch_regressed": "refused",
    "epoch_not_advanced": "refused",
    "republished": "live",
    "budget_raised": "live",
    "budget_lowered": "drain",
    "scope_cap_enabled": "migration-required",
    "scope_cap_disabled": "migration-required",
    "scope_cap_raised": "live",
    "scope_cap_lowered": "drain",
    "reservation_ttl_extended": "live",
    "reservation_ttl_shortened": "drain",
    "concurrency_raised": "live",
    "concurrency_lowered": "drain",
    "lease_ttl_extended": "live",
    "lease_ttl_shortened": "drain",
    "token_floor_raised": "live",
    "token_floor_lowered": "refused",
    # Between revisions only: a project's spending moves into or out of a capped scope.
    "ledger_moved": "migration-required",
}


@dataclass(frozen=True, slots=True)
class Transition:
    reasons: tuple[str, ...] = ()

    @property
    def severity(self) -> Class:
        """The worst class among the reasons."""
        return max((CLASS_OF[reason] for reason in self.reasons), key=_MILDEST_FIRST.index, default="live")


def compare(old: PolicyDocument, new: PolicyDocument) -> Transition:
    if old.scope != new.scope:
        return Transition(("scope_changed",))
    if new.epoch < old.epoch:
        return Transition(("epoch_regressed",))
    if new.epoch == old.epoch:
        return Transition(() if new.content == old.content else ("epoch_not_advanced",))
    if new.content == old.content:
        return Transition(("republished",))
    return Transition(tuple(changed_limits(old.limits, new.limits)))


def changed_limits(old: Limits, new: Limits) -> Iterator[str]:
    yield from _moved("budget", old.budget_limit_microdollars, new.budget_limit_microdollars)
    old_cap, new_cap = old.namespace_budget_limit_microdollars, new.namespace_budget_limit_microdollars
    if old_cap is not None and new_cap is not None:
        yield from _moved("scope_cap", old_cap, new_cap)
    elif old_cap != new_cap:
        yield "scope_cap_enabled" if old_cap is None else "scope_cap_disabled"
    longer = ("extended", "shortened")
    yield from _moved("reservation_ttl", old.reservation_ttl_seconds, new.reservation_ttl_seconds, longer)
    yield from _moved("concurrency", old.max_in_flight_per_subject, new.max_in_flight_per_subject)
    yield from _moved("lease_ttl", old.lease_ttl_seconds, new.lease_ttl_seconds, longer)
    yield from _moved("token_floor", old.minimum_token_epoch, new.minimum_token_epoch)


def _moved(name: str, old: int, new: int, words: tuple[str, str] = ("raised", "lowered")) -> Iterator[str]:
    if old != new:
        yield f"{name}_{words[0] if new > old else words[1]}"
