"""A policy document, and the one check that it passes when published and when loaded."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Literal

from serialist.model.errors import InputError

SCHEMA = "serialist.policy.v1"
LARGEST = 2**64 - 1
SCOPE_CAP = "namespace_budget_limit_microdollars"
BOOTSTRAP_FIELDS = ("backend", "create_table", "dsn_env", "key_prefix", "on_unavailable", "table")
LEAST = {
    "epoch": 1,
    "budget_limit_microdollars": 0,
    SCOPE_CAP: 0,
    "reservation_ttl_seconds": 1,
    "max_in_flight_per_subject": 1,
    "lease_ttl_seconds": 1,
    "minimum_token_epoch": 0,
}
_FIELDS = {"schema", "tenant_id", "project_id", *LEAST}
_UUID = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")

Fault = Literal["incompatible", "damaged"]


class PolicyError(InputError):
    """A document can't be used: `incompatible` calls for an upgrade, `damaged` for a look at where it is kept."""

    def __init__(self, kind: Fault, resource: str, field: str | None, problem: str) -> None:
        subject = "it" if field is None else repr(field[:80])
        advice = "Correct it, or upgrade Serialist." if kind == "incompatible" else "Correct it, or restore a copy."
        super().__init__(f"{resource} is {kind}: {subject} {problem}. {advice}")
        self.kind = kind
        self.resource = resource
        self.field = field


class BootstrapFieldError(PolicyError):
    """A document names a setting that could turn enforcement off."""

    def __init__(self, resource: str, field: str) -> None:
        super().__init__("damaged", resource, field, "belongs to the bootstrap file, and can't be published")


@dataclass(frozen=True, slots=True)
class Scope:
    tenant: str
    project: str | None = None

    @property
    def key(self) -> str:
        """The scope as text. It is stored, and goes into the content digest."""
        return f"tenant/{self.tenant}" + (f"/project/{self.project}" if self.project else "")


@dataclass(frozen=True, slots=True)
class Limits:
    """Every enforced value."""

    budget_limit_microdollars: int
    namespace_budget_limit_microdollars: int | None
    reservation_ttl_seconds: int
    max_in_flight_per_subject: int
    lease_ttl_seconds: int
    minimum_token_epoch: int


@dataclass(frozen=True, slots=True)
class PolicyDocument:
    scope: Scope
    epoch: int
    limits: Limits

    @property
    def content(self) -> str:
        """A digest of the scope and the enforced values, without the epoch."""
        canonical = json.dumps([SCHEMA, self.scope.key, asdict(self.limits)], sort_keys=True)
        return hashlib.sha256(canonical.encode()).hexdigest()

    def fields(self) -> dict[str, str | int]:
        """The document as it is written in a file."""
        written = {
            "schema": SCHEMA,
            "tenant_id": self.scope.tenant,
            "project_id": self.scope.project,
            "epoch": self.epoch,
            **asdict(self.limits),
        }
        return {name: value for name, value in written.items() if value is not None}


def parse_document(fields: object, resource: str) -> PolicyDocument:
    """Checks decoded JSON or TOML. `resource` names it in a refusal."""
    if not isinstance(fields, Mapping):
        raise PolicyError("damaged", resource, None, "is not a table of fields")
    # The schema goes first: nothing else can be judged in a format that we don't know.
    if fields.get("schema") != SCHEMA:
        raise PolicyError("incompatible", resource, "schema", f'must be "{SCHEMA}"')
    for name in BOOTSTRAP_FIELDS:
        if name in fields:
            raise BootstrapFieldError(resource, name)
    if unknown := sorted(str(name) for name in fields if name not in _FIELDS):
        raise PolicyError("incompatible", resource, unknown[0], "is not a field that this version knows")
    tenant = _uuid(fields, "tenant_id", resource)
    project = _uuid(fields, "project_id", resource) if "project_id" in fields else None
    return PolicyDocument(Scope(tenant, project), _number(fields, "epoch", resource), parse_limits(fields, resource))


def parse_limits(fields: Mapping[str, object], resource: str) -> Limits:
    return Limits(
        _number(fields, "budget_limit_microdollars", resource),
        _number(fields, SCOPE_CAP, resource) if SCOPE_CAP in fields else None,
        _number(fields, "reservation_ttl_seconds", resource),
        _number(fields, "max_in_flight_per_subject", resource),
        _number(fields, "lease_ttl_seconds", resource),
        _number(fields, "minimum_token_epoch", resource),
    )


def parse_stored(fields: object, resource: str, scope: Scope, epoch: int, content: str) -> PolicyDocument:
    """Checks a document, and that it is the one which its row says it is."""
    document = parse_document(fields, resource)
    for field, found, expected in (
        ("tenant_id", document.scope.tenant, scope.tenant),
        ("project_id", document.scope.project, scope.project),
        ("epoch", document.epoch, epoch),
        ("content", document.content, content),
    ):
        if found != expected:
            raise PolicyError("damaged", resource, field, "differs from its row's")
    return document


def _required(fields: Mapping[str, object], name: str, resource: str) -> object:
    if name not in fields:
        raise PolicyError("damaged", resource, name, "is missing, and no field is inherited")
    return fields[name]


def _uuid(fields: Mapping[str, object], name: str, resource: str) -> str:
    value = _required(fields, name, resource)
    if not isinstance(value, str) or not _UUID.fullmatch(value):
        raise PolicyError("damaged", resource, name, "is not a UUID")
    return value.lower()


def _number(fields: Mapping[str, object], name: str, resource: str) -> int:
    value = _required(fields, name, resource)
    if type(value) is not int or not 0 <= value <= LARGEST:
        raise PolicyError("damaged", resource, name, f"must be a whole number from {LEAST[name]} to {LARGEST}")
    if value < LEAST[name]:
        raise PolicyError("incompatible", resource, name, f"must be at least {LEAST[name]}")
    return value
