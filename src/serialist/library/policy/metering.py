"""What one request to a site, or one call to a model, may cost and did cost."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from serialist.library.context import Context
from serialist.library.policy import server_config
from serialist.library.policy.budgets import Hold
from serialist.library.policy.leases import Lease
from serialist.model.accounts import Charge
from serialist.model.errors import FencedError, StoreUnavailableError

Settle = Callable[[Charge], None]


class Meter:
    """Reserves under the lease that it was given, or else under one that it takes when first needed."""

    def __init__(self, context: Context, lease: Lease | None = None) -> None:
        self._context = context
        self._lease = lease
        self._owns_lease = lease is None
        self._taking = threading.Lock()

    def reserve(self, amount: int) -> Settle:
        try:
            lease, hold = self._hold(amount)
        except StoreUnavailableError:
            if server_config.of(self._context).on_unavailable == "deny":
                raise
            return lambda cost: None
        return lambda cost: lease.settle(hold, cost)

    def _hold(self, amount: int) -> tuple[Lease, Hold]:
        with self._taking:
            if self._lease is not None:
                try:
                    return self._lease, self._lease.reserve(amount)
                except FencedError:
                    if not self._owns_lease:
                        raise
                    self.close()
            self._lease = Lease.take(self._context)
            return self._lease, self._lease.reserve(amount)

    def close(self) -> None:
        if self._owns_lease and self._lease:
            lease, self._lease = self._lease, None
            lease.release()


@contextmanager
def model_call(context: Context, timeout_seconds: float) -> Iterator[None]:
    """Reserves the price of the whole time-out, and charges for the time used."""
    prices = server_config.of(context).prices
    meter = Meter(context)
    try:
        settle = meter.reserve(prices.of_model(math.ceil(timeout_seconds * 1000)))
        started = time.monotonic()
        try:
            yield
        finally:
            used = math.ceil((time.monotonic() - started) * 1000)
            settle(Charge(prices.of_model(used), model_milliseconds=used))
    finally:
        meter.close()
