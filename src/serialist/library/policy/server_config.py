"""The server's own configuration file. Having one is what makes a library a shared server."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import TYPE_CHECKING, Any

from serialist.core.policy.admission import Period, Prices
from serialist.core.policy.document import LEAST, Limits, PolicyError, parse_limits
from serialist.library.policy.policy_files import read_fields
from serialist.model.errors import InputError

if TYPE_CHECKING:
    from serialist.library.context import Context

FILE_NAME = "server.toml"
_PERIODS = ("hour", "day", "week", "month")
_LARGEST = 10**9
_DEFAULTS: dict[str, Any] = {
    "backend": None,
    "dsn_env": None,
    "create_table": True,
    "on_unavailable": "deny",
    "budget_period": "day",
    "allowed_networks": [],
    "metrics_token_env": None,
    "slice_seconds": 20,
    "cache_seconds": 300,
    "cache_days": 30,
    "prices": {},
    "limits": None,
}
_PRICES = {"fetch": 100, "megabyte": 100, "model_second": 1000}
_LIMITS = Limits(1_000_000, None, 120, 4, 60, 0)
TEMPLATE = """\
# This file makes the library a shared server. Give every machine the same copy.
# Changes take effect when the web app and the workers restart.

budget_period = "day"
on_unavailable = "deny"

# Private and loopback addresses that users may fetch, such as "192.168.1.0/24".
allowed_networks = []

# In microdollars.
[prices]
fetch = 100
megabyte = 100
model_second = 1000

# For tenants that have no policy document.
[limits]
budget_limit_microdollars = 1_000_000
reservation_ttl_seconds = 120
max_in_flight_per_subject = 4
lease_ttl_seconds = 60
minimum_token_epoch = 0
"""


@dataclass(frozen=True, slots=True)
class ServerConfig:
    backend: str | None
    dsn_env: str | None
    create_table: bool
    allows_when_unavailable: bool
    period: Period
    allowed_networks: tuple[IPv4Network | IPv6Network, ...]
    metrics_token_env: str | None
    slice_seconds: int
    cache_seconds: int
    cache_days: int
    prices: Prices
    limits: Limits


def of(context: "Context") -> ServerConfig:
    return load(context.home)


@lru_cache(maxsize=16)
def load(home: Path) -> ServerConfig:
    """Read once a process, so that a half-saved edit can't reach a running server."""
    path = home / FILE_NAME
    if not path.exists():
        raise InputError(f"This library is not a shared server: it has no {path}. Run `serialist admin init`.")
    fields = read_fields(path)
    try:
        return _parse(_table(fields, "the file", _DEFAULTS))
    except ValueError as error:
        raise InputError(f"{path}: {error}.") from None
    except PolicyError as error:
        raise InputError(f"{path}: {error}") from None


def database_url(home: Path, configured: str | None) -> str | None:
    """The database to open. A missing variable must not quietly start an empty SQLite server."""
    bootstrap = load(home)
    url = configured
    if bootstrap.dsn_env and not (url := os.environ.get(bootstrap.dsn_env)):
        raise InputError(f"{home / FILE_NAME} takes the database's URL from {bootstrap.dsn_env}. Set that variable.")
    found = "postgresql" if url and url.startswith("postgres") else "sqlite"
    if bootstrap.backend not in (None, found):
        raise InputError(f"{home / FILE_NAME} wants {bootstrap.backend}, but the database is {found}. Set its URL.")
    return url


def _parse(fields: dict[str, Any]) -> ServerConfig:
    prices = _table(fields["prices"], "[prices]", _PRICES)
    period = fields["budget_period"]
    if period not in _PERIODS and (type(period) is not int or not 0 < period <= _LARGEST):
        raise ValueError(f"budget_period must be {', '.join(_PERIODS)} or a number of seconds")
    return ServerConfig(
        backend=_choice(fields, "backend", (None, "sqlite", "postgresql")),
        dsn_env=_variable(fields, "dsn_env"),
        create_table=_choice(fields, "create_table", (True, False)),
        allows_when_unavailable=_choice(fields, "on_unavailable", ("deny", "allow")) == "allow",
        period=period,
        allowed_networks=_networks(fields["allowed_networks"]),
        metrics_token_env=_variable(fields, "metrics_token_env"),
        slice_seconds=_number(fields, "slice_seconds"),
        cache_seconds=_number(fields, "cache_seconds"),
        cache_days=_number(fields, "cache_days"),
        prices=Prices(**{name: _number(prices, name) for name in prices}),
        limits=_LIMITS if fields["limits"] is None else _limits(fields["limits"]),
    )


def _table(given: object, name: str, defaults: Mapping[str, object]) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise ValueError(f"{name} must be a table")
    if unknown := sorted(set(given) - set(defaults)):
        raise ValueError(f"{unknown[0]!r} is not a setting; {name} takes {', '.join(defaults)}")
    return {**defaults, **given}


def _limits(given: Any) -> Limits:
    _table(given, "[limits]", {name: None for name in LEAST if name != "epoch"})
    return parse_limits(given, "[limits]")


def _choice(fields: dict[str, Any], name: str, choices: tuple[object, ...]) -> Any:
    if fields[name] not in choices:
        raise ValueError(f"{name} must be {' or '.join(str(each).lower() for each in choices if each is not None)}")
    return fields[name]


def _number(fields: dict[str, Any], name: str) -> int:
    value = fields[name]
    if type(value) is not int or not 0 <= value <= _LARGEST:
        raise ValueError(f"{name} must be a whole number from 0 to {_LARGEST}")
    return value


def _variable(fields: dict[str, Any], name: str) -> str | None:
    value = fields[name]
    if value is None or (isinstance(value, str) and value.isidentifier()):
        return value
    raise ValueError(f"{name} must be the name of an environment variable")


def _networks(listed: object) -> tuple[IPv4Network | IPv6Network, ...]:
    if not isinstance(listed, list) or not all(isinstance(each, str) for each in listed):
        raise ValueError('allowed_networks must be a list such as ["192.168.1.0/24"]')
    try:
        return tuple(ip_network(each.strip()) for each in listed)
    except ValueError as error:
        raise ValueError(f"allowed_networks: {error}") from None
