"""Puts a new file in its place without destroying the only copy of anything."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import file_digest
from pathlib import Path
from typing import NamedTuple

from serialist.books import files
from serialist.books.names import free_path
from serialist.library.context import Context
from serialist.library.file_locks import take_lock
from serialist.library.reading.koreader import editions
from serialist.library.reading.koreader.editions import WrittenEpub
from serialist.model.errors import InputError, StorageError
from serialist.model.works import Gap, Work
from serialist.store import works
from serialist.store.archive import books
from serialist.store.archive.books import Written
from serialist.store.transaction import Tx

ANOTHER_FILE = "is another file"
_MOST_RACES = 50


class InFolder(NamedTuple):
    """A file that we name. Unlike one that the user names, it gives way to what is there."""

    folder: Path
    stem: str
    extension: str
    is_same: Callable[[Path], bool]
    """Whether a file is an earlier edition of this one."""
    preferred: Sequence[Path] = ()


class Made(NamedTuple):
    loss: str | None
    """Why the earlier file must stay, as words that follow its name."""
    stamp: str | None
    omissions: Sequence[Gap] = ()
    epubs: Sequence[WrittenEpub] = ()
    """The new one last. Before it stands the one that it replaces, if that was not yet known."""


class Placed(NamedTuple):
    path: Path
    stamp: str | None
    omissions: Sequence[Gap]
    epubs: Sequence[WrittenEpub] = ()


class _GiveWayError(Exception):
    pass


def place(context: Context, target: Path | InFolder, make: Callable[[Path, Path | None], Made]) -> Placed:
    """Writes a file, and spares an earlier one that has more. `make` fills the draft, and judges the earlier file."""
    spared: dict[Path, str] = {}
    races = 0
    while True:
        path = target if isinstance(target, Path) else _choose(target, spared)
        try:
            with files.draft_for(path) as draft:
                if isinstance(target, InFolder) and not draft.is_new and not target.is_same(path):
                    raise files.OvertakenError(path)
                made = make(draft.path, None if draft.is_new or not path.stat().st_size else path)
                if made.loss and isinstance(target, InFolder):
                    spared[path] = made.loss
                    raise _GiveWayError
                draft.keeps_earlier = made.loss is not None
        except _GiveWayError:
            continue
        except files.OvertakenError:
            if (races := races + 1) > _MOST_RACES:
                raise
            continue
        if draft.earlier:
            context.warn(f"The earlier {path} {made.loss}, so it is kept as {draft.earlier.name}.")
        elif isinstance(target, InFolder):
            if draft.is_new and not spared and path.name != (plain := f"{target.stem}.{target.extension}"):
                spared[path.with_name(plain)] = ANOTHER_FILE
            for other, why in spared.items():
                context.warn(f"{other} {why}, so it stays as it is. The new one is {path.name}.")
        return Placed(path.absolute(), made.stamp, made.omissions, made.epubs)


def _choose(target: InFolder, spared: dict[Path, str]) -> Path:
    def is_replaceable(path: Path) -> bool:
        return path not in spared and target.is_same(path)

    folder = target.folder.absolute()
    if own := next((path for path in target.preferred if path.parent == folder and is_replaceable(path)), None):
        return own
    files.make_folder(target.folder)
    try:
        return free_path(folder, target.stem, target.extension, is_replaceable)
    except OSError as error:
        raise files.write_failure(folder, error) from error


def stamp_of(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def remember(context: Context, placed: Sequence[Placed], work: Work | None) -> None:
    """Records which files were written. That only saves the next export a comparison, so a failure is ignored."""
    with suppress(StorageError), context.write(durable=False) as tx:
        remember_in(tx, placed, work, context.now())


def remember_in(tx: Tx, placed: Sequence[Placed], work: Work | None, at: float) -> bool:
    """Records which files were written from the work. False, with nothing recorded, if it was deleted meanwhile."""
    if work and ((now := works.by_id(tx, work.id, hidden_too=True)) is None or now.pk != work.pk):
        return False
    for each in placed:
        books.remember_written(tx, each.path, Written(each.stamp or "", work.pk if work else None))
        if work:
            for epub in each.epubs:
                editions.remember(tx, work, epub, [each.path.name], at)
    return True


def refuse_the_library(context: Context, path: Path) -> None:
    own = context.database.path and context.database.path.resolve()
    if own and str(path.resolve()) in (f"{own}{ending}" for ending in ("", "-wal", "-shm", "-journal")):
        raise InputError(f"{path} is the library itself. Choose another name.")


@contextmanager
def one_writer(context: Context, work_pk: int) -> Iterator[None]:
    """Locks the work's books. Take it before reading the work, or a slower run finds unknown chapters in the file."""
    lock = take_lock(context, f"book-{work_pk}")
    assert lock is not None
    try:
        yield
    finally:
        lock.release()
