from ipaddress import ip_network

import pytest

from serialist.core.frontier.addresses import Reach, classify, origin_of
from serialist.model.network.fetching import AddressPolicy

CLASSES = {
    "public": "8.8.8.8 2606:4700::1 ::ffff:8.8.8.8 64:ff9b::808:808 stories.example",
    "loopback": "127.0.0.1 127.9.9.9 ::1 0.0.0.0 :: ::ffff:127.0.0.1 64:ff9b::7f00:1 2002:7f00:1:: a.localhost.",
    "private": "10.0.0.1 172.16.0.1 192.168.1.1 100.64.0.1 192.0.0.192 fd00::1 fec0::1 ::10.0.0.1 nas printer.local",
    "link_local": "169.254.1.1 fe80::1 fe80::1%eth0 ::ffff:169.254.1.1",
    "unusable": "224.0.0.1 255.255.255.255 ff02::1",
}


@pytest.mark.parametrize("expected", CLASSES)
def test_every_spelling_of_an_address_has_its_class(expected):
    assert {text: classify(text) for text in CLASSES[expected].split()} == dict.fromkeys(
        CLASSES[expected].split(), expected
    )


@pytest.mark.parametrize("typed", CLASSES)
def test_a_typed_site_reaches_public_addresses_and_those_of_its_own_class(typed):
    reach = Reach(AddressPolicy(), lambda: typed)
    reached = {name for name, texts in CLASSES.items() if reach.allows(texts.split()[0])}
    assert reached == {"public", typed} - {"unusable"}


def test_a_strict_policy_allows_only_the_listed_networks():
    reach = Reach(AddressPolicy(strict=True, allowed=(ip_network("192.168.1.0/24"),)), lambda: "private")
    tried = ["8.8.8.8", "192.168.1.9", "::ffff:192.168.1.9", "192.168.2.9", "127.0.0.1", "nas"]
    assert [text for text in tried if reach.allows(text)] == tried[:3]


def test_an_origin_is_an_address_or_its_network():
    assert origin_of("::ffff:203.0.113.9") == "203.0.113.9"
    assert origin_of("203.0.113.9", by_network=True) == "203.0.113.0/24"
    assert origin_of("2001:db8:1:2::9", by_network=True) == "2001:db8:1::/48"
