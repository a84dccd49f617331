"""A work without its texts, as one device tells it to another. The names of the fields are a stored format."""

import re
from collections.abc import Container, Mapping
from operator import attrgetter

import msgspec
from msgspec import Struct

from serialist.core.discovery.checkpoint import Checkpoint
from serialist.model.doubts import Doubt
from serialist.model.works import SOURCE_PREFIX, ChapterState, Work
from serialist.store import sources, works
from serialist.store.archive import saving, synced
from serialist.store.archive.synced import SyncedVersion
from serialist.store.transaction import Tx
from serialist.sync.messages import digest_of

ON_THE_SITE = ("volume", "listed", "borrowed", "next_url", "previous_url")
"""What a chapter's row says of its place on the site."""
_ROW = ("id", "url", "key", "title", "state", "reason", "stored_at", "published", "etag", "last_modified", *ON_THE_SITE)
_COMPARED = attrgetter("url", "key", "title", "state", "reason", "keys", "choice", *ON_THE_SITE)
_SOURCE_MARK = re.compile(rf"{SOURCE_PREFIX}[0-9a-f]+")


class Chapter(Struct, eq=False, omit_defaults=True):
    id: str
    url: str
    key: str
    title: str
    state: ChapterState
    reason: str | None = None
    stored_at: float | None = None
    published: float | None = None
    etag: str | None = None
    last_modified: str | None = None
    volume: str | None = None
    listed: bool = False
    borrowed: bool = False
    next_url: str | None = None
    previous_url: str | None = None
    keys: list[str] = []
    """Its other addresses."""
    versions: list[SyncedVersion] = []
    shown: int | None = None
    choices: int = 0

    @property
    def shown_digest(self) -> str:
        return next((each.text_digest for each in self.versions if each.number == self.shown), "")

    @property
    def choice(self) -> tuple[int, str]:
        """The version that a reader chose, if any. Of two devices' choices, the greater stands."""
        return self.choices, self.shown_digest if self.choices else ""

    @property
    def texts(self) -> list[SyncedVersion]:
        """The versions that are not stubs, the newest first."""
        return [each for each in reversed(self.versions) if not each.is_stub]


class Outline(Struct):
    url: str
    details: dict[str, str | bool | None]
    chapters: list[Chapter]
    checkpoint: str | None
    """None unless the last download went to its end."""
    doubts: list[tuple[Doubt, bool]]
    neighbours: list[str] = []
    """The ids of the site's other works that the device has, and so keeps apart from this one."""
    stamp: float = 0
    """A hybrid logical clock: when the site was seen to be like this, but after every outline that this includes."""

    def digest(self) -> str:
        """Of what is worth sending again when it changes."""
        rows = [
            (_COMPARED(chapter), sorted((each.text_digest, each.is_stub) for each in chapter.versions))
            for chapter in self.chapters
        ]
        facts = self.details, rows, self.checkpoint is None, [doubt for doubt, _ in self.doubts]
        return digest_of(msgspec.msgpack.encode(facts, order="deterministic"))

    def tokens(self) -> frozenset[int]:
        return frozenset(version.token for chapter in self.chapters for version in chapter.versions)


def chapters_of(tx: Tx, work_pk: int) -> dict[int, Chapter]:
    """By their rows, in reading order."""
    held, found = synced.versions_of(tx, work_pk), {}
    for entry in saving.entries(tx, work_pk):
        versions = held[entry.pk] if entry.version else []
        if versions and all(each.is_stub for each in versions):
            versions[0].is_stub = False
        found[entry.pk] = Chapter(
            **{name: getattr(entry, name) for name in _ROW},
            versions=versions,
            shown=entry.version,
            choices=entry.choices,
        )
    for key, pk in sorted(saving.former_keys(tx, work_pk)):
        found[pk].keys.append(key)
    return found


def outline_of(tx: Tx, work: Work, vouched: Container[int]) -> Outline:
    """Without the provisional chapters, but for those whose texts are `vouched` for by another device."""
    checkpoint = Checkpoint.from_json(trail := works.learned(tx, work.pk)[1])
    first = checkpoint.provisional_from
    confirmed = [
        chapter
        for pk, chapter in chapters_of(tx, work.pk).items()
        if first is None or pk < first or any(version.token in vouched for version in chapter.versions)
    ]
    names = {row: name for name, row in source_rows(tx, work).items()}
    for chapter in confirmed:
        chapter.keys = respelled(chapter.keys, names)
    settled = trail if checkpoint.is_settled and first is None else None
    return Outline(work.url, synced.details(tx, work.pk), confirmed, settled, synced.all_doubts(tx, work.pk))


def source_rows(tx: Tx, work: Work) -> dict[str, str]:
    """A work knows a further source's chapters by keys that begin with its row, which differs between devices."""
    copies = (sources.copy_of(tx, source) for source in sources.of_work(tx, work))
    return {copy.id: f"{SOURCE_PREFIX}{copy.pk}" for copy in copies if copy}


def respelled(keys: list[str], names: Mapping[str, str]) -> list[str]:
    """Those of a source that is not named are left out."""
    parts = (key.partition("/") for key in keys)
    return sorted(
        names.get(head, head) + slash + rest
        for head, slash, rest in parts
        if head in names or not _SOURCE_MARK.fullmatch(head)
    )
