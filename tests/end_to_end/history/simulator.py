"""Gives a work years of random history, and checks the book after each step.

The download, the archive and the database are the real ones. The site answers from memory, on a virtual clock.
"""

import re
from collections import Counter
from concurrent.futures import Future
from dataclasses import replace
from random import Random
from types import SimpleNamespace
from urllib.parse import urljoin, urlsplit
from zlib import crc32

from serialist.library.context import scratch_context
from serialist.library.download.get import get_works, update_works
from serialist.library.reading import places, shelf
from serialist.library.reading.overview import remarks
from serialist.library.works import following
from serialist.model.network.fetching import Failure, Response
from serialist.model.settings import Settings
from serialist.store.archive import chapters
from tests.support.living_site import Living
from tests.support.plain_site import page, prose
from tests.support.site import Response as Reply

DAY = 86_400
TITLES = ["The Salt Road", "Salt and Iron", "Iron Road Home", "A Long Way to Brine", "Brine"]
EXCUSE = "<p>No chapter today, as I have the flu. I am sorry, and will post it here soon.</p>"


class MemorySite:
    """A site and its fetcher in one."""

    host, fallback, is_down = "first.example", None, False

    def __init__(self, has_validators):
        self.has_validators = has_validators

    def url(self, path, host=None):
        return f"http://{host or self.host}{path}"

    def submit(self, request):
        (future := Future()).set_result(self._answer(request))
        return future

    def _answer(self, request):
        url = request.url
        for hops in range(6):
            if self.is_down:
                return Failure("unreachable", "The site can't be reached.")
            parts = urlsplit(url)
            reply = self.fallback(SimpleNamespace(host=parts.hostname, path=parts.path))
            if not isinstance(reply, Reply):
                body = (reply or "").encode()
                etag = f'"{crc32(body)}"' if self.has_validators else None
                status = 404 if reply is None else 304 if etag and etag == request.etag else 200
                return Response(url, status, body, "text/html; charset=utf-8", etag, moved_permanently=hops > 0)
            url = urljoin(url, reply.headers["Location"])
        raise AssertionError(f"{request.url} redirects for ever")


class History:
    def __init__(self, seed, context):
        self.random, self.now, self.log = Random(seed), 1.9e9, []
        self.context = replace(context, now=lambda: self.now)
        self.site = MemorySite(self.random.random() < 0.7)
        way, old_slugs = self.random.choice(["list", "list", "chain"]), self.random.choice(["redirect", "serve"])
        self.serial = Living(self.site, self.random.randint(4, 8), way, old_slugs=old_slugs)
        self.serial.counts_positions = self.random.random() < 0.2
        kind = way + " by position" * self.serial.counts_positions
        self.log.append(f"{kind}, old slugs {old_slugs}, validators {self.site.has_validators}")
        self.every_post = list(self.serial.posts)
        """In the author's order, with those that were deleted."""
        self.names = {post: name_in(post.text) for post in self.every_post}
        self.withheld, self.held, self.notes, self.place = {}, set(), {}, None
        self.ever_withheld, self.due, self.named = set(), set(), None
        [result] = get_works(self.context, [self.serial.url(2)], write=False, fetcher=self.site)
        self.work = result.work
        self.check(is_sound=True)

    def step(self):
        events = {
            self.post: 10,
            self.edit: 2,
            self.insert: 2,
            self.readdress: 2,
            self.retitle: 1.5,
            self.stub: 2,
            self.restore: 1,
            self.delete: 2,
            self.excuse: 1.5,
            self.lock: 1,
            self.move: 1,
            self.migrate: 0.5,
            self.trouble: 3,
            self.read: 3,
        }
        for event in self.random.choices(list(events), list(events.values()), k=self.random.randint(1, 3)):
            self.log.append(event.__name__)
            event()
        self.update(is_sound=True)

    def update(self, *, is_sound):
        self.now += self.random.expovariate(1 / 45) * DAY
        mode = self.random.choices([{"background": True}, {}, {"recheck": True}], [5, 4, 1])[0]
        [result] = update_works(self.context, fetcher=self.site, **mode)
        self.log.append(f"update {mode}: {result.error or result.new} {[each.code for each in result.doubts]}")
        if is_sound and result.error and "serialist move" in result.error:
            # The site has left no way from the old addresses to the new ones.
            self.tell_of_move()
            [result] = update_works(self.context, fetcher=self.site)
        if is_sound and result.error and "--same-work" in result.error:
            # Only where the newest chapters can't prove it, or the reader has named one that was never stored.
            stored = [post for post in self.serial.posts if self.names[post] in self.held]
            assert sum(post in self.public() for post in stored[-3:]) < 2 or self.named not in (None, *stored), (
                result.error
            )
            self.log.append("the reader says that it is the same")
            [result] = update_works(self.context, [self.work], same_work=True, fetcher=self.site)
        assert not (is_sound and result.error), result.error
        self.check(is_sound=is_sound, result=result)

    def tell_of_move(self):
        serial = self.serial
        self.log.append("the reader gives the address")
        self.named = None if serial.way == "list" else self.random.choice(self.public())
        following.move(self.context, self.work, self.site.url(serial.path(self.named), serial.host))

    def book(self):
        with self.context.read() as tx:
            listed = chapters.of_work(tx, shelf.resolve(tx, self.work).pk)
            return [(each, chapters.html(tx, each.pk, each.version) if each.version else "") for each in listed]

    def check(self, *, is_sound, result=None):
        book = self.book()
        found = [name for _, html in book for name in re.findall(r"Mark(\w+?)x", html)]
        assert set(found) <= set(self.names.values()), f"a stranger's text: {found}"
        assert len(found) == len(set(found)), f"a chapter comes twice: {found}"
        # No site ever showed whether an interlude comes before or after a chapter that it had deleted.
        for posts in (self.serial.posts, [post for post in self.every_post if self.names[post].isdigit()]):
            names = [self.names[post] for post in posts if self.names[post] in found]
            assert names == [name for name in found if name in names], f"out of order: {found}"
        assert self.held <= set(found), f"lost: {self.held - set(found)}"
        self.held = set(found)
        assert len(book) <= len(self.every_post), f"extra chapters: {[each.title for each, _ in book]}"
        if is_sound and not (result and (result.missing or result.doubts)):
            # Links alone announce nothing in mid-book, and no site announces an edit there.
            due = [post for post in self.public() if post in self.due] if result else self.public()
            assert {self.names[post] for post in due} <= self.held, f"lacks chapters in silence: {found}"
        if is_sound:
            self.due = set()
        gone = {name_in(html) for each, html in book if each.state == "removed"}
        intact = {self.names[post] for post in self.public() if post not in self.ever_withheld}
        assert not (is_sound and self.serial.way == "list" and gone & intact), f"called gone: {gone & intact}"
        by_id = {each.id: name_in(html) for each, html in book}
        position = shelf.entry(self.context, self.work).position
        assert self.place == (position and by_id.get(position.chapter)), "the place has moved"
        for each in remarks(self.context, shelf.entry(self.context, self.work).work).notes:
            assert by_id[each.chapter] == self.notes[each.note.text], "a note has moved"
        assert len(places.notes(self.context, self.work)) == len(self.notes), "a note is lost"

    def public(self):
        return [post for post in self.serial.posts if post not in self.withheld and not post.is_locked]

    def some(self, most):
        """A run of chapters, which leaves two."""
        public = self.public()
        start = self.random.randrange(len(public))
        return public[start : start + self.random.randint(1, most)][: len(public) - 2]

    def post(self):
        for _ in range(self.random.randint(1, 3)):
            self.every_post.append(post := self.serial.add())
            self.names[post] = name_in(post.text)
            self.due.add(post)

    def edit(self):
        self.random.choice(self.public()).text += f"<p>And so it went, for {self.random.random()} days.</p>"

    def insert(self):
        at = self.random.randrange(1, len(self.serial.posts))
        post = self.serial.insert(at, f"Aside{len(self.every_post)}")
        self.every_post.insert(self.every_post.index(self.serial.posts[at + 1]), post)
        self.names[post] = name_in(post.text)
        self.due |= {post} if self.serial.way == "list" else set()

    def readdress(self):
        if not self.serial.counts_positions:
            self.serial.renumber(self.random.choice(self.public()), redirects=self.random.random() < 0.5)

    def retitle(self):
        self.serial.title = self.random.choice(TITLES)

    def stub(self):
        is_long = self.random.random() < 0.3
        for post in self.some(4):
            if self.names[post] in self.held:
                notice = prose("Sale", 8 if is_long else 1).replace("MarkSalex", "Now on sale, it")
                self.withheld[post], post.text = post.text, notice
                self.ever_withheld.add(post)

    def restore(self):
        for post in self.serial.posts:
            post.text, post.is_locked = self.withheld.pop(post, post.text), False

    def delete(self):
        for post in self.some(4):
            self.serial.posts.remove(post)

    def excuse(self):
        self.post()
        post = self.serial.posts[-1]
        self.withheld[post], post.text = post.text, EXCUSE

    def lock(self):
        for post in self.some(2):
            post.is_locked = True

    def move(self):
        serial = self.serial
        is_told = self.random.random() < 0.3
        serial.former_hosts = set() if is_told else {serial.host, *serial.former_hosts}
        serial.host = f"host{len(self.log)}.example"
        if is_told:
            self.tell_of_move()

    def migrate(self):
        """New software gives every chapter another id."""
        for post in self.serial.posts * (not self.serial.counts_positions):
            self.serial.renumber(post, redirects=False)

    def trouble(self):
        """The site is away or somebody else's for a check or two. Nothing may change."""
        serial, before = self.serial, (self.book(), shelf.entry(self.context, self.work).work.title)
        kind = self.random.choice(["outage", "advert", "back soon", "another story", "squatter"])
        self.log.append(kind)
        theirs, size = MemorySite(False), self.random.randint(3, 30)
        host = "squatter.example" if kind == "squatter" else serial.host
        other = Living(theirs, size, serial.way, host=host, title=serial.title, prefix="Other", old_slugs="serve")
        other.former_hosts = {serial.host, *serial.former_hosts} - {host}
        words = prose("Advert", 20) if kind == "advert" else "<p>We are moving to a new server.</p>"
        stand_in = page(kind, f"<h1>{kind}</h1><div class=t>{words}</div>")
        ours, self.site.is_down = self.site.fallback, kind == "outage"
        self.site.fallback = theirs.fallback if kind in ("another story", "squatter") else lambda _: stand_in
        for _ in range(self.random.randint(1, 2)):
            self.update(is_sound=False)
        assert (self.book(), shelf.entry(self.context, self.work).work.title) == before, "trouble changed the book"
        self.site.fallback, self.site.is_down = ours, False

    def read(self):
        chapter, html = self.random.choice([(each, html) for each, html in self.book() if name_in(html)])
        self.now += 60
        places.move(self.context, chapter, 3)
        self.place = self.notes[f"Note {len(self.notes)}"] = name_in(html)
        places.add_note(self.context, chapter, f"Note {len(self.notes) - 1}")


def name_in(html):
    return match[1] if (match := re.search(r"Mark(\w+?)x", html)) else None


def simulate(seed, steps=24):
    """About three years. Returns how often each thing happened."""
    with scratch_context(Settings()) as context:
        history = History(seed, context)
        try:
            for _ in range(steps):
                history.step()
        except Exception as error:
            error.add_note("\n".join(history.log))
            raise
    return Counter(re.split(r"[,{]", line)[0].strip() for line in history.log)
