"""Carries out what a search decides: stores texts, records gaps, and applies each plan to the stored chapters."""

from collections.abc import Sequence
from dataclasses import replace

from serialist.core.chapters.same_work import matches
from serialist.core.discovery.checkpoint import Checkpoint, WatchedPage
from serialist.core.discovery.events import Failed, KnownChapter, Read, Take, TextFacts
from serialist.core.discovery.plan import Plan
from serialist.core.discovery.search import Search
from serialist.library.archive import plan_applier, shifted_addresses
from serialist.library.archive.chapter_saver import STUBBED, ChapterSaver
from serialist.library.archive.page_reader import FetchedPage, PageReader
from serialist.library.archive.stored_work import StoredWork, has_no_address
from serialist.library.archive.texts import copy_of, facts_of, text_of
from serialist.library.context import Context
from serialist.model.urls import page_key, post_url
from serialist.model.works import NOT_FETCHED, Work
from serialist.pages.learning import learn_template
from serialist.pages.template.work_names import chapter_title
from serialist.store import works
from serialist.store.archive import saving
from serialist.store.archive.saving import StoredChapter, Text


class Writer:
    def __init__(self, context: Context, work: Work, reader: PageReader, checkpoint: Checkpoint) -> None:
        with context.read() as tx:
            self.stored = StoredWork(context, work.pk, tx)
        self.saver = ChapterSaver(reader, self.stored, work.title)
        self._reader, self._checkpoint = reader, checkpoint
        self._strays: list[shifted_addresses.Stray] = []
        self._were_empty = {entry for entry in self.stored.entries if entry.version is None}
        self._compared: list[StoredChapter] = []
        self._former = list(self.stored.entries)
        self._followed: Plan | None = None
        self._first_provisional = checkpoint.provisional_from or 1 + max((e.pk for e in self.stored.entries), default=0)

    def begin_again(self, checkpoint: Checkpoint) -> None:
        self._checkpoint, self._followed = checkpoint, None

    def lose_addresses(self, *, are_reused: bool) -> None:
        """Marks the chapters as gone, to be found again by their text: they have new addresses, or each other's."""
        self._strays.clear()
        self.stored.drop(self.stored.entries)
        own = [entry for entry in self.confirmed() if not has_no_address(entry)]
        if are_reused:
            shifted_addresses.free_all(self.saver, own)
        for entry in own:
            entry.listed = False
            self.saver.mark(entry, "The site has taken it down.")
            self.stored.touch(entry)

    def rename(self, work_title: str) -> None:
        self.saver.work_title = self.saver.learner.work_title = work_title

    def known(self, entries: Sequence[StoredChapter] | None = None) -> list[KnownChapter]:
        """Describes these chapters, or all of them, for the search. It commits first."""
        entries = self.stored.entries if entries is None else entries
        if not entries:
            return []
        self.stored.commit()
        with self.stored.context.read() as tx:
            texts = saving.shown_texts(tx, self.stored.work_pk, entries[0].pk if len(entries) == 1 else None)
        others: dict[StoredChapter, tuple[str, ...]] = {}
        for key, entry in self.stored.by_key.items() if len(entries) > 1 or entries is self.stored.entries else ():
            if key != entry.key:
                others[entry] = (*others.get(entry, ()), key)
        return [
            KnownChapter(
                entry.url,
                entry.key,
                entry.title,
                entry.volume,
                is_listed=entry.listed and not has_no_address(entry),
                is_locked=entry.state == "locked",
                is_untried=entry.reason == NOT_FETCHED or entry.state == "skipped",
                is_removed=(entry.state == "removed" and entry.reason != STUBBED) or has_no_address(entry),
                is_provisional=self._is_provisional(entry),
                next=entry.next_url,
                previous=entry.previous_url,
                published=entry.published,
                text=TextFacts(*texts[entry.pk]) if entry.pk in texts else None,
                watched=WatchedPage(entry.url, "", entry.etag, entry.last_modified),
                other_keys=others.get(entry, ()),
            )
            for entry in entries
        ]

    def held(self, url: str) -> KnownChapter | None:
        """The chapter at this address, if it has its text and the site is not known to have dropped it."""
        entry = self.stored.find(url)
        if entry is None or entry.version is None or entry.state == "removed" or entry.key != page_key(url):
            return None
        return self.known([entry])[0]

    def has_left(self, url: str) -> bool:
        """Whether the chapter that had this address has just been found at another."""
        return (entry := self.stored.find(url)) is not None and (page_key(url), entry) in self.saver.renamed

    def is_untried(self, url: str) -> bool:
        return (entry := self.stored.find(url)) is None or entry.reason == NOT_FETCHED

    def follow(self, search: Search, *, is_final: bool) -> None:
        """Gives the chapters the plan's order. Only the final plan takes a provisional text out again."""
        plan = search.plan
        assert plan is not None
        if plan is self._followed and not is_final:
            return
        self._followed = plan
        if is_final:
            losers = {entry for url in plan.losers() if (entry := self.stored.find(url))}
            self.saver.retract(
                [
                    entry
                    for entry in losers
                    if entry.version and (self._is_provisional(entry) or entry in self._were_empty)
                ]
            )
        else:
            self._checkpoint.is_settled, self._checkpoint.provisional_from = False, self._first_provisional
        for url in search.gone:
            if (
                (entry := self.stored.find(url))
                and entry.key == page_key(url)
                and plan.ground.book.by_key.get(entry.key) is None
            ):
                self.saver.fail(entry, "gone", "The site has taken it down.")
        search.gone = ()
        for slot in plan.slots:
            sight = search.state.evidence.sights.get(slot.key)
            if sight and sight.is_fresh and sight.failure == "locked" and (entry := self.stored.find(slot.url)):
                self._present_owner(entry, sight.title)
        plan_applier.apply_plan(self.saver, plan, self._former if is_final else ())
        if is_final and self.saver.renamed:
            self._checkpoint.tail = None  # The last chapter with text may be another by now.
        self.save()

    def take(self, take: Take, read: Read, pages: Sequence[FetchedPage], text: Text) -> None:
        stored = self.stored
        if (entry := stored.find(take.url) or stored.find(read.want.url)) is None:
            entry, beside = stored.create(take.url, ""), stored.find(take.beside)
            entry.volume = beside.volume if beside else None
            # What the site has taken down from the end stays before the chapters that came later.
            is_at_end = not take.before and beside is not None and stored.is_last_living(beside)
            stored.insert(entry, None if is_at_end else beside, before=take.before)
        elif read.has_moved and not entry.listed and not stored.find(read.page.url):
            stored.readdress(entry, read.page.url)
        self._compared += [entry] * (entry.version is not None)
        label = entry.title if entry.title != entry.url else ""
        if (title := chapter_title(read.page, label, self.saver.work_title)) != text.title:
            text = replace(text, title=title)
        if stray := shifted_addresses.stray(self.saver, entry, read.page, pages, text):
            self._strays.append(stray)
        else:
            self.saver.take_pages(entry, read.page, pages, text)

    def is_stand_in(self, read: Read, text: Text) -> bool:
        """Whether a stored chapter's address shows a page that has neither its text nor its title or links."""
        entry = self.stored.find(read.want.url)
        if not (entry and entry.version) or plan_applier.keeps_its_place(self.stored, entry, read.page):
            return False
        return text.text_digest not in self.stored.by_text and not matches(self.stored.copy(entry), copy_of(text))

    def is_known_stub(self, entry: StoredChapter, text: Text) -> bool:
        with self.stored.context.read() as tx:
            return any(
                each.is_stub and each.text_digest == text.text_digest for each in saving.held_versions(tx, entry.pk)
            )

    def is_stub(self, failed: Failed) -> bool:
        """Whether a stored chapter's page has its title or links, but says that the text is gone."""
        entry, page = self.stored.find(failed.want.url), failed.page
        if not (entry and entry.version and page and page.obstacle in ("error_page", "placeholder")):
            return False
        return plan_applier.keeps_its_place(self.stored, entry, page)

    def fail(self, failed: Failed) -> None:
        if (entry := self.stored.find(failed.want.url)) and not self.has_left(failed.want.url):
            entry = self._present_owner(entry, failed.page.title if failed.page else "")
            self.saver.fail(entry, failed.kind, failed.reason, failed.page)

    def _present_owner(self, entry: StoredChapter, title: str) -> StoredChapter:
        """The chapter that has `entry`'s address now: a new one if `title` shows that the site has reused it."""
        if shifted_addresses.is_reused(entry, title):
            entry = shifted_addresses.succeed(self.saver, entry)
            entry.title = title
        return entry

    def take_posts(self, fetched: FetchedPage, checkpoint: Checkpoint) -> None:
        """Stores as a chapter each story post that a forum thread's starter has on this page."""
        stored, page = self.stored, fetched.page
        if not page.is_thread:
            return
        if self._reader.template is None and (template := learn_template([fetched.source])):
            self._reader.template, page = template, self._reader.read(fetched.source)
            stored.commit(lambda tx: works.change(tx, stored.work_pk, layout=template.to_json()))
        # Deleted replies shift posts to other pages, so a post is known by its anchor alone.
        by_anchor = {key.partition("#")[2]: entry for key, entry in stored.by_key.items()} if page.posts else {}
        for post in page.posts:
            url = post_url(fetched.url, post.anchor)
            if not (entry := by_anchor.get(post.anchor)):
                entry = by_anchor[post.anchor] = stored.create(url, f"Part {len(stored.entries) + 1}")
                stored.insert(entry, None)
            elif entry.url != url:
                stored.readdress(entry, url)
            if entry.volume != post.category:
                entry.volume = post.category
                stored.touch(entry)
            if not stored.find(fetched.url):
                stored.alias(fetched.url, entry)
            self.saver.take(entry, text_of(post.title or entry.title, [post], [fetched.source]))
        self._put_side_stories_last()
        checkpoint.tail, checkpoint.is_settled = fetched.watched(), False
        self.save()

    def _put_side_stories_last(self) -> None:
        entries = self.stored.entries
        places = {name: at for at, name in enumerate(dict.fromkeys([None, *(each.volume for each in entries)]))}
        if (order := sorted(entries, key=lambda each: places[each.volume])) != entries:
            self.stored.arrange(order)

    def vacate(self, url: str, digest: str) -> None:
        """Frees the front page's address once it shows another chapter. Its last one may turn up elsewhere."""
        entry = self.stored.find(url)
        if entry and entry.version and entry.key == page_key(url) and self.stored.by_text.get(digest) is not entry:
            shifted_addresses.free_address(self.saver, entry)
            self.stored.is_on_hold = True  # The site has yet to show that it is the same work.

    def suspects(self) -> list[str]:
        """The addresses of the chapters to look at again, because some other address shows their text."""
        return [each.owner.url for each in self._strays if each.owner]

    def shifted_at(self) -> str | None:
        """A page of the work, if its chapters have turned out to be at each other's addresses."""
        return self._strays[0].page.url if shifted_addresses.has_shifted(self._strays) else None

    def settle(self, search: Search, *, learn: bool) -> None:
        """Ends a round: stores the texts that waited, and tells the search what the template has changed."""
        strays, self._strays = self._strays, []
        shifted_addresses.settle(self.saver, strays)
        evidence, learner = search.state.evidence, self.saver.learner
        self._tell_of_renames(search)
        for entry in self._compared:
            # Where the site now shows a stub, the book still has the text that it had.
            if entry.reason == STUBBED and (known := evidence.known.get(entry.key)) and known.text:
                evidence.revise(entry.url, known.title, known.text)
        self._compared.clear()
        if learn:
            learner.finish()
        is_comic = self._reader.template is not None and self._reader.template.is_comic
        for entry, text in learner.revised:
            evidence.revise(entry.url, text.title, facts_of(text), is_comic=is_comic)
        learner.revised.clear()

    def _tell_of_renames(self, search: Search) -> None:
        for old_key, entry in self.saver.renamed:
            search.state.evidence.note_rename(old_key, self.known([entry])[0])
        for entry in self.saver.parted:
            if entry.state == "removed" and not entry.listed:
                search.state.evidence.note_dropped(self.known([entry])[0])
        self.saver.renamed.clear()
        self.saver.parted.clear()

    def save(self) -> None:
        trail = self._checkpoint.to_json()
        self.stored.commit(lambda tx: works.change(tx, self.stored.work_pk, trail=trail))

    def confirmed(self) -> list[StoredChapter]:
        """The chapters with text that earlier runs have shown to be in the work."""
        return [entry for entry in self.stored.entries if entry.version and not self._is_provisional(entry)]

    def _is_provisional(self, entry: StoredChapter) -> bool:
        return not entry.pk or entry.pk >= self._first_provisional
