"""What counts as a secret, and how one is taken out of a page."""

import pytest

from serialist.model.secrets.full_addresses import FullAddresses
from serialist.model.secrets.url_parts import plain_url, without_secrets

PAGE = "https://ink.example/read"


@pytest.mark.parametrize(
    "pair",
    [
        "token=abc",
        "access_token=x.y.z",
        "Auth=secret",
        "password=hunter2",
        "X-Amz-Signature=9f",
        "sig=a%2Fb",
        "apiKey=words",
        "key=hunter2",
        "key=s3cret",
        "key=top-secret",
        "key=9F8A7B6C",
        "session=8f2c",
        "code=4f9a1c0e7b2d4f9a1c",
        "PHPSESSID=abc",
    ],
)
def test_a_secret_is_split_off(pair):
    assert plain_url(f"{PAGE}?{pair}") == PAGE
    assert plain_url(f"{PAGE}?{pair}&p=12#top") == plain_url(f"{PAGE}?p=12&{pair}#top") == f"{PAGE}?p=12#top"
    assert plain_url(f"{PAGE}#{pair}") == PAGE


@pytest.mark.parametrize(
    "pair",
    [
        "key=chapter-3",
        "key=chapter3",
        "key=prologue",
        "key=104",
        "key=The-Salt-Road",
        "key=book1-ch2",
        "key=%E7%AC%AC1%E7%AB%A0",
        "p=12",
        "sid=12345",
        "author=ann",
        "auth=12",
        "code=n4830bu",
        "pageToken=Zq7xK2mPw9",
        "token=",
        "design=new",
        "passage=4",
        "from=a@b.example",
    ],
)
def test_what_names_the_page_stays(pair):
    assert plain_url(f"{PAGE}?{pair}") == f"{PAGE}?{pair}"


@pytest.mark.parametrize(
    ("page", "hidden"),
    [
        ('<a href="/2?token=a%2Fb1234567">', '<a href="/2">'),
        ('<a href="/2?token=a/b1234567&amp;p=2#x">', '<a href="/2?p=2#x">'),
        ('<a href="/2?p=2&#038;token=a%2Fb1234567&#038;q=3">', '<a href="/2?p=2&#038;q=3">'),
        (r'{"next": "\/2?p=2\u0026token=a\/b1234567"}', r'{"next": "\/2?p=2"}'),
        ("/share?u=%2F2%3Ftoken%3Da%252Fb1234567&t=1", "/share?u=%2F2&t=1"),
        ("<loc>https://me:dragon@ink.example/2</loc>", "<loc>https://ink.example/2</loc>"),
        ("The dragon read a/b1234567 aloud.", "The dragon read hidden-token aloud."),
    ],
)
def test_a_page_loses_the_secret_in_any_spelling(page, hidden):
    assert FullAddresses("https://me:dragon@ink.example/1?token=a%2Fb1234567").hide_text(page) == hidden


def test_a_secret_goes_only_to_its_origin_or_to_https_there():
    secrets = FullAddresses("http://me:pw@ink.example/1?token=abc")
    assert secrets.outgoing("https://ink.example/2?p=1") == "https://me:pw@ink.example/2?p=1&token=abc"
    for url in ("http://ink.example:81/2", "http://cdn.ink.example/2", "http://ink.example.other.example/2"):
        assert secrets.outgoing(url) == secrets.outgoing(f"{url}?token=abc") == url
    assert FullAddresses("https://ink.example/1?token=abc").outgoing("http://ink.example/1") == "http://ink.example/1"


@pytest.mark.parametrize(
    "message",
    ["Write to ann@ink.example.", "Is it https://ink.example/@ann/1?p=2?", "like postgresql://USER@HOST/NAME."],
)
def test_other_messages_stay_as_they_are(message):
    assert without_secrets(message) == message
