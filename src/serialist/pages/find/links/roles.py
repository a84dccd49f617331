"""What a link or button is for, judged by its own markup: its words, `rel`, names and icon."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from selectolax.lexbor import LexborNode

from serialist.model.labels.chapters import USUAL_TITLE
from serialist.model.patterns import lazy_pattern
from serialist.pages.find.links.labels import Direction, Unit, meaning_of
from serialist.pages.parse import roles
from serialist.pages.parse.text import tidy
from serialist.pages.weights.links import WEIGHTS

RELS: dict[str, Direction] = {
    "next": "next",
    "prev": "previous",
    "previous": "previous",
    "first": "first",
    "last": "last",
    "contents": "contents",
    "toc": "contents",
    "up": "up",
    "home": "up",
    "start": "up",
    "top": "up",
}
_ACCESS_KEYS: dict[str | None, Direction] = {"n": "next", "p": "previous", "u": "up", "h": "up"}
_NAMED = r"\b(?:btn|nav|go|link)?(?:{})(?:chap\w*|page|link|btn|url|post|button|arrow|comic)?\b"
_ARROW = r"\b(?:arrow|chevron|angles?|caret|hand)(?: circle| o| alt| long| double)* {0}\b|\b{0} ?arrow|\bicon {0}\b"
_NAMES: tuple[tuple[Direction, str, re.Pattern[str]], ...] = (
    (
        "next",
        "name",
        lazy_pattern(_NAMED.format("next|nxt|(?<!fast )(?<!step )forward|fwd|newer|siguiente|suivant|weiter")),
    ),
    ("previous", "name", lazy_pattern(_NAMED.format("prev|previous|older|anterior|precedent"))),
    ("first", "loose_name", lazy_pattern(r"\b(?:nav\w* ?first|first (?:chap\w*|comic|strip|link|gif|png|jpg|svg))")),
    (
        "last",
        "loose_name",
        lazy_pattern(
            r"\b(?:nav\w* ?last|last (?:chap\w*|comic|strip|link|gif|png|jpg|svg)|latest|(?:fast|step) forward)\b"
        ),
    ),
    ("contents", "loose_name", lazy_pattern(r"\b(?:toc|catalog|mulu|(?:fa|icon|bi) list)\b")),
    ("up", "arrow_icon", lazy_pattern(r"\bup (?:gif|png|svg)\b|\b(?:arrow|chevron) up\b")),
    ("next", "arrow_icon", lazy_pattern(_ARROW.format("right") + r"|\bright (?:gif|png|svg)\b")),
    ("previous", "arrow_icon", lazy_pattern(_ARROW.format("left") + r"|\bleft (?:gif|png|svg)\b|\bback\b")),
)
_UNRELATED = lazy_pattern(r"carousel|slid(?:e|er)\b|swiper|slick|\bowl|lightbox|gallery|calendar|comment|random")
_WORD_INDEX = lazy_pattern(r"(?:gen|[a-z][-_])index\.x?html", re.IGNORECASE)
_ICON_WORD = lazy_pattern(r"(?:arrow|chevron|navigate|keyboard_arrow)_\w+")
_PLAIN_LINK = lazy_pattern(r'<a href="[^"]*">([^<&]*)</a>')
_TARGET = lazy_pattern(r' href="[^"]*"')
_CACHE_SIZE = 20_000


@dataclass(frozen=True, slots=True)
class Role:
    direction: Direction
    clue: str
    """The strongest of what tells its direction, by its name in `weights.links.CLUES`."""
    unit: Unit = ""
    evidence: str = ""
    is_described: bool = False
    """The words are not its label, but its tooltip or its picture's."""
    agreeing: int = 0
    """How many other clues point the same way."""

    @property
    def is_bare(self) -> bool:
        """Whether its label gives the direction, and neither a title nor a number."""
        return (
            self.clue in ("label", "label_names_chapter")
            and not self.is_described
            and not any(map(str.isdigit, self.evidence))
        )

    @property
    def strength(self) -> float:
        return WEIGHTS[self.clue] + WEIGHTS["only_described"] * self.is_described + min(2, self.agreeing)


_UNRELATED_ROLE = Role("next", "number", "other")
_roles: dict[str, Role | None] = {}


def role_of(node: LexborNode) -> Role | None:
    """What a link or button is for, if anything. It is cached by markup, since most links are on every page."""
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
    if (meaning := meaning_of(label)) is None:
        return None
    evidence = "".join(filter(str.isdecimal, label)) if meaning.direction == "number" else f"its label {label[:40]!r}"
    return Role(meaning.direction, meaning.clue, meaning.unit, evidence)


@lru_cache(maxsize=2048)
def role_of_names(names: str) -> Role | None:
    """What classes, ids or an icon's file name say. Those of a slide show or a calendar give the unit "other"."""
    words = roles.words_of(names[:300])
    if _UNRELATED.search(words):
        return _UNRELATED_ROLE
    found = [
        Role(direction, clue, "", f"its name {match[0]!r}")
        for direction, clue, pattern in _NAMES
        if (match := pattern.search(words))
    ]
    is_both = len(found) > 1 and found[0].clue == found[1].clue
    return found[0] if found and not is_both else None


def _judge(node: LexborNode) -> Role | None:
    attributes = node.attributes
    label = tidy(node.text(separator=" ")) or tidy(attributes.get("value") or attributes.get("alt"))
    described, icons = _descriptions(node)
    if _ICON_WORD.fullmatch(label):
        icons, label = f"{icons} {label}", ""
    named = [role_of_names(roles.names_of(node)), role_of_names(icons) if icons else None]
    clues = [read_label(label)]
    opening = next(
        (text for part in node.traverse(include_text=True) if len(text := tidy(part.text_content)) > 1), label
    )
    if (
        opening != label
        and (first := read_label(opening))
        and first.strength >= 8
        and not (clues[0] and clues[0].is_bare)
    ):
        # "Newer" above the title "Chapter 3" is not "Newer chapter".
        clues, described = [], [opening, *described]
    clues += [
        replace(role, is_described=True)
        for text in described
        if (role := read_label(tidy(text))) and role.direction != "number"
    ]
    rels = (attributes.get("rel") or "").lower().split()
    clues += [Role(RELS[rel], "rel", "", f"rel={rel}") for rel in rels if rel in RELS]
    if direction := _ACCESS_KEYS.get(attributes.get("accesskey")):
        clues.append(Role(direction, "access_key", "", "its access key"))
    # An arrow beside other words is decoration.
    clues += [role for role in named if role and role.strength > (3 if len(label) > 2 else 0)]
    found = [clue for clue in clues if clue]
    if not found:
        return None
    best = max(found, key=lambda clue: clue.strength)
    if best.direction == "contents" and ("index" in rels or _WORD_INDEX.search(attributes.get("href") or "")):
        return Role("up", "arrow_icon", "other")
    agreeing = [clue for clue in found if clue.direction == best.direction]
    unit = next((clue.unit for clue in agreeing if clue.unit), best.unit)
    if (named[0] is _UNRELATED_ROLE and unit != "chapter") or (named[1] is _UNRELATED_ROLE and best.strength < 6):
        unit = "other"
    return replace(best, unit=unit, agreeing=len(agreeing) - 1)


def _descriptions(node: LexborNode) -> tuple[list[str], str]:
    """The tooltips and alternative texts of the control and its icons, and the names of those icons."""
    attributes = node.attributes
    described = [attributes.get(name) for name in ("aria-label", "title", "data-tooltip", "data-title")]
    icons = (attributes.get("src") or "")[-60:].rpartition("/")[2]
    for part in node.css("img,i,span,svg,use,button,ion-icon")[:6]:
        inner = part.attributes
        if part.mem_id != node.mem_id:
            described += [inner.get("alt"), inner.get("title"), inner.get("aria-label")]
            file = (inner.get("src") or inner.get("href") or inner.get("xlink:href") or "")[-60:].rpartition("/")[2]
            drawn = inner.get("data-icon") or inner.get("data-feather") or inner.get("data-lucide") or inner.get("name")
            icons += f" {inner.get('class') or ''} {drawn or ''} {file}"
    return [text for text in described if text], icons
