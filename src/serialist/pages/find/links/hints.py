"""Candidates for a neighbour that no control plainly leads to: captions, places in a bar, drop-downs and numbers."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from selectolax.lexbor import LexborNode

from serialist.model.patterns import lazy_pattern
from serialist.model.urls import stem_of
from serialist.pages.find.dropdowns import find_dropdown
from serialist.pages.find.links.bars import bar_controls
from serialist.pages.find.links.controls import Control, beside_this_page, control_at, target_of
from serialist.pages.find.links.labels import Direction, leaning_of
from serialist.pages.find.links.roles import Role, read_label, role_of
from serialist.pages.find.steps import CHAPTER_IN_ADDRESS, address_step, counted, title_step
from serialist.pages.parse.document import Document, ancestors
from serialist.pages.parse.text import text_of, tidy
from serialist.pages.words import link_words

_ADDRESS_WORD = lazy_pattern(r"[a-z]{4,}")
_MOST_LINKS = 300


def hinted_controls(document: Document, controls: list[Control]) -> Iterator[Control]:
    """What the page's layout suggests, whatever the chapter's title."""
    yield from beside_this_page(document, find_dropdown(document), "dropdown", "the drop-down of chapters")
    yield from _from_pager(document, controls)
    marked = [control.node for control in controls if control.node is not None and control.role.direction != "number"]
    wordless = []
    for node in _loose_links(document):
        own, label = role_of(node), text_of(node)
        role = _captioned(node, own) or (_leaning(node, label) if own is None else None)
        if role and role.unit != "other" and (control := control_at(document, node, role)):
            yield control
        wordless += [] if label or own or "//" in (node.attributes.get("href") or "") else [node]
    yield from bar_controls(document, marked[:10] + wordless[:5] + wordless[5:][-5:])


def numbered_controls(document: Document, title: str) -> Iterator[Control]:
    """The links whose title or address is this page's with the number one up or down, and pictures that are links."""
    if listed := list(_from_list(document, title)):
        yield from listed
        return
    near = ",".join(f'[href*="{number + step}"]' for number in counted(document.url)[1][-2:] for step in (-1, 1))
    addressed = document.body.css(f":is(a,area):is({near})")[:_MOST_LINKS] if near else []
    for node in {node.mem_id: node for node in (*_loose_links(document), *addressed)}.values():
        step = _step_to(document, title, node)
        own = role_of(node) if step else None
        if own is not None and (own.unit == "other" or (own.direction in ("next", "previous") and own.strength >= 6)):
            continue
        is_picture = step > 0 and own is None and node.css_first("img") is not None and not text_of(node)
        is_for_another_work = bool(step) and (caption := _captioned(node, own)) is not None and caption.unit == "other"
        if (abs(step) == 1 or is_picture) and not is_for_another_work:
            clue = "picture_link" if is_picture else "plain_link"
            role = Role("next" if step > 0 else "previous", clue, "", "its chapter number")
            if control := control_at(document, node, role):
                yield control


def _loose_links(document: Document) -> list[LexborNode]:
    """The page's links that are neither far down a list nor in a comment."""
    links = document.body.css(":is(a[href],area[href],button[onclick]):not(li+li+li+li+li+li>a,.comment a)")
    return links if len(links) <= 2 * _MOST_LINKS else links[:_MOST_LINKS] + links[-_MOST_LINKS:]


def _from_list(document: Document, title: str) -> Iterator[Control]:
    """The links on either side of this page's own in a list of chapters, if their numbers tell which way it runs."""
    name = re.findall(r"[A-Za-z0-9_-]+", stem_of(document.url).rpartition("/")[2])
    named = document.body.css(f'a[href*="{name[-1]}"],a[href="./"],a[href="."]' if name else "a[href]")[:_MOST_LINKS]
    own = (node for node in named if (node.attributes.get("href") or "#")[0] != "#" and _is_here(document, node))
    for link in islice(own, 4):
        holder = next((outer for outer in ancestors(link, 4) if len(outer.css("a[href]")) > 3), None)
        rows = (
            [node for node in holder.css("a[href]")[:5000] if role_of(node) is None]
            if holder and holder.tag != "body"
            else []
        )
        place = next((index for index, node in enumerate(rows) if node.mem_id == link.mem_id), None)
        if place is None:
            continue
        sides = [
            next((node for node in run[:30] if not _is_here(document, node)), None)
            for run in (rows[:place][::-1], rows[place + 1 :])
        ]
        steps = [_step_to(document, text_of(link) or title, node) if node else 0 for node in sides]
        if 1 not in map(abs, steps) or steps[0] * steps[1] > 0:
            continue
        directions: tuple[Direction, ...] = ("previous", "next") if steps[1] > steps[0] else ("next", "previous")
        for direction, node in zip(directions, sides, strict=True):
            role = Role(direction, "place_in_list", "", "its place in a list of chapters")
            if node and (control := control_at(document, node, role)):
                yield control
        return


def _is_here(document: Document, link: LexborNode) -> bool:
    return document.is_here(document.link(link.attributes.get("href")) or document.url)


def _step_to(document: Document, title: str, link: LexborNode) -> int:
    label = text_of(link)
    step = title_step(title, label, document.title) if 0 < len(label) < 150 else 0
    if abs(step) != 1 and _may_count(document, link) and (url := target_of(document, link)):
        return address_step(document.url, url) or step
    return step


def _may_count(document: Document, link: LexborNode) -> bool:
    """Whether its address has a number, and no word that this page's lacks. This spares most links a closer look."""
    reference = (link.attributes.get("href") or "").partition("#")[0].partition("?")[0].split("//")[-1]
    if CHAPTER_IN_ADDRESS.search(reference):
        return True
    words = _ADDRESS_WORD.findall(reference.partition("/")[2] or reference)
    return bool(counted(document.url)[1]) and all(word in document.url or word in ("html", "index") for word in words)


def _from_pager(document: Document, controls: list[Control]) -> Iterator[Control]:
    """The controls on either side of this page's number in a pager: the one that leads here, or is no link."""
    pager = {
        int(control.role.evidence): control
        for control in controls
        if control.role.direction == "number" and control.url and not control.is_in_widget
    }
    if len(pager) < 2:
        return
    here = [number for number, control in pager.items() if document.is_here(control.url or "")]
    gaps = [number + 1 for number in pager if number + 1 not in pager and number + 2 in pager]
    own = here or gaps or ([1] if min(pager) == 2 else [])
    sides: tuple[tuple[Direction, int], ...] = (("previous", -1), ("next", 1))
    for direction, step in sides if len(own) == 1 else ():
        if control := pager.get(own[0] + step):
            yield replace(control, role=Role(direction, "place_in_pager", "", "its place in a row of numbers"))


def _captioned(link: LexborNode, own: Role | None) -> Role | None:
    """What the words just before a link say that it is: "Next:", or "Next chapter" above its title."""
    for node in (link, link.parent):
        before = node.prev if node is not None else None
        while before is not None and (before.tag == "br" or (before.is_text_node and not before.text().strip())):
            before = before.prev
        if before is None:
            continue
        if before.tag not in ("-text", "b", "strong", "span", "small", "div", "p", "h3", "h4", "h5", "h6"):
            return None
        label = before.text().strip()
        if before.is_text_node and len(label) < 60 and link_words.CONTINUES.search(label.lower()):
            return Role("next", "label_urges_on", "", f"the words {label!r}")
        role = read_label(tidy(label)) if len(label) < 60 else None
        if role is None or role.strength < 8 or (before.is_element_node and before.css_first("a,button") is not None):
            return None
        # Beside a link with a label of its own, such words are a link that is switched off.
        is_pair = before.is_element_node and before.parent is not None and len(before.parent.css("a")) == 1
        return replace(role, clue="caption") if label.endswith((":", "：")) or (is_pair and own is None) else None
    return None


def _leaning(link: LexborNode, label: str) -> Role | None:
    """Reads the label with any arrow that is printed just outside the link."""
    if not 0 < len(label) < 120:
        return None
    before, after = (
        (node.text_content or "").strip(" \n\t\xa0|") if node is not None else "" for node in (link.prev, link.next)
    )
    before = before if before in link_words.PREVIOUS_ARROWS or before == "<<" else ""
    is_last = link.next is None or link.next.next is None
    after = after if is_last and (after in link_words.NEXT_ARROWS or after == ">>") else ""
    meaning = leaning_of(f"{before}{label}{after}")
    return Role(meaning.direction, meaning.clue, "", f"its label {label[:40]!r}") if meaning else None
