"""One work's download, from its address to its result: the only place where the search's decisions meet the site and
the archive. `get`, `update`, the web app and workers all take this path."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from serialist.core.discovery.checkpoint import Checkpoint
from serialist.core.discovery.events import DownloadOptions, Failed, Read, Recalled, SearchError, Take, Want
from serialist.core.discovery.plan import Plan
from serialist.core.discovery.search import NotASerialError, Search
from serialist.library.archive import relocation
from serialist.library.archive.chapter_saver import STUBBED
from serialist.library.archive.stored_work import BATCH
from serialist.library.archive.writer import Writer
from serialist.library.catalogue.grouping import regroup
from serialist.library.context import Context
from serialist.library.download import outcome
from serialist.library.download.images import fetch_cover, fetch_images
from serialist.library.download.moves import Move
from serialist.library.download.page_source import PageAnswer, PageSource
from serialist.library.download.rechecks import Rechecks
from serialist.library.download.runner import Interrupted, Step, Together
from serialist.library.download.same_work import SameWork
from serialist.library.download.work_lock import WorkLock
from serialist.library.download.work_names import WorkNames
from serialist.library.reading import chapter_marks
from serialist.model.errors import NotFoundError
from serialist.model.intent import Follow
from serialist.model.urls import host_of, page_key, site_of
from serialist.model.works import Gap, Progress, Result, Work
from serialist.pages import Template
from serialist.store import doubts, intent, sources, works
from serialist.store.archive import saving


class _DuplicateError(Exception):
    pass


@dataclass
class Download:
    context: Context
    url: str
    work: Work | None
    site: PageSource
    options: DownloadOptions
    on_progress: Callable[[Progress], None] | None
    running: set[int]
    """The rows of the works that this call's downloads are busy with."""
    lock: WorkLock
    result: Result | None = None
    has_changed: bool = False
    is_over: bool = False
    _search: Search = field(init=False)
    _naming: WorkNames = field(init=False)
    _writer: Writer | None = None
    """None while a check has found nothing to do, and so has loaded no chapter."""
    _is_named: bool = False
    _has_started: bool = False
    _is_proven: bool = False
    """The site is known to have the stored work still. Nothing is changed before that."""
    _has_moved: bool = False
    _has_shifted: bool = False
    _rechecks: Rechecks = field(default_factory=Rechecks)
    _gaps: list[Gap] = field(default_factory=list)
    _warnings: list[str] = field(default_factory=list)
    _compared: int = 0

    def steps(self) -> Step[None]:
        try:
            try:
                yield from self._download()
            except (SearchError, Interrupted) as problem:
                self.conclude(problem)
            else:
                self.conclude(None)
        except (NotFoundError, _DuplicateError):
            # The work was removed meanwhile, or has turned out to be one that another download reports on.
            self._writer = None
        self.lock.release()
        self.is_over = True

    def commit(self) -> None:
        if self._writer and not self.is_over:
            with suppress(NotFoundError):
                self._writer.stored.commit()

    def _download(self) -> Step[None]:
        if self.work and (yield from self.lock.take(self.work)):
            with self.context.read() as tx:
                self.work = works.by_pk(tx, self.work.pk)
        if self.work and self.url != self.work.url:
            self._leave_a_source(self.work)
        search = self._start()
        width = max(BATCH, self.context.settings.max_window)
        while (wants := search.wants()) is not None:
            if search.has_seeded and not self._is_named and (search.plan or search.thread):
                if (yield from self._find_work()):
                    search = self._start()
                    continue
            elif search.plan and not self._is_proven and (yield from self._prove(search.plan)):
                search = self._start()
                continue
            if search.plan and self._is_proven:
                wants = [*wants, *self._rechecks.wants(search, self._open())]
            if search.plan and wants:
                self._open().follow(search, is_final=False)
                self._report()
            yield Together(map(self._pursue, wants), width)
            if self._writer and (yield from self._settle(self._writer, width, learn=not wants)):
                search = self._start()
        if self._writer:
            yield from self._finish(self._writer)

    def _settle(self, writer: Writer, width: int, *, learn: bool) -> Step[bool]:
        """Ends a round. True if it has shown that the addresses have shifted, so that the search must begin again."""
        while not (page := writer.shifted_at()) and (suspects := self._search.compare(writer.suspects())):
            yield Together(map(self._pursue, suspects), width)
        if page and not self._has_shifted:
            self._find_again(page, are_reused=True)
            return True
        writer.settle(self._search, learn=learn)
        return False

    def _find_again(self, page: str | None, *, are_reused: bool) -> None:
        """Makes each stored chapter wait for its text to turn up. `page` is one that the site has now."""
        self._open().lose_addresses(are_reused=are_reused)
        found = self._search.plan.found if self._search.plan else None
        self.url = found.page.url if found else self._search.state.seed or page or self.url
        self._relocate(lambda url: url, Checkpoint())
        self._is_named, self._has_shifted = False, self._has_shifted or are_reused

    def _pursue(self, first: Want) -> Step[None]:
        """Fetches one page, and those that a walk goes on to from there."""
        want: Want | None = first
        while want:
            if want.why == "story" and not want.again and self._writer and (known := self._writer.held(want.url)):
                _, want = self._search.observe(Recalled(want, known))
                continue
            if want.again and self._open().has_left(want.url):
                return
            is_first_try = want.why == "story" and (self._writer is None or self._writer.is_untried(want.url))
            reusable = is_first_try and (self.context.shared or not want.is_walked)
            answer = yield from self.site.answer(want, self._search.is_chapter, reusable=reusable)
            answer = self._screened(answer)
            if isinstance(answer.seen, Read):
                self._note(answer.seen)
            verdict, want = self._search.observe(answer.seen)
            if verdict:
                self._keep(verdict, answer)
            self._compared += answer.seen.want.again
            self._report()

    def _prove(self, plan: Plan) -> Step[bool]:
        """Shows that this is still the same work, where the site has changed.

        True if it has moved. The search goes by the former addresses, so it must then begin again.
        """
        search = self._search
        checkpoint = search.state.checkpoint
        # An unchanged list is proof enough, and so is the run that this one resumes.
        is_needed = search.has_news or search.has_seeded or self.options.recheck or bool(self._rechecks.rotates_at)
        is_needed |= checkpoint.is_settled and not checkpoint.list_pages
        same = self._same_work()
        move = (yield from same.check(plan)) if is_needed else None
        self._is_proven = True
        self._rechecks.has_news, self._rechecks.unchanged = search.has_news and checkpoint.is_settled, same.unchanged
        if same.has_new_addresses or same.has_shifted:
            self._find_again(same.last_read, are_reused=same.has_shifted)
            return True
        if move:
            self._relocate(move, self._load(same.work))
            self._is_named = False
        return move is not None

    def _same_work(self) -> SameWork:
        assert self.work is not None
        return SameWork(self.work, self.site, self._search, self._open())

    def _relocate(self, move: Move, checkpoint: Checkpoint) -> None:
        assert self.work is not None
        former, stored = self.work, self._open().stored
        with self.context.write() as tx:
            self.work = relocation.relocate(tx, former, stored, checkpoint, move)
        self.url, self._has_moved = move(self.url), True
        if site_of(self.work.url) != site_of(former.url):
            self._warnings.append(f"The work has moved to {self.work.host}.")

    def _screened(self, answer: PageAnswer) -> PageAnswer:
        """What stands at a stored chapter's address may be a stub that reads as an error, or an advert that doesn't."""
        seen = answer.seen
        if isinstance(seen, Failed) and seen.page and self.work and self._open().is_stub(seen):
            return PageAnswer(replace(seen, kind="locked", reason=STUBBED))
        if isinstance(seen, Read) and seen.want.again and answer.text and self._open().is_stand_in(seen, answer.text):
            return PageAnswer(Failed(seen.want, "failed", f"The site shows another page there, “{seen.page.title}”."))
        return answer

    def _keep(self, verdict: Take | Failed, answer: PageAnswer) -> None:
        if isinstance(verdict, Failed):
            self._open().fail(verdict)
        elif answer.seen.want.why == "posts":
            self._open().take_posts(answer.pages[0], self._search.state.checkpoint)
        elif isinstance(answer.seen, Read) and answer.text:
            self._open().take(verdict, answer.seen, answer.pages, answer.text)

    def _note(self, read: Read) -> None:
        """Acts on what a page shows of the whole work: its names, a thread's move, or a new chapter on its front."""
        self._naming.observe(read)
        checkpoint, asked = self._search.state.checkpoint, read.want.url
        if self.work and checkpoint.front and page_key(asked) == page_key(checkpoint.front.url) and read.page.previous:
            self._open().vacate(asked, read.text.digest)
        if self.work and read.want.why == "posts" and not self._is_proven:
            if move := self._same_work().check_thread(read):
                self._relocate(move, checkpoint)
            self._is_proven = True

    def _start(self) -> Search:
        work, now = self.work, self.context.now()
        options = replace(self.options, contents_url=self.site.overrides(self.url).contents_url)
        if work is None:
            self._search = Search(self.url, Checkpoint(), options, now)
        else:
            checkpoint = self._load(work)
            with self.context.read() as tx:
                lacks_something = saving.lacks_something(tx, work.pk)
                has_doubts = bool(checkpoint.doubted_runs and doubts.of_work(tx, work.pk))
            if options.background:
                self._rechecks.rotate_if_due(checkpoint, now)
            self._search = Search(
                work.contents_url or self.url if checkpoint.way == "thread" else self.url,
                checkpoint,
                options,
                now,
                title=work.title,
                stored=lambda: self._open().known(),
                has_work=lacks_something or bool(self._rechecks.rotates_at) or self._has_moved,
                has_doubts=has_doubts,
            )
        if self._writer:
            self._writer.begin_again(self._search.state.checkpoint)
        self._naming, self._has_started = WorkNames(self._search), True
        return self._search

    def _load(self, work: Work) -> Checkpoint:
        with self.context.read() as tx:
            template, stored = works.learned(tx, work.pk)
        self.running.add(work.pk)
        checkpoint = Checkpoint.from_json(stored)
        self.site.template = Template.from_json(template) if template else None
        self.site.needs_browser |= checkpoint.needs_browser
        return checkpoint

    def _find_work(self) -> Step[bool]:
        """True if the search must begin again, as it came in by one of the work's further sources."""
        former, self._is_named = self.work, True
        if former and former.is_source:
            return False
        self.commit()
        with self.context.write() as tx:
            work = self._naming.find_work(tx, self.url, former, self.context.now())
        self.work = work
        if former is None or former.pk != work.pk:
            self.running.discard(former.pk if former else 0)
            if work.pk in self.running:
                raise _DuplicateError
            self.running.add(work.pk)
            yield from self.lock.take(work)
            earlier, self._writer = self._load(work), None
            if self._leave_a_source(work):
                self._is_named = False
                return True
            self._search.state.checkpoint.provisional_from = earlier.provisional_from
            self._search.join(earlier, self._open().known())
        self._open().rename(work.title)
        return False

    def _leave_a_source(self, work: Work) -> bool:
        """Goes to the work's own site, if the given page is a further source's."""
        seed = self._search.state.seed_page if self._has_started else None
        pages = [self.url, *((seed.previous, *seed.contents[:1]) if seed else ())]
        with self.context.read() as tx:
            is_there = any(sources.has_page(tx, work, url) for url in pages if url)
        self.url = work.url if is_there else self.url
        return is_there

    def _open(self) -> Writer:
        if self._writer is None:
            assert self.work is not None
            self._writer = Writer(self.context, self.work, self.site, self._search.state.checkpoint)
        return self._writer

    def _finish(self, writer: Writer) -> Step[None]:
        assert self.work is not None
        if self._search.plan:
            writer.follow(self._search, is_final=True)
        if self._is_named:
            with self.context.write() as tx:
                self.work = self._naming.rename(tx, self.work)
        if self.options.is_preview:
            return
        refused_too = self.options.retry_everything or self.options.recheck
        self._gaps += yield from fetch_images(self.site, writer.stored, refused_too=refused_too)
        if self._naming.cover and not (self.work.cover or self.work.is_source):
            referer = self.work.contents_url or self.work.url
            warning = yield from fetch_cover(self.site, writer.stored, self._naming.cover, referer)
            self._warnings += [warning] if warning else []

    def _report(self) -> None:
        if self.on_progress and self.work and self._writer:
            stored, is_listed = self._writer.stored, self._search.state.checkpoint.way not in ("chain", "thread")
            done = min(self._compared, stored.stored) if self.options.recheck else stored.stored
            total = len(stored.entries) if is_listed or self.options.recheck else None
            self.on_progress(Progress(self.url, self.work.id, self.work.title, done, total))

    def conclude(self, problem: Exception | None) -> None:
        """Stores what is left, and makes the result."""
        self.site.release()
        is_interrupted = isinstance(problem, Interrupted)
        error = str(problem) if problem and not is_interrupted else None
        bad_input = isinstance(problem, SearchError) and problem.bad_input
        self.result = Result(self.url, error=error, bad_input=bad_input, interrupted=is_interrupted)
        if self.work and isinstance(problem, NotASerialError):
            self._withdraw(self.work)
        elif self.work and self._has_started:
            self.running.discard(self.work.pk)
            self.result = self._record(self.work, self.result, [str(problem)] * is_interrupted)
        elif self.work and is_interrupted:
            self.result = replace(self.result, work=self.work.id, title=self.work.title, error=str(problem))
        self._writer = None

    def _withdraw(self, work: Work) -> None:
        with self.context.write() as tx:
            intent.drop(tx, *intent.find(tx, Follow, id=work.id))
            works.delete(tx, work.pk)
            regroup(tx, [work.host])

    def _record(self, work: Work, result: Result, notes: Sequence[str]) -> Result:
        checkpoint, writer = self._search.state.checkpoint, self._writer
        checkpoint.needs_browser = self.site.needs_browser
        result = replace(result, missing=tuple(self._gaps), warnings=tuple(self._warnings))
        is_void = bool(result.error or result.interrupted) and not self._is_proven
        if writer and not is_void:
            if result.interrupted and checkpoint.way and not checkpoint.is_settled:
                checkpoint.listed_at = checkpoint.listed_at or self.context.now()
            writer.save()
            result = outcome.with_changes(result, writer, work, self._rechecks.urls)
            self.has_changed = writer.stored.has_changed or self._has_moved
        if writer and self.has_changed and not work.is_source:
            work = work if result.interrupted else relocation.absorb_twin(self.context, work, busy=self.running)
            hosts = {work.host, host_of(self.url), *(host_of(each.url) for each in writer.stored.entries[-1:])}
            with self.context.write(durable=False) as tx:
                regroup(tx, sorted(hosts))
                chapter_marks.settle(tx, work.pk)
        result = replace(result, warnings=(*result.warnings, *notes))
        return outcome.recorded(self.context, work, result, self._search, writer, is_void=is_void)
