"""What the shape of an address says: its page number, its place in the site, and what it has in common with others."""

import re
from functools import lru_cache

from serialist.model.patterns import lazy_pattern
from serialist.model.urls import is_folder_of, is_home, stem_of

_PAGED = lazy_pattern(
    r"(?P<stem>.*?)(?:(?P<named>[?&](?:page|paged|pg|pn|pageno|page_?num|pagina|seite|toc|start|offset|part|p)="
    r"|/(?:page|pagina|seite|trang|p)[/_-]?|/index|[_-]p(?:age)?[_-]?)"
    r"|(?P<bare>[_/-]))(?P<number>\d{1,5})(?P<rest>&.*)?",
    re.IGNORECASE,
)
_FILE = lazy_pattern(
    r"\.(?:jpe?g|png|gif|webp|svg|pdf|epub|mobi|azw3|zip|rar|gz|mp[34]|css|js|json|xml|rss|atom|txt)$", re.IGNORECASE
)
_SCRIPTED = lazy_pattern(
    r"""(?:location(?:\.href)?\s*=|location\.(?:assign|replace)\(|\w\((?=\s*['"][^'"\s/.?]*[/.?]))"""
    r"""\s*(['"])([^'"\s]+)\1(?!\s*\+)"""
)
_SERVICE = lazy_pattern(
    r"/(?:tags?|category|categories|genres?|authors?|users?|profile|members?|u|login|signin|register|signup|search"
    r"|feed|share"
    r"|wp-admin|wp-login\.php|comments|reviews|download|cdn-cgi)(?:/|\?|$)|[?&](?:share|action|cat|tag|author|sort"
    r"|order)="
    r"|/(?:reviews?|(?:view)?user|member|profile)\.php|/(?:19|20)\d\d/\d\d/?$",
    re.IGNORECASE,
)
_INDEX = lazy_pattern(
    r"(?:/|/(?:index|default|toc|contents?|table-of-contents|catalog|chapters|archives?)(?:\.[\w.-]+|/)?)$",
    re.IGNORECASE,
)


@lru_cache(maxsize=1024)
def paging(url: str) -> tuple[str, str, int] | None:
    """The address without its last number, what leads up to that number, and the number."""
    match = _PAGED.fullmatch(stem_of(url)[:500])
    if match is None:
        return None
    stem = match["stem"] + (match["rest"] or "")
    return stem.replace("&", "?", 1) if "?" not in stem else stem, match["named"] or match["bare"], int(match["number"])


def page_step(here: str, there: str) -> tuple[str, int, int] | None:
    """If the two could be pages of one thing: what leads up to the page number, and the number of each."""
    mine, theirs = paging(here), paging(there)
    if theirs and theirs[0] in (stem_of(here), stem_of(here).removesuffix("/index") + "/index"):
        return theirs[1], 1, theirs[2]
    if mine and mine[0].removesuffix("/index") == stem_of(there):
        return mine[1], mine[2], 1
    if mine and theirs and mine[:2] == theirs[:2]:
        return mine[1], mine[2], theirs[2]
    return None


def is_page_mark(mark: str, url: str) -> bool:
    """Whether the number after this mark counts pages. At a site's root, `?p=` gives a post's id."""
    return len(mark) > 1 and not (mark == "?p=" and is_home(url.partition("?")[0]))


def belongs_to(url: str, work: str) -> bool:
    """Whether the address lies below the work's page, or carries the work's id or name."""
    if is_home(work):
        return False
    if (paged := paging(work)) and is_page_mark(paged[1], work):
        work = f"http://{paged[0]}"
    names = [name for name in re.split(r"[/?&=]", stem_of(work))[1:] if not _INDEX.search(f"/{name}")]
    name = next((name for name in reversed(names) if re.search(r"\d{3}|\w-\w", name)), None)
    if names and len(names[-1]) > 3 and stem_of(url).rpartition("/")[2].startswith(f"{names[-1]}-"):
        return True
    return is_folder_of(work, url) or (name is not None and name in re.split(r"[/?&=]", stem_of(url))[1:-1])


def post_in(fragment: str) -> str:
    """The fragment if it names a forum post, which is a chapter of its own. Otherwise nothing."""
    return fragment if re.fullmatch(r"#(?:post|pid|msg|message|p)[-_]?\d+", fragment) else ""


def is_file(url: str) -> bool:
    return _FILE.search(url.partition("?")[0]) is not None


def is_service(url: str, here: str) -> bool:
    """Whether it is the address of a tag, profile, search or the like, in a part of the site that `here` is not in."""
    match = _SERVICE.search(url)
    return match is not None and not here.startswith(url[: match.end()])


def is_index(url: str) -> bool:
    """Whether the address is named as a table of contents would be."""
    return _INDEX.search(url.partition("?")[0].rstrip("/")) is not None


def shape_of(url: str) -> str:
    """The address with what varies from chapter to chapter blanked: its last part, numbers and query values."""
    address, _, query = url.partition("://")[2].partition("?")
    folders = address.rstrip("/").split("/")[1:]
    shape = "/".join("#" if folder[:1].isdigit() else folder for folder in folders[:-1])
    return f"{shape}/*{len(folders)}?{'&'.join(sorted(pair.partition('=')[0] for pair in query.split('&')))}"


def scripted_target(code: str) -> str | None:
    """Where a line of script such as `location.href='/2'` goes."""
    match = _SCRIPTED.search(code[:1000])
    return match[2] if match else None
