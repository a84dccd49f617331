"""One work from several sites: adding a source, taking one away, and making a source of a second copy."""

from collections.abc import Callable
from dataclasses import replace
from typing import Unpack

from serialist.core.chapters.reconcile import SAME_CHAPTER
from serialist.core.chapters.similarity import FEW_WORDS, likeness
from serialist.core.discovery.titles import quoted
from serialist.library import url_secrets
from serialist.library.archive.other_source import TwoCopies
from serialist.library.archive.stored_work import StoredWork
from serialist.library.catalogue import identity
from serialist.library.catalogue.grouping import regroup
from serialist.library.catalogue.lookup import at_url, resolve
from serialist.library.context import Context
from serialist.library.download import further_sources
from serialist.library.download.batch import Options
from serialist.library.export.kept_copies import keep_current
from serialist.model.errors import InputError, NotFoundError, SerialistError
from serialist.model.intent import Follow
from serialist.model.labels.chapters import chapter_number
from serialist.model.secrets.url_parts import plain_url
from serialist.model.urls import clean_url, host_of, page_key, site_of, typed_url
from serialist.model.works import Result, Work
from serialist.store import doubts, intent, sources, works
from serialist.store.archive import chapters
from serialist.store.sources import Source
from serialist.store.transaction import Tx


def add(context: Context, name: str, address: str, **options: Unpack[Options]) -> Result:
    """Adds a source to a work, unless the site has another work. Mostly a few chapters tell; updates read the rest."""
    url = url_secrets.taken(context, given := clean_url(typed_url(address)))
    with context.read() as tx:
        work, other = resolve(tx, name), at_url(tx, url)
        source, has_text = sources.at(url, work), any(each.version for each in chapters.of_work(tx, work.pk))
        if not (has_text and intent.one(tx, Follow, work.id)):
            raise InputError(f"No chapter of {work.title} is stored yet. Fetch it with `serialist get` first.")
        is_twice = any(site_of(each.url) == site_of(url) for each in sources.of_work(tx, work))
        if (other and other.pk == work.pk) or is_twice or sources.has_page(tx, work, url):
            raise InputError(f"{site_of(url)} is already a source of {work.title}.")
        if any(each.id == source.id for each in sources.of_project(tx)):
            raise InputError(f"{url} is a source of another work. Remove it there first.")
        is_held = other is not None and intent.one(tx, Follow, other.id) is not None
    if other and is_held:
        return merge_copies(context, work, other)
    if not _is_shown_by_samples(context, work, url, options):
        _read_whole(context, work, source, options)
    with context.write() as tx:
        sources.add(tx, source, context.now())
        if given != url:
            url_secrets.give(tx, further_sources.copy_for(tx, source, context.now()), given, context.now())
    return Result(url, work.id, work.title)


def merge_copies(context: Context, work: Work, other: Work) -> Result:
    """Makes the second of two followed copies a source of the first, and lines them up. It needs no network."""
    with context.read() as tx:
        copies = TwoCopies(context, work, other, tx)
    if copies.theirs.stored and not copies.is_one_work(copies.compare()):
        raise _unrelated(work, other)
    with context.write() as tx:
        source = sources.at(other.contents_url or other.url, work)
        further_sources.make_copy(tx, other, source)
        work = identity.unite(tx, work, other.id)
        sources.add(tx, replace(source, work=work.id), context.now())
    result = further_sources.combined(context, Result(work.url, work.id, work.title), {}, has_changed=True)
    file = keep_current(context, work.id)
    return replace(result, file=str(file) if file else None)


def remove(context: Context, name: str, address: str, confirm: Callable[[str], None] = lambda _: None) -> Work:
    """Removes a source. The chapters that came from it stay. If it is the work's own site, the next one takes over.

    `confirm` is asked before any text is deleted, and may refuse by raising.
    """
    url = plain_url(clean_url(typed_url(address)))
    with context.read() as tx:
        work = resolve(tx, name)
        known = sources.of_work(tx, work)
        source = _named(tx, known, url)
        holder, is_bare = at_url(tx, url), page_key(url) == site_of(work.url)
        is_own = source is None and site_of(url) == site_of(work.url) and (is_bare or (holder and holder.pk == work.pk))
        if not known or not (source or is_own):
            listed = (
                f"Its further sources are {', '.join(each.url for each in known)}." if known else "It has only one."
            )
            raise NotFoundError(f"{url} is not a source that can be taken from {work.title}. {listed}")
        source = source or known[0]
        copy = sources.copy_of(tx, source)
        copies = TwoCopies(context, work, copy, tx) if copy else None
    if is_own and not (copies and copies.twins):
        raise InputError(f"{source.url} has not been read yet. Run `serialist update {work.id}` first.")
    if unused := [each for each in (copies.unused() if copies else ()) if not is_own or each.state == "removed"]:
        confirm(f"Delete {quoted([each.title for each in unused])}, which only {host_of(source.url)} had?")
    with context.write() as tx:
        if is_own and copies:
            _promote(tx, copies)
        if copy and not is_own:
            url_secrets.forget(tx, copy)
        sources.drop(tx, source)
        doubts.replace(tx, work.pk, [], of_sources=True)
        regroup(tx, sorted({work.host, host_of(source.url)}))
        return works.by_pk(tx, work.pk)


def _named(tx: Tx, known: list[Source], url: str) -> Source | None:
    """Finds a source by the address that it was added with, by any of its pages, or by its host."""
    key = page_key(url)
    for source in known:
        copy = sources.copy_of(tx, source)
        pages = [source.url, *((copy.url, copy.contents_url or copy.url) if copy else ())]
        if key in map(page_key, pages) or (copy and chapters.by_key(tx, copy.pk, key)):
            return source
    on_host = [source for source in known if site_of(source.url) == key]
    return on_host[0] if len(on_host) == 1 else None


def _promote(tx: Tx, copies: TwoCopies) -> None:
    """Makes the source the work's own site, with each chapter at its address there. The next update starts afresh."""
    ours, copy, work = copies.ours, copies.source, copies.work
    there = {entry: other for other, entry in reversed(copies.twins.items())}
    ours.drop([entry for entry in ours.entries if entry not in there])
    for entry in ours.entries:
        other = there.get(entry)
        entry.borrowed, entry.listed = other is None, other is not None and other.listed
        entry.next_url, entry.previous_url = (other.next_url, other.previous_url) if other else (None, None)
        entry.etag, entry.last_modified = (other.etag, other.last_modified) if other else (None, None)
        ours.readdress(entry, other.url if other else entry.url)
    ours.write(tx)
    layout, _ = works.learned(tx, copy.pk)
    works.change(tx, work.pk, url=copy.url, host=copy.host, contents_url=copy.contents_url, layout=layout, trail=None)
    url_secrets.pass_on(tx, copy, work)
    doubts.replace(tx, work.pk, [])
    intent.put(tx, *(replace(follow, url=copy.url) for follow in intent.find(tx, Follow, id=work.id)))


def _is_shown_by_samples(context: Context, work: Work, url: str, options: Options) -> bool:
    """Whether a few chapters at `url` match stored ones. False if they can't tell; raises if it is another work."""
    found, samples = further_sources.sampled(context, url, options)
    with context.read() as tx:
        ours = StoredWork(context, work.pk, tx)
    texts = [sample for sample in samples if sample.words > FEW_WORDS]
    copies = (ours.copy(entry) for entry in ours.entries if entry.version)
    if any(old.words > FEW_WORDS and likeness(old, new) >= SAME_CHAPTER for old in copies for new in texts):
        return True
    numbers = {chapter_number(entry.title) for entry in ours.entries if entry.version} - {None}
    if sum(chapter_number(sample.title) in numbers for sample in texts) > 1 and found.title != work.title:
        raise _unrelated(work, found)
    return False


def _read_whole(context: Context, work: Work, source: Source, options: Options) -> None:
    with context.write() as tx:
        copy = further_sources.copy_for(tx, source, context.now())
    try:
        result = further_sources.check(context, copy, options)
        if result.error or result.interrupted:
            raise SerialistError(f"{source.url} could not be read. {result.error or result.warnings[-1]}")
        with context.read() as tx:
            copies = TwoCopies(context, work, works.by_pk(tx, copy.pk), tx)
        if not copies.is_one_work(copies.compare()):
            raise _unrelated(work, copies.source)
    except BaseException:
        with context.write() as tx:
            works.delete(tx, copy.pk)
        raise


def _unrelated(work: Work, other: Work) -> InputError:
    return InputError(
        f"{other.title} at {other.host} is another work: its chapters don't match those of {work.title}. "
        "Nothing was changed. Copies with no text in common need the same title, which `serialist edit` can give."
    )
