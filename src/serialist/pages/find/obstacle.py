"""Tells a bot check, an error page, a login wall or a teaser from a chapter that only mentions such things."""

import re

from selectolax.lexbor import LexborNode

from serialist.model.pages import Obstacle
from serialist.pages.parse import roles
from serialist.pages.parse.document import Document, ancestors, siblings
from serialist.pages.parse.styles import hides_itself
from serialist.pages.parse.text import tidy, weight
from serialist.pages.words.notices import CHECK_WORDS, GATE_WORDS, NOTICES, PAYMENT_WORDS, THE_REST, TITLES

_CHALLENGE = (
    "[class*=captcha i],[id*=captcha i],[class*=turnstile],[id*=challenge],[class*=challenge],iframe[src*=captcha]"
)
_GATE_NAME = re.compile(
    r"pay ?wall|(?:chapter|content|post) lock|lock(?:ed)? (?:chapter|content|notice|box)|\blocked\b|premium block"
    r"|members only"
)
_SPEECH = re.compile(r"^[\"“‘'«„「『—–\[【]|[\"”»」』]|\b(?:said|says|she|he|her|his|him|they|asked)\b")
_LINE_TAGS = roles.BLOCK_TAGS | {"br", "button"}
_ASCII_GATE_WORDS = tuple(filter(str.isascii, GATE_WORDS))
_LONGEST_TEASER = 5000
_THIS_CHAPTER = ("this chapter", "this episode", "this post", "this content", "this story", "本章")
_SHORT = 900
_LONGEST_NOTICE = 350

Verdict = tuple[Obstacle, str]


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
        words = _THIS_CHAPTER if size >= _LONGEST_TEASER else _ASCII_GATE_WORDS if text.isascii() else GATE_WORDS
        if len(text) < 3000 and any(map(text.lower().__contains__, words)):
            pieces = (
                "\n" if part.tag in _LINE_TAGS else (part.text_content or "").replace("\n", " ")
                for part in node.traverse(include_text=True)
            )
            lines += map(tidy, (text if node.is_text_node else "".join(pieces)).lower().split("\n"))
    return lines


def find_obstacle(
    document: Document, story: LexborNode | None, title: str, text: str, around: list[str]
) -> Verdict | None:
    """`text` is the story as it would be stored, and `around` comes from `notices_around`."""
    size = weight(text[:6000])
    # After a chapter of full length, "subscribe to keep reading" is only a plea.
    for line in around:
        for obstacle in ("paywall", "login"):
            if (
                (match := NOTICES[obstacle].search(line))
                and _is_notice(line, match)
                and (size < _LONGEST_TEASER or re.search(r"this |本章", match[0]))
            ):
                return obstacle, f"It says {match[0]!r} where the story should go on."
        offers = set(PAYMENT_WORDS.findall(line))
        if size < 3000 and len(offers) > 1 and (match := THE_REST.search(line)) and _is_notice(line, match):
            return "paywall", f"The text is short, and is followed by {line[:80]!r}."
    if size < 3000 and story is not None and (gate := _gate(story)):
        return "paywall", f"The text is short, and ends at an element named {gate!r}."
    if size >= _SHORT:
        return None
    return _instead_of_story(document, story, title, text, size)


def _is_notice(line: str, match: re.Match[str]) -> bool:
    context = line[max(0, match.start() - 80) : match.end() + 80]
    return (
        len(line) < 2 * _LONGEST_NOTICE
        and not _SPEECH.search(context)
        and not re.search(r"ahead|advance|early|next chapter", context)
    )


def _gate(story: LexborNode) -> str | None:
    scope = story.parent if story.parent is not None and story.tag != "body" else story
    for node in scope.css(
        "div[class*=lock],div[class*=wall],div[id*=wall],section[class*=wall],div[class*=premium],div[class*=members]"
    )[:40]:
        match = _GATE_NAME.search(roles.words_of(roles.names_of(node)))
        if (
            match
            and not hides_itself(node.attributes)
            and node.css_first("a,button,form") is not None
            and len(node.text()) < 1200
            and len(node.css("a")) < 5
        ):
            return match[0]
    return None


def _instead_of_story(document: Document, story: LexborNode | None, title: str, text: str, size: int) -> Verdict | None:
    lines = [line for line in text.lower().split("\n") if line]
    titles = [
        piece.strip(" .!…") for whole in (title, document.title) for piece in re.split(r" [-|–—·] ", whole.lower())
    ]
    scope = story if story is not None and size > 200 else document.body
    has_challenge = any(not _is_in_clutter(node) for node in scope.css(_CHALLENGE)[:5])
    for obstacle, pattern in NOTICES.items():
        said = [(line, match) for line in lines if (match := pattern.search(line)) and _is_notice(line, match)]
        is_titled = any(map(TITLES[obstacle].fullmatch, titles))
        share = sum(weight(line) for line, _ in said) / max(1, size)
        if said and (
            share > 0.4 or is_titled or (has_challenge and obstacle == "bot_check") or (size < 400 and share > 0.15)
        ):
            return obstacle, f"It says {said[0][1][0]!r} and little else."
        if is_titled and size < 300:
            return obstacle, f"It is titled {title or document.title!r} and says little else."
    words = {word[:5] for word in CHECK_WORDS.findall(" ".join(lines))}
    if (
        size < 500
        and len(words) + has_challenge + ("refresh" in document.meta) > 1
        and words
        and not any(map(_SPEECH.search, lines))
        and re.search(r"\b(?:you|your|please|we)\b", text.lower())
    ):
        return "bot_check", "It is a few lines about verifying the visitor."
    if size < 200 and has_challenge:
        return "bot_check", "It has a challenge and no story."
    if size < 200 and any(not _is_in_clutter(node) and _is_in_view(node) for node in document.password_fields):
        return "login", "It has a password form and no story."
    return None


def _is_in_view(field: LexborNode) -> bool:
    return not any(outer.tag in ("header", "dialog") or hides_itself(outer.attributes) for outer in ancestors(field, 8))


def _is_in_clutter(node: LexborNode) -> bool:
    return any(
        roles.hints_of(outer.tag or "", outer.attributes) & roles.CLUTTER and "login" not in roles.names_of(outer)
        for outer in ancestors(node, 6)
        if outer.tag != "body"
    )


def is_script_shell(document: Document, text: str) -> bool:
    """The page has scripts and a place for them to fill, but nothing to read."""
    if not document.scripts or weight(text) > 150:
        return False
    if re.search(r"javascript|^\W*loading\b|加载中|読み込み中|загрузка", text, re.IGNORECASE | re.MULTILINE):
        return True
    for node in document.body.css("div,main,article,section,app-root")[:2000]:
        is_mount = node.id in ("app", "root", "__next", "__nuxt") or node.tag in ("app-root", "main", "article")
        if (is_mount or roles.hints_of(node.tag or "", node.attributes) & (roles.STORY | roles.MAIN)) and len(
            node.text().strip()
        ) < 20:
            return True
    return not text
