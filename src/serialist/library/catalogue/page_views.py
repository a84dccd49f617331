"""Other addresses at which a reader sees the same chapter: its comments, and the site's `m.` host."""

import re
from collections.abc import Collection
from operator import attrgetter

from serialist.model.intent import Capture
from serialist.model.patterns import lazy_pattern
from serialist.model.urls import page_key, without_www
from serialist.store import intent, placements
from serialist.store.placements import Visit
from serialist.store.transaction import Tx

MOBILE = "m."
_COMMENT_VIEW = lazy_pattern(
    r"/comments?-page-\d+(?=/?(?:[?#]|$))|(?<=[?&])(?:(?:show_?|view_?)?comments?(?:[_-]?(?:page|id))?|cpage)=[^&#]*&?"
)


def without_comment_view(url: str) -> str:
    if "comment" not in url and "cpage" not in url:
        return url
    plain = _COMMENT_VIEW.sub("", url)
    return url if plain == url else re.sub(r"[?&](?=#|$)", "", plain)


def as_chapter(visit: Visit) -> Visit:
    """A visit to a chapter's comments as one to the chapter. Any other is returned itself."""
    url = without_comment_view(visit.url)
    return visit if url == visit.url else visit._replace(url=url, key=page_key(url))


def desktop_of(site_or_key: str) -> str:
    """The site, or the page's key, without `m.`. A name such as `m.example` has nothing to take off."""
    bare = site_or_key.removeprefix(MOBILE)
    return bare if "." in bare.partition("/")[0] else site_or_key


def twins(site: str) -> tuple[str, str]:
    return desktop_of(site), MOBILE + desktop_of(site)


def fold(mobile: list[Visit], desktop: list[Visit], archived: Collection[str]) -> tuple[list[Visit], list[Visit]]:
    """Both lists again, with each mobile visit to a page that is known on the desktop site counted there."""
    known, left, moved = {visit.key: visit for visit in map(as_chapter, desktop)}, [], []
    for visit in map(as_chapter, mobile):
        key = desktop_of(visit.key)
        if twin := known.get(key):
            moved.append(twin._replace(reader=visit.reader, at=visit.at))
        elif key in archived:
            url = visit.url.replace(f"://{MOBILE}", "://", 1)
            moved.append(visit._replace(key=key, host=desktop_of(visit.host), url=url))
        else:
            left.append(visit)
    return left, sorted([*desktop, *moved], key=attrgetter("at"))


def other_views(tx: Tx, work_pk: int) -> list[Capture]:
    """The actor's captures that count for the work's pages, though they have other addresses."""
    placed = placements.of_work(tx, work_pk)
    keys, sites = {row.key for row in placed}, {site for row in placed for site in twins(without_www(row.host))}
    visits = (visit for site in sorted(sites) for visit in placements.visits(tx, site, [tx.actor.user]))
    others = {each.key for each in visits if not keys.isdisjoint((key := as_chapter(each).key, desktop_of(key)))}
    column = intent.TABLES[Capture].c.key
    return [record for key in sorted(others - keys) for record in intent.matching(tx, Capture, column == key)]
