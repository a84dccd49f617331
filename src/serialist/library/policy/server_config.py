"""Reads server.toml. Having that file is what makes a library a shared server."""

import dataclasses
import os
from pathlib import Path
from typing import Any

import msgspec

from serialist.core.policy.admission import LARGEST_COUNT, Prices
from serialist.core.policy.document import Limits, parse_limits
from serialist.core.policy.server_config import ServerConfig
from serialist.library.context import SERVER_CONFIG_FILE, Context
from serialist.library.policy.policy_files import read_fields
from serialist.model.errors import InputError

_ALLOWED = {
    "backend": "sqlite or postgresql",
    "dsn_env": "the name of an environment variable",
    "create_table": "true or false",
    "on_unavailable": "deny or allow",
    "budget_period": "hour, day, week, month or a number of seconds",
    "allowed_networks": 'a list such as ["192.168.1.0/24"]',
    "metrics_token_env": "the name of an environment variable",
    "prices": "a table",
    "limits": "a table",
}
"""What each setting takes, in words. The others take a count."""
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


def of(context: Context) -> ServerConfig:
    """The settings that the library was opened with, so that a half-saved edit can't reach a running server."""
    if context.deployment.config is None:
        path = context.home / SERVER_CONFIG_FILE
        raise InputError(f"This library is not a shared server: it has no {path}. Run `serialist admin init`.")
    return context.deployment.config


def load(path: Path) -> ServerConfig:
    fields = msgspec.convert(read_fields(path), dict[str, Any])
    try:
        _refuse_unknown(fields, ServerConfig, "the file")
        _refuse_unknown(prices := fields.get("prices"), Prices, "[prices]")
        _refuse_unknown(limits := fields.get("limits"), Limits, "[limits]")
        if isinstance(prices, dict):
            fields["prices"] = dataclasses.asdict(ServerConfig().prices) | prices
        if isinstance(limits, dict):
            fields["limits"] = parse_limits(limits, "[limits]")
        config = msgspec.convert(fields, ServerConfig)
        config.networks()
    except msgspec.ValidationError as error:
        name = str(error).rpartition(".")[2].rstrip("`").partition("[")[0]  # It ends with "at `$.prices.fetch`".
        allowed = _ALLOWED.get(name, f"a whole number from 0 to {LARGEST_COUNT}")
        raise InputError(f"{path}: {name} must be {allowed}.") from None
    except ValueError as error:
        raise InputError(f"{path}: allowed_networks: {error}.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return config


def _refuse_unknown(table: object, kind: type, title: str) -> None:
    names = [field.name for field in dataclasses.fields(kind)]
    if isinstance(table, dict) and (unknown := sorted(table.keys() - names)):
        raise InputError(f"{unknown[0]!r} is not a setting; {title} takes {', '.join(names)}.")


def database_url(path: Path, config: ServerConfig, url: str | None) -> str | None:
    """The database to open, given the one in config.toml. A missing variable must not start an empty SQLite server."""
    if config.dsn_env and not (url := os.environ.get(config.dsn_env)):
        raise InputError(f"{path} takes the database's URL from {config.dsn_env}. Set that variable.")
    found = "postgresql" if url and url.startswith("postgres") else "sqlite"
    if config.backend not in (None, found):
        raise InputError(f"{path} wants {config.backend}, but the database is {found}. Set its URL.")
    return url
