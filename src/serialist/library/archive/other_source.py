"""Takes from a further source what the work lacks: chapters that are ahead, pulled or locked on its own site."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from html import unescape
from statistics import median_low

from serialist.core.chapters.ordering import with_the_rest
from serialist.core.chapters.pairing import Pairing, line_up
from serialist.core.chapters.similarity import Copy, bare
from serialist.core.discovery.checkpoint import Checkpoint
from serialist.core.discovery.titles import quoted
from serialist.library.archive.stored_work import StoredWork, confirm_chapters
from serialist.library.catalogue.grouping import regroup
from serialist.library.context import Context
from serialist.model.doubts import Doubt
from serialist.model.patterns import lazy_pattern
from serialist.model.sequences import merged
from serialist.model.urls import site_of
from serialist.model.works import SOURCE_PREFIX, Work
from serialist.store import doubts, works
from serialist.store.archive import chapters, saving
from serialist.store.archive.saving import StoredChapter, Text
from serialist.store.transaction import Tx

_PICTURE = lazy_pattern(r'<img src="([^"]+)"')
_OF_ITS_EXTENT = ("starts_late", "unproven_start", "hole")
"""Doubts about a source's start or gaps, which the work's own chapters may settle."""
_OF_ITS_LIST = ("limit", "list_page", "short_list")


@dataclass(slots=True)
class Borrowed:
    new: int = 0
    edited: int = 0
    doubts: list[Doubt] = field(default_factory=list)


class TwoCopies:
    """Compares a work with one source's copy of it. The work knows each paired chapter by the source's address too."""

    def __init__(self, context: Context, work: Work, source: Work, tx: Tx) -> None:
        self.context, self.work, self.source = context, work, source
        self.ours, self.theirs = StoredWork(context, work.pk, tx), StoredWork(context, source.pk, tx)
        self._keys: dict[StoredChapter, list[str]] = defaultdict(list)
        for key, other in self.theirs.by_key.items():
            self._keys[other].append(key)
        self.twins = {
            other: entry for other in self.theirs.entries if (entry := self.ours.by_key.get(self._mark(other)))
        }
        self._sites = {key.partition("/")[0] for key in self.theirs.by_key}
        self._lent = {other: entry for other, entry in self.twins.items() if self._is_lent(entry)}
        lengths = [words for pk in (work.pk, source.pk) for words, _ in saving.shown_texts(tx, pk).values()]
        self._usual = median_low(lengths or [0])

    def compare(self, *, lent_too: bool = True) -> Pairing[StoredChapter]:
        """Pairs the two copies' chapters. `lent_too` pairs borrowed ones again, in case the work's site has them."""
        again = self._lent if lent_too else {}
        known = {other: entry for other, entry in self.twins.items() if other not in again and entry.version}
        lent = set(again.values())
        ours = [entry for entry in self.ours.entries if entry not in lent]
        return line_up(ours, self.theirs.entries, known, self._copy, self._usual)

    def is_one_work(self, pairing: Pairing[StoredChapter]) -> bool:
        authors = {bare(each.author) for each in (self.work, self.source) if each.author}
        has_same_names = bare(self.work.title) == bare(self.source.title) and len(authors) < 2
        is_related = pairing.is_related(self.ours.entries, has_same_names=has_same_names)
        return is_related or bool(self._lent) or not self.ours.stored

    def unused(self) -> list[StoredChapter]:
        """The source's texts that are not in the work."""
        return [other for other in self.theirs.entries if other.version and other not in self.twins]

    def borrow(self, *, lent_too: bool = True) -> Borrowed:
        pairing, ours, done = self.compare(lent_too=lent_too), self.ours, Borrowed()
        if not self.is_one_work(pairing):
            message = f"Nothing at {self.source.host} matches this work, so none of its chapters was taken."
            return Borrowed(doubts=[Doubt("source_unpaired", self.source.url, message)] * bool(self.theirs.stored))
        before = ours.stored
        self._give_back(pairing)
        for other in pairing.additions:
            if other not in self._lent:
                self._lent[other] = entry = ours.create(other.url, other.title)
                entry.borrowed, entry.published = True, other.published
        pairs = pairing.pairs | self._lent
        self._place([pairs[other] for other in self.theirs.entries if other in pairs])
        for other in dict.fromkeys((*pairing.fills, *self._lent)):
            done.edited += self._take(pairs[other], other)
        for other, entry in pairs.items():
            for key in (*self._keys[other], self._mark(other)):
                ours.alias_key(key, entry)
            if other in self._lent and (entry.url, entry.key) != (other.url, other.key):
                entry.url, entry.key = other.url, other.key
                ours.touch(entry)
        ours.commit()
        if ours.has_changed or len(pairs) > len(self.twins):
            ours.commit(lambda tx: self._settle(tx, [pairs[other] for other in pairing.fills]))
        done.new, done.doubts = max(ours.stored - before, 0), list(self._doubts(pairing))
        return done

    def _mark(self, other: StoredChapter) -> str:
        """A key that stays with the source's chapter, as its address may not."""
        return f"{SOURCE_PREFIX}{self.source.pk}/{other.id}"

    def _is_lent(self, entry: StoredChapter) -> bool:
        return entry.borrowed and site_of(entry.url) in self._sites

    def _copy(self, entry: StoredChapter) -> Copy | None:
        return self.ours.copy(entry) if entry.version else None

    def _give_back(self, pairing: Pairing[StoredChapter]) -> None:
        """Takes out the borrowed chapters that the work has turned out to have, or to list, at its own addresses."""
        doubles = [other for other in self._lent if other in pairing.pairs and other not in pairing.unsure]
        doubles = [other for other in doubles if pairing.pairs[other] is not self._lent[other]]
        self.ours.retract([self._lent.pop(other) for other in doubles])

    def _place(self, in_their_order: Sequence[StoredChapter]) -> None:
        entries = self.ours.entries
        # Each new one goes just before the next that both have.
        order = merged(entries[::-1], list(dict.fromkeys(in_their_order))[::-1])[::-1]
        if len(order) > len(entries):
            order = with_the_rest(entries, order)
            for before, entry in zip([None, *order], order, strict=False):
                entry.volume = before.volume if before and not entry.pk else entry.volume
            self.ours.arrange(order)

    def _take(self, entry: StoredChapter, other: StoredChapter) -> bool:
        """Stores the source's text, unless the chapter has had it. True if the chapter had other text before."""
        if entry.digest == other.digest:
            return False
        copy = self.theirs.copy(other)
        with self.context.read() as tx:
            held, pages = saving.held_versions(tx, entry.pk), chapters.sources(tx, other.pk, other.version or 0)
        if any(version.text_digest == copy.digest for version in held):
            return False
        title = other.title if entry.borrowed or entry.title == entry.url else entry.title
        pictures = [unescape(url) for url in _PICTURE.findall(copy.html)]
        text = Text(title, copy.html, copy.digest, copy.words, pictures, pages)
        self.ours.add_version(entry, held[-1].number + 1 if held else 1, text)
        self.ours.commit_if_due()
        return bool(held)

    def _settle(self, tx: Tx, filled: Sequence[StoredChapter]) -> None:
        saving.copy_images(tx, self.source.pk, self.work.pk)
        confirm_chapters(tx, self.work.pk)
        checkpoint = Checkpoint.from_json(works.learned(tx, self.work.pk)[1])
        checkpoint.text_doubts = [each for each in checkpoint.text_doubts if self.ours.find(each.url) not in filled]
        works.change(tx, self.work.pk, trail=checkpoint.to_json())
        regroup(tx, sorted({self.work.host, self.source.host}))

    def _doubts(self, pairing: Pairing[StoredChapter]) -> Iterator[Doubt]:
        host = self.source.host
        if left := pairing.conflicts:
            message = f"{host} has another text for {_titles(left)}. The book keeps its own."
            yield Doubt("source_unpaired", left[0].url, message)
        if left := pairing.unsure:
            message = f"{_titles(left)} at {host} could not be paired with one chapter, and was left out of the book."
            yield Doubt("source_unpaired", left[0].url, message)
        last = max((other.ordinal for other in self._lent), default=None)
        # One that is locked at the very end is merely not out yet.
        if left := [o for o in pairing.gaps if o.state != "locked" or (last is not None and o.ordinal < last)]:
            message = f"Only {host} lists {_titles(left)}, and it could not be had there. {left[0].reason}"
            yield Doubt("source_gap", left[0].url, message, True)
        with self.context.read() as tx:
            theirs = doubts.of_work(tx, self.source.pk)
        used = {*self._lent, *pairing.fills}
        idle = [each for each in theirs if each.code in _OF_ITS_EXTENT or self.theirs.find(each.url) not in used]
        idle = [each for each in idle if each.code not in _OF_ITS_LIST]
        for doubt in theirs:
            if doubt not in idle:
                yield Doubt("source_text", doubt.url, f"At {host}: {doubt.message}", doubt.is_loss)
        if idle:
            # They are nothing to the book, so no update should spend requests on them.
            with self.context.write() as tx:
                doubts.dismiss(tx, self.source.pk, idle)


def _titles(entries: Sequence[StoredChapter]) -> str:
    return quoted([entry.title for entry in entries])
