"""Leaves for each device what it lacks, as far as there is room, and removes what all have taken."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, field

from serialist.model.sync import LEAST_FILE_BYTES, MAX_FILE_BYTES, FullError, SetAside
from serialist.sync.archive.inventories import Holder, Inventories
from serialist.sync.archive.messages import Archive, Bundle, Piece
from serialist.sync.files import BUNDLE, Name, lock
from serialist.sync.remote_files import RemoteFiles
from serialist.sync.state import State

_TEXT_BYTES, _OTHER_BYTES = 8 * 2**20, 2 * 2**20
"""The most in a bundle, before compression. Either comes to about 2 MB, which a slow line can carry in one call."""
_LEFT_FOR_NOTES = 64 * 2**10
_MOST_TRIES = 2
_DAMAGED = "it is damaged here, so run `serialist check`"
_TOO_LARGE = "there is no room for it, so free some in the folder, or raise `mailbox_megabytes` on the server"


class _NoRoomError(Exception):
    """Nothing more can be left until some of what waits has been taken."""


@dataclass(slots=True)
class Sending:
    archive: Archive
    inventories: Inventories
    remote: RemoteFiles
    state: Callable[[], State]
    """As it is now: a device may be evicted while this runs."""
    most_waiting: int
    allowance: int
    """The bytes that may be sent before the notes have their turn again."""
    sent: int = 0
    troubles: dict[str, SetAside] = field(default_factory=dict)
    _room: int | None = None
    _tries: dict[int, int] = field(default_factory=dict)

    @property
    def _me(self) -> Holder:
        return self.inventories.me

    @property
    def _bundles(self) -> list[Bundle]:
        return self._me.inventory.bundles

    def run(self) -> None:
        self._tidy()
        me, others = self._me, [each for each in self.inventories.others if self.inventories.is_known(each)]
        # Pieces that wait without their outline take room and can't be used, so those outlines go first.
        bare = {each.lot for each in self._bundles if me[each.lot].outline}
        bare -= {each.lot for each in self._bundles if each.is_outline}
        for at, other in enumerate(others):
            needs = {lot: self._needs(other, lot) for lot in me.lots}
            try:
                # Text comes before images, and a new chapter before a whole work.
                for lot in sorted(needs, key=lambda lot: (lot not in bare, me[lot].is_images, len(needs[lot]), lot)):
                    if self.allowance > 0 and (needs[lot] or self._needs_outline(other, lot)):
                        self._send(lot, needs[lot], other, others[: at + 1])
            except _NoRoomError:
                continue

    def _tidy(self) -> None:
        me, members = self._me, {each.id for each in self.inventories.others}
        complaints = {name for other in self.inventories.others for name in other.inventory.unreadable}
        for bundle in list(self._bundles):
            is_spoilt = bundle.name in complaints and (
                bundle.tries < _MOST_TRIES or not self.remote.holds_whole(bundle.name)
            )
            if is_spoilt:
                self._tries |= dict.fromkeys(bundle.tokens, bundle.tries)
            is_sound = bundle.name in self.remote.copies and members.issuperset(bundle.readers) and not is_spoilt
            if not (is_sound and self._is_awaited(bundle, self.inventories.others)):
                self._bundles.remove(bundle)
        listed = {bundle.name for bundle in self._bundles}
        for name in self.remote.names(BUNDLE, publisher=me.id):
            if name not in listed:
                self.remote.delete(name)
        still = {
            lot: frozenset(token for other in self.inventories.others for token in tokens & other.wants(lot, me))
            for lot, tokens in me.inventory.stuck.items()
        }
        me.inventory.stuck = {lot: tokens for lot, tokens in still.items() if tokens}

    def _is_awaited(self, bundle: Bundle, readers: Sequence[Holder]) -> bool:
        me, lot = self._me, bundle.lot
        readers = [each for each in readers if each.id in bundle.readers]
        if not bundle.is_outline:
            return any(bundle.tokens & each.wants(lot, me) for each in readers)
        outline = me[lot].outline
        return outline in bundle.tokens and any(each.wants(lot, me) or not each[lot].knows(outline) for each in readers)

    def _needs(self, other: Holder, lot: str) -> frozenset[int]:
        """What it lacks, and nobody has left for it."""
        if not (needs := other.wants(lot, self._me)):
            return needs
        readable = self._readable_by(other)
        left = [each.tokens for each in self._bundles if each.lot == lot and other.id in each.readers]
        for giver in filter(self.inventories.is_known, self.inventories.others):
            left += [each.tokens & giver[lot].offered for each in giver.left_for(other.id, lot, readable)[1]]
        return needs.difference(*left)

    def _needs_outline(self, other: Holder, lot: str) -> bool:
        me = self._me
        if any(each.lot == lot and self._is_awaited(each, [other]) for each in self._bundles):
            return True
        # While its pieces are still coming, this outline will change again.
        if other[lot].knows(me[lot].outline) or me.awaits(lot, other):
            return False
        givers = (each for each in self.inventories.others if each[lot].outline == me[lot].outline)
        return not any(each.left_for(other.id, lot, self._readable_by(other))[0] for each in givers)

    def _readable_by(self, other: Holder) -> Set[Name]:
        return self.remote.copies.keys() - set(other.inventory.unreadable)

    def _send(self, lot: str, needs: frozenset[int], other: Holder, urgent: Sequence[Holder]) -> None:
        """`urgent` are the devices whose bundles must not make way."""
        holding = self._me[lot]
        if holding.outline and not self._leave_outline(lot, other, urgent):
            return
        if not needs:
            return
        unsent, queue = set(needs), deque[Piece]()
        source, most = self.archive.pieces(lot, needs), _TEXT_BYTES if holding.outline else _OTHER_BYTES
        # Text shrinks to less than this.
        while batch := _next_batch(queue, source, min(most, self._share() * (2 if holding.outline else 1))):
            while not (is_left := self._leave(lot, batch, other, urgent)) and len(batch) > 1:
                half = len(batch) // 2
                queue.extendleft(reversed(batch[half:]))
                batch = batch[:half]
            tokens = frozenset(piece.token for piece in batch)
            unsent -= tokens
            self._note_stuck(lot, tokens, None if is_left else _TOO_LARGE)
            if not is_left and self._is_crowded() and self._withdraw_outline(lot):
                return
            self.sent += len(batch) * is_left
            if self.allowance <= 0:
                return
        self._note_stuck(lot, frozenset(unsent), _DAMAGED)

    def _withdraw_outline(self, lot: str) -> bool:
        """If no piece waits with it. Several devices' outlines could otherwise fill a small mailbox for good."""
        own = [each for each in self._bundles if each.lot == lot]
        if is_alone := bool(own) and all(each.is_outline for each in own):
            self._remove(own)
        return is_alone

    def _is_crowded(self) -> bool:
        return any(name.publisher != self._me.id for name in self.remote.names(BUNDLE))

    def _leave_outline(self, lot: str, other: Holder, urgent: Sequence[Holder]) -> bool:
        earlier = [each for each in self._bundles if each.lot == lot and each.is_outline]
        if any(other.id in each.readers for each in earlier):
            return True
        token = self._me[lot].outline
        if (body := self.archive.outline(lot, token)) is None:
            return False
        self._remove(earlier)
        is_left = False
        try:
            is_left = self._leave(lot, [Piece(token, body)], other, urgent, is_outline=True)
        finally:
            if not is_left:
                # They are of no use without it, and may be what takes the room.
                self._remove([each for each in self._bundles if each.lot == lot])
        if not is_left:
            self._complain(lot, _TOO_LARGE)
        return is_left

    def _leave(
        self, lot: str, pieces: list[Piece], other: Holder, urgent: Sequence[Holder], *, is_outline: bool = False
    ) -> bool:
        """False if these are too many, or if one is too large for the place."""
        me, state, tokens = self._me, self.state(), frozenset(piece.token for piece in pieces)
        members = set(state.membership().roster) - set(state.shut_out())
        if other.id not in members:
            raise _NoRoomError
        if sum(len(piece.body) for piece in pieces) > MAX_FILE_BYTES - 2**20:
            return False
        wanting = (each.id for each in self.inventories.others if is_outline or tokens & each.wants(lot, me))
        readers = tuple(sorted(members.intersection(wanting)))
        tries = 1 + max(self._tries.get(token, 0) for token in tokens)
        tag = self.remote.keys.keyed_hash(repr((lot, sorted(tokens), readers, tries)).encode())
        name = Name(state.group, BUNDLE, me.id, tag[:12], int(is_outline), tag=tag[12:28])
        data = lock(name, pieces, self.remote.keys, [state.cards[each] for each in readers])
        size = max(len(data), LEAST_FILE_BYTES)
        if not self._make_room(size, urgent):
            if len(pieces) > 1:
                return False
            # One large piece may go alone, with no more than its outline.
            if any(not each.is_outline or each.lot != lot for each in self._bundles if self._is_awaited(each, urgent)):
                raise _NoRoomError
            if size > self._free() - _LEFT_FOR_NOTES:
                return False
        try:
            file = self.remote.transport.write(str(name), data)
        except FullError:
            self._room = size - 1
            return False
        self.remote.copies[name] = [file]
        self._bundles.append(Bundle(name, lot, tokens, is_outline, readers, size, state.membership().delivered, tries))
        self.inventories.save()
        self._room, self.allowance = self._free() - size, self.allowance - size
        return True

    def _free(self) -> int:
        if self._room is None:
            self._room = self.remote.transport.room()
        return self._room

    def _share(self) -> int:
        """A device takes at most half the room that it finds, so that there is always some for notes and the others."""
        return min(self.most_waiting, (self._free() + sum(each.size for each in self._bundles)) // 2)

    def _make_room(self, size: int, urgent: Sequence[Holder]) -> bool:
        """What waits only for devices that have been silent for longer makes way, the latest first."""
        while sum(each.size for each in self._bundles) + size > self._share():
            idle = [each for each in self._bundles if not self._is_awaited(each, urgent)]
            if not idle:
                return False
            self._remove([max(reversed(idle), key=lambda each: not each.is_outline)])
        return True

    def _remove(self, bundles: Sequence[Bundle]) -> None:
        for bundle in bundles:
            self._room = self._free() + bundle.size
            self._bundles.remove(bundle)
            self.remote.delete(bundle.name)

    def _note_stuck(self, lot: str, tokens: frozenset[int], reason: str | None) -> None:
        stuck = self._me.inventory.stuck
        before = stuck.pop(lot, frozenset())
        if now := before | tokens if reason else before - tokens:
            stuck[lot] = now
        if reason and tokens:
            self._complain(lot, reason)

    def _complain(self, lot: str, reason: str) -> None:
        if not (reason == _TOO_LARGE and self._is_crowded()):
            self.troubles[lot] = SetAside(f"part of the work {lot.partition('/')[0]}", reason, needed=True)


def _next_batch(queue: deque[Piece], source: Iterator[Piece], most: int) -> list[Piece]:
    batch: list[Piece] = []
    while piece := queue.popleft() if queue else next(source, None):
        most -= len(piece.body)
        if batch and most < 0:
            queue.appendleft(piece)
            break
        batch.append(piece)
    return batch
