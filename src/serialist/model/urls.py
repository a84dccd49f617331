"""What counts as a web address, when two addresses are one page, and how one lies to another."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from urllib.parse import quote, unquote, urlsplit

import ada_url

from serialist.model.errors import InputError
from serialist.model.ids import id_from
from serialist.model.patterns import lazy_pattern
from serialist.model.secrets.url_parts import PATH_SESSION, without_secrets

_LONGEST_KEY = 600  # PostgreSQL indexes at most about 2,700 bytes
_POST_MARK = ":~:post"  # a fragment directive, which browsers ignore
_VIEW_MARK = "#:~:view="
_ROUTE = lazy_pattern(r"#(?:!?/[^/?#]|:~:view=)")
_NOISE = lazy_pattern(
    r"(?:utm_\w+|fbclid|gclid|msclkid|yclid|mc_[ce]id|_ga|phpsessid|jsessionid|aspsessionid\w*|sessid|session_?id"
    r"|cfid|cftoken|replytocom)=|(?:s|sid|session)=[0-9a-z]{16,}$",
    re.IGNORECASE,
)
_INDEX_FILE = lazy_pattern(r"/index\.(?:s?html?|php)$")
DIGITS = lazy_pattern(r"([0-9]{1,18})")
_EXTENSION = lazy_pattern(r"\.(?:[sx]?html?|php|aspx?|jsp)(?=\?|$)")
_STRAY_PERCENT = lazy_pattern(r"%(?![0-9A-Fa-f]{2})")
_WEB_ADDRESS = lazy_pattern(r"(https?://(?:[^/?#@]*@)?(?:[a-z0-9.-]+|\[[0-9a-f:]+\])(?::\d+)?)([/?#].*)?", re.I | re.S)
_SCHEME = lazy_pattern(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_PLAIN_PAGE = lazy_pattern(r"https?://(?:www\.)?+([a-z0-9.:-]++(?:/[A-Za-z0-9_-]++)*+)/?")
_PLAIN_HOST = lazy_pattern(r"https?://([a-z0-9.-]+)(?::\d*)?(?:[/?#]|$)")
_LOCAL_NAME = lazy_pattern(r"(?:[\w.-]+\.)?localhost|[\d.]+|\[[0-9a-f:]+\]")


def typed_url(text: str) -> str:
    """An address as a person pasted it, with stray spaces or without its scheme, made whole."""
    address = text.strip().strip("<>\"'\u200b\ufeff").strip()
    refusal = InputError(
        f"{without_secrets(text.strip())[:200]!r} is not a web address. Give a page's http or https URL."
    )
    try:
        if not _SCHEME.match(address):
            if address.startswith((".", "~", "\\")) or (address.startswith("/") and not address.startswith("//")):
                raise refusal
            address = address.removeprefix("//")
            host = ada_url.URL(f"http://{address}").hostname
            is_local = _LOCAL_NAME.fullmatch(host) is not None
            if address.isdigit() or not (is_local or "." in host):
                raise refusal
            address = f"{'http' if is_local else 'https'}://{address}"
        whole = ada_url.normalize_url(address)
    except ValueError:
        raise refusal from None
    if not whole.startswith(("http://", "https://")):
        raise refusal
    return whole


def join_url(base: str, reference: str) -> str | None:
    """Where a link leads, as a browser reads it; None unless that is http or https."""
    try:
        whole = ada_url.join_url(base, reference)
    except ValueError:
        return None
    return whole if whole.startswith(("http://", "https://")) else None


def route_of(url: str) -> str:
    """The fragment, if it names a page to the site's script, as `#/tale/3` does. Otherwise an empty text."""
    at = url.find("#")
    return "#" + url[at + 1 :].partition("#")[0] if at >= 0 and _ROUTE.match(url, at) else ""


def view_url(page_url: str, name: str) -> str:
    """The address of one of the chapters that a page shows in turn, and that have none of their own."""
    return f"{clean_url(page_url).partition('#')[0]}{_VIEW_MARK}{quote(name, safe='', errors='replace')}"


def view_of(url: str) -> str | None:
    """The name that `view_url` was given."""
    return unquote(url.partition(_VIEW_MARK)[2]) if _VIEW_MARK in url else None


def clean_url(url: str) -> str:
    """The address without its tracking parameters and session id, and without a fragment that is no route."""
    page, mark, _ = url.partition("#")
    address, _, query = page.partition("?")
    if ";" in address:
        address = PATH_SESSION.sub("", address)
    kept = [pair for pair in query.split("&") if pair and not _NOISE.match(pair)]
    return (f"{address}?{'&'.join(kept)}" if kept else address) + (route_of(url) if mark else "")


@lru_cache(maxsize=16_384)
def page_key(url: str) -> str:
    """One text for all spellings of one page. It is stored, so a change here needs a migration."""
    if len(url) <= _LONGEST_KEY and (plain := _PLAIN_PAGE.fullmatch(url)):
        return plain[1]
    page, _, route = clean_url(url).partition("#")
    address, _, query = page.partition("?")
    host, slash, path = address.partition("://")[2].partition("/")
    host = host.rpartition("@")[2].lower().removeprefix("www.")
    path = _INDEX_FILE.sub("", unquote(slash + path, errors="backslashreplace")).rstrip("/")
    key = host + path.replace("\0", "%00")
    if route:  # It counts as the rest of the path.
        route, _, further = route.replace(_VIEW_MARK[1:], "/view/").lstrip("!").partition("?")
        key += unquote(route, errors="backslashreplace").rstrip("/").replace("\0", "%00").replace("#", "%23")
        query = "&".join(filter(None, (query, further)))
    if query:
        key = f"{key}?{'&'.join(sorted(query.split('&')))}"
    if url.endswith(_POST_MARK):
        key = f"{key}#{url.partition('#')[2].removesuffix(_POST_MARK)}"
    return key if len(key) <= _LONGEST_KEY else f"{key[:_LONGEST_KEY]}~{id_from(key)}"


def post_url(page_url: str, anchor: str) -> str:
    """The address of one post among several on a page. Unlike other fragments, this one names a chapter."""
    return f"{clean_url(page_url)}#{anchor}{_POST_MARK}"


def host_of(url: str) -> str:
    """The lower-case host name, without the port."""
    if plain := _PLAIN_HOST.match(url):
        return plain[1]
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def site_of(url: str) -> str:
    """The host and port, without `www.`."""
    return page_key(url).partition("?")[0].partition("/")[0]


def is_home(url: str) -> bool:
    return page_key(url) == site_of(url)


def is_above(url: str, chapter_url: str) -> bool:
    """Whether the address is a home page, or a folder that holds the chapter."""
    return is_home(url) or page_key(chapter_url).startswith(f"{page_key(url)}/")


def natural(url: str) -> list[str | int]:
    """A sort key for an address that puts `c9` before `c10`."""
    return [int(piece) if at % 2 else piece for at, piece in enumerate(DIGITS.split(page_key(url)))]


def counts_by_one(urls: Sequence[str]) -> bool:
    """Whether each address has the number after the one before, so that they may count positions."""
    numbers = [[piece for piece in natural(url) if isinstance(piece, int)] for url in urls]
    steps = [[b - a for a, b in zip(*pair, strict=False) if a != b] for pair in pairwise(numbers)]
    return bool(steps) and all(step == [1] for step in steps)


@lru_cache(maxsize=1024)
def stem_of(url: str) -> str:
    """The page's key without an extension such as `.html`."""
    return _EXTENSION.sub("", page_key(url))


def is_folder_of(url: str, below: str) -> bool:
    """Whether `below` lies under the address, as `/tale/2` does under `/tale` and under `/tale.html`."""
    return stem_of(below).startswith(stem_of(url) + "/")


def numbers_in(url: str) -> tuple[int, ...]:
    return tuple(int(digits) for digits in re.findall(r"\d{1,18}", re.sub(r"%\w\w", "", url.split("/", 3)[-1])))


def without_www(host: str) -> str:
    """The name under which a host and its `www.` count as one site."""
    return host.removeprefix("www.")


def without_numbers(url: str) -> str:
    """The page's key with `#` in place of each number."""
    return DIGITS.sub("#", page_key(url))


def strict_url(url: str) -> str | None:
    """The address with what browsers tolerate and RFC 3986 does not percent-encoded; None if that can't mend it."""
    found = _WEB_ADDRESS.fullmatch(url)
    if not found:
        return None
    pieces = _STRAY_PERCENT.sub("%25", found[2] or "").split("#", 1)
    return found[1] + "#".join(quote(piece, safe="/?:@!$&'()*+,;=%", errors="replace") for piece in pieces)
