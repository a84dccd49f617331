"""A chapter's earlier versions: listing, comparing and going back to them."""

import difflib
from dataclasses import dataclass

from serialist.library.catalogue.lookup import resolve, resolve_chapter
from serialist.library.context import Context
from serialist.library.export.kept_copies import keep_current
from serialist.model.errors import NotFoundError
from serialist.model.works import Chapter, Version
from serialist.pages.clean.rendering import html_to_text
from serialist.store import works
from serialist.store.archive import chapters
from serialist.store.transaction import Tx


@dataclass(frozen=True, slots=True)
class Difference:
    chapter: Chapter
    old: int
    new: int
    lines: list[str]
    """A unified diff of the plain text, one paragraph a line, without the two file headers."""


def history(context: Context, work: str, chapter: str) -> list[Version]:
    with context.read() as tx:
        found = resolve_chapter(tx, resolve(tx, work), chapter)
        return chapters.history(tx, found.pk) if found.pk else []


def edited(context: Context, work: str) -> list[Chapter]:
    """The chapters that have more than one version."""
    with context.read() as tx:
        return chapters.with_several_versions(tx, resolve(tx, work).pk)


def diff(context: Context, work: str, chapter: str, old: int | None = None, new: int | None = None) -> Difference:
    """Compares two versions of a chapter: by default, the newest against the one before."""
    with context.read() as tx:
        found = resolve_chapter(tx, resolve(tx, work), chapter)
        new = new or max((version.number for version in chapters.history(tx, found.pk or 0)), default=1)
        old = old or max(new - 1, 1)
        before, after = ([*filter(None, html_to_text(_html(tx, found, each)).splitlines())] for each in (old, new))
    return Difference(found, old, new, list(difflib.unified_diff(before, after, lineterm="", n=1))[2:])


def revert(context: Context, work: str, chapter: str, number: int | None = None) -> Version:
    """Shows this version, by default the one before the current, until the site edits the chapter again."""
    with context.write() as tx:
        owner = resolve(tx, work)
        found = resolve_chapter(tx, owner, chapter)
        held = chapters.history(tx, found.pk or 0)
        earlier = [each.number for each in held if each.number < (found.version or 0) and not each.is_stub]
        if number is None and not earlier:
            raise NotFoundError(f"{found.title} has no earlier version.")
        number = number or earlier[-1]
        _html(tx, found, number)
        chapters.show_version(tx, found.pk or 0, number)
        works.hold(tx, owner.pk, changed_at=context.now())
    keep_current(context, owner.id)
    return next(each for each in held if each.number == number)


def _html(tx: Tx, chapter: Chapter, number: int) -> str:
    html = chapters.html(tx, chapter.pk or 0, number) if number < 2**31 else None
    if html is None:
        raise NotFoundError(f"{chapter.title} has no version {number}. `serialist diff` lists those that it has.")
    return html
