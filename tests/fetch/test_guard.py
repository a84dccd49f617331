"""A proxy on loopback plays the public site, so nothing here leaves the machine."""

from ipaddress import ip_network

import pytest

from serialist.model.network.fetching import AddressPolicy
from tests.support.asking import get, raw_server

PUBLIC = "http://stories.example/"


@pytest.mark.parametrize("host", ["127.0.0.1", "2130706433", "[::ffff:127.0.0.1]", "a.localhost", "inner.example"])
def test_a_public_site_never_leads_to_loopback(site, start, host):
    inner = site.url("/admin", host)
    with raw_server(
        lambda _: [f"HTTP/1.1 302 Found\r\nConnection: close\r\nLocation: {inner}\r\n\r\n".encode()]
    ) as port:
        proxies = {"http": f"127.0.0.1:{port}", "no": "127.0.0.0/8,localhost,inner.example"}
        fetcher = start(proxies=proxies, names={"inner.example": ["127.0.0.1"]})
        outcomes = [get(fetcher, PUBLIC), get(fetcher, inner, PUBLIC, purpose="image")]
    assert [(each.kind, "loopback" in each.reason) for each in outcomes] == [("forbidden_address", True)] * 2
    assert site.log == []


def test_a_typed_private_site_may_link_within_its_own_class(site, start):
    site.put("/1", "text")
    fetcher = start(names={"nas.example": ["127.0.0.1"]})
    assert get(fetcher, site.url("/1", "b.localhost"), site.url("/", "nas.example")).status == 200
    assert get(fetcher, site.url("/1", "nas.example")).status == 200
    assert site.log[-1].host == "nas.example"


def test_on_a_shared_server_typing_an_address_is_not_enough(site, start):
    url = site.put("/1", "text")
    assert get(start(address_policy=AddressPolicy(strict=True)), url).kind == "forbidden_address"
    assert site.log == []
    listed = AddressPolicy(strict=True, allowed=(ip_network("127.0.0.1/32"),))
    assert get(start(address_policy=listed), url).status == 200


def test_a_shared_server_does_not_let_its_proxy_go_where_it_may_not(site, start):
    proxies, names = {"http": f"127.0.0.1:{site.port}"}, {"inner.example": ["127.0.0.1"]}
    fetcher = start(address_policy=AddressPolicy(strict=True), proxies=proxies, names=names)
    assert get(fetcher, site.url("/", "inner.example")).kind == "forbidden_address"
    assert site.log == []
