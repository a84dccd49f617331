"""The text that a reader carries from one device to the next."""

import base64
import hashlib
import re

import msgspec

from serialist.model.errors import InputError
from serialist.sync.messages import Card

_PREFIX = "serialist1"


class Invitation(msgspec.Struct, array_like=True):
    group: str
    id: str
    secret: bytes
    expires: int
    signing: bytes
    exchange: bytes
    token: str
    """The group's, for a mailbox."""

    @property
    def inviter(self) -> Card:
        return Card(self.signing, self.exchange, "")

    def __str__(self) -> str:
        # Base32 is one word to a double click, and survives a change of case.
        packed = msgspec.msgpack.encode(self)
        return _PREFIX + base64.b32encode(packed + _checksum(packed)).decode().rstrip("=").lower()


def read_invitation(pasted: str) -> Invitation:
    """Forgives the line breaks, quotes and capitals that a message or a terminal adds."""
    text = re.sub(r"[\W_]", "", pasted).lower()
    if not text.startswith(_PREFIX):
        if re.match(r"serialist\d", text):
            raise InputError("That invitation was made by a newer Serialist. Upgrade Serialist on this device.")
        raise InputError("That is not an invitation. Make one with `serialist sync invite` on a device in the group.")
    digits = text.removeprefix(_PREFIX)
    try:
        whole = base64.b32decode(digits + "=" * (-len(digits) % 8), casefold=True)
        if _checksum(whole[:-4]) == whole[-4:]:
            return msgspec.msgpack.decode(whole[:-4], type=Invitation)
    except (ValueError, msgspec.DecodeError):
        pass
    raise InputError("That invitation is cut short or mistyped. Copy the whole of it again.")


def _checksum(packed: bytes) -> bytes:
    return hashlib.sha256(packed).digest()[:4]
