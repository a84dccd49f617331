"""What a fetcher is told when it is opened."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from serialist.core.frontier.limits import Politeness
from serialist.model.errors import InputError
from serialist.model.network.fetching import AddressPolicy
from serialist.model.version import __version__

DEFAULT_USER_AGENT = f"Serialist/{__version__} (a personal library for web serials)"


@dataclass(frozen=True, slots=True)
class FetchOptions:
    user_agent: str = DEFAULT_USER_AGENT
    politeness: Politeness = field(default_factory=Politeness)
    origin_by_network: bool = False
    """An origin is a /24 or /48, not one address."""
    max_wait: float = 600
    deadline: float = 60
    screen_deadline: float = 5
    address_policy: AddressPolicy = field(default_factory=AddressPolicy)
    proxies: Mapping[str, str] = field(default_factory=dict)
    """As `urllib.request.getproxies` gives them."""
    cookie_file: Path | None = None
    browser: str | None = None
    """The Chromium to run; None looks for the system's."""

    def __post_init__(self) -> None:
        if not (self.user_agent.strip() and self.user_agent.isprintable()):
            raise InputError("The setting user_agent must be one line of text.")
        if not self.deadline > 0:
            raise InputError("The setting deadline must be more than 0 seconds.")
        if not self.max_wait >= 0:
            raise InputError("The longest wait must be 0 seconds or more.")

    @property
    def robots_names(self) -> tuple[str, ...]:
        """Our names in robots.txt. Serialist's is first, so that a changed User-Agent never escapes its rules."""
        return "serialist", self.user_agent.split()[0].partition("/")[0]
