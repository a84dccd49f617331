"""The texts on one page that may name its work's author, each with its features."""

import html
import re
from collections import Counter
from itertools import islice

from selectolax.lexbor import LexborNode

from serialist.model.labels.chapters import names_chapter
from serialist.model.patterns import lazy_pattern
from serialist.pages.find.names.name_pool import Pool, class_words, zone_of
from serialist.pages.find.names.title import Heading
from serialist.pages.find.names.title_text import segments
from serialist.pages.parse import roles
from serialist.pages.parse.document import Document, ancestors, siblings, within
from serialist.pages.parse.json_data import embedded_work
from serialist.pages.parse.text import squashed, text_of, tidy, tokens, weight
from serialist.pages.words import name_words

_MARKED = (
    "a[rel~=author],[itemprop~=author],[itemprop=creator],[property=author],[class*=author i],[id*=author i],"
    "[class*=byline i],[class*=writer i],[class*=autor i],[class*=auteur i],[class*=nickname i]"
)
_PROFILES = (
    "a[href*=author i],a[href*='/tac-gia/'],a[href*='/user'],a[href*='/profile/'],a[href*='/u/'],a[href*='/autor']"
)
_AUTHOR_CLASS = lazy_pattern(r"\b(?:authors?|byline|writer|autor|auteur|nickname|authorname|writername)\b")
_NOT_THE_NAME = lazy_pattern(
    r"\b(?:notes?|bio|desc\w*|avatar|say|words?|comments?|date|time|label|follow|social|links)\b"
)
_CREDIT = lazy_pattern(
    r"\b(?:powered|theme|template|translated|edited|design(?:ed)?|hosted|sort)\b|主题", re.IGNORECASE
)
_PROFILE = lazy_pattern(
    r"(?:author|autor|tac-gia|users?|profile|/u)\w*(?:\.\w+\?\w+)?[/=][^/]*\d|(?:author|autor|tac-gia)/[^/]"
)
_EDGES = ' \t-–—:：|,，_·•/~@"“”「」'
_FIELDS = ("select", "button", "textarea", "fieldset")
_MOST_TEXTS = 4000
_LONGEST_LINE = 120


def authors(document: Document, heading: Heading, names: set[str]) -> Pool:
    """Gathers the texts that may name the author, with their features. `names` are the site's."""
    pool = Pool()
    nodes = (node for node in document.body.traverse(include_text=True) if node.is_text_node)
    texts = list(islice(((node, text) for node in nodes if (text := (node.text_content or "").strip())), _MOST_TEXTS))
    places = _Places(texts, heading)
    _add_bylines(pool, texts, places)
    _add_marked(pool, document, places)
    _add_stated(pool, document)
    tab = [squashed(piece) for piece in segments(document.title)]
    for key, text, features in pool:
        lowered = text.lower()
        pool.add(
            text,
            piece_of_tab=key in tab,
            site_name=key in names or (len(tab) > 1 and key == tab[-1] and "stated_for_the_page" not in features),
            like_a_host=bool(name_words.HOST.search(lowered) or re.search(r"\b(?:team|inc|llc|ltd|corp)\b", lowered)),
            no_name=" ".join(tokens(text)) in name_words.NO_AUTHOR | name_words.NO_TITLE
            or bool(name_words.SOFTWARE.search(lowered) or name_words.ABOUT_AUTHORS.search(lowered)),
            like_a_sentence=(
                len(text.split()) > (1 if text.islower() and "after_by" in features else 2) and text[1:].islower()
            )
            or weight(text) > 45
            or "。" in text,
            like_a_number=key.isdecimal() or names_chapter(text) or bool(re.search(r"\d[:/-]\d|, \d{4}", text)),
        )
    return pool


class _Places:
    """Where on the page a name stands, as features."""

    def __init__(self, texts: list[tuple[LexborNode, str]], heading: Heading) -> None:
        self._order = {node.mem_id: index for index, (node, _) in enumerate(texts)}
        self._heading = self._index(heading.node) if heading.node is not None else None

    def _index(self, node: LexborNode) -> int | None:
        inner = islice(node.traverse(include_text=True), 30) if node.is_element_node else [node]
        return next((self._order[each.mem_id] for each in inner if each.mem_id in self._order), None)

    def features(self, node: LexborNode) -> dict[str, float] | None:
        """The features of a name's place; None in readers' comments and forms, where no name is the author's."""
        zone = zone_of(node, 6)
        if zone & roles.COMMENTS or any(map(_is_field, ancestors(node, 2))):
            return None
        index = self._index(node)
        distance = _MOST_TEXTS if index is None or self._heading is None else abs(index - self._heading)
        return {"near_the_heading": max(0.0, 1 - distance / 40), "outside_menus": not zone & roles.NAVIGATION}


def _is_field(node: LexborNode) -> bool:
    if node.tag == "label":  # Some sites use it for any caption.
        return "for" in node.attributes or any(outer.tag == "form" for outer in ancestors(node, 6))
    return node.tag in _FIELDS


def _add_bylines(pool: Pool, texts: list[tuple[LexborNode, str]], places: _Places) -> None:
    """The name after "Author:", "by" or "©", in the same text or the next."""
    found: list[tuple[str, str, dict[str, float]]] = []
    for index, (node, text) in enumerate(texts):
        if len(text) > 3 * _LONGEST_LINE or len(text := tidy(text)) > _LONGEST_LINE:
            continue
        if not name_words.MAY_CREDIT.search(text.lower()):
            continue
        following = [tidy(each[:_LONGEST_LINE]) for _, each in texts[index + 1 : index + 4]]
        if match := name_words.AUTHOR_LABEL.search(text):
            is_link = not match[1] and _is_menu_word(node)
            kind, name = "after_a_menu_word" if is_link else "after_the_word_author", match[1]
        elif (match := name_words.BYLINE.search(text)) and _opens_a_line(node):
            if match[1][:1].islower() and not text.lower().startswith("by"):
                continue
            kind, name = "after_posted_by" if name_words.UPLOADED.search(text) else "after_by", match[1]
        elif match := name_words.COPYRIGHT.search(text):
            kind, name = "after_copyright", re.sub(r"^\w+ \d{4} ", "", match[1])
            following = [each for each in following if re.search(r"[^\W\d]", each)]
        elif match := name_words.SIGNED.fullmatch(text if len(text) > 1 or not index else texts[index - 1][1] + text):
            kind, name = "after_the_word_author", match[1] or match[2]
        else:
            continue
        name = _name(name or next((each for each in following if each.strip(_EDGES)), ""))
        if name and len(found) < 200 and (place := places.features(node)) is not None:
            found.append((kind, name, place))
    _add_unless_listed(pool, found)


def _is_menu_word(node: LexborNode) -> bool:
    """Whether the word is a link, or heads a table's column, so that what follows is no name."""
    cell = node.parent
    after = next(siblings(cell, forward=True, most=1), None) if cell is not None else None
    return cell is not None and (cell.tag == "a" or (cell.tag == "th" and (after is None or after.tag == "th")))


def _opens_a_line(node: LexborNode) -> bool:
    """Whether the text starts a line, and doesn't go on from "Powered", "Translated" or a sentence's first half."""
    said, before = "", node.prev
    for _ in range(4):
        if before is None or before.tag in roles.BLOCK_TAGS or before.tag == "br":
            break
        said, before = before.text()[-200:] + said, before.prev
    return len(said) < _LONGEST_LINE and not _CREDIT.search(said[-40:])


def _add_marked(pool: Pool, document: Document, places: _Places) -> None:
    found: list[tuple[str, str, dict[str, float]]] = []
    for kind, selector in (("marked_as_the_author", _MARKED), ("links_to_a_profile", _PROFILES)):
        for node in within(document.body, selector)[:40]:
            words, attributes = class_words(node), node.attributes
            is_named = _AUTHOR_CLASS.search(words) and not _NOT_THE_NAME.search(words)
            if selector is _MARKED and not (is_named or attributes.keys() & {"rel", "itemprop", "property"}):
                continue
            if selector is _PROFILES and not _PROFILE.search((attributes.get("href") or "")[:300]):
                continue
            inner = (each for each in node.css("[itemprop=name],[class*=name],a,h3,h4,strong,b")[:5] if text_of(each))
            text = tidy(attributes.get("content")) or text_of(next(inner, node))
            if len(text) < _LONGEST_LINE and (name := _name(text)) and (place := places.features(node)) is not None:
                found.append((kind, name, place))
    _add_unless_listed(pool, found)


def _add_unless_listed(pool: Pool, found: list[tuple[str, str, dict[str, float]]]) -> None:
    """Adds the names, and marks those that are one of many given in one way, as other works' authors are."""
    distinct = list(dict.fromkeys((kind, name) for kind, name, _ in found))
    counts, firsts = Counter(kind for kind, _ in distinct), dict(reversed(distinct))
    for kind, name, place in found:
        pool.add(name, **{kind: 1}, **place, one_of_many=counts[kind] > 3, not_the_first=firsts[kind] != name)


def _add_stated(pool: Pool, document: Document) -> None:
    pool.add(_name(document.stated("og:novel:author", "books:author", "book:author") or ""), stated_for_the_work=1)
    pool.add(_name(embedded_work(document)[1]), stated_in_data=1)
    for name in ("author", "dc.creator", "dcterms.creator", "citation_author", "article:author"):
        pool.add(_name(document.stated(name) or ""), stated_for_the_page=1)
    for feature, text in (("named_in_tab", document.title), ("named_in_summary", document.stated("description") or "")):
        if match := name_words.AUTHOR_IN_PROSE.search(text[:400]):
            pool.add(_name(match[match.lastindex or 0]), **{feature: 1})
    for piece in segments(document.title)[:6]:
        if match := name_words.OWNER.fullmatch(piece.strip()):
            pool.add(match[1], owns_the_site=1)


def _name(text: str) -> str:
    """The name without the word that introduces it, and without the date or remark that follows."""
    text = html.unescape(text[:_LONGEST_LINE])
    if "://" in text:
        return ""
    if match := name_words.AUTHOR_LABEL.search(text) or name_words.BYLINE.match(text):
        text = match[1]
    if match := name_words.AFTER_A_NAME.search(text := text.strip(_EDGES)):
        text = text[: match.start()]
    return text.strip(_EDGES)
