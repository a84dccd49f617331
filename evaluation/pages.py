"""Judges what `inspect` sees in each labelled page."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from evaluation.command import run
from evaluation.labels import PageLabel
from evaluation.report import Verdict
from evaluation.text import words

LEAST_KEPT, LEAST_STORY = 0.99, 0.97
_SENTENCE_WORDS = 6
_NOT_TEXT = {"script", "style", "template", "noscript", "iframe", "-comment"}
_WITHIN_A_WORD = {
    *("a", "abbr", "b", "big", "cite", "code", "em", "font", "i", "kbd", "q"),
    *("s", "samp", "small", "span", "strong", "sub", "sup", "tt", "u", "var"),
}
Seen = dict[str, Any]


def score_pages(command: Sequence[str], folder: Path, labels: Sequence[PageLabel]) -> list[Verdict]:
    seen = _inspect(command, folder, labels) if labels else []
    return [judge(label, (folder / label.file).read_bytes(), each) for label, each in zip(labels, seen, strict=True)]


def _inspect(command: Sequence[str], folder: Path, labels: Sequence[PageLabel]) -> list[Seen]:
    """One page that can't be read fails the whole call, so the pages are halved until it is alone."""
    arguments = [part for label in labels for part in (folder / label.file, "--url", label.url)]
    with TemporaryDirectory() as home:
        answer = run(command, Path(home), "inspect", *arguments)
    if answer.document is not None:
        return list(answer.document)
    if len(labels) == 1:
        return [{"doubts": [{"message": answer.complaint}]}]
    half = len(labels) // 2
    return _inspect(command, folder, labels[:half]) + _inspect(command, folder, labels[half:])


def judge(label: PageLabel, source: bytes, seen: Seen) -> Verdict:
    said = next((doubt["message"] for doubt in seen.get("doubts", ())), None)
    said = "It is blocked." if said is None and seen.get("kind") == "blocked" else said
    if label.missing:
        return Verdict(label.host, label.file, f"lacks {label.missing}", said, checks={"doubted": said is not None})
    checks = _content_checks(label, source, seen)
    fault = ", ".join(f"wrong {check}" for check, holds in checks.items() if not holds) or None
    if fault:
        checks["doubted"] = said is not None
    elif label.kind == "chapter":  # A list may be read rightly and still be only a part of the work's.
        checks["calm"] = said is None
    for key in ("title", "work_title", "author"):
        if right := getattr(label, key):
            checks[key] = words(seen.get(key)) in [words(name) for name in (right, *getattr(label, f"{key}_also"))]
    return Verdict(label.host, label.file, fault, said, checks.get("calm") is False, checks)


def _content_checks(label: PageLabel, source: bytes, seen: Seen) -> dict[str, bool]:
    if label.kind == "contents":
        right = label.chapters_sha256 or _list_digest(label.chapters, label)
        return {"contents": _list_digest(seen.get("chapters") or [], label) == right}
    checks = {"next": _bare(seen.get("next")) in [_bare(url) for url in (label.next, *label.next_also)]}
    images = [_bare(url) for url in seen.get("images") or ()]
    if label.images is not None:
        checks["comic"] = images == [_bare(url) for url in label.images]
    elif label.image:
        checks["comic"] = images[:1] == [_bare(label.image)]
    else:
        checks["text"] = _is_the_story(words(seen.get("text")), label, source)
    return checks


def _bare(url: str | None) -> str:
    return unquote(url or "").rpartition("://")[2].rstrip("/")


def _list_digest(urls: Sequence[str], label: PageLabel) -> str:
    teasers = {_bare(url) for url in label.teaser_chapters}
    return hashlib.sha256("\n".join(_bare(url) for url in urls if _bare(url) not in teasers).encode()).hexdigest()


def _is_the_story(found: list[str], label: PageLabel, source: bytes) -> bool:
    page = LexborHTMLParser(source.decode(label.encoding, "replace"))
    story = [word for part in _words_by_match(page, label.body_css, label.drop_css) for word in part]
    allowed = story + [word for part in _words_by_match(page, label.optional_css) for word in part]
    kept, foreign = (Counter(found) & Counter(story)).total(), (Counter(found) - Counter(allowed)).total()
    unwanted = [" ".join(part) for part in _words_by_match(page, label.drop_css) if len(part) >= _SENTENCE_WORDS]
    found_text, allowed_text = " ".join(found), " ".join(allowed)
    has_leak = any(sentence in found_text and sentence not in allowed_text for sentence in unwanted)
    return kept >= LEAST_KEPT * max(len(story), 1) and kept >= LEAST_STORY * (kept + foreign) and not has_leak


def _words_by_match(page: LexborHTMLParser, selector: str | None, without: str | None = None) -> list[list[str]]:
    """The words of each element that the selector matches. A word belongs to the innermost match around it."""
    texts: dict[int, list[str]] = {node.mem_id: [] for node in page.css(selector)} if selector else {}
    left_out = {node.mem_id for node in page.css(without)} if without else set()
    pending: list[tuple[Any, list[str]]] = [(page.root, [])]
    while pending:
        node, text = pending.pop()
        if node is None or node.tag == "-text":
            text.append(" " if node is None else node.text_content)
        elif node.mem_id not in left_out:
            text = texts.get(node.mem_id, text) if node.tag not in _NOT_TEXT else []
            edge = [] if node.tag in _WITHIN_A_WORD or node.tag in _NOT_TEXT else [None]
            pending += [(child, text) for child in reversed([*edge, *node.iter(include_text=True), *edge])]
    return [words("".join(text)) for text in texts.values()]
