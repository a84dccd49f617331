"""Finds the picture that is the work's cover."""

from selectolax.lexbor import LexborNode

from serialist.model.choice import choose
from serialist.model.patterns import lazy_pattern
from serialist.pages.find.names.name_pool import class_words, zone_of
from serialist.pages.parse import addresses, roles
from serialist.pages.parse.document import Document, ancestors
from serialist.pages.parse.images import image_url, stated_size
from serialist.pages.parse.text import squashed
from serialist.pages.weights.cover import WEIGHTS

_COVER = lazy_pattern(
    r"\b(?:\w*covers?|poster|portada|capa|couverture|copertina|sampul|fmimg)\b|封面|表紙|표지|обложка"
)
_SITE_PICTURE = lazy_pattern(
    r"\b(?:\w*logo\w*|\w*icons?|default|blank|avatar|placeholder|banner|no ?(?:cover|image))\b"
)
_MOST_PICTURES = 40


def find_cover(document: Document, work_title: str | None, *, is_contents: bool) -> str | None:
    found: dict[str, dict[str, float]] = {}
    for node in document.body.css("img")[:_MOST_PICTURES]:
        if (url := image_url(document, node.attributes)) and url not in found:
            found[url] = _features(document, node, squashed(work_title or ""))
    if stated := document.resolve(document.stated("og:image", "twitter:image")):
        found.setdefault(stated, {})["stated"] = 1
    for url, features in found.items():
        words = roles.words_of(url.partition("?")[0].split("/", 3)[-1][-200:])
        features["filed_as_a_cover"] = bool(_COVER.search(words))
        features["filed_as_the_sites"] = bool(_SITE_PICTURE.search(words))
        features["on_contents" if is_contents else "on_a_chapter"] = 1
    return choose([(None, {}), *found.items()], WEIGHTS).value


def _features(document: Document, node: LexborNode, title: str) -> dict[str, float]:
    attributes = node.attributes
    alt, words, size = attributes.get("alt") or "", class_words(node, 2), stated_size(attributes)
    link = next((outer for outer in ancestors(node, 3) if outer.tag == "a"), None)
    target = document.link(link.attributes.get("href")) if link else None
    is_own = not target or addresses.is_file(target) or document.is_here(target)
    return {
        "named_as_a_cover": bool(_COVER.search(f"{words} {alt.lower()}")),
        "named_as_the_sites": bool(_SITE_PICTURE.search(f"{words} {alt.lower()}")),
        "described_by_the_title": bool(title) and title in squashed(alt[:300]),
        "upright": len(size) == 2 and size[1] > 1.2 * size[0],
        "tiny": bool(size) and max(size) < 80,
        "in_clutter": bool(zone_of(node, 6) & roles.CLUTTER),
        "leads_elsewhere": not (is_own or addresses.belongs_to(document.url, target or "")),
    }
