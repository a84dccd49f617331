"""Judges the book that `get` makes of each labelled site, from a middle chapter and from the contents."""

import codecs
import re
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser

from evaluation.command import run
from evaluation.epub import BookChapter, read_chapters
from evaluation.labels import EvaluationError, SiteLabel
from evaluation.report import Verdict
from evaluation.site_server import SiteFiles, serving
from evaluation.text import letters, shared_letters

LEAST_KEPT, LEAST_STORY, MOST_STRAY_PICTURES = 0.99, 0.95, 0.1
_OF_PICTURES = re.compile(r"\b(?:cover|image|picture)s?\b", re.IGNORECASE)
Shown = dict[str, Any]
"""A chapter as `show --json` gives it."""


def score_site(command: Sequence[str], folder: Path, label: SiteLabel) -> list[Verdict]:
    site = SiteFiles(label, folder / label.name)
    entries = {"a chapter": label.start, "the contents": label.contents}
    with serving(site) as address:
        return [
            _try(command, site, address + quote(path, safe="/?#=,%"), f"{label.name}, from {name}")
            for name, path in entries.items()
            if path
        ]


def _try(command: Sequence[str], site: SiteFiles, url: str, what: str) -> Verdict:
    label = site.label
    with TemporaryDirectory() as scratch:
        home, book = Path(scratch, "home"), Path(scratch, "book.epub")
        answer = run(command, home, "get", url, "-o", book, "--max-wait", "5")
        result = answer.document["works"][0] if answer.document else {}
        if answer.status not in (0, 3) or not book.exists():
            said = result.get("error") or answer.complaint
            return Verdict(label.name, what, "no book", said, checks={"work_title": False} if label.title else {})
        shown = run(command, home, "show", result["work"]).document
        fault = book_fault(site, shown["chapters"], read_chapters(book))
    remarks = [*result["warnings"], *(f"{gap['reason']} ({gap['url']})" for gap in result["missing"])]
    if not (fault and fault.startswith("pictures")):
        # Pictures on other hosts are out of reach here, so a remark on one says nothing of the book.
        remarks = [remark for remark in remarks if not _OF_PICTURES.search(remark)]
    checks = {"work_title": letters(shown["title"]) == letters(label.title)} if label.title else {}
    return Verdict(label.name, what, fault, next(iter(remarks), None), bool(remarks and not fault), checks)


def book_fault(site: SiteFiles, shown: list[Shown], book: list[BookChapter]) -> str | None:
    """What is wrong with the book, or None if it is whole."""
    label = site.label
    if len(shown) != len(book):  # A chapter with no text may or may not have a page in the book.
        shown = [chapter for chapter in shown if chapter["state"] == "stored"]
    if len(shown) != len(book):
        return f"the book has {len(book)} chapters, and the library {len(shown)}"
    optional = {site.page_name(url) for url in label.optional}
    counted = [
        (chapter, content)
        for chapter, content in zip(shown, book, strict=True)
        if chapter["state"] == "stored" and site.page_name(chapter["url"]) not in optional
    ]
    names = [site.page_name(chapter["url"]) for chapter, _ in counted]
    if difference := _difference(names, [site.page_name(url) for url in label.order]):
        return f"chapters: {difference}"
    if label.kind == "comic":
        return _picture_fault(site, [picture for _, content in counted for picture in content.pictures])
    return _text_fault(site, [(letters(chapter["title"]), letters(content.text)) for chapter, content in counted])


def _difference(found: list[str], right: list[str]) -> str | None:
    if found == right:
        return None
    lacking, foreign = set(right) - set(found), set(found) - set(right)
    kinds = {"lacking": lacking, "foreign": foreign}
    said = [f"{len(names)} {kind} (such as {min(names)})" for kind, names in kinds.items() if names]
    return " and ".join(said) or ("out of order" if len(found) == len(right) else "repeated")


def _picture_fault(site: SiteFiles, found: list[bytes]) -> str | None:
    right = site.label.images
    paths = {site.picture(path): site.label.same.get(path, path) for path in site.picture_sizes}
    ours = [paths[data] for data in found if paths.get(data) in right]
    found_once, right_once = ([path for path, _ in groupby(each)] for each in (ours, right))
    if difference := _difference(found_once, right_once):
        return f"pictures: {difference}"
    stray = len(found) - len(right)
    return f"{stray} stray pictures" if stray > MOST_STRAY_PICTURES * len(right_once) else None


def _text_fault(site: SiteFiles, chapters: list[tuple[str, str]]) -> str | None:
    """`chapters` has the letters of each chapter's title and text in the book."""
    story_length = kept = book_length = belonging = 0
    for url, (title, text) in zip(site.label.sources or site.label.order, chapters, strict=True):
        story, extras = _story_and_extras(site, url)
        allowed, untitled = f"{story} {extras} {title}", text.replace(title, "", 1)
        story_length += len(story)
        kept += shared_letters(story, text)
        book_length += len(untitled)
        belonging += min(shared_letters(untitled, allowed), len(allowed))
    kept_share, story_share = kept / max(story_length, 1), belonging / max(book_length, 1)
    if kept_share >= LEAST_KEPT and story_share >= LEAST_STORY:
        return None
    return f"text: the book has {kept_share:.1%} of the story, and is {story_share:.1%} story"


def _story_and_extras(site: SiteFiles, url: str) -> tuple[str, str]:
    """The letters of a page's story, and of what a book may have or lack."""
    label, file = site.label, site.find(url)
    source = file.read_bytes() if file else b""
    encoding = "utf-16" if source.startswith(codecs.BOM_UTF16_LE) else label.encoding
    page = LexborHTMLParser(source.decode(encoding, "replace"))
    page.strip_tags(["script", "style", "template", "noscript", "iframe", "rt", "rp"])
    extras = [node.text() for node in page.css(", ".join(filter(None, (label.optional_css, "h1", "h2"))))]
    for node in page.css(label.drop_css)[::-1] if label.drop_css else ():
        node.decompose()
    if not (file and label.body_css and (body := page.css_first(label.body_css))):
        raise EvaluationError(f"{label.name}: {url} is not there, or has no {label.body_css}.")
    return letters(body.text()), letters(" ".join(extras))
