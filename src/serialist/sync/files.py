"""Sync files: their names, and their encryption.

    "SRLS" | version (1) | ephemeral X25519 key (32) | readers (2) | for each: id (6), wrapped file key (40)
    ChaCha20-Poly1305 of: Ed25519 signature (64), zstd of the message
    the first 8 bytes of the SHA-256 of all that

Each file has a key of its own, wrapped for each reader, so leaving a device out is all that it takes to shut it out.
The name and the header are both signed and authenticated. The checksum only tells damage from other faults.
"""

import hashlib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar

import msgspec
import zstandard
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.keywrap import InvalidUnwrap, aes_key_unwrap, aes_key_wrap

from serialist.model.errors import StorageError
from serialist.model.sync import FILE_NAME, MAX_FILE_BYTES
from serialist.sync.keys import Keys, derive, is_signed_by
from serialist.sync.messages import Card

_MAGIC, _VERSION = b"SRLS", b"\x01"
_FIXED, _SLOT = 39, 46
_NONCE = bytes(12)  # A file key is used once.
_NAME = re.compile(FILE_NAME)
NO_TAG = "0" * 16
BUNDLE, INVENTORY = ARCHIVE_KINDS = ("bundle", "inventory")
"""The files that `archive.carrier` looks after."""

_M = TypeVar("_M")
Fault = Literal["damaged", "newer", "unaddressed", "forged", "oversized"]


class Name(NamedTuple):
    """Every file has one writer, `publisher`, so no two devices ever change the same file."""

    group: str
    kind: str
    publisher: str
    subject: str
    first: int = 0
    last: int = 0
    tag: str = NO_TAG

    def __str__(self) -> str:
        return "-".join(map(str, self))

    @staticmethod
    def find(file: str) -> "Name | None":
        """The name inside a file's name, whatever a folder service has added to mark a conflict."""
        found = _NAME.search(file)
        if found is None:
            return None
        group, kind, publisher, subject, first, last, tag = found[0].split("-")
        return Name(group, kind, publisher, subject, int(first), int(last), tag)


@dataclass(frozen=True, slots=True)
class Unreadable:
    fault: Fault


def lock(name: Name, message: object, keys: Keys, readers: Iterable[Card]) -> bytes:
    plain = msgspec.msgpack.encode(message)
    if len(plain) > MAX_FILE_BYTES:
        raise StorageError(f"A sync {name.kind} would be over {MAX_FILE_BYTES >> 20} MB, which no device would accept.")
    ephemeral, file_key = X25519PrivateKey.generate(), ChaCha20Poly1305.generate_key()
    public = ephemeral.public_key().public_bytes_raw()
    slots = []
    for card in readers:
        shared = ephemeral.exchange(X25519PublicKey.from_public_bytes(card.exchange))
        slots.append(bytes.fromhex(card.id) + aes_key_wrap(derive(shared, b"wrap" + public + card.exchange), file_key))
    header = b"".join([_MAGIC, _VERSION, public, len(slots).to_bytes(2), *slots])
    bound, packed = str(name).encode() + header, zstandard.compress(plain)
    whole = header + ChaCha20Poly1305(file_key).encrypt(_NONCE, keys.sign(b"file", bound + packed) + packed, bound)
    return whole + _checksum(whole)


def is_whole(data: bytes) -> bool:
    return data.startswith(_MAGIC) and len(data) > _FIXED and _checksum(data[:-8]) == data[-8:]


def unlock(
    name: Name, data: bytes, keys: Keys, shape: type[_M], signer: Card | Callable[[_M], Card]
) -> _M | Unreadable:
    """`signer` is a function only for a stranger's request, which brings its own card."""
    if not is_whole(data):
        return Unreadable("damaged")
    if data[4:5] != _VERSION:
        return Unreadable("newer")
    end = _FIXED + _SLOT * int.from_bytes(data[37:_FIXED])
    slots = {data[start : start + 6].hex(): data[start + 6 : start + _SLOT] for start in range(_FIXED, end, _SLOT)}
    if keys.station not in slots:
        return Unreadable("unaddressed")
    public, bound = data[5:37], str(name).encode() + data[:end]
    try:
        shared = keys.exchange.exchange(X25519PublicKey.from_public_bytes(public))
        wrapping = derive(shared, b"wrap" + public + keys.exchange.public_key().public_bytes_raw())
        signed = ChaCha20Poly1305(aes_key_unwrap(wrapping, slots[keys.station])).decrypt(_NONCE, data[end:-8], bound)
        signature, packed = signed[:64], signed[64:]
        if isinstance(signer, Card) and not is_signed_by(signer, signature, b"file", bound + packed):
            return Unreadable("forged")
        # The decompressor allocates what the frame declares, and refuses a frame that declares nothing.
        if zstandard.frame_content_size(packed) > (MAX_FILE_BYTES if isinstance(signer, Card) else 4096):
            return Unreadable("oversized")
        message = msgspec.msgpack.decode(zstandard.decompress(packed), type=shape)
    except (InvalidTag, InvalidUnwrap, ValueError, zstandard.ZstdError, msgspec.DecodeError):
        return Unreadable("forged")
    if not isinstance(signer, Card):
        card = signer(message)
        if card.id != name.publisher or not is_signed_by(card, signature, b"file", bound + packed):
            return Unreadable("forged")
    return message


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:8]
