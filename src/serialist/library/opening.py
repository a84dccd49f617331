"""Opens a library: reads its settings, finds its database, and clears what a killed command left."""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from serialist.library.catalogue.secret_sweep import sweep_secrets
from serialist.library.context import LOCKS, SERVER_CONFIG_FILE, Context, Deployment
from serialist.library.settings import default_home, load_settings
from serialist.library.sync.journal import record_changes
from serialist.model.errors import StorageError
from serialist.store.archive import audit
from serialist.store.database import FILE_NAME, Database

RESTORING = "restoring-"
RESTORE_LOCK = "backup.lock"
_SMALLEST_DATABASE = 512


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
    deployment, url = choose_deployment(home, settings.database_url)
    if path := database_file(home, url):
        _refuse_a_lost_file(home, path, is_checked)
    database = Database(url or home / FILE_NAME)
    with suppress(OSError):
        (home / LOCKS).mkdir(exist_ok=True)
        if any(home.glob(f"{RESTORING}*")):
            sweep_restores(home)
    context = Context(home, settings, database, record_changes, deployment)
    with suppress(StorageError):  # A damaged library must still open, for `check` and `restore`.
        sweep_secrets(context)
    return context


def choose_deployment(home: Path, url: str | None) -> tuple[Deployment, str | None]:
    """The kind of library in this folder, and its database's URL. `url` is the one in its settings."""
    if not (path := home / SERVER_CONFIG_FILE).exists():
        return Deployment(), url
    from serialist.library.policy import deployment, server_config  # Heavy: only a shared server needs the ledgers.

    config = server_config.load(path)
    return deployment.SharedDeployment(config), server_config.database_url(path, config, url)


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
    if not path.exists():
        if was_used:
            raise StorageError(f"{path} is gone. {advice}.")
    elif fault := audit.file_fault(path):
        raise StorageError(f"{path} is damaged ({fault}). {advice}.")


def sweep_restores(home: Path) -> None:
    """Removes what killed restores left, unless one is running."""
    from filelock import FileLock, Timeout  # Heavy: imports asyncio.

    from serialist.books.files import sweep  # Heavy: filelock too.

    with suppress(Timeout), FileLock(home / RESTORE_LOCK, timeout=0):
        for folder in home.glob(f"{RESTORING}*"):
            if folder.is_dir() and all(each.name.startswith(FILE_NAME) for each in folder.iterdir()):
                shutil.rmtree(folder, ignore_errors=True)
        sweep(home, older_than=60)
