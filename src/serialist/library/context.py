"""An open library, bound to one actor. Every use case takes one."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from serialist.library.settings import default_home, load_settings
from serialist.model.actor import OWNER, Actor
from serialist.model.errors import StorageError
from serialist.model.settings import Settings
from serialist.store.database import FILE_NAME, Database
from serialist.store.secrets import chores
from serialist.store.transaction import Tx

BOOTSTRAP_FILE = "server.toml"
LOCKS = "locks"
"""A folder that only a library that was once opened has."""
RESTORING = "restoring-"
_SMALLEST_DATABASE = 512


def _log_warning(message: str) -> None:
    logging.getLogger("serialist").warning(message)


@dataclass(frozen=True, slots=True)
class Context:
    home: Path
    settings: Settings
    database: Database
    shared: bool = False
    """This is a shared server's library."""
    actor: Actor = OWNER
    now: Callable[[], float] = time.time
    guards: tuple[Callable[[Tx], None], ...] = ()
    warn: Callable[[str], None] = _log_warning
    """Tells the user of a file that was kept beside a new one, whichever use case wrote it."""

    def read(self) -> AbstractContextManager[Tx]:
        return self.database.read(self.actor)

    @contextmanager
    def write(self, *, durable: bool = True) -> Iterator[Tx]:
        """The project's one writer. Changes of intent commit together with their record for other devices."""
        with self.database.write(self.actor, lock=self.actor.project, durable=durable) as tx:
            for guard in self.guards:
                guard(tx)
            yield tx
            if tx.changes:
                from serialist.library.sync.journal import record_changes

                record_changes(self, tx)

    def acting_as(self, actor: Actor) -> Self:
        return replace(self, actor=actor)

    def warning_to(self, warn: Callable[[str], None]) -> Self:
        return replace(self, warn=warn)

    def guarded(self, check: Callable[[Tx], None]) -> Self:
        """A context whose every write first runs `check`, which may refuse by raising."""
        return replace(self, guards=(*self.guards, check))

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open_context(
    home: Path | None = None, flags: Mapping[str, object] | None = None, *, is_checked: bool = False
) -> Context:
    """With `is_checked`, a database file that is gone or damaged is refused before anything is written to it."""
    home = (home or default_home()).absolute()
    settings = load_settings(home, flags or {})
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(f"Can't keep the library in {home}: {error.strerror}. Set SERIALIST_HOME.") from error
    url = settings.database_url
    if shared := (home / BOOTSTRAP_FILE).exists():
        from serialist.library.policy.server_config import database_url

        url = database_url(home, url)
    if path := database_file(home, url):
        _refuse_a_lost_file(home, path, is_checked)
    database = Database(url or home / FILE_NAME)
    with suppress(OSError):
        (home / LOCKS).mkdir(exist_ok=True)
        if any(home.glob(f"{RESTORING}*")):
            from serialist.library.upkeep.backup import sweep_restores

            sweep_restores(home)
    context = Context(home, settings, database, shared)
    with suppress(StorageError):  # A damaged library must still open, for `check` and `restore`.
        sweep_secrets(context)
    return context


def sweep_secrets(context: Context) -> None:
    """Those that an earlier release stored, or has sent. Nearly always there is nothing to do."""
    with context.read() as tx:
        projects = chores.projects_with(tx, "sweep")
    for project in projects:
        from serialist.library.catalogue.secret_sweep import sweep

        sweep(context, project)


def database_file(home: Path, url: str | None) -> Path | None:
    """None for PostgreSQL."""
    if not url:
        return home / FILE_NAME
    return Path(url.removeprefix("sqlite:///").partition("?")[0]) if url.startswith("sqlite:///") else None


def is_emptied(path: Path) -> bool:
    """SQLite would take it for a new database."""
    return path.is_file() and path.stat().st_size < _SMALLEST_DATABASE


def _refuse_a_lost_file(home: Path, path: Path, is_checked: bool) -> None:
    advice = "Use `serialist restore` with a backup"
    was_used = (home / LOCKS).is_dir()
    if is_emptied(path) and (is_checked or was_used):
        raise StorageError(f"{path} is damaged: it has been emptied. {advice}, or delete the file to start afresh.")
    if not is_checked:
        return
    from serialist.store.archive import audit

    if not path.exists():
        if was_used:
            raise StorageError(f"{path} is gone. {advice}.")
    elif fault := audit.file_fault(path):
        raise StorageError(f"{path} is damaged ({fault}). {advice}.")


@contextmanager
def scratch_context(settings: Settings) -> Iterator[Context]:
    """A library that is thrown away afterwards."""
    import tempfile

    with (
        tempfile.TemporaryDirectory(prefix="serialist-") as folder,
        Context(Path(folder), settings, Database(Path(folder, FILE_NAME))) as context,
    ):
        yield context
