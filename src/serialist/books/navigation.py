"""The table of contents, nested by volume."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from serialist.books.book import Chapter
from serialist.books.markup import label, one_line


class Section(NamedTuple):
    """Neighbouring chapters of one volume, or of none. All is escaped."""

    volume: str | None
    entries: list[tuple[str, str]]
    """Each chapter's address and label."""


def listed_title(chapter: Chapter) -> str:
    return chapter.title if chapter.gap is None else f"{chapter.title} [missing]"


def sections_of(chapters: Sequence[Chapter], addresses: Sequence[str]) -> list[Section]:
    return [
        Section(
            label(volume) if volume and one_line(volume) else None,
            [(address, label(listed_title(chapter))) for chapter, address in run],
        )
        for volume, run in groupby(zip(chapters, addresses, strict=True), key=lambda pair: pair[0].volume)
    ]


def contents_list(sections: list[Section]) -> str:
    parts = []
    for volume, entries in sections:
        items = "".join([f'<li><a href="{address}">{title}</a></li>\n' for address, title in entries])
        parts.append(f'<li><a href="{entries[0][0]}">{volume}</a><ol>\n{items}</ol></li>\n' if volume else items)
    return f"<ol>\n{''.join(parts)}</ol>"


def ncx_points(sections: list[Section]) -> str:
    """A volume and its first chapter lead to one place, so the NCX wants them to share a play order."""
    parts, order = [], 0
    for volume, entries in sections:
        if volume:
            parts.append(
                f'<navPoint id="v{order + 1}" playOrder="{order + 1}"><navLabel><text>{volume}</text></navLabel>'
                f'<content src="{entries[0][0]}"/>\n'
            )
        parts += [
            f'<navPoint id="n{number}" playOrder="{number}"><navLabel><text>{title}</text></navLabel>'
            f'<content src="{address}"/></navPoint>\n'
            for number, (address, title) in enumerate(entries, order + 1)
        ]
        order += len(entries)
        if volume:
            parts.append("</navPoint>\n")
    return "".join(parts)
