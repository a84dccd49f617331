"""Reads the chapters out of an EPUB, with none of Serialist's code."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urljoin
from xml.etree.ElementTree import Element, fromstring

_FRONT_MATTER = {"cover", "title", "nav"}


class BookChapter(NamedTuple):
    text: str
    pictures: list[bytes]


def read_chapters(path: Path) -> list[BookChapter]:
    with zipfile.ZipFile(path) as book:
        [root_file] = fromstring(book.read("META-INF/container.xml")).findall(".//{*}rootfile")
        package_name = root_file.attrib["full-path"]
        package = fromstring(book.read(package_name))
        names = {each.get("id"): _beside(package_name, each.attrib["href"]) for each in package.findall(".//{*}item")}
        spine = [each.get("idref") for each in package.findall(".//{*}itemref")]
        chapters = []
        for name in (names[item] for item in spine if item not in _FRONT_MATTER):
            [body] = fromstring(book.read(name)).findall("{*}body")
            pictures = [book.read(_beside(name, image.attrib["src"])) for image in body.findall(".//{*}img")]
            chapters.append(BookChapter(" ".join(_texts(body)), pictures))
        return chapters


def _beside(name: str, reference: str) -> str:
    return unquote(urljoin(f"/{name}", reference)).removeprefix("/")


def _texts(element: Element) -> Iterator[str]:
    """Leaves out the readings above ruby text."""
    if element.tag.rpartition("}")[2] not in ("rt", "rp"):
        yield element.text or ""
        for child in element:
            yield from _texts(child)
            yield child.tail or ""
