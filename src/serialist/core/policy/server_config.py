"""A shared server's settings, as server.toml gives them."""

from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Annotated, Literal

from msgspec import Meta

from serialist.core.policy.admission import Count, Period, Prices
from serialist.core.policy.document import Limits

_Variable = Annotated[str, Meta(pattern=r"^[^\W\d]\w*\Z")]


@dataclass(frozen=True, slots=True)
class ServerConfig:
    backend: Literal["sqlite", "postgresql"] | None = None
    dsn_env: _Variable | None = None
    create_table: bool = True
    on_unavailable: Literal["deny", "allow"] = "deny"
    budget_period: Period = "day"
    allowed_networks: tuple[str, ...] = ()
    metrics_token_env: _Variable | None = None
    slice_seconds: Count = 20
    cache_seconds: Count = 300
    cache_days: Count = 30
    prices: Prices = field(default=Prices(100, 100, 1000))
    limits: Limits = field(default=Limits(1_000_000, None, 120, 4, 60, 0))

    def networks(self) -> tuple[IPv4Network | IPv6Network, ...]:
        """`allowed_networks`, parsed. Raises ValueError for one that is no network."""
        return tuple(ip_network(each.strip()) for each in self.allowed_networks)
