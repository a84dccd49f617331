"""An open library, bound to one actor. Every use case takes one."""

import logging
import tempfile
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

from serialist.model.actor import OWNER, Actor
from serialist.model.network.fetching import AddressPolicy, Fetching
from serialist.model.settings import Settings
from serialist.store.database import FILE_NAME, Database
from serialist.store.transaction import Tx

if TYPE_CHECKING:
    from serialist.core.policy.server_config import ServerConfig

T = TypeVar("T")
SERVER_CONFIG_FILE = "server.toml"
LOCKS = "locks"
"""A folder that only a library that was once opened has."""


class Deployment:
    """One person's library, where nothing is charged. A shared server is opened with `SharedDeployment` instead."""

    config: "ServerConfig | None" = None
    address_policy = AddressPolicy()

    def metered(self, context: "Context", raw: Fetching) -> AbstractContextManager[Fetching]:
        """The fetcher as the context's actor may use it."""
        return nullcontext(raw)

    def model_call(self, context: "Context", timeout_seconds: float) -> AbstractContextManager[None]:
        """Goes around each call to a model."""
        return nullcontext()


@dataclass(frozen=True, slots=True)
class Context:
    home: Path
    settings: Settings
    database: Database
    record_changes: Callable[["Context", Tx], None]
    """Notes a transaction's changes of intent for the other devices."""
    deployment: Deployment = field(default_factory=Deployment)
    actor: Actor = OWNER
    now: Callable[[], float] = time.time
    guards: tuple[Callable[[Tx], None], ...] = ()
    warn: Callable[[str], None] = field(default=logging.getLogger("serialist").warning)
    """Tells the user of a file that was kept beside a new one, whichever use case wrote it."""
    _kept: dict[object, Any] = field(default_factory=dict, repr=False, compare=False)

    @property
    def shared(self) -> bool:
        """This is a shared server's library."""
        return self.deployment.config is not None

    @property
    def cookies_file(self) -> Path:
        """Where the actor's own log-ins at sites are, if they have any."""
        return self.home / "cookies" / f"{self.actor.user}.txt"

    def kept(self, make: Callable[[], T], *key: Hashable) -> T:
        """The one `make()` that this open library has for the key, whoever acts. It is made on first use."""
        if (name := (make, *key)) not in self._kept:
            self._kept.setdefault(name, make())
        return cast(T, self._kept[name])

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
                self.record_changes(self, tx)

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


@contextmanager
def scratch_context(settings: Settings) -> Iterator[Context]:
    """A library that is thrown away afterwards."""
    with (
        tempfile.TemporaryDirectory(prefix="serialist-") as folder,
        Context(Path(folder), settings, Database(Path(folder, FILE_NAME)), lambda *_: None) as context,
    ):
        yield context
