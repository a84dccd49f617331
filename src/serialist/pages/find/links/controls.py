"""A page's controls: the links and buttons that say which way they lead, and where each one goes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import urlencode

from selectolax.lexbor import LexborNode

from serialist.model.doubts import Doubt
from serialist.model.pages import Listing
from serialist.model.patterns import lazy_pattern
from serialist.model.urls import route_of
from serialist.pages.find.links.roles import RELS, Role, role_of, role_of_names
from serialist.pages.parse import addresses, roles
from serialist.pages.parse.document import Document, ancestors
from serialist.pages.parse.styles import hides_itself
from serialist.pages.parse.text import tidy

HANDLERS = ("onclick", "@click", "x-on:click")
_CONTROLS = "a,button,input,[onclick],[data-href],area"
_WRAPPED = "[class*=next i] a,[class*=prev i] a,[id*=next i] a,[id*=prev i] a"
_TARGETS = ("data-href", "data-url", "data-link", "data-next", "data-prev", "formaction")
# What a template prints for the neighbour that the newest chapter doesn't have.
_NOWHERE = lazy_pattern(
    r"(?:[/=]|chapter-)(?:null|undefined|NaN|None|false)(?:\.html)?$|\?\w+=$|/coming[-_]?soon[./a-z]{0,5}$|/lastchapter\.php"
)
_SWITCHED_OFF = lazy_pattern(r"(?:^|[\s_-])(?:disabled?|inactive|void)(?:\s|$)")
_WIDGET = lazy_pattern(r"calendar|carousel|slider")
_COMMENT_PAGE = lazy_pattern(r"comment-page|[?&](?:cpage|comments?|reviews?|comment_page)=|#comments?\b")


@dataclass(frozen=True, slots=True)
class Control:
    url: str | None
    """None if it is switched off, or only a script knows."""
    role: Role
    node: LexborNode | None = None
    is_in_widget: bool = False
    """It is among the comments, or in a calendar or a slide show."""
    is_hidden: bool = False
    title: str = ""
    """What it calls its target, if it has no element to say so."""


@dataclass(slots=True)
class Navigation:
    next: str | None = None
    next_fragment: str = ""
    previous: str | None = None
    first: str | None = None
    last: str | None = None
    forwards_to: str | None = None
    next_is_part: bool = False
    previous_is_part: bool = False
    by_date: bool = False
    says_chapter: bool = False
    is_plain: bool = False
    """Both neighbours are labelled so plainly that the chapter's title could not change them."""
    contents: list[str] = field(default_factory=list)
    controls: list[Control] = field(default_factory=list)
    """Those that stand outside comments and widgets, strongest first."""
    hinted: list[Control] = field(default_factory=list)
    """Further candidates for the neighbours, which are no sure controls."""
    reasons: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)


def find_controls(document: Document) -> list[Control]:
    """The page's controls, strongest first."""
    return sorted(_controls(document), key=lambda control: -control.role.strength)


def target_of(document: Document, node: LexborNode) -> str | None:
    """Where a link or button leads, without running its script."""
    attributes = node.attributes
    reference = (attributes.get("href") or "").strip()
    if not reference or (reference.startswith(("#", "javascript:")) and not route_of(reference)):
        code = ";".join(attributes.get(name) or "" for name in HANDLERS)
        stated = next((value for value in map(attributes.get, _TARGETS) if value and re.search(r"[/.?]", value)), None)
        reference = stated or addresses.scripted_target(f"{code};{reference}") or ""
    if not reference and node.tag in ("button", "input") and (form := node.parent) and form.tag == "form":
        reference = _form_address(form)
    return document.link(reference)


def _form_address(form: LexborNode) -> str:
    """Where a form leads that asks the reader nothing."""
    if (form.attributes.get("method") or "get").lower() != "get" or form.css_first(
        "input[name]:not([type=hidden]),select"
    ):
        return ""
    fields = [(node.attributes["name"] or "", node.attributes.get("value") or "") for node in form.css("input[name]")]
    action = form.attributes.get("action") or ""
    return f"{action.partition('?')[0]}?{urlencode(fields)}" if fields else action


def fragment_of(link: LexborNode) -> str:
    address, _, fragment = (link.attributes.get("href") or "").strip().partition("#")
    return f"#{tidy(fragment)}" if address and fragment and not route_of(f"#{fragment}") else ""


def is_disabled(attributes: dict[str, str | None]) -> bool:
    is_marked = "disabled" in attributes or attributes.get("aria-disabled") == "true"
    return is_marked or _SWITCHED_OFF.search(attributes.get("class") or "") is not None


def control_at(document: Document, node: LexborNode, role: Role) -> Control | None:
    """The element as a control, with what surrounds it. None if it leads to a file or to more comments."""
    url, attributes = target_of(document, node), node.attributes
    if _COMMENT_PAGE.search(attributes.get("href") or "") or (url and addresses.is_file(url)):
        return None
    if url is None and (role.direction == "number" or (node.parent is not None and node.parent.tag == "a")):
        return None
    if url and role.direction in ("next", "previous") and _leads_nowhere(url, node):
        url = None
    is_in_widget = any(map(_is_widget, ancestors(node, 5))) and not addresses.post_in(fragment_of(node))
    return Control(url, role, node, is_in_widget, hides_itself(attributes))


def beside_this_page(document: Document, listing: Listing | None, clue: str, evidence: str) -> Iterator[Control]:
    """The chapters that a list has before and after this page."""
    links = listing.links if listing else ()
    place = next((index for index, link in enumerate(links) if document.is_here(link.url)), None)
    if place is not None and place > 0:
        yield Control(links[place - 1].url, Role("previous", clue, "", evidence))
    if place is not None and place + 1 < len(links):
        yield Control(links[place + 1].url, Role("next", clue, "", evidence))


def _leads_nowhere(url: str, node: LexborNode) -> bool:
    """Whether the link is disabled, a placeholder, or marked as the current page, as it may be on a front page."""
    attributes, item = node.attributes, node.parent
    if is_disabled(attributes) or _NOWHERE.search(url) or " current" in f" {attributes.get('class')}":
        return True
    return item is not None and item.tag == "li" and is_disabled(item.attributes)


def _is_widget(node: LexborNode) -> bool:
    attributes = node.attributes
    if not attributes or node.tag == "body":
        return False
    if roles.hints_of(node.tag or "", attributes) & roles.COMMENTS and node.css_first("h1") is None:
        return True
    return _WIDGET.search(f"{attributes.get('class')} {attributes.get('id')}") is not None


def _controls(document: Document) -> Iterator[Control]:
    known = set()
    for node in document.body.css(_CONTROLS):
        role = role_of(node)
        if role is not None and role.unit != "other" and (control := control_at(document, node, role)):
            known.add(role.direction if role.strength > 5 and not control.is_in_widget else None)
            yield control
    if not {"next", "previous"} <= known:
        yield from _wrapped(document)
    for attributes in document.head_links:
        if direction := RELS.get(rel := (attributes.get("rel") or "").lower()):
            role = Role(direction, "link_in_head", "", f"<link rel={rel}>")
            yield Control(document.link(attributes.get("href")), role, title=tidy(attributes.get("title")))


def _wrapped(document: Document) -> Iterator[Control]:
    """The links that are named by an element around them, which has no other."""
    for node in {node.mem_id: node for node in document.body.css(_WRAPPED)[:200]}.values():
        own = role_of(node)
        for wrapper in ancestors(node, 3) if own is None or (own.strength < 5 and own.unit != "other") else ():
            role = role_of_names(roles.names_of(wrapper))
            if role and role.clue == "name":
                is_alone = len({link.attributes.get("href") for link in wrapper.css("a")[:5]}) == 1
                if is_alone and (control := control_at(document, node, role)):
                    yield control
                break
