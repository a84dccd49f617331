"""Finds the links to the next and previous chapter and to the contents."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from serialist.model.doubts import Doubt
from serialist.model.urls import page_key
from serialist.pages.find.link_roles import Direction, Role, read_label, role_of, role_of_caption, role_of_names
from serialist.pages.parse import addresses, roles
from serialist.pages.parse.document import Document, ancestors
from serialist.pages.parse.json_data import embedded_contents
from serialist.pages.parse.styles import hides_itself
from serialist.pages.parse.text import tidy, tokens

_CONTROLS = "a,button,input,[onclick],[data-href],area"
_WRAPPED = "[class*=next i]>a,[class*=prev i]>a,[id*=next i]>a,[id*=prev i]>a"
_HANDLERS = ("onclick", "@click", "x-on:click")
_TARGETS = ("data-href", "data-url", "data-link", "formaction")
# What a template prints for the neighbour that the newest chapter doesn't have.
_NOWHERE = re.compile(r"(?:[/=]|chapter-)(?:null|undefined|NaN)(?:\.html)?$|/lastchapter\.php")
_DATED = re.compile(r"/(?:19|20)\d\d/[01]\d/")
_WIDGET = re.compile(r"calendar|carousel|slider")
_COMMENT_PAGE = re.compile(r"comment-page|[?&](?:cpage|comments?|reviews?|comment_page)=|#comments?\b")
_VARIABLES = {
    direction: re.compile(
        rf"""\b(?:url_?)?{name}(?:_?(?:page|chapter|chap))?(?:_?(?:url|link|href))?["']?\s*[:=]\s*["']([^"'\s]*[/.][^"'\s]*)["']""",
        re.IGNORECASE,
    )
    for direction, name in (("next", "next"), ("previous", "prev(?:ious|iew)?"), ("contents", "(?:index|catalog|toc)"))
}
_PART_COUNT = re.compile(r"[(（]\s*\d+\s*/\s*\d+\s*[)）]|page \d+ of \d+|第\s*\d+\s*[页頁]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Control:
    url: str | None
    role: Role
    node: LexborNode | None = None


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
    contents: list[str] = field(default_factory=list)
    controls: list[Control] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)


def find_navigation(document: Document) -> Navigation:
    controls = sorted(_controls(document), key=lambda control: -control.role.strength)
    found = Navigation(controls=controls)
    found.contents = _contents(document, controls)
    found.first = next(
        (c.url for c in controls if c.role.direction == "first" and c.url and c.role.unit != "other"), None
    )
    ends = {page_key(c.url) for c in controls if c.url and c.role.direction == "contents" and c.role.strength >= 8}
    forward, found.next_is_part = _choose(document, "next", controls, ends, found.reasons)
    backward, found.previous_is_part = _choose(document, "previous", controls, ends, found.reasons)
    found.next, found.previous = (control.url if control else None for control in (forward, backward))
    found.next_fragment = fragment_of(forward.node) if forward and forward.node else ""
    found.by_date = any(control and _is_by_date(document, control) for control in (forward, backward))
    return found


def target_of(document: Document, node: LexborNode) -> str | None:
    """Where a link or button leads, without running its script."""
    attributes = node.attributes
    reference = (attributes.get("href") or "").strip()
    if not reference or reference.startswith(("#", "javascript:")):
        code = ";".join(attributes.get(name) or "" for name in _HANDLERS)
        stated = next(filter(None, map(attributes.get, _TARGETS)), None)
        reference = stated or addresses.scripted_target(f"{code};{reference}") or ""
    if (
        not reference
        and node.tag in ("button", "input")
        and (form := node.parent)
        and form.tag == "form"
        and not form.css_first("input[name],select")
    ):
        reference = (
            form.attributes.get("action") or "" if (form.attributes.get("method") or "get").lower() == "get" else ""
        )
    return document.link(reference)


def fragment_of(link: LexborNode) -> str:
    address, _, fragment = (link.attributes.get("href") or "").strip().partition("#")
    return f"#{tidy(fragment)}" if address and fragment else ""


def _controls(document: Document) -> Iterator[Control]:
    known = set()
    for node in document.body.css(_CONTROLS):
        role = role_of(node)
        if role is not None and role.unit != "other" and (control := _in_context(document, node, role)):
            known.add(role.direction if control.role.strength > 5 else None)
            yield control
    for node in document.body.css(_WRAPPED) if not {"next", "previous"} <= known else ():
        own, wrapper = role_of(node), node.parent or node
        role = role_of_names(roles.names_of(wrapper)) if own is None or own.strength < 5 else None
        if role and role.strength and len(wrapper.css("a")) == 1 and (control := _in_context(document, node, role)):
            yield control
    for attributes in document.head_links:
        rel = (attributes.get("rel") or "").lower()
        if rel in ("next", "prev", "previous", "contents", "toc", "up", "first", "home", "start", "top"):
            named = read_label("contents" if rel == "toc" else rel)
            url = document.link(attributes.get("href"))
            yield Control(url, Role(named.direction if named else "up", 6, "", f"<link rel={rel}>"))


def _in_context(document: Document, node: LexborNode, role: Role) -> Control | None:
    url = target_of(document, node)
    if role.direction == "number":
        return Control(url, role, node) if url else None
    attributes = node.attributes
    if _COMMENT_PAGE.search(attributes.get("href") or "") or (url and addresses.is_file(url)):
        return None
    if url and role.direction in ("next", "previous") and _is_dead(url, attributes):
        url = None
    strength = role.strength
    is_post = addresses.post_in(fragment_of(node))
    for outer in ancestors(node, 0 if is_post else 5):
        outer_attributes = outer.attributes
        if not outer_attributes or outer.tag == "body":
            continue
        if roles.hints_of(outer.tag or "", outer_attributes) & roles.COMMENTS and len(outer.css("h1")) == 0:
            strength -= 6
            break
        if _WIDGET.search(f"{outer_attributes.get('class')} {outer_attributes.get('id')}"):
            strength -= 6
            break
    if url and not document.is_on_site(url):
        strength -= 4
    if hides_itself(attributes):
        strength -= 3
    return Control(url, Role(role.direction, strength, role.unit, role.evidence), node) if strength >= 3 else None


def _is_dead(url: str, attributes: dict[str, str | None]) -> bool:
    is_disabled = attributes.get("aria-disabled") == "true" or "disabled" in (attributes.get("class") or "").split()
    return is_disabled or _NOWHERE.search(url) is not None


def _choose(
    document: Document, direction: Direction, controls: list[Control], ends: set[str], reasons: list[str]
) -> tuple[Control | None, bool]:
    candidates = [control for control in controls if control.role.direction == direction]
    if not any(control.url for control in candidates):
        candidates = list(_from_elsewhere(document, direction, controls)) or candidates
    step = 1 if direction == "next" else -1
    has_chapter_link = any(control.role.unit == "chapter" and control.url for control in candidates)
    for control in candidates + [control for control in controls if control.role.direction == "number"]:
        if control.url and _is_part(document, control, step, has_chapter_link):
            reasons.append(f"The {direction} link is another page of this chapter: {control.url}")
            return control, True
    usable = [control for control in candidates if control.url and not document.is_here(control.url)]
    if not usable:
        reasons.append(f"No link leads to a {direction} chapter.")
        return None, False
    best = usable[0]
    url = best.url or ""
    is_switched_off = candidates[0].role.strength >= 8 and best.role.strength <= 4
    leads_out = addresses.is_home(url) or (direction == "next" and addresses.is_above(url, document.url))
    if is_switched_off or leads_out or page_key(url) in ends:
        reasons.append(
            f"The {direction} link leads nowhere, to the contents or to the home page, so there is no such chapter."
        )
        return None, False
    reasons.append(f"The {direction} link was known by {best.role.evidence}.")
    return best, False


def _from_elsewhere(document: Document, direction: Direction, controls: list[Control]) -> Iterator[Control]:
    # Where nothing says "first" or "previous", "last chapter" means the one before.
    if direction == "previous" and not any(control.role.direction in ("first", "previous") for control in controls):
        yield from (control for control in controls if control.role.direction == "last" and control.url)
    for node in document.body.css("a[href]")[:600]:
        role = role_of_caption(node)
        if (
            role
            and role.direction == direction
            and role.unit != "other"
            and (control := _in_context(document, node, role))
        ):
            yield control
    yield from _from_scripts(document, direction)


def _from_scripts(document: Document, direction: Direction) -> Iterator[Control]:
    for code in document.code:
        for match in _VARIABLES[direction].finditer(code[:20_000]):
            url = document.link(match[1].replace("\\/", "/"))
            if (
                url
                and document.is_on_site(url)
                and not addresses.is_file(url)
                and re.search(r"/|\.s?html?|\.php", match[1])
            ):
                yield Control(url, Role(direction, 5, "", "a variable in the page's script"))
                return


def _is_part(document: Document, control: Control, step: int, has_chapter_link: bool) -> bool:
    pages = addresses.page_step(document.url, control.url or "")
    if pages is None or pages[2] - pages[1] != step:
        return False
    mark, unit = pages[0], control.role.unit
    stem = min(addresses.stem_of(document.url), addresses.stem_of(control.url or ""), key=len)
    paged = addresses.paging(control.url or "")
    is_suffix = 1 in pages[1:] and (addresses.paging(document.url) or ("",))[0] != (paged or ("",))[0]
    if not is_suffix and paged:
        stem = paged[0]
    names_chapter = bool(re.search(r"\d$", stem)) and "/" in stem
    if control.role.direction == "number" and control.role.evidence != str(pages[2]):
        return False
    if (
        mark == "_"
        and names_chapter
        and (is_suffix or (re.search(r"/\d+$", stem) and pages[2] < 10 and unit != "chapter"))
    ):
        return True
    if unit == "chapter":
        return False
    if is_suffix:
        return unit == "page" or names_chapter or has_chapter_link
    if _PART_COUNT.search(document.title):
        return True
    is_numbered_chapter = names_chapter and (len(mark) > 1 or bool(re.search(r"[a-z][_-]?\d+$", stem)))
    return (
        unit == "page"
        and mark != "?p="
        and (is_numbered_chapter or (has_chapter_link and control.role.direction != "number"))
    )


def _is_by_date(document: Document, control: Control) -> bool:
    if control.role.unit in ("post", "chapter", "page"):
        return control.role.unit == "post"
    around = " ".join(roles.names_of(outer) for outer in ancestors(control.node, 3)) if control.node else ""
    is_blog = (
        "single-post" in roles.names_of(document.body) or "wordpress" in document.meta.get("generator", "").lower()
    )
    is_themed = control.node is None or bool(control.node.attributes.get("rel"))
    # With dated addresses, a link that is labelled by a post's title and not by "Next" is the blog's own.
    is_titled = control.role.evidence.startswith(("rel=", "<link"))
    is_blog = is_blog or (is_titled and all(_DATED.search(url or "") for url in (document.url, control.url)))
    return bool(re.search(r"post-?nav|blog-pager", around)) or (is_blog and is_themed)


def _contents(document: Document, controls: list[Control]) -> list[str]:
    links = [c for c in controls if c.role.direction in ("contents", "up") and c.url and document.is_on_site(c.url)]
    if len(links) > 1:
        # A site with several works has a contents link for each, and this page's title says which is meant.
        title = set(tokens(document.title))
        # In a manual, which has an "Up" link, the index is the alphabetical one.
        is_manual = any(c.role.direction == "up" and re.search(r"\bup\b", c.role.evidence) for c in links)
        links.sort(
            key=lambda c: (
                is_manual and c.role.evidence.lower() == "its label 'index'" and not addresses.is_index(c.url or ""),
                c.role.direction == "up",
                c.role.strength < 8,
                -len(title.intersection(tokens(tidy(c.node.text()) if c.node else ""))),
            )
        )
    return list(dict.fromkeys(c.url for c in links if c.url and not document.is_here(c.url)))


def likely_contents(document: Document, found: Navigation) -> list[str]:
    """The links that say "contents", then the pages above this one that it links to."""
    crumbs = [
        url
        for node in document.body.css("[class*=crumb i] a,[id*=crumb i] a,[aria-label*=crumb i] a")
        if (url := target_of(document, node))
    ]
    links = {url for node in document.body.css("a[href]")[:500] if (url := document.link(node.attributes.get("href")))}
    above = sorted(
        (
            url
            for url in links
            if addresses.is_above(url, document.url)
            or addresses.stem_of(document.url).startswith(addresses.stem_of(url) + "-")
        ),
        key=lambda url: (-len(url), url),
    )
    scripted = [control.url for control in _from_scripts(document, "contents") if control.url]
    guesses = [
        url
        for url in (*scripted, *embedded_contents(document), *above[:1], *crumbs[::-1][:2], *above[1:2])
        if document.is_on_site(url) and not addresses.is_home(url)
    ]
    unique = {page_key(url): url for url in reversed([*found.contents, *guesses])}
    ordered = dict.fromkeys(unique[page_key(url)] for url in (*found.contents, *guesses))
    return [url for url in ordered if not document.is_here(url) and (url != found.next or url in found.contents)][:5]
