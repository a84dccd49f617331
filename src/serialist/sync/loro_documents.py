"""The one module that knows Loro.

A sheet is one Loro document, with four roots: lists of opaque items, of texts and of an order's members, and a map that
only `tie` writes. They are plain lists because a deleted list item leaves a shallow snapshot. A deleted map key does
not, and a movable list keeps growing under concurrent moves.
"""

from collections.abc import Callable, Collection, Sequence
from difflib import SequenceMatcher
from functools import wraps
from typing import Any, ParamSpec, TypeVar, cast

from loro import ID, ExportMode, Frontiers, LoroDoc, LoroText, VersionVector

from serialist.model.errors import StorageError
from serialist.sync.word_diff import splices

Version = dict[int, int]
"""How many operations of each peer."""

_P = ParamSpec("_P")
_R = TypeVar("_R")


class ReplicaError(StorageError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"The sync replica refused a change ({cause}). Your library itself is whole: "
            "run `serialist sync leave`, then join again with a new invitation."
        )


def _guarded(method: Callable[_P, _R]) -> Callable[_P, _R]:
    """Loro raises bare `BaseException`, which would pass through every ordinary handler."""

    @wraps(method)
    def call(*args: _P.args, **kwargs: _P.kwargs) -> _R:
        try:
            return method(*args, **kwargs)
        except BaseException as error:
            if type(error) is BaseException or type(error).__name__ == "PanicException":
                raise ReplicaError(str(error)) from None
            raise

    return call


class LoroDocument:
    @_guarded
    def __init__(self, peer: int, snapshot: bytes | None = None) -> None:
        self._peer = peer
        self._doc = LoroDoc()  # type: ignore[no-untyped-call]
        self._doc.peer_id = peer  # type: ignore[method-assign,assignment,unused-ignore]
        if snapshot is not None:
            self._doc.import_(snapshot)

    def is_empty(self) -> bool:
        return self._doc.get_list("i").is_empty()

    def items(self) -> list[str]:
        return cast("list[str]", self._doc.get_list("i").get_value())

    @_guarded
    def replace_items(self, old: Collection[str], new: Sequence[str]) -> None:
        items = self._doc.get_list("i")
        for index in reversed([index for index, item in enumerate(self.items() if old else ()) if item in old]):
            items.delete(index, 1)
        for item in new:
            items.push(item)

    def texts(self) -> dict[str, str]:
        # Each is stored after a space, so that its first word owns one like any other.
        return {name: text.to_string().removeprefix(" ") for name, text in self._texts().items()}

    @_guarded
    def write_texts(self, changed: dict[str, str | None]) -> None:
        """Edits texts by name, and deletes those set to None."""
        for index, (name, text) in reversed(list(enumerate(self._texts().items())) if changed else []):
            if name not in changed:
                continue
            new = changed[name]
            for splice in reversed(splices(text.to_string(), "" if new is None else f" {new}")):
                text.splice(splice.start, splice.end - splice.start, splice.text)
            if new is None:
                self._doc.get_list("t").delete(index, 1)

    @_guarded
    def add_text(self, words: str) -> str:
        text = cast("LoroText", self._doc.get_list("t").push_container(LoroText()))  # type: ignore[no-untyped-call]
        text.insert(0, f" {words}")
        return _name_of(text)

    def order(self) -> list[str]:
        return cast("list[str]", self._doc.get_list("o").get_value())

    @_guarded
    def reorder(self, wanted: Sequence[str]) -> None:
        """Touches as few members as it can, so that other devices' moves survive."""
        members, changes = self._doc.get_list("o"), SequenceMatcher(None, self.order(), wanted, autojunk=False)
        for action, start, end, new_start, new_end in reversed(changes.get_opcodes()):
            if action != "equal":
                members.delete(start, end - start)
                for member in reversed(wanted[new_start:new_end]):
                    members.insert(start, member)

    def version(self) -> Version:
        self._doc.commit()
        return {peer: end for peer, (_, end) in self._doc.oplog_vv.to_spans().inner().items()}

    def has_loose_ends(self) -> bool:
        """Whether it ends in concurrent edits. Loro can cut history only where all of it passes one point."""
        ends = {Frontiers.from_id(ID(peer, end - 1)).encode() for peer, end in self.version().items()}
        return self._doc.oplog_frontiers.encode() not in ends

    @_guarded
    def tie(self) -> None:
        """Makes an edit that means nothing, and follows every other."""
        self._doc.get_map("k").insert("k", f"{self._peer:x}.{self.version().get(self._peer, 0)}")

    @_guarded
    def changes_since(self, version: Version) -> bytes:
        return self._doc.export(ExportMode.Updates(_vector(version)))

    @_guarded
    def absorb(self, *changes: bytes) -> None:
        """One call for many is far quicker, because each call replays all that is concurrent."""
        status = self._doc.import_(changes[0]) if len(changes) == 1 else self._doc.import_batch(changes)
        if status.pending is not None:
            raise ReplicaError("it builds on history that is not here")

    @_guarded
    def snapshot(self) -> bytes:
        return self._doc.export(ExportMode.Snapshot())

    @_guarded
    def snapshot_from(self, version: Version) -> bytes:
        """A snapshot without the history under a version. It is reloaded and compared before it is trusted."""
        snapshot = self._doc.export(ExportMode.ShallowSnapshot(self._doc.vv_to_frontiers(_vector(version))))
        again = LoroDocument(self._peer, snapshot)
        if again._contents() != self._contents():
            raise ReplicaError("a shortened copy did not match")
        return snapshot

    @_guarded
    def rewind(self, version: Version) -> None:
        """Shows an earlier version. The sheet can't be edited afterwards."""
        self._doc.checkout(self._doc.vv_to_frontiers(_vector(version)))

    def _contents(self) -> object:
        return self.items(), self.texts(), self.order(), self.version()

    def _texts(self) -> dict[str, LoroText]:
        texts = (self._doc.get_text(each) for each in cast("list[Any]", self._doc.get_list("t").get_value()))
        return {_name_of(text): text for text in texts}


def _name_of(text: LoroText) -> str:
    identity = cast("Any", text.id)
    return f"{identity.peer:x}.{identity.counter}"


def _vector(version: Version) -> VersionVector:
    vector = VersionVector()  # type: ignore[no-untyped-call]
    for peer, end in version.items():
        if end:
            vector.set_end(ID(peer, end))
    return vector
