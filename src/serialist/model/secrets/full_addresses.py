"""One work's secrets while it is fetched: put into each request to its own origin, and taken out of each answer.

So nothing behind the fetcher ever sees one, and neither do the archive, books and sync.
"""

import html
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from urllib.parse import quote, unquote

from serialist.model.pages import Source
from serialist.model.patterns import lazy_pattern
from serialist.model.secrets.url_parts import (
    has_secret,
    login_of,
    pairs_of,
    plain_url,
    secrecy,
    secret_pairs,
    with_pairs,
    without_login,
)
from serialist.model.urls import clean_url, join_url

MARK = "private-address="
"""Numbers the works whose addresses differ in their secrets alone. It is never sent."""
_AND = rb"&amp;|&#0*38;|&#x0*26;|\\u0026(?:amp;)?|&|%26"
_PAIR = lazy_pattern(rb"(\?|%3[Ff]|" + _AND + rb")([\w.-]{1,40})(?:=|%3[Dd]|\\u003[dD])")
_VALUE = lazy_pattern(rb"""(?:[^\s"'<>&#\\]|\\/)+""")
_NEXT = {b"?": lazy_pattern(_AND), b"%3f": lazy_pattern(b"%26")}
_VALUE_GOES_ON = lazy_pattern(rb"[\w~+=-]|\.\w|%(?!2[236])")
_REFERENCE = lazy_pattern(rb"""["'>=]\s*([^\s"'<>?=]{0,2000}\?[^\s"'<>]{1,4000})""")
_BASE = lazy_pattern(rb"""<base\s[^<>]{0,500}?href=["']?([^\s"'>]+)""", re.IGNORECASE)
_NO_WORD = lazy_pattern(r"(?=.*\d)(?=.*[a-zA-Z]).{8,}|.{16,}")


def origin_of(url: str) -> str:
    return "/".join(without_login(url).split("/", 3)[:3]).partition("?")[0].partition("#")[0].lower()


def may_reach(full_address: str, url: str) -> bool:
    """Whether the secret may go there: to its own origin, or to the same host by https in place of http."""
    own = origin_of(full_address)
    return origin_of(url) in (own, own.replace("http://", "https://", 1))


def marked(url: str, number: int) -> str:
    pairs = [pair for pair in pairs_of(url) if not pair.startswith(MARK)]
    return with_pairs(url, [*pairs, f"{MARK}{number}"] if number > 1 else pairs)


class FullAddresses:
    def __init__(self, given: str, signed: Iterable[str] = ()) -> None:
        """Takes the secrets from `given`, which the reader typed, and from `signed`, the site's links with tokens."""
        self.given = given
        self.signed: dict[str, str] = {}
        """Those, by their plain addresses."""
        self.first_status: int | None = None
        """Of the site's first answer."""
        self._plain = plain_url(given)
        self._login = login_of(given)
        self._pairs = secret_pairs(given)
        self._names = {_name(pair) for pair in self._pairs}
        self._mark = next((pair for pair in pairs_of(given) if pair.startswith(MARK)), "")
        self._named_by_token: set[str] = set()
        self._hidden: defaultdict[bytes, set[bytes]] = defaultdict(set)
        host = re.escape(origin_of(given).partition("://")[2].encode())
        self._any_login = re.compile(rb"(//|\\/\\/)[^\s\"'<>/\\?#]+@(?=" + host + rb")")
        values = {_name(pair): pair.partition("=")[2] for pair in self._pairs}
        values["password"] = values.get("password") or self._login[:-1].rpartition(":")[2]
        # Outside a link only what can't be a word of the story is hidden.
        self._stand_ins = {
            f"hidden-{name}": value
            for name, value in values.items()
            if _NO_WORD.fullmatch(value) and value not in self._plain
        }
        self._own = {_name(pair).encode(): _spellings(pair.partition("=")[2]) for pair in self._pairs}
        for url in signed:
            self._keep(url)

    def outgoing(self, url: str, *, with_tokens: bool = True) -> str:
        """What to request in place of this address."""
        if not may_reach(self.given, url):
            return self.hide_text(url)
        url = without_login(url)
        if with_tokens:
            exact = self.given if url == self._plain else self.signed.get(url)
            present = set(map(_name, pairs_of(url)))
            lacking = [pair for pair in self._pairs if _name(pair) not in present]
            url = without_login(exact) if exact else with_pairs(url, [*pairs_of(url), *lacking]) if lacking else url
        for stand_in, value in self._stand_ins.items():
            url = url.replace(stand_in, value)
        return (marked(url, 1) if MARK in url else url).replace("://", f"://{self._login}", 1)

    def hide_text(self, text: str) -> str:
        return self.hide(text.encode(errors="surrogatepass")).decode(errors="surrogatepass")

    def hide(self, data: bytes) -> bytes:
        """The data without the secrets, in any of the spellings that HTML, XML, JSON and addresses give them."""
        if b"@" in data:
            data = self._any_login.sub(rb"\1", data)
        data = self._without_pairs(data)
        for stand_in, value in self._stand_ins.items():
            for spelling in _spellings(value):
                data = data.replace(spelling, stand_in.encode())
        return data

    def learn_from(self, page_url: str, body: bytes) -> None:
        """Notes the links that the site has signed with tokens of its own."""
        found = _BASE.search(body)
        base = (found and join_url(page_url, found[1].decode(errors="replace"))) or page_url
        references = (each.decode(errors="replace").rstrip("\\)") for each in set(_REFERENCE.findall(body)))
        spelled = (each.replace("\\/", "/").replace("\\u0026", "&") for each in references)
        links = (join_url(base, re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), each)) for each in spelled)
        self.learn(filter(None, links), page_url)

    def learn(self, urls: Iterable[str], beside: str | None = None) -> None:
        """Notes the tokens to hide. One that alone sets an address apart from another, or from `beside`, stays."""
        by_plain: defaultdict[str, set[str]] = defaultdict(set)
        for url in urls:
            if may_reach(self.given, url) and self._is_signed(url := clean_url(without_login(url))):
                by_plain[plain_url(url)].add(url)
        own = {marked(self._plain, 1), plain_url(clean_url(beside or self.given))}
        for plain, found in by_plain.items():
            if len(found) == 1 and plain not in own and plain not in self._named_by_token:
                self._keep(*found)
        for plain, found in by_plain.items():
            if any(secret_pairs(self.hide_text(url)) for url in found):
                self._named_by_token.add(plain)

    def _is_signed(self, url: str) -> bool:
        others = [pair for pair in secret_pairs(url) if _bytes(pair) not in self._own.get(_name(pair).encode(), ())]
        return bool(others) and all(secrecy(pair) == "surely" or _name(pair) in self._names for pair in others)

    def _keep(self, url: str) -> None:
        self.signed[plain_url(url)] = url
        for pair in secret_pairs(url):
            self._hidden[_name(pair).encode()].add(_bytes(pair))

    def _without_pairs(self, data: bytes) -> bytes:
        kept, at = bytearray(), 0
        lacks_question_mark = None
        for pair in _PAIR.finditer(data):
            if pair.start() < at:
                continue
            kept += data[at : pair.start()]
            lead = lacks_question_mark if lacks_question_mark and pair.start() == at else pair[1]
            length, is_own = self._secret_at(data, pair.end(), pair[2])
            at, lacks_question_mark = pair.end() + length, None
            if not length:
                kept += lead + data[pair.end(1) : pair.end()]
            elif is_own and self._mark and pair[2].decode() == _name(self._pairs[0]):
                kept += lead + self._mark.encode()
            elif (ands := _NEXT.get(lead.lower())) and (following := ands.match(data, at)):
                if _PAIR.match(data, at):
                    lacks_question_mark = lead
                else:
                    kept += lead
                    at = following.end()
        return bytes(kept) + data[at:]

    def _secret_at(self, data: bytes, at: int, name: bytes) -> tuple[int, bool]:
        """The length of the secret value that begins here, or 0, and whether it is the reader's own."""
        for spelling in self._own.get(name, ()):
            if data.startswith(spelling, at) and not _VALUE_GOES_ON.match(data, at + len(spelling)):
                return len(spelling), True
        if name in self._hidden and (value := _VALUE.match(data, at)):
            for spelling in (value[0], value[0].rstrip(b");,")):
                if spelling.replace(b"\\/", b"/") in self._hidden[name]:
                    return len(spelling), False
        return 0, False


def hidden_in(page: Source) -> Source:
    """A saved page, without the secret of its address."""
    if not has_secret(page.url):
        return page
    return replace(page, url=plain_url(page.url), body=FullAddresses(page.url).hide(page.body))


def _name(pair: str) -> str:
    return pair.partition("=")[0]


def _bytes(pair: str) -> bytes:
    return pair.partition("=")[2].encode(errors="replace")


def _spellings(value: str) -> list[bytes]:
    """The ways in which a page may write or escape the value, longest first."""
    found = {value, quote(value, safe="")}
    with suppress(UnicodeError):
        meant = unquote(value, errors="strict")
        found |= {meant, quote(meant), quote(meant, safe=""), html.escape(meant), meant.replace("/", "\\/")}
        found.add(quote(quote(meant, safe=""), safe=""))
    return sorted((each.encode(errors="replace") for each in found), key=len, reverse=True)
