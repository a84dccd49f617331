"""What a link or button is for, judged by its own markup: its words, `rel`, names and icon."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from selectolax.lexbor import LexborNode

from serialist.model.labels import USUAL_TITLE
from serialist.pages.parse import roles
from serialist.pages.parse.text import CJK, tidy
from serialist.pages.words import link_words

Direction = Literal["next", "previous", "first", "last", "contents", "up", "number"]
Unit = Literal["chapter", "page", "post", "other", ""]

_DIRECTIONS: tuple[tuple[Direction, frozenset[str]], ...] = (
    ("next", link_words.NEXT | {"下", "后"}),
    ("previous", link_words.PREVIOUS | {"上"}),
    ("first", link_words.FIRST),
)
_UNITS: tuple[tuple[Unit, frozenset[str]], ...] = (
    ("chapter", link_words.CHAPTER_NOUNS),
    ("page", link_words.PAGE_NOUNS),
    ("post", link_words.POST_NOUNS),
    ("other", link_words.OTHER_NOUNS),
)
_RELS: dict[str, Direction] = {
    "next": "next",
    "prev": "previous",
    "previous": "previous",
    "first": "first",
    "contents": "contents",
    "toc": "contents",
    "up": "up",
    "home": "up",
    "start": "up",
}
_NAMES: tuple[tuple[Direction, int, re.Pattern[str]], ...] = (
    (
        "next",
        5,
        re.compile(r"\b(?:(?:btn|nav|go|link)?next(?:chap\w*|page|link|btn|url|post|button)?|nxt|forward|newer)\b"),
    ),
    (
        "previous",
        5,
        re.compile(r"\b(?:(?:btn|nav|go|link)?prev(?:ious)?(?:chap\w*|page|link|btn|url|post|button)?|older)\b"),
    ),
    ("first", 4, re.compile(r"\b(?:nav\w* first|first (?:chap\w*|comic|strip|link))")),
    ("up", 3, re.compile(r"\bup (?:gif|png|svg)\b|\b(?:arrow|chevron) up\b")),
    ("contents", 4, re.compile(r"\b(?:toc|catalog|mulu|(?:fa|icon|bi) list)\b")),
    (
        "next",
        3,
        re.compile(
            r"\b(?:arrow|chevron|angle|caret|hand)(?: circle| o| alt| long)* right\b|\bright arrow|\bicon right\b"
        ),
    ),
    (
        "previous",
        3,
        re.compile(
            r"\b(?:arrow|chevron|angle|caret|hand)(?: circle| o| alt| long)* left\b|\bleft arrow|\bicon left\b|\bback\b"
        ),
    ),
)
_UNRELATED = re.compile(
    r"carousel|slid(?:e|er)\b|swiper|slick|owl|lightbox|gallery|calendar|comment|\blast\b|latest|fast forward|random"
)
_WORDS = re.compile(r"[^\W\d_][^\W\d_]*[\u0e31-\u0e4e\w]*")
_UNSPACED = re.compile(rf"[{CJK}\u0e00-\u0e7f]")
_KEY_HINT = re.compile(r"[(（\[][^()（）\[\]]{0,12}[)）\]]\s*$|^[(（][^()（）]{0,12}[)）]")
_CLAUSE_END = re.compile(r"\s*[:：|–—]\s*|\s-\s")
_WORD_INDEX = re.compile(r"(?:gen|[a-z][-_])index\.x?html", re.IGNORECASE)
_PLAIN_LINK = re.compile(r'<a href="[^"]*">([^<&]*)</a>')
_TARGET = re.compile(r' href="[^"]*"')
_CACHE_SIZE = 20_000


@dataclass(frozen=True, slots=True)
class Role:
    direction: Direction
    strength: int
    unit: Unit = ""
    evidence: str = ""


_roles: dict[str, Role | None] = {}


def role_of(node: LexborNode) -> Role | None:
    """Most of a site's links are the same on every page, so the verdict is remembered by their markup."""
    markup = node.html or ""
    try:
        return _roles[markup]
    except KeyError:
        plain = _PLAIN_LINK.fullmatch(markup)
        if len(markup) > 6000 or (plain and read_label(tidy(plain[1])) is None):
            role = None
        else:
            # "Next" leads elsewhere on each page, and where it leads says nothing, unless to an index.
            key = markup if "index" in markup.lower() or "href" not in node.attributes else _TARGET.sub("", markup, 1)
            role = _roles[key] if key in _roles else _judge(node)
            if len(key) < 1000:
                _roles[key] = role
    if len(_roles) >= _CACHE_SIZE:
        _roles.clear()
    if len(markup) < 1000:
        _roles[markup] = role
    return role


def role_of_caption(link: LexborNode) -> Role | None:
    """What the words just before a link say that it is: "Next:", or "Next chapter" above its title."""
    for node in (link, link.parent):
        before = node.prev if node is not None else None
        if before is not None and before.is_text_node and not (before.text_content or "").strip():
            before = before.prev
        if before is None:
            continue
        if before.tag not in ("-text", "b", "strong", "span", "small", "div", "p"):
            return None
        label = before.text().strip()
        role = read_label(label) if len(label) < 200 else None
        if role is None or (before.is_element_node and before.css_first("a,button") is not None):
            return None
        if label.endswith((":", "：")):
            return role
        # Beside a link with a label of its own, such words are a link that is switched off.
        is_pair = before.is_element_node and before.parent is not None and len(before.parent.css("a")) == 1
        return role if is_pair and role.strength >= 8 and role_of(link) is None else None
    return None


def is_navigation(node: LexborNode) -> bool:
    role = role_of(node)
    return role is not None and role.direction != "number" and role.unit != "other"


def is_navigation_label(text: str) -> bool:
    role = read_label(tidy(text)) if len(text) < 200 else None
    return (role is not None and role.strength >= 7) or text.strip(" \n:,[]").lower() in ("up", "home", "index", "top")


@lru_cache(maxsize=4096)
def read_label(label: str) -> Role | None:
    if not label or len(label) > 200 or (USUAL_TITLE.fullmatch(label) and label[-1] != ">"):
        return None
    evidence = f"its label {label[:40]!r}"
    lowered = _KEY_HINT.sub("", label.lower()).strip() or label.lower()
    words = _WORDS.findall(lowered)
    if not words:
        return _read_symbols(label, evidence)
    if found := _phrase(words):
        return Role(found[0], 10 if found[1] == "chapter" else 8, found[1], evidence)
    bare = " ".join(words)
    if bare == "last chapter":
        return Role("last", 10, "chapter", evidence)
    if match := link_words.CONTENTS.search(bare):
        return (
            None
            if len(bare) > 80 or bare.startswith("skip")
            else Role("contents", 9 if len(bare) - len(match[0]) < 9 else 6, "", evidence)
        )
    if link_words.ARCHIVE.search(bare):
        return Role("contents", 5, "", evidence)
    clause = _WORDS.findall(_CLAUSE_END.split(lowered, 1)[0])
    if clause != words and (found := _phrase(clause)):
        return Role(found[0], 9 if found[1] == "chapter" else 6, found[1], evidence)
    for length in (3, 2, 1):
        if (found := _phrase(words[:length])) and found[1] and found[0] != "first":
            return Role(found[0], 6, found[1], evidence)
    for start in range(1, len(words) - 1) if len(words) <= 8 else ():
        if (found := _phrase(words[start : start + 2])) and found[1] == "chapter" and found[0] != "first":
            return Role(found[0], 5, "chapter", evidence)
    if re.match(
        r"(?:continue|proceed|onward|go on|on) to (?:chapter|part|episode)|continue$|turn the page$|nextchapter$", bare
    ):
        return Role("next", 5, "", evidence)
    if label[-1] in link_words.NEXT_ARROWS and label[0] not in link_words.PREVIOUS_ARROWS and re.search(r"\d", label):
        return Role("next", 3, "", evidence)
    if label[0] in link_words.PREVIOUS_ARROWS and label[-1] not in link_words.NEXT_ARROWS and re.search(r"\d", label):
        return Role("previous", 3, "", evidence)
    return None


def _read_symbols(label: str, evidence: str) -> Role | None:
    signs = label.strip("[]() -=\ufe0f\ufe0e")
    if signs.isdecimal():
        return Role("number", 0, "page", signs) if len(signs) < 6 else None
    # A doubled arrow often means "last", so a single one wins.
    strength = 4 if len(signs) == 1 and signs not in "»«≫≪》《" else 3
    if signs and not signs.strip(link_words.NEXT_ARROWS):
        return Role("next", strength, "", evidence)
    if signs and not signs.strip(link_words.PREVIOUS_ARROWS):
        return Role("previous", strength, "", evidence)
    return None


def _phrase(words: list[str]) -> tuple[Direction, Unit] | None:
    """Reads words that are a direction, perhaps with a noun, and nothing else."""
    if not 0 < len(words) <= 5:
        return None
    gap = "" if _UNSPACED.match(words[0]) else " "
    whole = gap.join(words)
    text = gap.join(word for word in words if word not in link_words.CONNECTIVES)
    if not gap:
        text = re.sub(r"の|(?<=..)へ(?:進む)?$|を読む$|보기$", "", text)
    for direction, phrases in _DIRECTIONS:
        if (whole in phrases or text in phrases) and text not in ("上", "下"):
            return direction, ""
    pieces = text.split(" ") if gap else list(text[:12])
    for cut in range(1, len(pieces)):
        head, tail = gap.join(pieces[:cut]), gap.join(pieces[cut:])
        for direction, phrases in _DIRECTIONS:
            noun = tail if head in phrases else head if tail in phrases else None
            for unit, nouns in _UNITS:
                if noun in nouns:
                    return direction, unit
    return None


@lru_cache(maxsize=2048)
def role_of_names(names: str) -> Role | None:
    words = roles.words_of(names[:300])
    if _UNRELATED.search(words):
        return Role("next", 0, "other")
    found = [
        Role(direction, strength, "", f"its name {match[0]!r}")
        for direction, strength, pattern in _NAMES
        if (match := pattern.search(words))
    ]
    is_both = len(found) > 1 and found[0].strength == found[1].strength
    return found[0] if found and not is_both else None


def _judge(node: LexborNode) -> Role | None:
    attributes = node.attributes
    label = tidy(node.text(separator=" ")) or tidy(attributes.get("value") or attributes.get("alt"))
    described = [attributes.get("aria-label"), attributes.get("title")]
    names = f"{attributes.get('class') or ''} {attributes.get('id') or ''}"
    icons = ""
    for part in node.css("img,i,span,svg,use")[:6]:
        inner = part.attributes
        described += [inner.get("alt"), inner.get("title"), inner.get("aria-label")]
        file = (inner.get("src") or inner.get("href") or inner.get("xlink:href") or "")[-60:].rpartition("/")[2]
        icons += f" {inner.get('class') or ''} {inner.get('data-icon') or ''} {file}"
    if re.fullmatch(r"(?:arrow|chevron|navigate|keyboard_arrow)_\w+", label):
        icons, label = f"{icons} {label}", ""
    first_part = next(
        (text for part in node.traverse(include_text=True) if len(text := tidy(part.text_content)) > 1), ""
    )
    clues = [read_label(label) or (_weaker(read_label(first_part)) if first_part != label else None)]
    clues += [_weaker(read_label(tidy(text))) for text in described if text]
    clues += [
        Role(_RELS[rel], 7, "", f"rel={rel}") for rel in (attributes.get("rel") or "").lower().split() if rel in _RELS
    ]
    named = [role_of_names(names), role_of_names(icons) if icons else None]
    if key := {"n": "next", "p": "prev", "u": "up", "h": "up"}.get(attributes.get("accesskey") or ""):
        clues.append(Role(_RELS[key], 4, "", "its access key"))
    # An arrow beside other words is decoration.
    clues += [role for role in named if role and role.strength > (3 if len(label) > 2 else 0)]
    found = [clue for clue in clues if clue]
    if not found:
        return None
    best = max(found, key=lambda clue: clue.strength)
    agreeing = [clue for clue in found if clue.direction == best.direction]
    unit = next((clue.unit for clue in agreeing if clue.unit), best.unit)
    if best.direction == "contents" and (
        attributes.get("rel") == "index" or _WORD_INDEX.search(attributes.get("href") or "")
    ):
        return Role("up", 3, "other")
    is_end = any(re.match(r"\W*(?:last|latest|newest)\b", (text or "").lower()) for text in (label, *described))
    if (named[0] and named[0].unit == "other" and unit != "chapter" and "last" not in names) or (
        best.strength < 6 and (is_end or any(role and role.unit == "other" for role in named))
    ):
        unit = "other"
    return Role(best.direction, best.strength + min(2, len(agreeing) - 1), unit, best.evidence)


def _weaker(role: Role | None) -> Role | None:
    return (
        Role(role.direction, role.strength - 1, role.unit, role.evidence)
        if role and role.direction != "number"
        else None
    )
