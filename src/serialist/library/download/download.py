"""One work's download, from its address to its result. `get`, `update`, the web app and workers all take this path."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from serialist.core.discovery.checkpoint import Checkpoint
from serialist.library import derive, following
from serialist.library.archive import moving
from serialist.library.archive.matching import has_no_address
from serialist.library.context import Context
from serialist.library.download import checking
from serialist.library.download.chain import follow_front, follow_links
from serialist.library.download.discovery import Discovery, discover
from serialist.library.download.filling import fetch_chapter, fill
from serialist.library.download.images import fetch_cover, fetch_images
from serialist.library.download.numbering import check_numbering
from serialist.library.download.page_source import PageSource
from serialist.library.download.run import DownloadOptions, Run, WorkError
from serialist.library.download.runner import Interrupted, Step
from serialist.library.download.threads import read_thread
from serialist.library.grouping import regroup
from serialist.library.lookup import at_url
from serialist.library.schedule import record_check
from serialist.model.errors import NotFoundError
from serialist.model.intent import Follow
from serialist.model.labels import chapter_number, names_chapter
from serialist.model.urls import host_of, join_url
from serialist.model.works import Gap, Progress, Result, Work
from serialist.pages import Template
from serialist.store import archive, intent, works


class _DuplicateError(Exception):
    pass


@dataclass
class Download:
    context: Context
    url: str
    work: Work | None
    visitor: PageSource
    wishes: DownloadOptions
    on_progress: Callable[[Progress], None] | None
    running: set[int]
    """The rows of the works that this call's downloads are busy with."""
    run: Run | None = None
    result: Result | None = None
    has_changed: bool = False
    is_over: bool = False

    def steps(self) -> Step[None]:
        try:
            try:
                yield from self._fetch()
            except (WorkError, Interrupted) as problem:
                self.conclude(problem)
            else:
                self.conclude(None)
        except (NotFoundError, _DuplicateError):
            # The work was removed meanwhile, or has turned out to be one that another download reports on.
            self.run = None
        self.is_over = True

    def commit(self) -> None:
        if self.run and self.run.has_begun and not self.is_over:
            with suppress(NotFoundError):
                self.run.holdings.commit()

    def _fetch(self) -> Step[None]:
        run = self._resume(self.work) if self.work else None
        discovery = None
        if run and run.trail.way and not self._has_new_contents(run):
            try:
                yield from checking.check(run, in_full=self.wishes.recheck or not run.trail.is_settled)
            except checking.TrailLostError as lost:
                discovery = yield from self._rediscover(run, lost)
            if not (discovery or run.has_begun or self.wishes.recheck or self._lacks_something(run)):
                return
        else:
            discovery = yield from (self._rediscover(run) if run else self._discover(self.url))
        if discovery:
            run = yield from self._begin(discovery)
        assert run is not None
        run.trail.is_settled = False
        if run.trail.way != "thread":
            yield from fill(run)
            yield from follow_links(run)
            if discovery:
                yield from self._after_first_walk(run, discovery)
            if run.holdings.has_changed or run.intake.new or discovery or self.wishes.is_insistent:
                yield from check_numbering(run)
            run.intake.learner.finish()
        if not self.wishes.is_preview:
            yield from fetch_images(run)
            if discovery and discovery.cover and not run.work.cover:
                yield from fetch_cover(run, discovery.cover)
        run.trail.is_settled, run.trail.listed_at = not run.is_partial, 0

    def _resume(self, work: Work) -> Run:
        with self.context.read() as tx:
            layout, stored = works.learned(tx, work.pk)
        self.running.add(work.pk)
        trail = Checkpoint.from_json(stored)
        self.visitor.layout = Template.from_json(layout) if layout else None
        self.visitor.needs_browser |= trail.needs_browser
        self.run = Run(self.context, self.url, work, self.visitor, trail, self.wishes, self.on_progress)
        return self.run

    def _has_new_contents(self, run: Run) -> bool:
        """The reader has named a contents page since the trail was laid."""
        named = self.visitor.overrides(run.work.url).contents_url
        return bool(named and self.wishes.is_insistent and named != run.work.contents_url)

    def _lacks_something(self, run: Run) -> bool:
        with self.context.read() as tx:
            return not run.trail.is_settled or self.wishes.is_insistent or archive.lacks_something(tx, run.work.pk)

    def _discover(self, url: str) -> Step[Discovery]:
        return (yield from discover(self.visitor, url, self.context.settings.max_pages))

    def _rediscover(self, run: Run, lost: WorkError | None = None) -> Step[Discovery]:
        """Starts again from the work's own address, or else from one of its latest chapters."""
        known = [entry.url for entry in run.holdings.entries if entry.state == "stored" and not has_no_address(entry)]
        starts = [*known[:-3:-1], run.work.url] if lost else [self.url, *known[-1:]]
        for url in dict.fromkeys(starts):
            try:
                discovery = yield from self._discover(url)
            except WorkError as error:
                lost = lost or error
                continue
            pages = [*(link.url for link in discovery.found.links)] if discovery.found else []
            pages += [discovery.chapter.url] if discovery.chapter else []
            # Without links, nothing but the list can ever announce a chapter, so it must not be given up.
            is_blind = run.trail.list_pages and not (discovery.found or any(e.next_url for e in run.holdings.entries))
            if not lost or not known or (any(map(run.holdings.find, pages)) and not is_blind):
                return discovery
        advice = " The stored chapters are safe. If the work has moved, use `serialist move`." if known else ""
        raise WorkError(f"{lost}{advice}", bad_input=bool(lost and lost.bad_input and not known))

    def _begin(self, discovery: Discovery) -> Step[Run]:
        found, chapter, details = discovery.found, discovery.chapter, discovery.details()
        if self.run and self.run.has_begun:
            self.run.holdings.commit()
        with self.context.write() as tx:
            places = [discovery.contents_url, chapter and chapter.url, found and found.links[len(found.links) // 2].url]
            known = (at_url(tx, url, hidden_too=True) for url in places if url)
            work = next((each for each in known if each and not (self.work and each.pk == self.work.pk)), None)
            if self.run and self.work and work and not self.run.holdings.entries:
                # It was followed by its address alone, which has led to a work that the library has.
                self.running.discard(self.work.pk)
                work = derive.unite(tx, work, self.work.id)
                regroup(tx, [work.host])
            elif self.work:
                work = self.work
            is_duplicate = work is not None and work is not self.work and work.pk in self.running
            home = discovery.contents_url or (found.links[0].url if found else chapter.url if chapter else self.url)
            if work is None or not intent.one(tx, Follow, work.id):
                title, now = str(details["title"]), self.context.now()
                work = following.record(tx, work, url=self.url, home=home, title=title, now=now)
            works.change(tx, work.pk, **{name: value for name, value in details.items() if value is not None})
            work = works.by_pk(tx, work.pk)
        if is_duplicate:
            raise _DuplicateError
        run = self._resume(work)
        run.trail = replace(discovery.trail, tail_checked_at=self.context.now())
        if discovery.thread:
            yield from read_thread(run, discovery.thread)
            return run
        if found:
            checking.take_list(run, found)
        if chapter and not (entry := run.holdings.find(chapter.url)):
            entry = run.holdings.create(chapter.url, chapter.title)
            after = run.holdings.find(chapter.next)
            run.holdings.insert(entry, after or run.holdings.find(chapter.previous), before=after is not None)
            run.trail.outruns_list = bool(found) and after is None
        run.save()
        if chapter and entry and (entry.version is None or not found):
            yield from fetch_chapter(run, entry)
        return run

    def _after_first_walk(self, run: Run, discovery: Discovery) -> Step[None]:
        chapter, holdings = discovery.chapter, run.holdings
        if chapter and chapter.first and run.trail.way == "chain" and not holdings.find(chapter.first):
            # The way back is broken or absent, so go round by the first chapter.
            entry = holdings.create(chapter.first, "")
            holdings.insert(entry, holdings.entries[0], before=True)
            yield from fetch_chapter(run, entry)
            yield from follow_links(run)
        if chapter and run.trail.way == "chain" and (run.trail.front or chapter.is_comic):
            run.trail.front = run.trail.front or join_url(chapter.url, "/")
            if not (yield from follow_front(run)):
                run.trail.front = None
        if len(holdings.entries) > 1:
            run.warnings += [
                f"{gap.url}: {gap.reason} The chapters' own links were followed." for gap in discovery.gaps
            ]
        elif discovery.gaps:
            run.gaps += discovery.gaps
            run.trail.way = None
        is_alone = run.trail.way == "chain" and len(holdings.entries) == 1 and not run.gaps
        if is_alone and self.work is None and not (self.wishes.one_page or names_chapter(holdings.entries[0].title)):
            self._withdraw(run)
            raise WorkError(
                "This page leads to no other chapter, so it doesn't look like a serial. "
                "If it is a whole story, add --one-page.",
                bad_input=True,
            )
        number = chapter_number(holdings.entries[0].title) if is_alone and not self.wishes.one_page else None
        if number and number[-1] > 1:
            reason = f"“{holdings.entries[0].title}” leads to no other chapter. If there is a contents page, give that."
            run.gaps.append(Gap(holdings.entries[0].url, reason))
            run.trail.way = None
        if chapter and holdings.entries and (run.trail.way == "chain" or run.trail.outruns_list):
            yield from checking.watch_feed(run, chapter.feeds)

    def _withdraw(self, run: Run) -> None:
        with self.context.write() as tx:
            intent.drop(tx, *intent.find(tx, Follow, id=run.work.id))
            works.delete(tx, run.work.pk)
            regroup(tx, [run.work.host])
        self.run = None

    def conclude(self, problem: Exception | None) -> None:
        """Stores what is left, and makes the result."""
        self.visitor.release()
        is_interrupted = isinstance(problem, Interrupted)
        error = str(problem) if problem and not is_interrupted else None
        bad_input = isinstance(problem, WorkError) and problem.bad_input
        result = Result(self.url, error=error, bad_input=bad_input, interrupted=is_interrupted)
        if (run := self.run) is None:
            self.result = result
            return
        work, now = run.work, self.context.now()
        self.running.discard(work.pk)
        new, published = 0, []
        if run.has_begun:
            if is_interrupted and run.trail.way and not run.trail.is_settled:
                run.trail.listed_at = run.trail.listed_at or now
            run.save()
            intake, self.has_changed = run.intake, run.holdings.has_changed
            new, published = intake.new, [entry.published for entry in run.holdings.entries[-30:] if entry.published]
            result = replace(result, new=new, edited=intake.edited, removed=len(intake.removed))
            run.gaps += intake.unchecked
            run.warnings += intake.warnings[:5]
            if self.has_changed and not is_interrupted:
                work = moving.absorb_twin(self.context, work, busy=self.running)
        with self.context.write(durable=False) as tx:
            works.change(tx, work.pk, checked_at=now, trail=run.trail.to_json())
            if not is_interrupted:
                record_check(tx, work.pk, now=now, new_chapters=new, failure=error, published_times=published)
            if self.has_changed:
                regroup(
                    tx,
                    sorted({work.host, host_of(self.url), *(host_of(each.url) for each in run.holdings.entries[-1:])}),
                )
            stored, gaps = archive.tally(tx, work.pk)
        warnings = (*run.warnings, str(problem)) if is_interrupted else tuple(run.warnings)
        missing = tuple(dict.fromkeys((*gaps, *run.gaps)))
        self.result = replace(
            result, work=work.id, title=work.title, chapters=stored, missing=missing, warnings=warnings
        )
        self.run = None
