"""A lease in the hands of a live process, which renews it and its holds until the work is over."""

import threading
import time
from contextlib import suppress

from serialist.library import server_log
from serialist.library.context import Context
from serialist.library.policy import budgets
from serialist.library.policy.budgets import Grant, Hold
from serialist.model.accounts import Charge
from serialist.model.errors import FencedError, StorageError
from serialist.store.server import ledger, locks
from serialist.store.transaction import Tx

_TICK = 0.25
_LAST_WAIT = 20


class Lease:
    def __init__(self, context: Context, grant: Grant) -> None:
        self.grant = grant
        self._context = context
        self._holds: dict[Hold, Charge | None] = {}
        """Open holds. One with a charge is waiting for the database to come back."""
        self._changed = threading.Condition()
        self._released = threading.Event()
        self._keeper = threading.Thread(target=self._keep, name="lease", daemon=True)
        self._keeper.start()

    @classmethod
    def take(cls, context: Context) -> "Lease":
        with context.database.write(context.actor) as tx:
            grant = budgets.take_lease(tx, context, context.actor)
        return cls(context, grant)

    def check(self, tx: Tx) -> None:
        """The fence for a write. Outrun by a publication, the lease adopts it and asks again."""
        try:
            budgets.check(tx, self._context, self.grant)
        except FencedError as refusal:
            if refusal.reason not in ("stale", "other_scope"):
                raise
            self.grant = budgets.adopt(tx, self._context, self.grant)
            budgets.check(tx, self._context, self.grant)

    def reserve(self, amount: int) -> Hold:
        with self._context.database.write(self._context.actor) as tx:
            hold = budgets.reserve(tx, self._context, self.grant, amount)
        with self._changed:
            self._holds[hold] = None
        return hold

    def settle(self, hold: Hold, cost: Charge) -> None:
        """Never raises: while the database is away, the charge is kept and tried again."""
        try:
            with self._context.database.write(self._context.actor) as tx:
                budgets.settle(tx, self._context, hold, cost)
        except FencedError as refusal:
            server_log.event("settlement_refused", lease=self.grant.id, reason=refusal.reason)
        except StorageError:
            with self._changed:
                self._holds[hold] = cost
            return
        with self._changed:
            self._holds.pop(hold, None)
            self._changed.notify_all()

    def finish_settling(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._holds, _LAST_WAIT)

    def release(self) -> None:
        """What can't be handed back now expires."""
        self.finish_settling()
        self._released.set()
        self._keeper.join()
        with suppress(StorageError), self._context.database.write(self._context.actor) as tx:
            ledger.drop_lease(tx, self.grant.id)

    def _keep(self) -> None:
        renewed = time.monotonic()
        while not self._released.wait(_TICK):
            with self._changed:
                holds = dict(self._holds)
            if time.monotonic() + _TICK - renewed >= min([self.grant.life, *(hold.life for hold in holds)]) / 3:
                with suppress(StorageError):
                    self._renew(list(holds))
                    renewed = time.monotonic()
            for hold, cost in holds.items():
                if cost is not None:
                    self.settle(hold, cost)

    def _renew(self, holds: list[Hold]) -> None:
        with self._context.database.write(self._context.actor) as tx:
            # Under the tenant's lock, so that nothing is renewed which an admission has just counted as expired.
            now = locks.lock_tenant(tx, self.grant.actor.tenant)
            ledger.renew_lease(tx, self.grant.id, now, self.grant.life)
            for life in {hold.life for hold in holds}:
                ledger.renew_holds(tx, [hold.id for hold in holds if hold.life == life], now, life)
