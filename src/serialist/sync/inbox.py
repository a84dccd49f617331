"""Reads and authenticates what the other devices have left. Nothing is applied here."""

from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec

from serialist.core.epochs.cuts import Dot, includes
from serialist.model.sync import StoredEnvelope
from serialist.sync.files import Name
from serialist.sync.keys import is_signed_by
from serialist.sync.messages import Card, Envelope, Farewell, Parcel, Report, Request
from serialist.sync.remote_files import RemoteFiles
from serialist.sync.replica import decode_envelope
from serialist.sync.state import State


class Arrival(NamedTuple):
    source: Name
    envelope: Envelope
    stored: StoredEnvelope


@dataclass(slots=True)
class Inbox:
    evicted: bool = False
    reports: dict[str, tuple[int, Report]] = field(default_factory=dict)
    """Each member's latest, with its number."""
    arrivals: dict[Dot, list[Arrival]] = field(default_factory=dict)
    requests: list[tuple[Name, Request]] = field(default_factory=list)


def collect(remote: RemoteFiles, state: State) -> Inbox:
    ledger = state.membership()
    inbox = Inbox(evicted=is_evicted(remote, state.station, [state.cards[each] for each in ledger.survivors]))
    if inbox.evicted:
        return inbox
    for member, card in state.cards.items():
        if member != state.station and member not in ledger.departing:
            _collect_report(remote, state, card, inbox)
    for name in remote.names("parcel"):
        known = name.publisher in state.cards and name.subject in state.cards
        if known and name.subject != state.station and not includes(ledger.delivered, Dot(name.subject, name.last)):
            _collect_parcel(remote, state, name, inbox)
    for name in remote.names("request"):
        issued = state.issued.get(name.subject)
        if issued and all(card.id != name.publisher for card in issued.askers):
            request = remote.open(name, Request, lambda request: request.card)
            if request:
                inbox.requests.append((name, request))
    return inbox


def is_evicted(remote: RemoteFiles, station: str, members: list[Card]) -> bool:
    return any(
        remote.open(name, Farewell, card) == Farewell(station)
        for card in members
        for name in remote.names("farewell", publisher=card.id, subject=station)
    )


def _collect_report(remote: RemoteFiles, state: State, card: Card, inbox: Inbox) -> None:
    heard = state.heard.get(card.id, (0, 0))[0]
    for name in reversed(remote.names("report", publisher=card.id)):
        if name.first >= heard and (report := remote.open(name, Report, card)):
            inbox.reports[card.id] = name.first, report
            return


def _collect_parcel(remote: RemoteFiles, state: State, name: Name, inbox: Inbox) -> None:
    parcel = remote.open(name, Parcel, state.cards[name.publisher])
    for stored in parcel.envelopes if parcel else ():
        dot = Dot(name.subject, stored.counter)
        if includes(state.membership().delivered, dot):
            continue
        try:
            envelope = decode_envelope(stored.body)
        except msgspec.DecodeError:
            envelope = None
        signed = is_signed_by(state.cards[name.subject], stored.signature, b"envelope", stored.body)
        if envelope is None or not signed or (envelope.dot, stored.station) != (dot, dot.station):
            remote.refuse(name, "it holds changes that their device did not sign", needed=True)
            return
        inbox.arrivals.setdefault(dot, []).append(Arrival(name, envelope, stored))
