"""Moves a work to new addresses, or joins two that are one, keeping the chapters, place and notes."""

from collections.abc import Callable, Container
from dataclasses import replace

from serialist.core.discovery.addresses import shared_start
from serialist.core.discovery.checkpoint import Checkpoint
from serialist.library.archive.stored_work import StoredWork
from serialist.library.catalogue import identity
from serialist.library.context import Context
from serialist.model.intent import Follow
from serialist.model.sequences import merged
from serialist.model.urls import host_of, page_key
from serialist.model.works import Work
from serialist.store import doubts, intent, works
from serialist.store.archive import chapters, saving
from serialist.store.archive.saving import StoredChapter, Text
from serialist.store.transaction import Tx


def relocate(tx: Tx, work: Work, stored: StoredWork, checkpoint: Checkpoint, moved: Callable[[str], str]) -> Work:
    """Changes each of the work's addresses. The old ones stay known."""
    for entry in stored.entries:
        is_its_own = entry.key == page_key(entry.url) and not entry.borrowed
        if (url := moved(entry.url)) != entry.url and stored.find(url) in (None, entry) and is_its_own:
            stored.readdress(entry, url)

    def followed(link: str | None) -> str | None:
        return link and (target.url if (target := stored.find(link)) else moved(link))

    for entry in stored.entries:
        links = followed(entry.next_url), followed(entry.previous_url)
        if links != (entry.next_url, entry.previous_url):
            entry.next_url, entry.previous_url = links
            stored.touch(entry)
    for watched in (*checkpoint.list_pages, checkpoint.tail, checkpoint.feed, checkpoint.front):
        if watched:
            watched.url = moved(watched.url)
    stored.write(tx)
    url = moved(work.url)
    contents_url = work.contents_url and moved(work.contents_url)
    works.change(tx, work.pk, url=url, host=host_of(url), contents_url=contents_url, trail=checkpoint.to_json())
    if follow := intent.one(tx, Follow, work.id):
        intent.put(tx, replace(follow, url=url))
    return works.by_pk(tx, work.pk)


def new_start(old_url: str, new_url: str) -> Callable[[str], str]:
    """Returns a function that changes an address's start as it changed between these two, or else its site."""
    old, new = _differing_starts(old_url, new_url)
    return lambda url: new + url.removeprefix(old) if url.startswith(old) else url


def _differing_starts(old_url: str, new_url: str) -> tuple[str, str]:
    old, new = old_url.split("/"), new_url.split("/")
    shared = len(shared_start([old[:2:-1], new[:2:-1]]))
    if not shared:
        return "/".join(old[:3]) + "/", "/".join(new[:3]) + "/"
    return "/".join(old[:-shared]) + "/", "/".join(new[:-shared]) + "/"


def absorb_twin(context: Context, work: Work, busy: Container[int] = ()) -> Work:
    """Joins a work with one that has mostly the same chapters, as when it was begun twice from different pages."""
    with context.read() as tx:
        twins = [
            other
            for other, shared in saving.overlaps(tx, work.pk)
            if other not in busy and 2 * shared > min(chapters.count(tx, work.pk), chapters.count(tx, other))
        ]
    if not twins:
        return work
    with context.write() as tx:
        twin = works.by_pk(tx, twins[0])
        older, newer = sorted((work, twin), key=lambda each: (each.added_at, each.pk))
        layout, trail = works.learned(tx, work.pk)
        _move_chapters(context, tx, newer, older)
        for alias in works.aliases(tx, newer.pk):
            works.add_alias(tx, alias, older.pk)
        works.change(tx, older.pk, layout=layout, trail=trail, contents_url=work.contents_url)
        works.change(tx, older.pk, cover=works.site_cover(tx, older.pk) or works.site_cover(tx, newer.pk))
        doubts.merge(tx, newer.pk, older.pk)
        works.delete(tx, newer.pk)
        return identity.unite(tx, older, newer.id)


def _move_chapters(context: Context, tx: Tx, source: Work, target: Work) -> None:
    """Copies into `target` the chapters, versions and images of `source` that it lacks."""
    theirs, ours = StoredWork(context, source.pk, tx), StoredWork(context, target.pk, tx)
    order: dict[StoredChapter, StoredChapter] = {}
    for entry in theirs.entries:
        kept = ours.find(entry.url) or ours.create(entry.url, entry.title)
        order[entry] = kept
        if kept.version is None:
            kept.state, kept.reason = entry.state, entry.reason
        kept.listed, kept.volume = entry.listed, entry.volume or kept.volume
        kept.next_url, kept.previous_url = entry.next_url, entry.previous_url
        ours.touch(kept)
    ours.arrange(merged(list(dict.fromkeys(order.values())), ours.entries))
    for key, entry in theirs.by_key.items():
        if key not in ours.by_key:
            ours.alias_key(key, order[entry])
    ours.write(tx)
    for entry, kept in order.items():
        held = saving.held_versions(tx, kept.pk)
        fresh = [v for v in saving.held_versions(tx, entry.pk) if all(v.text_digest != h.text_digest for h in held)]
        for number, version in enumerate(fresh, held[-1].number + 1 if held else 1):
            html, sources = chapters.html(tx, entry.pk, version.number), chapters.sources(tx, entry.pk, version.number)
            text = Text(entry.title, html or "", version.text_digest, version.words, (), sources)
            # The text that was there first may be the whole chapter, and the later one a stub.
            is_lesser = version.is_stub or (bool(held) and version.words < held[-1].words / 2)
            ours.add_version(kept, number, text, is_stub=is_lesser)
        if fresh:
            ours.write(tx)
    saving.copy_images(tx, source.pk, target.pk)
