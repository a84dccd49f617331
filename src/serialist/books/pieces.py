"""A book that is not an EPUB, cut into lines and pictures, so that two editions can be compared.

What depends on the choice of chapters is left out: the title's ending, the contents, links' targets, and gaps.
"""

import re
import zipfile
from collections.abc import Iterator
from hashlib import blake2b
from typing import BinaryIO

from serialist.model.exports import Format
from serialist.model.patterns import lazy_pattern

_IDENTIFIER = lazy_pattern(rb"urn:uuid:[0-9a-f-]{36}")
_PICTURE = lazy_pattern(r"data:image/[\w+]+;base64,[A-Za-z0-9+/=]*")
_PLACES = lazy_pattern(r'(?<= href=")[^"]*|\bc[0-9a-f]{8}(?:[0-9a-f]{8})?\b|(?<=\[image-)\d+|(?<=\]\(<)[^>]*|^#+ ')
_SOURCE = lazy_pattern(r'<p><a href="[^"]*">[^<]*</a></p>(?=</div>$)')
_PART = lazy_pattern(r"(?: \((?:[^()]*, )?(?:chapters [\d, -]+|unread)\)|, part \d+)+(?=</|$)")
_HEADING = lazy_pattern(r"##+ |<section id=|-{40}$")
_GAP = lazy_pattern(r'(?:<div class="gap"><p>)?This chapter is (?:missing|locked): ')
_ADDRESS = lazy_pattern(r"<?https?://\S+|\[https?://\S+\]\(<\S+>\)")
_NOTHING = lazy_pattern(
    r'urn:uuid:\S+|<!-- urn:uuid:\S+ -->|<meta name="dcterms.identifier"[^>]*>|\[image-\d+\]:|[-=]{40}'
    r'|<nav><ol>|</ol></li>|</ol></nav>|<li><a href="#c\w+">[^<]*</a>(?:</li>|<ol>)'
)
_PAGE = lazy_pattern(r"\d{6}\.(?:jpg|png|gif)")
_COMIC_INFO = "ComicInfo.xml"


def kind_of(file: BinaryIO) -> tuple[Format, str] | None:
    """The format and the identifier of a book that we wrote, other than an EPUB."""
    file.seek(0)
    start = file.read(8192)
    if start.startswith(b"PK"):
        found = _IDENTIFIER.search(zipfile.ZipFile(file).comment)
        return ("cbz", found[0].decode()) if found else None
    if not (found := _IDENTIFIER.search(start)):
        return None
    before = start[: found.start()]
    kind: Format = "html" if before.endswith(b'content="') else "md" if before.endswith(b"<!-- ") else "txt"
    return kind, found[0].decode()


def pieces(file: BinaryIO, kind: Format) -> set[bytes]:
    file.seek(0)
    found = _of_comic(file) if kind == "cbz" else _of_text(file, kind)
    return {blake2b(piece.encode(errors="replace"), digest_size=12).digest() for piece in found}


def _of_comic(file: BinaryIO) -> Iterator[str]:
    with zipfile.ZipFile(file) as archive:
        yield from (f"{info.CRC} {info.file_size}" for info in archive.infolist() if _PAGE.fullmatch(info.filename))
        about = re.sub(r' Image="\d+"', "", archive.read(_COMIC_INFO).decode(errors="replace"))
    fields = _PART.sub("", about).split("<")
    yield from (each.strip() for each in fields if not each.startswith(("Web>", "PageCount>", "/", "?")))


def added_to_comic(archive: zipfile.ZipFile) -> list[str]:
    return [
        name for name in archive.namelist() if not (_PAGE.fullmatch(name) or name == _COMIC_INFO or name[-1] == "/")
    ]


def _of_text(file: BinaryIO, kind: Format) -> Iterator[str]:
    last: list[str] = []
    is_heading, expects_address = False, True
    for raw in file:
        line = raw.decode(errors="backslashreplace").strip().removeprefix("\ufeff")
        if is_heading and _GAP.match(line):
            last, is_heading, expects_address = [], False, True
        elif expects_address and _ADDRESS.fullmatch(line):
            expects_address = False
        elif line:
            is_heading = bool(_HEADING.match(line))
            expects_address &= not is_heading
            yield from _PICTURE.findall(line)
            line = _SOURCE.sub("", _PICTURE.sub("", line)).strip()
            if not _NOTHING.fullmatch(line):
                yield from last
                # A volume's title shares its line with whichever chapter comes first.
                line = _PLACES.sub("", _PART.sub("", re.sub(r'^<section id="\w+">', "", line)))
                last = line.split("</h1>") if kind == "html" else [line]
    yield from last
