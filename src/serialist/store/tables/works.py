"""Works, and the archive of their chapters."""

from sqlalchemy import (
    Boolean,
    Column,
    Double,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
    false,
)

from serialist.model.works import SOURCE_PREFIX
from serialist.store.tables import metadata


def work_reference(*, primary_key: bool = False) -> Column[int]:
    """A column whose row goes when the work does."""
    owner = ForeignKey("works.pk", ondelete="CASCADE")
    return Column("work_pk", Integer, owner, primary_key=primary_key, nullable=False, autoincrement=False)


def chapter_reference(*, primary_key: bool = False) -> Column[int]:
    owner = ForeignKey("chapters.pk", ondelete="CASCADE")
    return Column("chapter_pk", Integer, owner, primary_key=primary_key, nullable=False, autoincrement=False)


works = Table(
    "works",
    metadata,
    Column("pk", Integer, primary_key=True),
    Column("project", Text, nullable=False),
    Column("id", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("host", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("author", Text),
    Column("language", Text),
    Column("right_to_left", Boolean, nullable=False, default=False),
    Column("description", Text),
    Column("cover", Text),
    Column("is_comic", Boolean, nullable=False, default=False),
    Column("contents_url", Text),
    Column("layout", Text),
    Column("trail", Text),
    Column("added_at", Double, nullable=False),
    Column("changed_at", Double, nullable=False),
    Column("checked_at", Double),
    Column("facts", Text),
    Column("backlog_until", Double),  # when its first download ended, so that later chapters are new
    Column("url_key", Text, index=True),  # the `page_key` of `url`
    Column("contents_key", Text, index=True),
    UniqueConstraint("project", "id"),
    Index(None, "project", "host"),
    sqlite_autoincrement=True,
)

# A work's further source has a row and an archive of its own, which no reader sees.
IS_SOURCE = works.c.id.startswith(SOURCE_PREFIX)

work_aliases = Table(
    "work_aliases",
    metadata,
    Column("project", Text, primary_key=True),
    Column("alias", Text, primary_key=True),
    work_reference(),
    Index(None, "work_pk"),
)

chapters = Table(
    "chapters",
    metadata,
    Column("pk", Integer, primary_key=True),
    work_reference(),
    Column("id", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("key", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("volume", Text),
    Column("ordinal", Integer, nullable=False),
    Column("state", Text, nullable=False),
    Column("reason", Text),
    Column("listed", Boolean, nullable=False, default=False),  # the site's list of chapters names it
    Column("version", Integer),
    Column("digest", Text),  # of the shown version's markup, so that an unchanged chapter can be reused unread
    Column("stored_at", Double),
    Column("published", Double),
    Column("next_url", Text),
    Column("previous_url", Text),
    Column("etag", Text),
    Column("last_modified", Text),
    Column("borrowed", Boolean, nullable=False, server_default=false()),  # only another of the work's sources has it
    Column("choices", Integer, nullable=False, server_default="0"),  # how often `revert` has chosen the version
    UniqueConstraint("work_pk", "id"),
    Index(None, "work_pk", "ordinal", "version"),
    sqlite_autoincrement=True,
)

IS_GAP = chapters.c.version.is_(None) & (chapters.c.state != "skipped")

# Every address that a chapter has had, so that notes and places outlive a new slug or domain.
chapter_keys = Table(
    "chapter_keys",
    metadata,
    Column("key", Text, primary_key=True),
    work_reference(primary_key=True),
    chapter_reference(),
    Index(None, "chapter_pk"),
    Index(None, "work_pk"),
)

versions = Table(
    "versions",
    metadata,
    chapter_reference(primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("fetched_at", Double, nullable=False),
    Column("title", Text, nullable=False),
    Column("text_digest", Text, nullable=False),
    Column("digest", Text, nullable=False),
    Column("words", Integer, nullable=False),
    Column("is_stub", Boolean, nullable=False),
    Column("html", LargeBinary, nullable=False),
)

version_pages = Table(
    "version_pages",
    metadata,
    Column("chapter_pk", Integer, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("part", Integer, primary_key=True),
    Column("url", Text, nullable=False),
    Column("content_type", Text, nullable=False),
    Column("hash", Text, nullable=False, index=True),
    ForeignKeyConstraint(["chapter_pk", "number"], ["versions.chapter_pk", "versions.number"], ondelete="CASCADE"),
)

images = Table(
    "images",
    metadata,
    work_reference(primary_key=True),
    Column("id", Text, primary_key=True),
    Column("url", Text, nullable=False),
    Column("referer", Text, nullable=False),
    Column("hash", Text, index=True),
    Column("reason", Text),
)

# What the last download could not show to be right.
doubts = Table(
    "doubts",
    metadata,
    work_reference(primary_key=True),
    Column("id", Text, primary_key=True),  # a digest of code, url and message, which may be too long for an index
    Column("ordinal", Integer, nullable=False),
    Column("code", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("message", Text, nullable=False),
    Column("is_loss", Boolean, nullable=False),
    Column("is_dismissed", Boolean, nullable=False),
)

blobs = Table(
    "blobs",
    metadata,
    Column("hash", Text, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

# Derived from captures and rules: one row for each captured page that belongs to a work.
placements = Table(
    "placements",
    metadata,
    Column("project", Text, primary_key=True),
    Column("reader", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("host", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("last_read", Double, nullable=False),
    Column("work_pk", Integer, ForeignKey("works.pk", ondelete="SET NULL")),
    Column("chapter", Text),
    Column("rank", Integer),
    Index(None, "project", "reader", "host"),
    Index(None, "work_pk", "reader", "last_read"),
)

trash_clocks = Table(
    "trash_clocks",
    metadata,
    Column("project", Text, primary_key=True),
    Column("read_at", Double, nullable=False),
)
