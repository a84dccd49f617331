"""What to put in an exported book, and what came of it."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from serialist.model.works import Gap

Format = Literal["epub", "html", "md", "txt", "cbz", "kepub"]
FORMATS: tuple[Format, ...] = get_args(Format)


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportOptions:
    format: Format | None = None
    """None takes it from the file's extension, and otherwise means EPUB."""
    chapters: str | None = None
    """Places in reading order, from 1, such as `1-50,60,70-`."""
    volume: str | None = None
    """A volume's title, an unambiguous part of it, or its place among the volumes."""
    unread: bool = False
    split_bytes: int | None = None
    author_notes: bool = True
    images: bool = True
    eink: bool = False


@dataclass(frozen=True, slots=True)
class Exported:
    files: tuple[Path, ...]
    missing: tuple[Gap, ...] = ()
    """Chapters, shown as gaps."""
    missing_images: tuple[Gap, ...] = ()


def destination(typed: str | os.PathLike[str] | None) -> tuple[Path | None, bool]:
    """An output path as it was given, and whether a final slash says that it is a folder."""
    text = os.fspath(typed or "")
    return Path(text).expanduser() if text else None, text.endswith(("/", os.sep))
