"""Puts the captured pages of sites into works.

The archive's word comes first, then the reader's merges and splits, then the rules.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from serialist.core.rules.addresses import address_of, read_url
from serialist.core.rules.forms import Rules, Seen
from serialist.core.rules.projection import Group, Projection, Reading, in_order, project
from serialist.core.rules.text import name_key
from serialist.library.catalogue import rule_records
from serialist.library.catalogue.identity import unite
from serialist.library.catalogue.page_views import MOBILE, as_chapter, desktop_of, fold, twins
from serialist.library.catalogue.rule_records import Assignment
from serialist.library.catalogue.site_pages import newest_of_each
from serialist.model.ids import id_from
from serialist.model.urls import host_of, page_key
from serialist.store import placements, works
from serialist.store.placements import Archived, Placement, Visit, WorkRow
from serialist.store.transaction import Tx, in_batches


@dataclass(frozen=True, slots=True)
class _Home:
    """A work that pages go to. It may have no row yet."""

    id: str
    title: str


def place_sites(tx: Tx, sites: set[str], readers: list[str], known: Mapping[str, Projection]) -> None:
    assignments, left = rule_records.assignments(tx), set(sites)
    while left:
        together = _with_merged_sites(min(left), assignments, sites)
        left -= together
        theirs = [each for each in assignments if each.record.host in together]
        _Regrouping(tx, sorted(together), readers, theirs).run(known)


def _with_merged_sites(site: str, assignments: Sequence[Assignment], with_pages: set[str]) -> set[str]:
    """This site, its twin, and all that share a merged work with it. A work is ordered as a whole."""
    sites = {site}
    while True:
        shared = {each.work for each in assignments if each.record.host in sites}
        more = {each.record.host for each in assignments if each.work in shared} | set(map(desktop_of, sites))
        more |= {MOBILE + each for each in sites} & with_pages
        if sites >= more:
            return sites
        sites |= more


class _Regrouping:
    def __init__(self, tx: Tx, sites: list[str], readers: list[str], assignments: list[Assignment]) -> None:
        self._tx, self._sites, self._assignments = tx, sites, assignments
        self._visits = {site: placements.visits(tx, site, readers) for site in sites}
        self._readers = readers
        self._readings: dict[str, Reading] = {}
        self._homes: dict[str, _Home] = {}
        self._desktop_homes: dict[tuple[str, str], _Home | None] = {}
        """By site and a group's key or name. None where two works have one name."""
        self._archived: dict[str, Archived] = {}
        self._works: dict[int, WorkRow] = {}

    def run(self, known: Mapping[str, Projection]) -> None:
        keys = {as_chapter(visit).key for visits in self._visits.values() for visit in visits}
        mobile = [site for site in self._sites if site != desktop_of(site)]
        self._archived = placements.archived(self._tx, list(keys.union(map(desktop_of, keys if mobile else ()))))
        for site in mobile:
            visits, desktop = self._visits, desktop_of(site)
            visits[site], visits[desktop] = fold(visits[site], visits[desktop], self._archived)
        in_use = {each.work_pk for each in self._archived.values()}
        self._works = {row.pk: row for row in placements.work_rows(self._tx, self._sites, in_use)}
        for site in sorted(self._sites, key=mobile.__contains__):
            self._place(site, known.get(site))
        members: dict[_Home, list[Reading]] = defaultdict(list)
        first_of_id: dict[str, _Home] = {}
        for key, home in self._homes.items():
            members[first_of_id.setdefault(home.id, home)].append(self._readings[key])
        pks = self._rows_for(members)
        ranks = {key: rank for home, each in members.items() for key, rank in self._ranks(pks[home.id], each).items()}
        new = (self._placement(visit, pks, ranks) for visit in self._last_visits() if visit.key in self._homes)
        self._retire_emptied(placements.replace(self._tx, self._sites, self._readers, new), pks)

    def _place(self, site: str, projection: Projection | None) -> None:
        rules, desktop = self._rules_of(site), desktop_of(site)
        if not (rules.is_taught or self._archived or self._assignments):
            return
        pages = [Seen(each.key, each.url, each.title) for each in newest_of_each(self._visits[site]).values()]
        if projection is None or set(pages) != {reading.page for reading in projection.readings}:
            projection = project(rules, pages, site)
        self._readings |= {reading.page.key: reading for reading in projection.readings}
        kept = [row for row in self._works.values() if row.is_kept and row.site in (site, desktop)]
        claims = _claims(rules, kept)
        groups = {group.key: group for group in projection.groups}
        for group in projection.groups:
            owner = self._owner(group, claims)
            home = _Home(owner.id, owner.title) if owner else _Home(id_from("work", site, group.key), group.name)
            signs = [(desktop, sign) for sign in (group.key, f"title:{name_key(group.name)}")]
            if site == desktop:
                self._desktop_homes |= {sign: None if sign in self._desktop_homes else home for sign in set(signs)}
            elif not owner:
                home = next(filter(None, map(self._desktop_homes.get, signs)), home)
            self._homes |= {reading.page.key: home for reading in group.readings}
        for assignment in self._assignments:
            named = [self._readings[key] for key in assignment.pages if key in self._readings]
            if assignment.record.host != site or not named:
                continue
            if assignment.with_their_works:
                named = [
                    each for key in {each.group for each in named} if key in groups for each in groups[key].readings
                ]
            became = works.by_id(self._tx, assignment.work, hidden_too=True)
            is_downloaded = became and (became.following or placements.archive_extent(self._tx, became.pk))
            home = _Home(became.id if became and is_downloaded else assignment.work, assignment.title)
            self._homes |= {reading.page.key: home for reading in named}
        for page in pages:
            if chapter := self._archived.get(page.key):
                self._homes[page.key] = _Home(self._works[chapter.work_pk].id, "")

    def _rules_of(self, site: str) -> Rules:
        """A site that has never been taught is read by its twin's rules."""
        order = [site, *(each for each in twins(site) if each != site and each in self._sites)]
        versions = (rule_records.current(self._tx, each) for each in order)
        return next((version.rules for version in versions if version.id), Rules())

    def _owner(self, group: Group, claims: dict[str, WorkRow]) -> WorkRow | None:
        """The followed or downloaded work that a group is. A group that spans several is none of them."""
        keys = [reading.page.key for reading in group.readings]
        if holders := {self._archived[key].work_pk for key in keys if key in self._archived}:
            return self._works[holders.pop()] if len(holders) == 1 else None
        signs = (group.key, *keys, f"title:{name_key(group.name)}") if claims else ()
        return next((claims[sign] for sign in signs if sign in claims), None)

    def _rows_for(self, members: dict[_Home, list[Reading]]) -> dict[str, int]:
        known = {row.id: row for row in self._works.values()}
        for ids in in_batches([home.id for home in members if home.id not in known]):
            known |= {row.id: row for row in placements.work_rows(self._tx, (), ids=ids)}
        read_at = {as_chapter(visit).key: visit.at for visits in self._visits.values() for visit in visits}
        fresh: list[dict[str, object]] = []
        for home, readings in members.items():
            url = min(readings, key=lambda reading: reading.page.key).page.url
            if (row := known.get(home.id)) is None:
                at = max(read_at[reading.page.key] for reading in readings)
                fresh.append(
                    {
                        "id": home.id,
                        "title": home.title,
                        "url": url,
                        "host": host_of(url),
                        "added_at": at,
                        "changed_at": at,
                    }
                )
            elif not row.is_kept and (row.title, row.url) != (home.title, url):
                works.change(self._tx, row.pk, title=home.title, url=url, host=host_of(url))
        self._works |= {row.pk: row for row in known.values()}
        return {row.id: row.pk for row in known.values()} | placements.create_works(self._tx, fresh)

    def _ranks(self, work_pk: int, readings: list[Reading]) -> dict[str, int]:
        """Each page's rank, by key. Archived pages get the archive's ordinals, and the others go before or after."""
        keys = [reading.page.key for reading in in_order(readings)[0]]
        row = self._works.get(work_pk)
        extent = placements.archive_extent(self._tx, work_pk) if row and row.chapter_url else None
        if extent is None:
            return {key: rank for rank, key in enumerate(keys, 1)}
        start = next((index for index, key in enumerate(keys) if key in self._archived), 0)
        ranks = {
            key: extent[0] - start + index if index < start else extent[1] + 1 + index for index, key in enumerate(keys)
        }
        stored = (each.page.key for each in readings if each.page.key in self._archived)
        return ranks | {key: self._archived[key].ordinal for key in stored}

    def _last_visits(self) -> Iterable[Visit]:
        for visits in self._visits.values() if self._homes else ():
            for reader in {visit.reader for visit in visits}:
                yield from newest_of_each(visit for visit in visits if visit.reader == reader).values()

    def _placement(self, visit: Visit, pks: dict[str, int], ranks: dict[str, int]) -> Placement:
        reading, stored = self._readings[visit.key], self._archived.get(visit.key)
        chapter = reading.chapter or (stored.title if stored else reading.sequence)
        return Placement(*visit, pks[self._homes[visit.key].id], chapter, ranks.get(visit.key))

    def _retire_emptied(self, leavers: set[tuple[str, int]], pks: dict[str, int]) -> None:
        """Deletes unused works that lost all their pages. The id goes to a work that got most of them, if one did."""
        sizes = Counter(pks[home.id] for home in self._homes.values())
        went: dict[int, Counter[int | None]] = defaultdict(Counter)
        for key, work_pk in leavers:
            if work_pk not in sizes:
                went[work_pk][pks[self._homes[key].id] if key in self._homes else None] += 1
        for row in placements.work_rows(self._tx, (), went) if went else ():
            work_pk, heirs = row.pk, went[row.pk]
            if row.is_kept or not placements.is_unused(self._tx, work_pk):
                continue
            heir_pk, count = heirs.most_common(1)[0]
            if heir_pk is None or 2 * count <= heirs.total():
                works.delete(self._tx, work_pk)
            elif 2 * count > sizes[heir_pk]:
                unite(self._tx, works.by_pk(self._tx, heir_pk), row.id)
            else:
                for alias in (row.id, *works.aliases(self._tx, work_pk)):
                    works.add_alias(self._tx, alias, heir_pk)
                works.delete(self._tx, work_pk)


def _claims(rules: Rules, kept: Sequence[WorkRow]) -> dict[str, WorkRow]:
    """Followed or downloaded works, by what identifies each: its page, and its part of addresses or else its name."""
    claims: dict[str, list[WorkRow]] = defaultdict(list)
    for row in kept:
        address = address_of(row.chapter_url or row.url)
        marks = read_url(rules.url, address) if rules.url else None
        identity = address.text(marks.work) if marks else None
        claims[f"url:{identity}" if identity else f"title:{name_key(row.title)}"].append(row)
        claims[page_key(row.url)].append(row)
    return {sign: rows[0] for sign, rows in claims.items() if len(rows) == 1}
