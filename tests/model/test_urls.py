import pytest
from hypothesis import given
from hypothesis import strategies as st

from serialist.model.errors import InputError
from serialist.model.urls import host_of, page_key, post_url, typed_url


@pytest.mark.parametrize(
    ("typed", "whole"),
    [
        ("  https://A.example/x \n", "https://a.example/x"),
        ("<https://a.example/x>", "https://a.example/x"),
        ("a.example/x y", "https://a.example/x%20y"),
        ("b.localhost:81/x", "http://b.localhost:81/x"),
        ("127.0.0.1:8000", "http://127.0.0.1:8000/"),
    ],
)
def test_a_pasted_address_is_made_whole(typed, whole):
    assert typed_url(typed) == whole


@pytest.mark.parametrize(
    "typed", ["", "salt road", "12", "ftp://a.example/", "file:///etc/hosts", "./a.html", "http://"]
)
def test_what_is_no_web_address_is_refused(typed):
    with pytest.raises(InputError, match="not a web address"):
        typed_url(typed)


def test_spellings_of_one_page_share_a_key():
    spellings = ["https://www.a.example/é/?b=2&a=1", "http://a.example/%C3%A9/index.html?a=1&utm_source=x&b=2#top"]
    assert {page_key(url) for url in spellings} == {"a.example/é?a=1&b=2"}


def test_other_pages_and_posts_have_their_own_keys():
    page = "https://a.example/t?sid=7"
    urls = [
        page,
        "https://a.example/t?sid=8",
        "https://a.example:81/t?sid=7",
        post_url(page, "p1"),
        post_url(page, "p2"),
    ]
    assert len(set(map(page_key, urls))) == len(urls)


@given(st.text())
def test_any_text_is_refused_or_becomes_a_storable_address(text):
    try:
        url = typed_url(f"a.example/{text}")
    except InputError:
        return
    assert host_of(url) == "a.example"
    assert b"\0" not in page_key(url).encode()


def test_a_route_in_the_fragment_names_a_page_and_an_anchor_does_not():
    keys = [page_key(f"https://a.example/{rest}") for rest in ("", "#top", "#/", "#/tale/1", "#!/tale/1", "#/tale/2")]
    assert keys[0] == keys[1] == keys[2] != keys[3] == keys[4] != keys[5]
