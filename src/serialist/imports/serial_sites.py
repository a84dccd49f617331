"""Which sites in a browser's history look like serials.

A history holds a person's mail, bank and searches too, so a site is kept only on evidence: a fair share of its
pages are named as chapters, or were read one after another in numbered order.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import unquote

from serialist.model.captures import NewCapture
from serialist.model.urls import clean_url, host_of

MIN_SHARE = 0.2
MIN_RUN = 3
_PAGES_WEIGHED = 200

_WORDS = (
    r"chap(?:ter|itre)?|cap[ií]tulo|capitolo|kapitel|ch[uư][oơ]ng|bab|глава|glava|rozdzia[lł]|hoofdstuk|b[oö]l[uü]m"
)
_NUMBER_WORDS = r"(?:[ivxlc]+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty)\b"
_CHAPTER_TITLE = re.compile(
    rf"\b(?:{_WORDS}|ch)[ .:#_-]{{0,3}}\d|\b(?:{_WORDS}) {_NUMBER_WORDS}|\b(?:prologue|epilogue|interlude)\b"
    r"|[\d一二三四五六七八九十百千〇零][章話话回]|\d ?[화장](?!\w)|プロローグ|エピローグ|프롤로그",
    re.IGNORECASE,
)
_CHAPTER_PATH = re.compile(rf"(?<![a-z])(?:(?:{_WORDS})s?[-_/=]?|ch[-_]?|threadmarks?\D{{0,3}})\d", re.IGNORECASE)
_FICTION_PATH = re.compile(
    r"/(?:novels?|fictions?|fanfics?|readfic|works|webtoons?|comics?|manga|serials?|truyen|ranobe|viewer)/.*\d"
)
_NUMBER = re.compile(r"\d+")
_DATE = re.compile(r"/(?:19|20)\d\d/\d\d?(?:/\d\d?)?(?=/)")
# What else people go through in numbered order.
_COUNTED_THING = re.compile(
    r"(?:\b(?:pages?|pg|paged|start|offset|issues?|pulls?|merge_requests|tickets?|bugs?|builds?|jobs?|runs?|orders?"
    r"|invoices?|statements?|items?|products?|users?|questions?|steps?|slides?|photos?|lessons?|weeks?|days?|seasons?"
    r"|u|v|versions?|releases?|rfc|pep|inbox|messages?|accounts?|patients?|results?|browse/\w+)|\()[ /=#_-]{0,2}$",
    re.IGNORECASE,
)
_NOT_READING = re.compile(
    r"[?&](?:q|query|search\w*|keywords?|wd|text|k|s)=[^&]*[^&\d]"
    r"|/(?:search|watch|videos?|mail|calendar|wiki|docs?|api|dp|blob)(?:[/?.]|$)"
)
# Even on a site of serials, these are the reader's own affairs.
_PERSONAL = re.compile(
    r"/(?:(?:my-?)?accounts?|settings|preferences|inbox|messages|conversations|direct-messages|pm|private|notifications"
    r"|log-?in|sign-?in|sign-?up|register|oauth2?|(?:reset|forgot)[-_]?password|password(?:[-_]?reset)?|checkout|cart"
    r"|billing|payments?|wallet|orders|dashboard|wp-admin|wp-login|search)(?:[/?.]|$)"
    r"|[?&](?:q|query|search\w*|keywords?|s)=[^&]*[^&\d]",
    re.IGNORECASE,
)
# "1.05" or "(73)" names an instalment when the address repeats the number.
_SECTION_TITLE = re.compile(r"(?:^|\s)\d{1,3}\.\d{1,2}(?:\s?[A-Za-z])?(?:$|\s[|–—-]\s|:)|(?<=\S )\(\d{2,3}\)(?= \w)")


@dataclass(frozen=True, slots=True)
class SiteVerdict:
    host: str
    visits: int
    is_serial: bool


@dataclass(slots=True)
class _Seen:
    visits: int = 0
    titles: dict[str, str] = field(default_factory=dict)
    """By URL, in order of first visit."""


def host_in(url: str) -> str:
    """`host_of`, quick for the many addresses of one site."""
    return _host_of_origin("/".join(url.split("/", 3)[:3]))


_host_of_origin = lru_cache(maxsize=4096)(host_of)


def is_personal(url: str) -> bool:
    """A page of the reader's account, messages or searches. A story may have such a name, so a chapter never is."""
    target = "/" + url.split("/", 3)[-1]
    found = _PERSONAL.search(target)
    return found is not None and not (found[0][0] == "/" and _CHAPTER_PATH.search(target.partition("?")[0]))


def judge_sites(visits: Iterable[NewCapture]) -> list[SiteVerdict]:
    """Visits come oldest first. The most visited site is listed first."""
    sites: defaultdict[str, _Seen] = defaultdict(_Seen)
    for visit in visits:
        seen = sites[host_in(visit.url)]
        seen.visits += 1
        seen.titles[visit.url.partition("#")[0]] = visit.title
        if len(seen.titles) > _PAGES_WEIGHED:
            del seen.titles[next(iter(seen.titles))]
    verdicts = [SiteVerdict(host, seen.visits, _looks_like_serials(seen.titles)) for host, seen in sites.items()]
    return sorted(verdicts, key=lambda verdict: (-verdict.visits, verdict.host))


def _looks_like_serials(titles: dict[str, str]) -> bool:
    needed = MIN_SHARE * len(titles)
    pages, chapters = [], set()
    for url, title in titles.items():
        target = unquote("/" + clean_url(url).split("/", 3)[-1])
        if _NOT_READING.search(target):
            continue
        pages.append((target, title))
        if signs := _chapter_signs(target, title):
            chapters.add(target)
            # One page alone is believed only when its title and its address agree.
            if len(chapters) >= needed and (len(chapters) > 1 or signs > 1):
                return True
    return len(chapters | _read_in_order(pages)) >= max(needed, 2)


def _chapter_signs(target: str, title: str) -> int:
    in_title = _CHAPTER_TITLE.search(title) is not None
    if section := _SECTION_TITLE.search(title):
        in_title |= "-".join(_NUMBER.findall(section[0])) in target
    return in_title + bool(_CHAPTER_PATH.search(target) or _FICTION_PATH.search(target))


def _read_in_order(pages: list[tuple[str, str]]) -> set[str]:
    """The pages of each run whose addresses, or whose titles, count up by one after the same beginning."""
    runs: dict[tuple[bool, str, int], list[str]] = {}
    found: set[str] = set()
    for target, title in pages:
        for is_title, text in ((False, _DATE.sub("", target)), (True, title)):
            for number in list(_NUMBER.finditer(text))[:6]:
                before = text[: number.start()]
                if len(number[0]) > 12 or _COUNTED_THING.search(before[-30:]):
                    continue
                # Issue trackers and order books count up in their titles too; a serial's address has no such word.
                if is_title and _COUNTED_THING.search(target.partition(number[0])[0][-30:]):
                    continue
                run = runs.pop((is_title, before, int(number[0]) - 1), [])
                run.append(target)
                runs.setdefault((is_title, before, int(number[0])), run)
                if len(run) >= MIN_RUN:
                    found.update(run[-MIN_RUN:])
    # Pages of one list, or views of one application, share their title.
    return found if len({title for target, title in pages if target in found}) >= MIN_RUN else set()
