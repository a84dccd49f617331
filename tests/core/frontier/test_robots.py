import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from serialist.core.frontier.robots import MAX_BYTES, parse_robots


def forbidding(text, path, agents=("Serialist",)):
    return parse_robots(text if isinstance(text, bytes) else text.encode(), agents).forbidding(path)


@pytest.mark.parametrize(
    ("lines", "path", "expected"),
    [
        ("Disallow: /a", "/ab", "Disallow: /a"),
        ("Disallow: /a", "/A", None),
        ("Disallow:", "/a", None),
        ("Disallow: /\nAllow: /a", "/a/b", None),
        ("Allow: /a\n disallow : /a/b # drafts ", "/a/b", "disallow : /a/b # drafts"),
        ("Disallow: /a\nAllow: /a", "/a", None),
        ("Disallow: /*.gif$", "/x/y.gif", "Disallow: /*.gif$"),
        ("Disallow: /*.gif$", "/x/y.gif?z", None),
        ("Disallow: /*?print=", "/1?print=1", "Disallow: /*?print="),
        ("Disallow: /章", "/%e7%ab%a0/1", "Disallow: /章"),
        ("Disallow: /%7Eme", "/~me", "Disallow: /%7Eme"),
        ("Disallow: /a%2Fb", "/a/b", None),
        ("Disallow: /a%2A", "/a*", "Disallow: /a%2A"),
        ("Disallow: /a%2A", "/ab", None),
        ("Disallow: /", "/robots.txt", None),
    ],
)
def test_the_most_specific_rule_decides_and_is_quoted(lines, path, expected):
    assert forbidding(f"User-agent: *\n{lines}", path) == expected


def test_our_own_groups_are_merged_and_replace_the_general_one():
    text = (
        "Disallow: /orphan\nUser-agent: *\nDisallow: /\n\nUser-agent: other\nSitemap: x\nUser-agent: SERIALIST/1.0\n"
        "Disallow: /a\nUser-agent: serialistic\nDisallow: /c\nUser-agent: serialist\nDisallow: /b\nCrawl-delay: 0.25"
    )
    assert [path for path in ("/a", "/b", "/c", "/orphan") if forbidding(text, path)] == ["/a", "/b"]
    assert parse_robots(text.encode(), ["Serialist"]).crawl_delay == 250
    assert forbidding(text, "/c", ["Unnamed"]) == "Disallow: /"


@pytest.mark.parametrize("ending", [b"\n", b"\r", b"\r\n"])
def test_any_line_ending_and_a_byte_order_mark_are_read(ending):
    assert forbidding(b"\xef\xbb\xbfUser-agent: *" + ending + b"Disallow: /a" + ending, "/a") == "Disallow: /a"


def test_a_rule_that_the_size_limit_cuts_in_half_is_not_used():
    start = b"User-agent: *\nDisallow: /a\n".ljust(MAX_BYTES - len(b"\nDisallow: /"), b"#")
    text = start + b"\nDisallow: /private\n"
    assert (forbidding(text, "/a"), forbidding(text, "/b")) == ("Disallow: /a", None)


def test_a_pattern_that_would_make_a_regex_backtrack_for_ever_is_answered():
    assert forbidding("User-agent: *\nDisallow: /" + "*a" * 5_000 + "*b$", "/" + "a" * 16_000) is None


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text("ab*", max_size=6), st.booleans(), st.text("ab", max_size=7))
def test_wildcards_mean_what_the_regex_means(pattern, anchored, path):
    pattern += "$" * anchored
    expected = re.match(pattern.replace("*", ".*"), path) is not None
    assert (forbidding(f"User-agent: *\nDisallow: /{pattern}", f"/{path}") is not None) == expected
