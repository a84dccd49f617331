"""One work that two devices followed at addresses with nothing in common, as before and after it was renamed."""

from dataclasses import replace

from serialist.library.catalogue import identity
from serialist.library.sync.archive import surveys
from serialist.library.sync.archive.outline import Outline, chapters_of
from serialist.model.intent import Follow
from serialist.model.urls import host_of
from serialist.model.works import Work
from serialist.store import intent, works
from serialist.store.archive import chapters, synced
from serialist.store.transaction import Tx


def twin_of(tx: Tx, work: Work, outline: Outline) -> Work | None:
    """The work on the same site that has most of these texts, if this one has no chapter yet."""
    if work.is_source or chapters.count(tx, work.pk):
        return None
    strangers = set(synced.neighbours(tx, work.pk, work.host)).difference(outline.neighbours)
    surveyed, tokens = surveys.stored_surveys(tx) if strangers else {}, outline.tokens()
    for other in works.on_host(tx, work.host) if strangers else ():
        shares_some = other.pk in surveyed and not tokens.isdisjoint(surveyed[other.pk].holding.offered)
        if other.id in strangers and shares_some and _is_the_same(tx, other, outline):
            return other
    return None


def _is_the_same(tx: Tx, work: Work, outline: Outline) -> bool:
    """Under another title, it might be a collection that includes the other, so more is asked."""
    ours, theirs = ([c for c in side if c.versions] for side in (chapters_of(tx, work.pk).values(), outline.chapters))
    ends = {text.text_digest: _end(chapter.key) for chapter in ours for text in chapter.texts}
    shared = [
        (chapter, ends[text.text_digest])
        for chapter in theirs
        for text in chapter.texts[:1]
        if text.text_digest in ends
    ]
    if synced.details(tx, work.pk)["title"] == outline.details["title"]:
        return 2 * len(shared) > min(len(ours), len(theirs))
    return 2 * sum(_end(chapter.key) == end for chapter, end in shared) > max(len(ours), len(theirs))


def _end(key: str) -> str:
    return key.rpartition("/")[2]


def unite(tx: Tx, twin: Work, work: Work, outline: Outline) -> Work:
    """It takes the address at which it was seen last."""
    url = outline.url if outline.stamp > surveys.current(tx, twin).stamp else twin.url
    united = identity.unite(tx, twin, work.id)
    works.change(tx, united.pk, url=url, host=host_of(url))
    intent.put(tx, *(replace(each, url=url) for each in intent.find(tx, Follow, id=united.id) if each.url != url))
    return works.by_pk(tx, united.pk)
