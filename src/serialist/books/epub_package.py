"""Merges a package document that another program has edited with the one that we would write now."""

import posixpath
from collections.abc import Container, Mapping
from io import BytesIO
from urllib.parse import unquote
from xml.dom.minidom import Element, Text
from xml.parsers.expat import ExpatError
from xml.sax.saxutils import quoteattr

from defusedxml.minidom import parse

from serialist.books import epub_parts as parts
from serialist.books.book import Book

_OUR_IDS = ("nav", "ncx", "style", "cover-image", "cover", "title")


def merged(
    data: bytes, former: Mapping[str, str | None], book: Book, theirs: Container[str], *, has_their_cover: bool
) -> parts.PackageAdditions | None:
    """None if nothing was added. `former` is what we stated before, and `theirs` names the entries that are not ours.

    A document that can't be merged is a `ValueError`.
    """
    try:
        root = parse(BytesIO(data)).documentElement
    except ExpatError as error:
        raise ValueError(str(error)) from error
    sections = {child.localName: child for child in _children(root)}
    if root is None or not {"metadata", "manifest", "spine"} <= sections.keys():
        raise ValueError("not a package")
    metadata = sections["metadata"]
    items = [item for item in _children(sections["manifest"]) if _is_theirs(item, theirs)]
    references = [each for each in _children(sections.get("guide")) if _is_added(each)]
    rest = [child for child in _children(root) if child.localName not in ("metadata", "manifest", "spine", "guide")]
    if not (items or references or rest or _differs(metadata, former)):
        return None
    ids = {name: f"{name}-added" if name in _OUR_IDS else name for name in (item.getAttribute("id") for item in items)}
    for item in items:
        item.setAttribute("id", ids[item.getAttribute("id")])
    covers = [item for item in items if "cover-image" in item.getAttribute("properties").split()]
    for name, value in parts.stated(book).items():
        _restate(metadata, name, former[name], value)
    _describe(metadata, book)
    for meta in _children(metadata):
        if meta.getAttribute("property") == "dcterms:modified" and not meta.hasAttribute("refines"):
            _set_text(meta, parts.modified(book))
        elif meta.getAttribute("name") == "cover":
            meta.setAttribute("content", ids.get(meta.getAttribute("content"), "cover-image"))
    attributes = [(name, value) for name, value in root.attributes.items() if name not in ("xmlns", "version")]
    return parts.PackageAdditions(
        "".join(f" {name}={quoteattr(value)}" for name, value in attributes),
        metadata.toxml(),
        _xml(items),
        _spine(sections["spine"], ids),
        _xml(references),
        _xml(rest),
        has_cover=bool(covers) and not has_their_cover,
    )


def _children(parent: Element | None) -> list[Element]:
    return [node for node in parent.childNodes if isinstance(node, Element)] if parent else []


def _xml(elements: list[Element]) -> str:
    return "".join(element.toxml() for element in elements)


def _text(element: Element) -> str:
    return " ".join("".join(node.data for node in element.childNodes if isinstance(node, Text)).split())


def _set_text(element: Element, text: str) -> None:
    assert element.ownerDocument
    for node in list(element.childNodes):
        element.removeChild(node)
    element.appendChild(element.ownerDocument.createTextNode(text))


def _is_theirs(item: Element, theirs: Container[str]) -> bool:
    href = item.getAttribute("href")
    return "://" in href or posixpath.normpath(posixpath.join(parts.FOLDER, unquote(href))) in theirs


def _is_added(reference: Element) -> bool:
    return reference.getAttribute("type") != "cover"


def _is_ours(element: Element, name: str, former: str | None) -> bool:
    if (element.namespaceURI, element.localName) != (parts.DUBLIN_CORE, name):
        return False
    return _text(element) == " ".join((former or "").split())


def _differs(metadata: Element, former: Mapping[str, str | None]) -> bool:
    def is_as_written(element: Element) -> bool:
        if element.getAttribute("property") == "dcterms:modified" or element.getAttribute("name") == "cover":
            return True
        if element.getAttribute("id").startswith(parts.FACT_ID):
            return True
        name = element.localName or ""
        is_bare = element.attributes.length == (name == "identifier")
        return is_bare and name in former and _is_ours(element, name, former[name])

    return not all(map(is_as_written, _children(metadata)))


def _restate(metadata: Element, name: str, former: str | None, value: str | None) -> None:
    """Our element takes the new value. One that they replaced stays theirs, and a new value of ours joins it."""
    namesakes = [
        each for each in _children(metadata) if (each.namespaceURI, each.localName) == (parts.DUBLIN_CORE, name)
    ]
    ours = next((each for each in namesakes if _is_ours(each, name, former)), None)
    if ours and value:
        _set_text(ours, value)
    elif ours:
        for each in _children(metadata):
            if each is ours or each.getAttribute("refines") == f"#{ours.getAttribute('id')}":
                metadata.removeChild(each)
    elif value and not _is_same(value, former) and not any(_is_ours(each, name, value) for each in namesakes):
        assert metadata.ownerDocument
        added = metadata.ownerDocument.createElementNS(parts.DUBLIN_CORE, f"dc:{name}")
        added.setAttribute("xmlns:dc", parts.DUBLIN_CORE)
        _set_text(added, value)
        # The first title or author counts, and the reader has corrected ours since.
        metadata.insertBefore(added, namesakes[0] if namesakes and name in ("title", "creator") else None)


def _describe(metadata: Element, book: Book) -> None:
    """States the book's facts anew, but for each kind of which they have written their own."""
    for each in _children(metadata):
        if each.getAttribute("id").startswith(parts.FACT_ID) or each.getAttribute("refines").startswith(
            f"#{parts.FACT_ID}"
        ):
            metadata.removeChild(each)
    theirs = {each.getAttribute("property") or each.localName for each in _children(metadata)}
    ours = "".join(text for kind, text in parts.described(book).items() if kind not in theirs)
    for each in _children(parse(BytesIO(f'<x xmlns:dc="{parts.DUBLIN_CORE}">{ours}</x>'.encode())).documentElement):
        if each.prefix:
            each.setAttribute("xmlns:dc", parts.DUBLIN_CORE)
        metadata.appendChild(each)


def _is_same(value: str, former: str | None) -> bool:
    return value.split() == (former or "").split()


def _spine(spine: Element, ids: Mapping[str, str]) -> dict[str, str]:
    added: dict[str, str] = {}
    after = ""
    for page in _children(spine):
        if (name := page.getAttribute("idref")) in ids:
            page.setAttribute("idref", ids[name])
            added[after] = added.get(after, "") + page.toxml()
        else:
            after = name
    return added
