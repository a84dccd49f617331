"""One device's part in a group. No transaction is open while the transport is in use."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

from serialist.core.epochs import membership
from serialist.model.errors import InputError
from serialist.model.sync import DetachedError, Exchange, Parting, SetAside, TransportError
from serialist.sync import clone_detection, joining, outbox
from serialist.sync import state as states
from serialist.sync.apply_inbox import InboxApplier
from serialist.sync.entries import Disk
from serialist.sync.files import ARCHIVE_KINDS, Name, lock
from serialist.sync.inbox import Inbox, collect
from serialist.sync.invitations import Invitation
from serialist.sync.keys import Keys
from serialist.sync.messages import Request
from serialist.sync.remote_files import RemoteFiles
from serialist.sync.replica import Replica
from serialist.sync.state import FORMAT, Application, Issued, State
from serialist.sync.transport import Transport

_LISTED_AT_MOST = 200


@dataclass(frozen=True, slots=True)
class Station:
    """Calls on one library must not overlap. Local edits may be recorded at any time."""

    transaction: Callable[[], AbstractContextManager[Disk]]
    transport: Transport
    keys: Keys
    clock: Callable[[], float]
    keep: int = 8

    def found(self, group: str, name: str) -> None:
        """Starts a group, with all that the library holds. An admission builds on a seal, so it seals at once."""
        card = self.keys.card(name)
        with self.transaction() as disk:
            disk.drop_replica()
            state = State(FORMAT, group, card, membership.found(card.id, self.keep), cards={card.id: card})
            replica = Replica(disk, state, self.clock())
            replica.write(dict(disk.entries()))
            state.goal = replica.ledger.delivered
            InboxApplier(replica, Inbox()).run()
            replica.settle()
            states.save(disk, state)

    def invite(self, invitation: str, seconds: float, token: str = "") -> Invitation:
        with self.transaction() as disk:
            state = states.require(disk)
            state.membership()
            expires = int(self.clock() + seconds)
            state.issued[invitation] = Issued(expires)
            states.save(disk, state)
        secret = self.keys.invitation_secret(invitation)
        return Invitation(state.group, invitation, secret, expires, state.card.signing, state.card.exchange, token)

    def check_invitation(self, invitation: Invitation) -> None:
        """Refuses at once what the inviter would refuse later."""
        if self.clock() > invitation.expires:
            raise InputError("That invitation has expired. Make another with `serialist sync invite`.")
        remote = RemoteFiles(self.transport, invitation.group, self.keys)
        if not remote.copies:
            raise InputError(
                "The invitation's sync group is not there. Check the folder or address; "
                "if the folder is still being copied to this device, try again when that is done."
            )
        if any(each.subject == invitation.id for each in remote.copies):
            raise InputError("That invitation has been used already. Make another with `serialist sync invite`.")

    def apply_to_join(self, invitation: Invitation, name: str, retires: str | None = None) -> None:
        """Asks for a seat. The library works on alone until an exchange finds the checkpoint."""
        card = self.keys.card(name)
        with self.transaction() as disk:
            earlier = states.load(disk)
            state = State(FORMAT, invitation.group, card, past=earlier.past if earlier else None)
            file = joining.request_name(state, invitation.id)
            request = lock(file, Request(card, invitation.secret, retires), self.keys, [invitation.inviter])
            state.application = Application(invitation.id, invitation.inviter, request)
            states.save(disk, state)

    def ask_for_compaction(self) -> None:
        """Sets the goal. Exchanges declare until a seal has dropped all the history that exists now."""
        with self.transaction() as disk:
            state = states.require(disk)
            replica = Replica(disk, state, self.clock())
            replica.tie_loose_ends()
            replica.settle()
            state.goal = replica.ledger.delivered
            states.save(disk, state)

    def evict(self, device: str) -> None:
        with self.transaction() as disk:
            state = states.require(disk)
            if device == state.station:
                raise InputError("A device can't evict itself. Run `serialist sync leave`, and evict it from another.")
            if device not in state.retiring:
                state.retiring.append(device)
            ledger = state.membership()
            if device in ledger.roster:
                membership.depart(ledger, [device])
            states.save(disk, state)

    def exchange(self) -> Exchange:
        with self.transaction() as disk:
            state = states.require(disk)
        if state.parting:
            raise DetachedError(state.parting)
        remote = RemoteFiles(self.transport, state.group, self.keys)
        if state.application and not self._join(remote, state, state.application):
            with self.transaction() as disk:
                current = states.require(disk)
                current.cards = state.cards
                news = _note_set_aside(current, remote)
                states.save(disk, current)
            return Exchange(set_aside=news)

        with self.transaction() as disk:
            state = states.require(disk)
            suspects = clone_detection.suspects(disk, state, remote)
        self._stop_if_doubled(clone_detection.confirmed(suspects, state, remote))
        if unproven := sorted(remote.out_of_reach & suspects.keys()):
            raise TransportError(
                f"{unproven[0]} can't be read, and may show that this library is an earlier state of itself. "
                "Make the sync folder available offline. Your changes wait here."
            )
        inbox = collect(remote, state)
        if inbox.evicted:
            raise self._detach("evicted")
        with self.transaction() as disk:
            evidence = clone_detection.witnessed(disk, states.require(disk), inbox)
        self._stop_if_doubled(evidence)
        spoilt = {*suspects, *_spoilt(remote, state, inbox)}
        received = self._absorb(inbox, remote)

        with self.transaction() as disk:
            state = states.require(disk)
            needed = sorted(name for name in remote.unreadable if name.publisher != state.station)
            state.unreadable = {str(name): remote.unreadable[name] for name in needed[:_LISTED_AT_MOST]}
            planned = outbox.plan(disk, state, remote, spoilt)
            states.save(disk, state)
        sent, news = planned.publish(remote), tuple[SetAside, ...]()
        if remote.set_aside or state.set_aside:
            with self.transaction() as disk:
                state = states.require(disk)
                news = _note_set_aside(state, remote)
                states.save(disk, state)
        return Exchange(sent, received, news)

    def _join(self, remote: RemoteFiles, state: State, application: Application) -> bool:
        request = joining.request_name(state, application.invitation)
        seat = joining.look_for_seat(remote, state, application)
        if seat is None:
            if not remote.holds_whole(request):
                remote.write(request, application.request)
            return False
        if isinstance(seat, str):
            remote.delete(request)
            raise self._detach(seat)
        with self.transaction() as disk:
            state = states.require(disk)
            edits = joining.take_seat(disk, state, *seat, self.keep, self.clock())
            states.save(disk, state)
            disk.apply(edits)
        return True

    def _absorb(self, inbox: Inbox, remote: RemoteFiles) -> int:
        try:
            with self.transaction() as disk:
                state = states.require(disk)
                replica = Replica(disk, state, self.clock())
                replica.ledger.keep = self.keep
                del replica.ledger.lineage[: -self.keep]
                progression = InboxApplier(replica, inbox, remote)
                progression.run()
                edits = replica.settle()
                states.save(disk, state)
                disk.apply(edits)
        except DetachedError as error:
            raise self._detach(error.parting) from None
        return progression.received

    def _stop_if_doubled(self, evidence: set[clone_detection.Evidence]) -> None:
        if evidence:
            raise self._detach("restored", forked="forked" in evidence)

    def _detach(self, parting: Parting, *, forked: bool = False) -> DetachedError:
        with self.transaction() as disk:
            state = states.require(disk)
            state.detach(parting, forked=forked)
            states.save(disk, state)
        return DetachedError(parting)


def _spoilt(remote: RemoteFiles, state: State, inbox: Inbox) -> set[Name]:
    """This device's files that must be written again. Members say so of parcels; the rest it checks for itself."""
    complaints = {
        file
        for author, (number, report) in inbox.reports.items()
        if number > state.heard.get(author, (0, 0))[0]
        for file in report.unreadable
    }
    standing = {file for _, report in inbox.reports.values() for file in report.unreadable}
    return {
        name
        for name in remote.copies
        if name.publisher == state.station
        and name.kind not in ARCHIVE_KINDS
        and (
            str(name) in complaints
            or ((name.kind != "parcel" or str(name) in standing) and not remote.holds_whole(name))
        )
    }


def _note_set_aside(state: State, remote: RemoteFiles) -> tuple[SetAside, ...]:
    """Gives what is worth saying: every file that is needed, and any other the first time that it is seen."""
    known = set(state.set_aside)
    found = sorted(remote.set_aside.values(), key=lambda each: (not each.needed, each.name))[:_LISTED_AT_MOST]
    # A file's name need not be valid Unicode, and what is stored must be.
    state.set_aside = [
        SetAside(each.name.encode(errors="replace").decode(), each.reason, each.needed) for each in found
    ]
    return tuple(each for each in state.set_aside if each.needed or each not in known)
