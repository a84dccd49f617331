"""A device's private keys: Ed25519 to sign, X25519 to receive. One random seed gives both."""

import hmac
from functools import cached_property

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from serialist.sync.messages import Card


def derive(secret: bytes, purpose: bytes, length: int = 32) -> bytes:
    return HKDF(SHA256(), length, salt=None, info=b"serialist sync 1 " + purpose).derive(secret)


class Keys:
    def __init__(self, seed: bytes) -> None:
        self._seed = seed
        self._signing = Ed25519PrivateKey.from_private_bytes(derive(seed, b"signing"))
        self.exchange = X25519PrivateKey.from_private_bytes(derive(seed, b"exchange"))

    @cached_property
    def station(self) -> str:
        return self.card("").id

    def card(self, name: str) -> Card:
        return Card(self._signing.public_key().public_bytes_raw(), self.exchange.public_key().public_bytes_raw(), name)

    def sign(self, purpose: bytes, data: bytes) -> bytes:
        return self._signing.sign(purpose + b"\0" + data)

    def keyed_hash(self, data: bytes) -> str:
        """For a file's name, which must not let anybody test a guess at what it holds."""
        return hmac.digest(derive(self._seed, b"names"), data, "sha256").hex()

    def invitation_secret(self, invitation: str) -> bytes:
        """Derived, so that the database need not hold it."""
        return derive(self._seed, b"invitation " + invitation.encode(), 16)


def is_signed_by(card: Card, signature: bytes, purpose: bytes, data: bytes) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(card.signing).verify(signature, purpose + b"\0" + data)
    except (InvalidSignature, ValueError):
        return False
    return True
