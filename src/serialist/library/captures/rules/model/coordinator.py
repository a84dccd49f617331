"""Carries out what `ModelBudget` decides: runs and cancels model attempts, and sweeps the sites for suggestions."""

import logging
import threading
import time
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import assert_never

from serialist.core.rules.bounds import BOUNDS, Bounds
from serialist.core.rules.forms import SIDES, Seen, Side
from serialist.core.rules.model_budget import (
    Attach,
    Attempt,
    Ending,
    Fingerprint,
    Held,
    ModelBudget,
    Origin,
    Preempt,
    Refused,
    Start,
)
from serialist.core.rules.suggesting import suggest_builtin
from serialist.core.rules.verification import Suggestion
from serialist.library.captures.rules.model.proposer import ask_model
from serialist.library.captures.rules.model.system_load import Strain, strain
from serialist.library.captures.rules.saving import sites
from serialist.library.catalogue import rule_records
from serialist.library.catalogue.rule_records import Version
from serialist.library.catalogue.site_pages import own_pages
from serialist.library.context import Context
from serialist.model.errors import SerialistError
from serialist.model.urls import without_www
from serialist.store import dismissals, placements
from serialist.store.transaction import Tx

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A site's captured pages and rules at one moment."""

    site: str
    pages: tuple[Seen, ...]
    version: Version
    fingerprint: Fingerprint

    @property
    def untaught(self) -> tuple[Side, ...]:
        return tuple(side for side in SIDES if self.version.rules.side(side) is None)


@dataclass(slots=True)
class _Running:
    result: Future[Suggestion | None] = field(default_factory=Future)
    cancelled: threading.Event = field(default_factory=threading.Event)


class Coordinator:
    """Finds and holds the rule suggestions for one reader of an open library. Safe to call from any thread."""

    def __init__(self, bounds: Bounds = BOUNDS, sense: Callable[[], Strain] = strain) -> None:
        self._ledger = ModelBudget(bounds)
        self._sense = sense
        self._changed = threading.Condition()
        self._running: dict[Attempt, _Running] = {}
        self._sweeps: list[threading.Thread] = []
        self._swept: dict[str, Fingerprint] = {}
        self._why_none: dict[str, str] = {}

    def look(self, context: Context, site: str) -> Snapshot:
        """Reads a site, and forgets what was known of it if it changed."""
        with context.read() as tx:
            version = rule_records.current(tx, site)
            return Snapshot(site, own_pages(tx, site), version, self._observe(tx, site, version))

    def observe(self, context: Context, site: str) -> Fingerprint:
        with context.read() as tx:
            return self._observe(tx, site, rule_records.current(tx, site))

    def _observe(self, tx: Tx, site: str, version: Version) -> Fingerprint:
        fingerprint = Fingerprint(version.rules.mode, *placements.count_and_newest(tx, site), version.id)
        dismissed = dismissals.of_site(tx, site)
        with self._changed:
            self._ledger.observe(site, fingerprint)
            self._ledger.set_dismissed(site, (side for side in SIDES if side in dismissed))
        return fingerprint

    def held(self, site: str) -> Suggestion | None:
        with self._changed:
            return self._ledger.held(site)

    def why_none(self, site: str | None = None) -> list[str]:
        """Why the model's latest attempts, at this site or at any, gave nothing."""
        with self._changed:
            return sorted({why for each, why in self._why_none.copy().items() if why and site in (None, each)})

    def dismissed(self, site: str) -> frozenset[Side]:
        with self._changed:
            return self._ledger.dismissed(site)

    def set_dismissed(self, context: Context, site: str, sides: Iterable[Side]) -> None:
        with context.write() as tx:
            dismissals.put(tx, site, sides, context.now())
        self.observe(context, site)

    def built_in(self, snapshot: Snapshot, sides: Collection[Side]) -> Suggestion | None:
        """The held suggestion if it has all these sides to offer, or else the built-in proposer's."""
        held = self.held(snapshot.site)
        if held and all(map(held.side, sides)):
            return held
        found = suggest_builtin(snapshot.site, snapshot.pages, snapshot.version.rules, sides)
        if found:
            with self._changed:
                self._ledger.hold(snapshot.site, snapshot.fingerprint, found)
        return found or held

    def from_model(
        self, context: Context, snapshot: Snapshot, sides: Collection[Side], origin: Origin
    ) -> Future[Suggestion | None]:
        """Asks the model in a thread, if the budget allows. Returns a future at once, which nobody has to wait for."""
        answer: Suggestion | None = None
        while context.settings.model_url:
            felt = self._sense()
            with self._changed:
                self._feel(felt)
                decision = self._ledger.ask(snapshot.site, origin, time.monotonic())
                self._changed.notify_all()
                match decision:
                    case Held(suggestion):
                        answer = suggestion
                        break
                    case Refused(reason):
                        _log.info("The model was not asked: %s.", reason.replace("_", " "))
                        break
                    case Attach(attempt):
                        return self._running[attempt].result
                    case Start(attempt):
                        running = self._running[attempt] = _Running()
                        arguments = (context, snapshot, sides, attempt, running)
                        threading.Thread(target=self._attempt, args=arguments, daemon=True).start()
                        return running.result
                    case Preempt(attempt):
                        running = self._running[attempt]
                        running.cancelled.set()
                    case _:
                        assert_never(decision)
            wait([running.result])
        settled: Future[Suggestion | None] = Future()
        settled.set_result(answer)
        return settled

    def activate(self, context: Context) -> threading.Thread:
        """Starts a background sweep, which looks for a suggestion for each site that lacks a rule."""
        with self._changed:
            sweep = threading.Thread(target=self._sweep, args=(context, self._ledger.begin_sweep()), daemon=True)
            self._sweeps = [*(each for each in self._sweeps if each.is_alive()), sweep]
            sweep.start()
        return sweep

    def deactivate(self) -> None:
        """Stops the sweeps, and waits until they have let go of the library."""
        with self._changed:
            if attempt := self._ledger.deactivate():
                self._running[attempt].cancelled.set()
            self._changed.notify_all()
            sweeps = list(self._sweeps)
        for sweep in sweeps:
            sweep.join()

    def _feel(self, felt: Strain) -> None:
        self._ledger.is_saving_power, self._ledger.is_hot = felt.is_saving_power, felt.is_hot
        if felt.is_short_of_memory:
            self._ledger.relieve_memory()
            self._swept.clear()

    def _attempt(
        self, context: Context, snapshot: Snapshot, sides: Collection[Side], attempt: Attempt, running: _Running
    ) -> None:
        ending: Ending = "cancelled"
        found = failure = None
        started = time.monotonic()
        try:
            rules, bounds = snapshot.version.rules, self._ledger.bounds
            ending, reply = ask_model(context, snapshot.site, snapshot.pages, rules, sides, bounds, running.cancelled)
            found, self._why_none[snapshot.site] = (None, reply) if isinstance(reply, str) else (reply, "")
            if self.observe(context, snapshot.site) != snapshot.fingerprint:
                ending = "cancelled"
        except Exception as error:  # handed to whoever waits, since this thread has no caller
            ending, failure = "cancelled", error
        with self._changed:
            self._ledger.end(attempt, ending, time.monotonic() - started, found)
            del self._running[attempt]
            if failure:
                running.result.set_exception(failure)
            else:
                running.result.set_result(self._ledger.held(snapshot.site))
            self._changed.notify_all()

    def _sweep(self, context: Context, token: int) -> None:
        def state() -> str:
            with self._changed:
                return self._ledger.sweep_state(token)

        try:
            felt = self._sense()
            with self._changed:
                self._feel(felt)
                self._changed.wait_for(lambda: state() != "queued")
            for entry in sites(context) if state() != "stopped" else ():
                if state() == "stopped":
                    break
                if entry.captures and entry.rules.mode == "serials" and None in map(entry.rules.side, SIDES):
                    self._sweep_site(context, without_www(entry.host), state)
        except SerialistError as error:
            _log.info("The sweep ended early: %s", error)
        finally:
            with self._changed:
                self._ledger.end_sweep(token)
                self._changed.notify_all()

    def _sweep_site(self, context: Context, site: str, state: Callable[[], str]) -> None:
        fingerprint = self.observe(context, site)
        may_ask = bool(context.settings.model_url) and state() == "running"
        is_new = self._swept.get(site) != fingerprint
        if self.held(site) or not (is_new or may_ask):
            return
        snapshot = self.look(context, site)
        self._swept[site] = fingerprint
        if not (is_new and self.built_in(snapshot, snapshot.untaught)) and may_ask and state() == "running":
            result = self.from_model(context, snapshot, snapshot.untaught, "background")
            with self._changed:
                self._changed.wait_for(lambda: result.done() or state() == "stopped")


def coordinator_of(context: Context) -> Coordinator:
    return context.kept(Coordinator, context.actor.project, context.actor.user)
