"""Pages and images as fetched: compressed, named by their SHA-256, and stored once."""

import hashlib
import threading
from collections.abc import Iterable, Sequence
from functools import lru_cache

import zstandard
from sqlalchemy import exists, select

from serialist.model.errors import DamagedError
from serialist.store.tables.intent import corrections
from serialist.store.tables.works import blobs, images, version_pages, works
from serialist.store.transaction import Tx, in_batches

_DAMAGED = "A stored page is damaged. Run `serialist check`."


@lru_cache(maxsize=8)
def _compressor(_thread: int) -> zstandard.ZstdCompressor:
    """This thread's compressor. Making one costs as much as a page does, and threads can't share one."""
    return zstandard.ZstdCompressor(level=1, write_checksum=True)


def pack(data: bytes) -> bytes:
    return _compressor(threading.get_ident()).compress(data)


def unpack(packed: bytes) -> bytes:
    try:
        return zstandard.decompress(packed)
    except (zstandard.ZstdError, MemoryError) as error:  # A damaged header can claim any size.
        raise DamagedError(_DAMAGED) from error


def verified(packed: bytes, digest: str) -> bytes:
    """Unpacks data, and checks that its hash starts with `digest`, since damaged data may unpack without complaint."""
    data = unpack(packed)
    if not hash_of(data).startswith(digest):
        raise DamagedError(_DAMAGED)
    return data


def hash_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def put(tx: Tx, bodies: Iterable[bytes]) -> list[str]:
    rows = [(hash_of(body), pack(body)) for body in bodies]
    tx.insert_new(blobs, [{"hash": name, "data": data} for name, data in sorted(rows)])
    return [name for name, _ in rows]


def get(tx: Tx, name: str) -> bytes | None:
    packed = tx.sql.scalar(select(blobs.c.data).where(blobs.c.hash == name))
    return None if packed is None else verified(packed, name)


def release(tx: Tx, names: Sequence[str]) -> None:
    """Deletes those of these that no work uses any more."""
    uses = (version_pages.c.hash, images.c.hash, works.c.cover, corrections.c.cover)
    unused = [~exists().where(use == blobs.c.hash) for use in uses]
    for batch in in_batches(names):
        tx.sql.execute(blobs.delete().where(blobs.c.hash.in_(batch), *unused))
