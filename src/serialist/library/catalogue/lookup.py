"""Finds the work or chapter that a person means by what they typed."""

from serialist.library.catalogue.repaired_book import repaired_book
from serialist.model.errors import InputError, NotFoundError
from serialist.model.secrets.url_parts import plain_url
from serialist.model.text import storable
from serialist.model.urls import page_key, typed_url
from serialist.model.works import Chapter, Work
from serialist.store import sources, trash, works
from serialist.store.archive import chapters
from serialist.store.transaction import Tx


def resolve(tx: Tx, name: str) -> Work:
    """The work with this id, one of its URLs, or an unambiguous part of its title."""
    name = storable(name).strip()
    url = _as_url(name)
    if work := works.by_id(tx, name) or (url and (at_url(tx, url) or at_url(tx, url := plain_url(url)))):
        return work
    given = (each.work for each in sources.of_project(tx) if url and page_key(each.url) == page_key(url))
    if work := works.by_id(tx, next(given, "")):
        return work
    if work := _by_title(works.on_shelf(tx), name):
        return work
    trashed = (works.by_id(tx, each.work, hidden_too=True) for each in trash.of_actor(tx) if not each.is_final)
    if work := among(tx, list(filter(None, trashed)), name):
        raise NotFoundError(f"{work.title} is in the trash. `serialist trash restore {work.id}` brings it back.")
    raise NotFoundError(f"No work matches {name!r}. `serialist list` shows the library.")


def among(tx: Tx, candidates: list[Work], name: str) -> Work | None:
    """The candidate with this id, URL or part of a title. Unlike `resolve`, it finds works that are off the shelf."""
    name = storable(name).strip()
    url = _as_url(name) if candidates else None
    work = works.by_id(tx, name, hidden_too=True) or (url and at_url(tx, url, hidden_too=True))
    return next((each for each in candidates if work and each.pk == work.pk), None) or _by_title(candidates, name)


def _by_title(candidates: list[Work], name: str) -> Work | None:
    wanted = name.casefold()
    partly = [work for work in candidates if wanted and wanted in work.title.casefold()]
    found = [work for work in partly if work.title.casefold() == wanted] or partly
    if len(found) > 1:
        choices = ", ".join(f"{work.title} ({work.id})" for work in found[:6])
        raise InputError(f"{name!r} matches {len(found)} works. Give one's id: {choices}.")
    return found[0] if found else None


def at_url(tx: Tx, url: str, *, hidden_too: bool = False) -> Work | None:
    key = page_key(url)
    return works.holding(tx, key, hidden_too=hidden_too) or works.starting_at(tx, key, hidden_too=hidden_too)


def resolve_chapter(tx: Tx, work: Work, name: str) -> Chapter:
    """The chapter with this id or URL, this number in reading order, or an unambiguous part of its title."""
    name = storable(name).strip()
    if chapter := chapters.by_id(tx, work.pk, name) or _at_address(tx, work, name):
        book = repaired_book(tx, work.pk)
        return book[chapter.id] if book else chapter
    everything = all_chapters(tx, work.pk)
    if name.isdecimal() and len(name) < 9 and 1 <= int(name) <= len(everything):
        return everything[int(name) - 1]
    found = [chapter for chapter in everything if name.casefold() in (chapter.id, chapter.title.casefold())]
    found = found or [chapter for chapter in everything if name.casefold() in chapter.title.casefold()]
    if len(found) == 1:
        return found[0]
    problem = f"{len(found)} chapters match" if found else "No chapter matches"
    raise NotFoundError(f"{problem} {name!r} in {work.title}. Give its number from `serialist show`.")


def all_chapters(tx: Tx, work_pk: int) -> list[Chapter]:
    """The archive's chapters as repaired, hidden ones too, then the captured pages that it lacks."""
    book = repaired_book(tx, work_pk)
    return (book.chapters if book else chapters.of_work(tx, work_pk)) + chapters.captured(tx, work_pk)


def _at_address(tx: Tx, work: Work, name: str) -> Chapter | None:
    url = _as_url(name) if "/" in name else None
    found = (chapters.by_key(tx, work.pk, page_key(each)) for each in ((url, plain_url(url)) if url else ()))
    return next(filter(None, found), None)


def _as_url(name: str) -> str | None:
    try:
        return typed_url(name)
    except InputError:
        return None
