"""Tells a bot check, a gate, an error, a placeholder or a teaser from a chapter that only mentions such things."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct
from selectolax.lexbor import LexborNode

from serialist.model.choice import Choice, choose
from serialist.model.labels.chapters import names_chapter
from serialist.model.pages import Obstacle, Page
from serialist.pages.find.signs import LONGEST_TEASER, Signs
from serialist.pages.parse import roles
from serialist.pages.parse.document import Document, ancestors, siblings
from serialist.pages.parse.styles import hides_itself
from serialist.pages.parse.text import tidy, weight
from serialist.pages.weights.obstacle import OBSTACLE
from serialist.pages.words.notices import (
    CUES,
    GATE_WORDS,
    LATER_CHAPTERS,
    NOTICES,
    SPEECH,
    THE_REST,
    TITLES,
    TO_THE_READER,
)

_LENGTHS = (250, 400, 900, 1500, 3000, 5000)
_LONGEST_NOTICE = 1500
_LONGEST_LINE = 700
_LINE_TAGS = roles.BLOCK_TAGS | {"br", "button"}
_ASCII_GATE_WORDS = tuple(filter(str.isascii, GATE_WORDS))
_THIS_CHAPTER = ("this chapter", "this episode", "this post", "this content", "this story", "本章")
_SIGNS: dict[Obstacle, tuple[str, ...]] = {
    "bot_check": ("challenge",),
    "paywall": ("gate_element", "not_free"),
    "login": ("password_form", "form_under_the_title", "sign_in_address"),
    "error_page": (),
    "age_gate": ("age_control", "age_question"),
    "placeholder": (),
    "script_shell": ("empty_mount", "empty_box", "links_of_its_own"),
    "scrambled": ("private_letters", "words_without_vowels", "shuffled_paragraphs"),
}
_NAMES: dict[Obstacle, str] = {
    "bot_check": "a check for robots",
    "paywall": "locked",
    "login": "a request to sign in",
    "error_page": "an error page",
    "age_gate": "a question about the reader's age",
    "placeholder": "a notice that the text is yet to come",
    "script_shell": "empty until its scripts run",
    "scrambled": "unreadable outside a browser",
}


class _Words(Struct, frozen=True):
    """What a page says, in lower case."""

    size: int
    lines: Sequence[str]
    """The story's lines, if it is short enough to be a notice."""
    titles: Sequence[str]
    around: Sequence[str]


def notices_around(story: LexborNode, size: int) -> list[str]:
    """The lines where a site would say that the rest is withheld: at the story's ends and just after it."""
    edges = [story] if size < 1500 else []
    for forward, child in ((True, story.first_child), (False, story.last_child)) if size >= 1500 else ():
        if child is not None:
            edges += [child, *siblings(child, forward=forward, most=1 if forward else 3)]
    for level in (story, *ancestors(story, 1)):
        for sibling in siblings(level, forward=True, most=3):
            attributes = sibling.attributes
            is_apart = roles.hints_of(sibling.tag or "", attributes) & (roles.COMMENTS | roles.NOTE)
            is_apart = is_apart or bool(re.search(r"modal|popup|dialog|newsletter", roles.names_of(sibling)))
            if not (is_apart or sibling.tag in ("footer", "nav", "aside") or hides_itself(attributes)):
                edges.append(sibling)
    lines: list[str] = []
    for node in edges:
        text = node.text()
        words = _THIS_CHAPTER if size >= LONGEST_TEASER else _ASCII_GATE_WORDS if text.isascii() else GATE_WORDS
        if len(text) < 3000 and any(map(text.lower().__contains__, words)):
            pieces = (
                "\n" if part.tag in _LINE_TAGS else (part.text_content or "").replace("\n", " ")
                for part in node.traverse(include_text=True)
            )
            lines += map(tidy, (text if node.is_text_node else "".join(pieces)).lower().split("\n"))
    return lines


def choose_obstacle(document: Document, page: Page, signs: Signs, around: Sequence[str]) -> Choice[Obstacle]:
    """Chooses what keeps the story from view, such as a paywall, or None. `around` is from `notices_around`."""
    size = weight(page.text[:6000])
    is_short = size < _LONGEST_NOTICE
    if not (is_short or around or signs) or signs == {"own_list"}:
        return Choice(None, 1.0)
    titles = [piece for whole in (page.title, document.title) for piece in re.split(r" [-|–—·‹] ", whole.lower())]
    lines = [line for line in page.text.lower().split("\n") if line] if is_short else []
    words = _Words(size, lines, [title.strip(" .!…") for title in titles], around)
    story: dict[str, float] = {
        "is_what_it_seems": 1,
        "has_its_own_list": "own_list" in signs,
        "has_a_likely_list": "likely_list" in signs,
        "has_a_list_aside": "list_aside" in signs,
        "is_a_comic": page.is_comic,
        **{f"longer_than_{length}": size >= length for length in _LENGTHS},
    }
    is_placed = bool(page.next or page.previous) or names_chapter(page.title)
    candidates: list[tuple[Obstacle | None, dict[str, float]]] = [(None, story)]
    for obstacle, own_signs in _SIGNS.items():
        features = dict(_wording(obstacle, words)) | {name: 1 for name in own_signs if name in signs}
        if obstacle == "script_shell":
            features = _of_a_shell(features, page, size) if document.scripts and not page.images else {}
        if "form_under_the_title" in features:
            features["form_beside_a_chapter"] = is_placed and size >= 900
        if obstacle == "bot_check" and features:
            features["refreshes_itself"] = "refresh" in document.meta
        if any(value * OBSTACLE[name] > 0 for name, value in features.items()):
            candidates.append((obstacle, features))
    return choose(candidates, OBSTACLE)


def reason_for(choice: Choice[Obstacle]) -> str:
    return f"It is {_NAMES[choice.value]}: {choice.reason()}." if choice.value else ""


def _of_a_shell(features: dict[str, float], page: Page, size: int) -> dict[str, float]:
    has_story = size > 150 or (size > 40 and page.fits_template) or (size > 0 and bool(page.next and page.previous))
    features["empty_place_in_a_chapter"] = "empty_mount" in features and not has_story and names_chapter(page.title)
    return features | {"has_no_text": not size, **{name: 0 for name in ("empty_mount", "empty_box") if has_story}}


def _wording(obstacle: Obstacle, words: _Words) -> Iterator[tuple[str, float]]:
    if obstacle in ("paywall", "login"):
        yield from _where_the_story_stops(obstacle, words.around)
    is_titled = obstacle in TITLES and any(map(TITLES[obstacle].fullmatch, words.titles))
    if is_titled and (words.size < _LONGEST_NOTICE or obstacle == "login"):
        yield "titled_so", 1
    if not words.lines or obstacle not in NOTICES:
        return
    said = [line for line in words.lines if _is_notice(line, NOTICES[obstacle].search(line))]
    if said:
        yield "says_so", 1
        yield "says_little_else", min(0.5, sum(map(weight, said)) / max(1, words.size))
    text = " ".join(words.lines)
    if obstacle in CUES and TO_THE_READER.search(text) and not any(map(SPEECH.search, words.lines)):
        yield (
            "words_of_such_a_notice",
            min(4, len(set(CUES[obstacle].findall(text)))) * (1 if obstacle == "bot_check" else 0.65),
        )


def _where_the_story_stops(obstacle: Obstacle, around: Sequence[str]) -> Iterator[tuple[str, float]]:
    for line in around:
        if (match := NOTICES[obstacle].search(line)) and _is_notice(line, match):
            yield "says_so_where_the_story_stops", 1
            # After a chapter of full length, "subscribe to keep reading" is only a plea.
            if re.search(r"this |本章", match[0]):
                yield "speaks_of_this_chapter", 1
        elif (
            obstacle == "paywall"
            and len(set(CUES[obstacle].findall(line))) > 1
            and _is_notice(line, THE_REST.search(line))
        ):
            yield "offers_the_rest", 1


def _is_notice(line: str, match: re.Match[str] | None) -> bool:
    """Whether the words are the site's own about this page: not a character's, and not about later chapters."""
    if match is None or len(line) > _LONGEST_LINE:
        return False
    context = line[max(0, match.start() - 80) : match.end() + 80]
    return not (SPEECH.search(context) or LATER_CHAPTERS.search(context))
