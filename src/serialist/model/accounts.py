"""Who uses a shared server, and what they have spent."""

from dataclasses import dataclass, field

from serialist.model.actor import Actor


@dataclass(frozen=True, slots=True)
class Tenant:
    id: str
    name: str


@dataclass(frozen=True, slots=True)
class Project:
    id: str
    tenant: str
    name: str


@dataclass(frozen=True, slots=True)
class User:
    id: str
    tenant: str
    project: str
    """Where a log-in leads, unless it names another of the tenant's projects."""
    name: str
    password_hash: str | None = field(repr=False)
    stamp: str = field(repr=False)
    """Changing it ends the user's sessions."""
    disabled: bool = False


@dataclass(frozen=True, slots=True)
class Token:
    id: str
    actor: Actor
    label: str
    can_write: bool
    mint_epoch: int
    created: float


@dataclass(frozen=True, slots=True)
class Charge:
    microdollars: int = 0
    fetches: int = 0
    size: int = 0
    model_milliseconds: int = 0
