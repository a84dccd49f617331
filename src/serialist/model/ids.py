"""Ids that are the same on every device."""

import hashlib
import os


def id_from(*parts: str) -> str:
    """An id hashed from these texts, so that it is the same wherever the same facts are known."""
    return hashlib.sha256("\0".join(parts).encode("utf-8", "replace")).hexdigest()[:16]


def new_id() -> str:
    return os.urandom(8).hex()
