"""One fetcher's place in the library's queues for hosts and origins."""

import os
import socket
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import Path

from serialist.core.frontier.records import as_of
from serialist.model.actor import OWNER
from serialist.model.clocks import is_ahead
from serialist.model.errors import StorageError
from serialist.model.network.site_limits import LEASE_SECONDS, Changes, Standing
from serialist.store import frontier
from serialist.store.database import Database
from serialist.store.frontier import FetcherRow
from serialist.store.server import locks
from serialist.store.transaction import Tx


class StoredLimits:
    def __init__(self, database: Database, now: Callable[[], float] | None = None, machine: str | None = None) -> None:
        """Without `now`, leases go by the database's clock, which is the same for every machine."""
        self._database = database
        self._clock = now
        self._machine = machine or _this_machine()
        self._id = uuid.uuid4().hex
        self._has_joined = False
        self._has_left = False
        self._awaited: set[str] = set()
        self._one_at_a_time = threading.Lock()

    def exchange(self, changes: Changes) -> Standing:
        with self._one_at_a_time:
            if self._has_left:
                return Standing()
            awaited, standing = self._awaited, None
            if not changes:
                with self._database.read(OWNER) as tx:
                    present = frontier.all_fetchers(tx)
                    if self._is_among(present) and self._are_in_order(tx, present):
                        standing = self._standing(tx, awaited, is_alone=len(present) == 1, evicted=False)
            if standing is None:
                with self._write() as tx:
                    is_alone, evicted = self._apply(tx, changes)
                    awaited = (set() if evicted else awaited.difference(changes.releases)).union(changes.claims)
                    standing = self._standing(tx, awaited, is_alone=is_alone, evicted=evicted)
                self._has_joined = True
            standing = self._with_right_times(standing)
            self._awaited = awaited.difference(standing.granted)
            return standing

    def leave(self, changes: Changes) -> None:
        with self._one_at_a_time:
            self._has_left = True
            if self._has_joined:
                with self._write() as tx:
                    if self._is_among(frontier.all_fetchers(tx)):
                        frontier.save_limits(tx, changes.limits)
                    frontier.save_rules(tx, changes.rules)
                    frontier.remove_fetcher(tx, self._id)

    def _write(self) -> AbstractContextManager[Tx]:
        return self._database.write(OWNER, lock="frontier", durable=False)

    def _with_right_times(self, standing: Standing) -> Standing:
        """One record from a fast clock has them all set back, so that their pauses run together, and only once."""
        now = time.time()
        if all(as_of(record, now) == record for record in filter(None, standing.granted.values())):
            return standing
        # The exchange itself is done, so it must not seem to have failed. The next turn tries again.
        with suppress(StorageError), self._write() as tx:
            pairs = ((record, as_of(record, time.time())) for record in frontier.limits(tx).values())
            frontier.save_limits(tx, [right for stored, right in pairs if right != stored])
        return replace(standing, granted={key: each and as_of(each, now) for key, each in standing.granted.items()})

    def _apply(self, tx: Tx, changes: Changes) -> tuple[bool, bool]:
        """Whether we are the only fetcher, and whether our lease had been ended."""
        present, now = frontier.all_fetchers(tx), self._now(tx)
        lease_ends = now + LEASE_SECONDS
        for fetcher in self._dead_among(present, now):
            frontier.remove_fetcher(tx, fetcher.id)
            present.remove(fetcher)
        for fetcher in present:
            if is_ahead(fetcher.lease_ends, lease_ends):
                frontier.register(tx, fetcher._replace(lease_ends=lease_ends))
        is_present = self._is_among(present)
        is_alone = all(fetcher.id == self._id for fetcher in present)
        if not any(each.id == self._id and each.lease_ends > lease_ends - 1 for each in present):
            frontier.register(tx, FetcherRow(self._id, self._machine, os.getpid(), lease_ends))
        if is_present:  # otherwise others have had our turns, and know better by now
            frontier.save_limits(tx, changes.limits)
        frontier.save_rules(tx, changes.rules)
        frontier.release(tx, self._id, changes.releases)
        frontier.claim(tx, self._id, changes.claims, is_alone=is_alone)
        return is_alone, self._has_joined and not is_present

    def _standing(self, tx: Tx, awaited: set[str], *, is_alone: bool, evicted: bool) -> Standing:
        behind, ahead = (set(), set()) if is_alone else frontier.rivalries(tx, self._id)
        granted = sorted(awaited - behind)
        records = frontier.limits(tx, granted)
        hosts = [key.removeprefix("host:") for key in granted if key.startswith("host:")]
        # A copy from the future has no known age, so it is fetched again.
        rules = [each for each in frontier.rules(tx, hosts) if not is_ahead(each.at, self._now(tx))]
        return Standing({key: records.get(key) for key in granted}, rules, frozenset(ahead - behind), evicted)

    def _is_among(self, fetchers: list[FetcherRow]) -> bool:
        return any(fetcher.id == self._id for fetcher in fetchers)

    def _now(self, tx: Tx) -> float:
        return self._clock() if self._clock else locks.now(tx)

    def _are_in_order(self, tx: Tx, fetchers: list[FetcherRow]) -> bool:
        """None has died, and no lease was given by a fast clock."""
        now = self._now(tx)
        is_overlong = any(is_ahead(each.lease_ends, now + LEASE_SECONDS) for each in fetchers)
        return not (is_overlong or self._dead_among(fetchers, now))

    def _dead_among(self, fetchers: list[FetcherRow], now: float) -> list[FetcherRow]:
        return [
            fetcher
            for fetcher in fetchers
            if fetcher.id != self._id
            and (fetcher.lease_ends <= now or (fetcher.machine == self._machine and _has_died(fetcher.pid)))
        ]


def _this_machine() -> str:
    """Process ids mean something only within one machine, and one container on it."""
    namespace = ""
    with suppress(OSError):
        namespace = str(Path("/proc/self/ns/pid").readlink())
    return f"{socket.gethostname()} {namespace}".strip()


def _has_died(pid: int) -> bool:
    """Whether the process is gone. If its id has been given to another since, the lease still ends."""
    import psutil  # Heavy: needed only when another process is fetching.

    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
    except psutil.Error:
        return False
