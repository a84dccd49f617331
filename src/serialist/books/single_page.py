"""A book as one HTML file that needs nothing else."""

from base64 import b64encode
from typing import BinaryIO

from serialist.books import fragments
from serialist.books.book import Book, Picture
from serialist.books.epub import chapter_name
from serialist.books.epub_parts import title_block
from serialist.books.markup import STYLESHEET, escape, label, root_attributes
from serialist.books.navigation import contents_list, sections_of
from serialist.books.pictures import MEDIA_TYPES, omission, picture_at
from serialist.model.works import Gap

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_SCREEN = """\
:root { color-scheme: light dark; }
body { font-family: serif; font-size: 1.15em; margin: 2em auto; max-width: 38em; padding: 0 1em; }
section { margin-top: 4em; break-before: page; }
@media (prefers-color-scheme: dark) { span[style^="color"] { filter: invert(1) hue-rotate(180deg); } }
"""


def data_url(picture: Picture) -> str:
    return f"data:{MEDIA_TYPES[picture.extension]};base64,{b64encode(picture.data).decode()}"


def write_html(book: Book, file: BinaryIO) -> list[Gap]:
    omissions: list[Gap] = []

    def embed(url: str) -> str | None:
        if not book.style.images:
            return None
        picture = picture_at(book, url)
        if isinstance(picture, Picture):
            return data_url(picture)
        omissions.append(omission(url, picture.reason))
        return None

    targets = fragments.link_targets(book.chapters, lambda chapter: f"#{chapter_name(chapter)}")
    contents = contents_list(sections_of(book.chapters, [f"#{chapter_name(chapter)}" for chapter in book.chapters]))
    file.write(
        f'<!DOCTYPE html>\n<html {root_attributes(book)}>\n<head><meta charset="utf-8"/>\n'
        f'<meta name="dcterms.identifier" content="{escape(book.identifier)}"/>\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}"/>\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1"/>\n'
        f"<title>{label(book.title)}</title>\n<style>\n{STYLESHEET}{_SCREEN}</style></head>\n"
        f"<body>\n{title_block(book)}\n<nav>{contents}</nav>\n".encode()
    )
    volume = None
    for chapter in book.chapters:
        name = chapter_name(chapter)
        html = fragments.body_of(book, chapter)
        if chapter.gap is None:
            html = fragments.with_links(fragments.with_id_prefix(html, f"{name}-"), targets.get)
            html = fragments.with_images(html, embed)
        opening = f"<h1>{label(chapter.volume)}</h1>" if chapter.volume and chapter.volume != volume else ""
        volume = chapter.volume
        section = f'<section id="{name}">{opening}<h2>{label(chapter.title)}</h2>\n{html}\n</section>\n'
        file.write(section.encode(errors="replace"))
    file.write(b"</body>\n</html>\n")
    return omissions
