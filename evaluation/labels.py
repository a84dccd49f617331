"""The right answers for a folder's pages and sites. Keys that are not named here are ignored."""

import hashlib
from pathlib import Path
from typing import Literal, TypeVar

import msgspec


class EvaluationError(Exception):
    """The scoring can't go on. The message says why."""


class PageLabel(msgspec.Struct, kw_only=True):
    file: str
    host: str
    url: str
    kind: Literal["chapter", "contents"]
    encoding: str = "utf-8"
    missing: str | None = None
    body_css: str | None = None
    drop_css: str | None = None
    optional_css: str | None = None
    image: str | None = None
    images: list[str] | None = None
    next: str | None = None
    next_also: list[str | None] = []
    chapters: list[str] = []
    chapters_sha256: str | None = None
    teaser_chapters: list[str] = []
    title: str | None = None
    title_also: list[str] = []
    work_title: str | None = None
    work_title_also: list[str] = []
    author: str | None = None
    author_also: list[str] = []

    def __post_init__(self) -> None:
        if self.kind == "chapter" and not (self.body_css or self.image or self.images or self.missing):
            raise ValueError("a chapter needs `body_css`, `image`, `images` or `missing`")


class SiteLabel(msgspec.Struct, kw_only=True):
    name: str
    kind: Literal["text", "comic"]
    start: str
    order: list[str]
    contents: str | None = None
    title: str | None = None
    mount: str = "/"
    origins: list[str] = []
    picture_origins: list[str] = []
    optional: list[str] = []
    same: dict[str, str] = {}
    sources: list[str] | None = None
    encoding: str = "utf-8"
    body_css: str | None = None
    drop_css: str | None = None
    optional_css: str | None = None
    images: list[str] = []

    def __post_init__(self) -> None:
        if not (self.images if self.kind == "comic" else self.body_css):
            raise ValueError("a text needs `body_css`, and a comic needs `images`")


Label = TypeVar("Label", PageLabel, SiteLabel)


def read_labels(path: Path, shape: type[Label]) -> list[Label]:
    """One label a line; none if there is no such file."""
    labels = []
    for number, line in enumerate(path.read_bytes().splitlines() if path.exists() else (), 1):
        try:
            labels += [msgspec.json.decode(line, type=shape)] if line.strip() else []
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise EvaluationError(f"{path}, line {number}: {error}") from None
    return labels


def is_set_aside(name: str) -> bool:
    """True of a third of all hosts and sites, whose misses nobody may look at."""
    return int(hashlib.sha256(name.encode()).hexdigest(), 16) % 3 == 0
