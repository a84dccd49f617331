"""Moves a library from SQLite to PostgreSQL."""

import json
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from serialist.library.context import Context
from serialist.model.errors import InputError
from serialist.model.text import decode_file
from serialist.store.database import Database
from serialist.store.server import locks, moving
from serialist.system.atomic_write import atomic_write

_LONGEST_PAUSE = 3600


@dataclass(frozen=True, slots=True)
class Moved:
    rows: int
    switched: bool
    advice: str


def move_to_postgresql(context: Context, url: str) -> Moved:
    """All or nothing. Other writers wait meanwhile, and the SQLite file is left as it was."""
    old = context.database.path
    if old is None:
        raise InputError("This library is in PostgreSQL already.")
    if not url.startswith(("postgresql:", "postgres:", "postgresql+")):
        raise InputError("Give the URL of a PostgreSQL database: postgresql://USER@HOST/NAME.")
    with closing(Database(url)) as database, context.database.write(context.actor) as source:
        with database.write(context.actor, lock="schema") as target:
            if not moving.is_empty(target):
                raise InputError(f"{database.name} already holds a library. Give an empty database.")
            locks.end_if_idle(target, _LONGEST_PAUSE)
            rows = moving.copy(source, target)
        config = context.deployment.config
        if context.settings.database_url or (config and (config.backend or config.dsn_env)):
            return Moved(rows, False, "Your settings still name SQLite: give them the new URL, then restart Serialist.")
        _switch(context.home / "config.toml", url)
    return Moved(rows, True, f"Restart anything that has the library open. {old} is no longer used.")


def _switch(config: Path, url: str) -> None:
    kept = decode_file(config.read_bytes()) if config.exists() else ""
    with atomic_write(config, mode=0o600) as draft:  # The URL may hold a password.
        draft.write_bytes(f"database_url = {json.dumps(url, ensure_ascii=False)}\n{kept}".encode())
