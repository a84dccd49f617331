"""What a page's markup shows of a gate, a form or a missing part. Cleaning removes it, so it is looked for first."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from urllib.parse import urlsplit

from selectolax.lexbor import LexborNode

from serialist.model.patterns import lazy_pattern
from serialist.pages.find.links.roles import role_of
from serialist.pages.find.scrambling import is_shuffled
from serialist.pages.find.script_effects import is_filled
from serialist.pages.parse import roles
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.document import Document, ancestors, siblings
from serialist.pages.parse.styles import hides_itself
from serialist.pages.parse.text import squashed, text_of
from serialist.pages.words.list_words import LOADING
from serialist.pages.words.notices import NOTICES, READ_MORE

LONGEST_TEASER = 5000
_LONGEST_GATE_PAGE = 3000
_CHALLENGE = (
    "[class*=captcha i],[id*=captcha i],[class*=turnstile],[id*=challenge],[class*=challenge],iframe[src*=captcha]"
)
_GATES = "[class*=lock],[class*=wall],[id*=wall],[class*=premium],[class*=members],[class*=gate],[class*=restrict]"
_GATE_NAME = lazy_pattern(
    r"pay ?wall|(?:chapter|content|post) (?:lock|gate)|lock(?:ed)? (?:chapter|content|notice|box)|\blocked\b"
    r"|premium (?:block|gate)|members only|restricted content|\bunlock\b"
)
_AGE_NAME = lazy_pattern(r"\b(?:adult|mature|nsfw|age|birth\w*|dob|of ?age|agegate)\b|(?:over|r|is)[_-]?18\b")
_SIGN_IN_ADDRESS = lazy_pattern(r"\b(?:log[-_]?in|sign[-_]?in|account|session|auth|connexion|anmelden)\b")
_FADE_NAME = lazy_pattern(
    r"\b(?:fade(?! (?:in|up))(?: ?out)?|faded|blur(?:red)?|truncated|teaser|excerpt|preview|cut ?off)\b"
)
_REST_NAME = lazy_pattern(r"\b(?:content|chapter|text|story|rest|remain\w*|more|part|body)\b")
_SOURCES = frozenset(("data-src", "data-url", "hx-get", "data-endpoint", "data-remote", "data-content-url"))
_POP_UP = lazy_pattern(r"(?i)modal|pop-?up|dropdown")
_MOUNTS = frozenset(("app", "root", "__next", "__nuxt", "content"))
_MOUNT_TAGS = frozenset(("app-root", "main", "article"))

Signs = frozenset[str]
"""The names of those that a page has."""


def signs_of(document: Document, story: LexborNode | None, next_url: str | None) -> Signs:
    size = len(story.text().strip()) if story is not None else 0
    found = set(_after_the_text(document, story, next_url)) if story is not None else set()
    if document.is_rendered:
        found.discard("awaits_more")
    elif story is not None and document.scripts and is_filled(document, _at_the_end(story), adds_only=True):
        found.add("awaits_more")
    found.update(_of_signing_in(document) if document.password_fields else ())
    if story is not None and is_shuffled(document, story):
        found.add("shuffled_paragraphs")
    if size < 2 * LONGEST_TEASER:
        found.update(_of_gates(document, story, size))
    return frozenset(found)


def signs_in_boxes(boxes: list[Box]) -> Signs:
    """The sign that a page has links of its own, as a category's has, and so has not been left empty."""
    links = (
        box
        for box in boxes
        if box.tag == "a"
        and box.linked
        and not box.zone & roles.CLUTTER
        and role_of(box.node) is None
        and not any(
            outer.style.startswith(("header", "div.header")) and not outer.zone & roles.MAIN
            for outer in box.ancestors(6)
        )
    )
    return frozenset(["links_of_its_own"] if next(islice(links, 1, None), None) else [])


def _at_the_end(story: LexborNode) -> Iterator[LexborNode]:
    """The story's element, and the empty ones at its end, where a script would put the rest."""
    yield story
    last = story.last_child
    inside = [last, *siblings(last, forward=False, most=2)] if last is not None else []
    for node in (*inside, *siblings(story, forward=True, most=1)):
        is_clutter = node.is_element_node and roles.hints_of(node.tag or "", node.attributes) & roles.APART
        if not (is_clutter or node.text().strip()):
            yield node


def _after_the_text(document: Document, story: LexborNode, next_url: str | None) -> Iterator[str]:
    last = story.last_child
    inside = [last, *siblings(last, forward=False, most=2)] if last is not None else []
    for node in (story, *inside, *siblings(story, forward=True, most=2)):
        attributes, tag = node.attributes if node.is_element_node else {}, node.tag or "-"
        if tag[0] == "-" or roles.hints_of(tag, attributes) & roles.CLUTTER or hides_itself(attributes):
            continue
        names = f"{attributes.get('class') or ''} {attributes.get('id') or ''}"
        if _is_fade(names) or "mask-image" in (attributes.get("style") or ""):
            yield "fades_out"
        if node is story or len(text := node.text().strip()) > 60:
            continue
        if tag == "canvas" or (not text and node.css_first("canvas") is not None):
            yield "canvas"
        elif not text:
            if tag != "img" and not _SOURCES.isdisjoint(attributes) and _REST_NAME.search(roles.words_of(names)):
                yield "awaits_more"
        elif node.css_first("a,button") is None:
            if attributes and document.scripts and LOADING.fullmatch(text.lower()):
                yield "awaits_more"
        elif _offers_more(document, node, text, next_url):
            yield "read_more"


@lru_cache(maxsize=256)
def _is_fade(names: str) -> bool:
    return _FADE_NAME.search(roles.words_of(names[:200])) is not None


def _offers_more(document: Document, node: LexborNode, text: str, next_url: str | None) -> bool:
    link = node.css_first("a[href]")
    is_next = link is not None and next_url is not None and document.link(link.attributes.get("href")) == next_url
    return not is_next and READ_MORE.match(text.lower()) is not None


def _of_signing_in(document: Document) -> Iterator[str]:
    fields = [field for field in document.password_fields[:5] if _is_in_view(field)]
    if any(not _is_in_clutter(field) for field in fields):
        yield "password_form"
    if any(_is_under_the_title(document, field) for field in fields):
        yield "form_under_the_title"
    if fields and _SIGN_IN_ADDRESS.search(urlsplit(document.url).path.lower()):
        yield "sign_in_address"


def _is_under_the_title(document: Document, field: LexborNode) -> bool:
    """Whether the heading nearest to the form opens the tab's title."""
    title = squashed(document.title)
    for outer in ancestors(field, 6):
        if outer.tag == "body" or len(text_of(outer)) > 600:
            break
        for node in (outer, *siblings(outer, forward=False, most=2)):
            heading = node.css_first("h1,h2,legend") if len(text_of(node)) <= 600 else None
            key = squashed(heading.text()) if heading is not None and heading.css_first("a,img") is None else ""
            if key:
                return title.startswith(key)
    return False


def _of_gates(document: Document, story: LexborNode | None, size: int) -> Iterator[str]:
    if story is not None and _has_gate(story):
        yield "gate_element"
    if size > _LONGEST_GATE_PAGE:
        return
    if any('"isAccessibleForFree":false' in code.replace(" ", "") for code in document.code if "ForFree" in code):
        yield "not_free"
    scope = story if story is not None and size > 200 else document.body
    if any(not _is_in_clutter(node) for node in scope.css(_CHALLENGE)[:5]):
        yield "challenge"
    if size > _LONGEST_GATE_PAGE / 2:
        return
    if control := next(
        (node for node in document.body.css("a[href*='='],form,input,select,button")[:200] if _asks_age(node)), None
    ):
        yield "age_control"
        if any(NOTICES["age_gate"].search(text_of(outer)[:1500].lower()) for outer in ancestors(control, 3)):
            yield "age_question"
    if document.scripts and size < 600:
        empty = [node for node in document.body.css("div,main,article,section,app-root")[:2000] if _is_empty_box(node)]
        if empty:
            yield "empty_mount" if any(map(_is_mount, empty)) else "empty_box"


def _has_gate(story: LexborNode) -> bool:
    scope = story.parent if story.parent is not None and story.tag != "body" else story
    return any(
        node.tag in ("div", "section", "aside")
        and _GATE_NAME.search(roles.words_of(roles.names_of(node)))
        and not hides_itself(node.attributes)
        and node.css_first("a,button,form") is not None
        and len(node.text()) < 1200
        and len(node.css("a")) < 5
        for node in scope.css(_GATES)[:200]
    )


def _asks_age(node: LexborNode) -> bool:
    attributes = node.attributes
    query = (attributes.get("href") or "").partition("?")[2]
    names = " ".join(attributes.get(name) or "" for name in ("name", "id", "class", "action"))
    keys = " ".join(pair.partition("=")[0] for pair in query[:200].split("&")).replace("_", " ")
    said = f"{roles.words_of(names[:200])} {names[:200]} {keys}"
    return _AGE_NAME.search(said.lower()) is not None and _is_in_view(node) and not _is_in_clutter(node)


def _is_mount(node: LexborNode) -> bool:
    """Whether it is named as the place where a script puts the page, or the story."""
    tag = node.tag or ""
    return node.id in _MOUNTS or tag in _MOUNT_TAGS or bool(roles.hints_of(tag, node.attributes) & roles.STORY)


def _is_empty_box(node: LexborNode) -> bool:
    is_named = _is_mount(node) or roles.hints_of(node.tag or "", node.attributes) & roles.MAIN
    is_empty = bool(is_named) and not node.text().strip() and node.css_first("img") is None
    return is_empty and _is_in_view(node) and not _is_in_clutter(node)


def _is_in_view(field: LexborNode) -> bool:
    return not any(
        outer.tag in ("header", "dialog") or hides_itself(outer.attributes) or _POP_UP.search(roles.names_of(outer))
        for outer in ancestors(field, 8)
        if outer.tag != "body"
    )


def _is_in_clutter(node: LexborNode) -> bool:
    return any(
        roles.hints_of(outer.tag or "", outer.attributes) & roles.CLUTTER and "login" not in roles.names_of(outer)
        for outer in ancestors(node, 6)
        if outer.tag != "body"
    )
