"""Which proxy, if any, a request goes through."""

from collections.abc import Mapping
from contextlib import suppress
from ipaddress import ip_network
from urllib.request import getproxies_environment, proxy_bypass

from serialist.core.frontier.addresses import parse_address
from serialist.core.frontier.verdicts import Site


def proxy_for(site: Site, proxies: Mapping[str, str]) -> str | None:
    """The proxy's URL. `proxies` is as `urllib.request.getproxies` gives it."""
    proxy = proxies.get(site.scheme) or proxies.get("all")
    if not proxy or any(_exempts(entry.strip(), site) for entry in proxies.get("no", "").lower().split(",")):
        return None
    # The settings of macOS and Windows keep their exceptions apart from their proxies.
    if not getproxies_environment() and proxy_bypass(site.host):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _exempts(entry: str, site: Site) -> bool:
    """One entry of no_proxy: `*`, a network, or a domain with its subdomains and perhaps a port."""
    if "/" in entry and (address := parse_address(site.host)) is not None:
        with suppress(ValueError):
            return address in ip_network(entry, strict=False)
    domain = entry.removesuffix(f":{site.port}").lstrip("*.").strip("[]")
    return entry == "*" or (domain != "" and f".{site.host}".endswith(f".{domain}"))
