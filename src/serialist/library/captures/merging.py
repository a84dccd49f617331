"""Merging and splitting works, where the rules don't see what the reader does."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from serialist.core.rules.forms import Seen
from serialist.core.rules.projection import project
from serialist.library.catalogue import rule_records
from serialist.library.catalogue.grouping import regroup
from serialist.library.catalogue.lookup import all_chapters, resolve, resolve_chapter
from serialist.library.context import Context
from serialist.model.errors import InputError
from serialist.model.ids import new_id
from serialist.model.intent import Follow
from serialist.model.text import one_line
from serialist.model.urls import page_key, without_www
from serialist.model.works import Chapter, Result, Work
from serialist.store import intent, placements, works
from serialist.store.archive import chapters
from serialist.store.placements import Placement
from serialist.store.transaction import Tx


def merge(context: Context, names: Sequence[str]) -> Result:
    """Makes one work of several: the first that is downloaded, or else the first. Other copies become its sources."""
    with context.read() as tx:
        found = list({work.id: work for work in (resolve(tx, name) for name in names)}.values())
        if len(found) < 2:
            raise InputError("These are one work already. Name two or more different works.")
        kept = [work for work in found if chapters.count(tx, work.pk) or intent.one(tx, Follow, work.id)]
        kept.sort(key=lambda work: not chapters.count(tx, work.pk))
    target = (kept or found)[0]
    result = Result(target.url, target.id, target.title)
    for copy in kept[1:]:
        from serialist.library.download.sources import merge_copies  # Heavy: the page reader.

        result = merge_copies(context, target, copy)
    if captured := [work for work in found if work not in kept and work is not target]:
        target = _merge_captures(context, target, [target, *captured])
    return replace(result, work=target.id, title=target.title)


def _merge_captures(context: Context, target: Work, found: Sequence[Work]) -> Work:
    with context.write() as tx:
        known = rule_records.assignments(tx)
        at = rule_records.after_all(known, context.now())
        ids = {name for work in found for name in (work.id, *works.aliases(tx, work.pk))}
        by_site = _by_site(row for work in found for row in placements.of_work(tx, work.pk))
        earlier = [each for each in known if each.work in ids]
        loose = {key for each in earlier if not each.with_their_works for key in each.pages}
        intent.drop(tx, *(each.record for each in earlier))
        for site, rows in by_site.items():
            pages = {row.key: Seen(row.key, row.url, row.title) for row in rows if row.key not in loose}
            groups = project(rule_records.current(tx, site).rules, pages.values(), site).groups
            if anchors := [min(reading.page.key for reading in group.readings) for group in groups]:
                rule_records.assign(tx, site, target.id, target.title, anchors, whole=True, at=at)
            if single := loose.intersection(row.key for row in rows):
                rule_records.assign(tx, site, target.id, target.title, single, whole=False, at=at)
        regroup(tx, by_site)
        return works.by_pk(tx, target.pk)


def split(context: Context, work: str, pages: Sequence[str], title: str, *, onward: bool = False) -> Work:
    """Moves captured pages into a new work. With `onward`, every later page goes with them."""
    name = one_line(title)
    if not name:
        raise InputError("The new work needs a title. Give one with --title.")
    with context.write() as tx:
        source = resolve(tx, work)
        everything = all_chapters(tx, source.pk)
        chosen = [_chapter(tx, source, everything, page) for page in pages]
        if not chosen:
            raise InputError("Name the chapters that are to move, by number, URL or title.")
        if onward:
            chosen = everything[min(map(everything.index, chosen)) :]
        if stored := next((each for each in chosen if each.pk is not None), None):
            raise InputError(
                f"{stored.title} is in the site's own contents of {source.title}, so it can't be split off. "
                "Only pages that were captured and not downloaded can."
            )
        keys = {each.key for each in chosen}
        if len(keys) == len(everything):
            raise InputError(f"That is all of {source.title}. To rename it, use `serialist edit`.")
        work_id, at = new_id(), rule_records.after_all(rule_records.assignments(tx), context.now())
        by_site = _by_site(row for row in placements.of_work(tx, source.pk) if row.key in keys)
        for site, rows in by_site.items():
            rule_records.assign(tx, site, work_id, name, {row.key for row in rows}, whole=False, at=at)
        regroup(tx, by_site)
        return resolve(tx, work_id)


def is_regrouped(context: Context, work: Work) -> bool:
    """Whether `unmerge` has something to take back."""
    with context.read() as tx:
        ids = {work.id, *works.aliases(tx, work.pk)}
        return any(each.work in ids for each in rule_records.assignments(tx))


def unmerge(context: Context, work: str) -> list[Work]:
    """Takes back the merges or the split that made a work, and returns the works that its pages are then in."""
    with context.write() as tx:
        source = resolve(tx, work)
        ids = {source.id, *works.aliases(tx, source.pk)}
        made_by = [each.record for each in rule_records.assignments(tx) if each.work in ids]
        if not made_by:
            raise InputError(f"{source.title} was not merged or split. Name the chapters that are to move out of it.")
        keys = {row.key for row in placements.of_work(tx, source.pk)}
        intent.drop(tx, *made_by)
        regroup(tx, (record.host for record in made_by))
        sites = {record.host for record in made_by}
        rows = (row for site in sites for row in placements.on_site(tx, site, [tx.actor.user]) if row.key in keys)
        return [works.by_pk(tx, pk) for pk in sorted({row.work_pk for row in rows if row.work_pk})]


def _chapter(tx: Tx, work: Work, everything: Sequence[Chapter], name: str) -> Chapter:
    key = page_key(name.strip() if "://" in name else f"https://{name.strip()}")
    return next((each for each in everything if each.key == key), None) or resolve_chapter(tx, work, name)


def _by_site(rows: Iterable[Placement]) -> dict[str, list[Placement]]:
    by_site = defaultdict(list)
    for row in rows:
        by_site[without_www(row.host)].append(row)
    return by_site
