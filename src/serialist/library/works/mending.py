"""Tries a site's new overrides on its stored chapters, and then applies them to all of its works."""

from collections import Counter
from dataclasses import dataclass

from serialist.core.chapters.similarity import count_words
from serialist.library.archive.page_reader import PageReader
from serialist.library.archive.template_learning import read_again
from serialist.library.catalogue import overrides
from serialist.library.context import Context
from serialist.library.works.reextract import read_archive_again
from serialist.model.errors import InputError
from serialist.model.pages import Overrides, Source
from serialist.model.works import Result, Work
from serialist.pages.clean.rendering import html_to_text
from serialist.pages.template.template import Template, check_overrides
from serialist.store import works
from serialist.store.archive import chapters, saving
from serialist.store.archive.saving import StoredChapter, Text
from serialist.store.transaction import Tx

MOST_TRIED = 200


@dataclass(frozen=True, slots=True)
class Change:
    line: str
    chapters: int
    first: str
    """The work and chapter that it was first found in."""


@dataclass(frozen=True, slots=True)
class Trial:
    stored: int
    tried: int
    changed: int
    removed: list[Change]
    """The rarest first, since a line that only one chapter has may well be its story."""
    added: list[Change]


def try_out(context: Context, host: str, chosen: Overrides, chapter: int | None) -> Trial:
    """What would change in this chapter and in others from all over the site. Refuses to leave one with no story."""
    check_overrides(chosen)
    with context.read() as tx:
        now = overrides.of_host_in(tx, host)
        held = [
            (work, entry) for work in _shelved_on(tx, host) for entry in saving.entries(tx, work.pk) if entry.version
        ]
    step = -(-len(held) // MOST_TRIED)
    removed, added, changed, tried, words = _Lines(), _Lines(), 0, 0, 0
    for work, entry in (each for at, each in enumerate(held) if at % step == 0 or each[1].pk == chapter):
        with context.read() as tx:
            sources, (layout, _) = chapters.sources(tx, entry.pk, entry.version or 0), works.learned(tx, work.pk)
        template, where = Template.from_json(layout) if layout else None, f"{work.title}: {entry.title}"
        if (before := _read(work, entry, sources, template, now)) is None:
            continue
        after = _read(work, entry, sources, template, chosen)
        # The site's next work will be read with no template, which finds the story after the clutter has gone.
        unaided = _read(work, entry, sources, None, chosen) if entry.pk == chapter else after
        if after is None or (_size(unaided) < _size(after) / 4 < _size(_read(work, entry, sources, None, now))):
            raise InputError(f"That would leave no story in {where}, so it is not saved. Mark something else.")
        old, new = _lines(before), _lines(after)
        removed.note(old - new, where)
        added.note(new - old, where)
        changed, tried, words = changed + (old != new), tried + 1, words + before.words
    if chosen.body == now.body and 2 * removed.words > words:
        raise InputError("That would take out most of the story, so it is not saved. Mark something smaller.")
    return Trial(len(held), tried, changed, removed.changes(), added.changes())


def apply(context: Context, host: str, chosen: Overrides) -> list[Result]:
    overrides.save(context, host, chosen)
    with context.read() as tx:
        mended = _shelved_on(tx, host)
    return [read_archive_again(context, work) for work in mended]


def _shelved_on(tx: Tx, host: str) -> list[Work]:
    shelved = {work.pk for work in works.on_shelf(tx)}
    return [work for work in works.on_host(tx, host) if work.pk in shelved]


def _read(
    work: Work, entry: StoredChapter, sources: list[Source], template: Template | None, chosen: Overrides
) -> Text | None:
    return read_again(PageReader(lambda _: chosen, template), entry, sources, work.title)


def _size(text: Text | None) -> int:
    return text.words if text else 0


def _lines(text: Text) -> Counter[str]:
    lines = html_to_text(text.html).split("\n")
    return Counter([*filter(None, map(str.strip, lines)), *(f"[{url}]" for url in text.images)])


class _Lines:
    def __init__(self) -> None:
        self.words = 0
        self._found: dict[str, Change] = {}

    def note(self, lines: Counter[str], where: str) -> None:
        for line, times in lines.items():
            known = self._found.get(line, Change(line, 0, where))
            self._found[line] = Change(line, known.chapters + 1, known.first)
            self.words += times * count_words(line)

    def changes(self) -> list[Change]:
        return sorted(self._found.values(), key=lambda change: change.chapters)
