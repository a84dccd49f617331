"""Writing a file so that it appears whole or not at all."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

DRAFT_SUFFIX = ".draft"


@contextmanager
def atomic_write(
    target: Path,
    draft: Path | None = None,
    *,
    mode: int = 0o600,
    rename: Callable[[Path, Path], object] = Path.replace,
) -> Iterator[Path]:
    """Gives a new, empty draft, which has `mode` from the start. On any failure it is removed.

    Once the block has ended well and the data is on disk, the draft is renamed to `target`.
    """
    draft = draft or target.with_name(os.urandom(6).hex() + DRAFT_SUFFIX)
    draft.touch(mode, exist_ok=False)
    try:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        rename(draft, target)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise
