"""Which linked style sheets could change a story and are worth a request, and what is in doubt without them."""

import re
from collections import Counter

from selectolax.lexbor import LexborNode

from serialist.model.doubts import Doubt
from serialist.model.patterns import lazy_pattern
from serialist.pages.parse.document import Document, ancestors, is_inside
from serialist.pages.parse.roles import HEADING_TAGS
from serialist.pages.parse.styles import Marked
from serialist.pages.parse.text import text_of
from serialist.pages.words import advert_words

MOST_SHEETS = 4
_EVERY_PARAGRAPH = 0.8
_FEWEST_GAPS = 3
_MOST_DECOYS = 5
_UNSTYLED = HEADING_TAGS | {
    "a",
    "img",
    "figure",
    "figcaption",
    "picture",
    "pre",
    "code",
    "hr",
    "br",
    "sup",
    "table",
    "tr",
    "td",
    "th",
    "li",
    "ul",
    "ol",
}
_LEFT_ALONE = frozenset(("pre", "code", "svg", "math", "a", "button", "figure", *HEADING_TAGS))
# Names whose meaning is known, or that platforms and word processors put on plain text.
_PLAIN_NAME = lazy_pattern(
    r"(?:wp-block-(?:paragraph|image|heading|spacer|quote|separator|list)|Mso|Apple-|is-layout|has-drop-cap|drop-?cap"
    r"|language-|highlight|sourceCode|clear|footnote|fn|katex|fa-|icon|western|notranslate|separator"
    r"|caption|figure|anchor|js-|(?:post-|chapter-)?header)"
)
_UNRELATED = lazy_pattern(
    r"font|icon|awesome|print|highlight|prism|pygments|syntax|katex|normalize|reset|animate|cookie|jquery|swiper|slick"
    r"|lightbox|fancybox|comment|emoji|widget|social|share|admin-bar"
)
_LIBRARY = lazy_pattern(r"bootstrap|/npm/|/libs?/|/plugins/|/vendor/|@\d")
_LIKELY = lazy_pattern(r"style|main|site|custom|theme|skin|app|read|chap|story|novel|book|text")
_MADE_UP = lazy_pattern(r"[a-zA-Z]{1,3}\d*|[a-zA-Z]+\d+[a-zA-Z]\w*")
_DIGITS = lazy_pattern(r"\d+")


def wanted_sheets(document: Document, story: LexborNode, marked: Marked) -> tuple[str, ...]:
    """`story` has been pruned, so that a share bar's classes ask for nothing."""
    if not marked:
        return ()
    urls = [url for url in document.sheet_urls() if not _UNRELATED.search(url.split("/", 3)[-1].lower())]
    urls = [url for url in urls if document.is_on_site(url) or document.is_kin(url)]
    urls.sort(key=lambda url: (bool(_LIBRARY.search(url)), not _LIKELY.search(url.rpartition("/")[2].lower())))
    lacking = tuple(url for url in urls[:MOST_SHEETS] if url not in document.fetched_sheets)
    return lacking if lacking and _has_unexplained(document, story, marked) else ()


def _has_unexplained(document: Document, story: LexborNode, marked: Marked) -> bool:
    """Whether some of the text is set apart by a name that the page's own CSS doesn't know."""
    size = len("".join(story.text().split()))
    covered, numbers = Counter[str](), []
    for node, attributes in marked[:5000]:
        if node.tag in _UNSTYLED or not _is_text_of(node, story):
            continue
        if "order" in (attributes.get("style") or "").replace("border", ""):
            return True
        length = len("".join(node.text().split()))
        if not length and node.css_first("img,iframe,video,ins,button") is not None:
            continue
        names = [f".{name}" for name in (attributes.get("class") or "").split() if not _PLAIN_NAME.match(name)]
        names = [name for name in names if not document.styles.explains(name)]
        if length and (name := attributes.get("id")) and not document.styles.explains(f"#{name}"):
            # Numbered paragraphs are anchors, unless their numbers are shuffled.
            names += [f"#{_DIGITS.sub('', name)}"] * (not _PLAIN_NAME.match(name))
            numbers += [int(number[:9]) for number in _DIGITS.findall(name)[-1:] if node.tag == "p"]
        for name in names:
            covered[name] += length
    return numbers != sorted(numbers) or any(length < _EVERY_PARAGRAPH * size for length in covered.values())


def _is_text_of(node: LexborNode, story: LexborNode) -> bool:
    for outer in ancestors(node):
        if outer.mem_id == story.mem_id:
            return True
        if outer.tag in _LEFT_ALONE:
            break
    return False


def doubt_about_gaps(document: Document, story: LexborNode, marked: Marked) -> list[Doubt]:
    """Empty elements inside sentences stand for words that a sheet or a script supplies."""
    gaps = [
        node
        for node, attributes in marked
        if node.first_child is None
        and node.tag in ("span", "i", "b", "em", "font")
        and (names := attributes.get("class"))
        and not re.search(r"icon|fa-|page|anchor|emoji|mark|space|comment|strut|index", names, re.IGNORECASE)
        and not any(document.full_styles.explains(f".{name}") for name in names.split())
        and _is_in_sentence(node)
        and is_inside(node, story)
    ]
    if len(gaps) < _FEWEST_GAPS:
        return []
    message = (
        f"{len(gaps)} places inside sentences are empty, and a style sheet or script that could not be read may fill "
        "them with words. Compare the chapter with the site."
    )
    return [Doubt("words_missing", document.url, message)]


def doubt_about_decoys(document: Document, story: LexborNode, marked: Marked) -> list[Doubt]:
    """A line about copying, under a made-up class, is one that a sheet which could not be read probably hides."""
    uses = Counter(attributes.get("class") for _, attributes in marked[:5000])
    for node, attributes in marked[:5000]:
        names = (attributes.get("class") or "").split() if uses[attributes.get("class")] <= _MOST_DECOYS else []
        if len(names) != 1 or node.tag not in ("p", "span", "div") or not _MADE_UP.fullmatch(names[0][:80]):
            continue
        if document.full_styles.explains(f".{names[0]}") or len(text := text_of(node)) > 300:
            continue
        fetched = document.fetched_sheets
        if (
            advert_words.count_promotion(text.lower()) >= 2.5
            and is_inside(node, story)
            and any(url not in fetched or not fetched[url].body for url in document.sheet_urls())
        ):
            message = (
                f"The line “{text[:80]}” may be hidden on the site, by a style sheet that could not be read. "
                "If it is not story, remove it with `serialist override --drop`."
            )
            return [Doubt("hidden_line", document.url, message)]
    return []


def _is_in_sentence(node: LexborNode) -> bool:
    before, after = (side.text_content or "" if side is not None else "" for side in (node.prev, node.next))
    return before.rstrip()[-1:].isalpha() and bool(after.strip())
