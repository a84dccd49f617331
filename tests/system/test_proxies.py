from serialist.core.frontier.verdicts import Site
from serialist.system import proxies


def test_a_proxy_from_the_systems_settings_comes_with_its_exceptions(monkeypatch):
    monkeypatch.setattr(proxies, "getproxies_environment", dict)
    monkeypatch.setattr(proxies, "proxy_bypass", lambda host: host.endswith(".local"))
    chosen = [proxies.proxy_for(Site("https", host, 443), {"https": "p:8"}) for host in ("nas.local", "ink.example")]
    assert chosen == [None, "http://p:8"]
