"""Chooses the next and the previous chapter among the targets of a page's controls."""

import re
from collections import Counter, defaultdict

from msgspec import Struct

from serialist.model.choice import Choice, Features, choose
from serialist.model.labels.chapters import chapter_number, names_chapter
from serialist.model.patterns import lazy_pattern
from serialist.model.urls import is_folder_of, is_home, page_key, stem_of
from serialist.pages.find.dates import date_in_address
from serialist.pages.find.links.controls import Control
from serialist.pages.find.links.labels import Direction
from serialist.pages.find.links.roles import read_label
from serialist.pages.find.links.script_links import is_scripted
from serialist.pages.find.steps import address_step, counted, date_step, title_step
from serialist.pages.parse import addresses, roles
from serialist.pages.parse.document import Document, ancestors
from serialist.pages.parse.text import text_of, tidy
from serialist.pages.weights.links import ORDER_WEIGHTS, WEIGHTS
from serialist.pages.words import link_words

_ARROWS = ("arrow", "double_arrow", "arrow_icon", "arrow_beside_words", "arrow_beside_number")
_PAIRED = ("arrow_beside_words", "flanks_contents_link", "place_in_marked_bar")
_SURE = 5
_POST_BAR = lazy_pattern(r"(?:post|article|entry)[-_]?(?:nav|pag)|nav[-_]?post|blog-pager|paginav")
_COUNTS_PAGES = lazy_pattern(
    r"(?:ch(?:ap[a-z]{0,4})?|cap[a-z]{0,5}|ep(?:isode)?|page|part|comic|strip)s?[-_/=]?\d{1,4}\D{0,6}$"
)
_LATER_PAGE = lazy_pattern(r"/page/?\d|[?&]\w*paged?=\d")
_CHRONOLOGICAL = lazy_pattern(r"newer|older", re.IGNORECASE)


class Surroundings(Struct, frozen=True):
    """What the candidates of one page are judged against."""

    document: Document
    title: str
    controls: list[Control]
    """Strongest first."""

    def keys(self, *directions: Direction, least: float = 0) -> set[str]:
        return {
            page_key(control.url)
            for control in self.controls
            if control.url and control.role.direction in directions and control.role.strength >= least
        }


def choose_neighbour(context: Surroundings, direction: Direction) -> Choice[Control]:
    """Chooses the next or previous chapter among the distinct targets, and returns its strongest control."""
    pooled: dict[str, list[Control]] = {}
    is_off = False
    for control in context.controls:
        if control.role.direction != direction:
            continue
        if control.url and not context.document.is_here(control.url):
            pooled.setdefault(page_key(control.url) + _post_of(control), []).append(control)
        elif control.role.strength >= 8 and not (control.is_in_widget or is_scripted(control)):
            is_off = True
    if len(pooled) == 1 and _is_beyond_doubt(context, direction, only := next(iter(pooled.values()))[0]):
        return Choice(only, 1.0)
    clues = Counter(controls[0].role.clue for controls in pooled.values())
    candidates: list[tuple[Control | None, Features]] = []
    for controls in list(pooled.values())[:40]:
        best = next((control for control in controls if not (control.is_in_widget or control.is_hidden)), controls[0])
        features = _of_controls(best, controls) | _of_target(context, direction, best, controls)
        features["has_opposite"] = best.role.clue in _PAIRED and _has_opposite(context, best)
        features["one_of_many"] = (
            clues[best.role.clue] > (2 if best.role.strength >= 3 else 1) and best.role.strength < 8
        )
        is_off = is_off or (bool(features["leads_out"]) and best.role.strength >= 8)
        candidates.append((best, features))
    # A label that leads somewhere outweighs another that doesn't.
    is_off = is_off and not any(c and c.role.strength >= 8 and not found["leads_out"] for c, found in candidates)
    return choose([(None, {"none": 1, "switched_off": is_off}), *candidates], WEIGHTS)


def _is_beyond_doubt(context: Surroundings, direction: Direction, only: Control) -> bool:
    """Whether it has a plain clue and an address beside this page's. Most do, and then need no weighing."""
    key, document = page_key(only.url or ""), context.document
    if only.role.strength < 7 or only.is_in_widget or only.is_hidden or "/" not in key or "/" not in document.key:
        return False
    step = address_step(document.url, only.url or "") * (1 if direction == "next" else -1)
    is_beside = step > 0 or (step == 0 and key.rpartition("/")[0] == document.key.rpartition("/")[0])
    is_story = only.role.is_bare or not _is_site_page(only.url or "")
    return is_beside and is_story and key not in context.keys("contents", least=8)


def _has_opposite(context: Surroundings, control: Control) -> bool:
    """Whether a control of its kind leads the other way, to a page beside this one."""
    folder = context.document.key.rpartition("/")[0]
    kinds = _ARROWS if control.role.clue in _ARROWS else (control.role.clue,)
    others = (c for c in context.controls[:200] if c.role.clue in kinds and c.role.direction != control.role.direction)
    return any(c.url and page_key(c.url).rpartition("/")[0] == folder and not _is_site_page(c.url) for c in others)


def _post_of(control: Control) -> str:
    reference = control.node.attributes.get("href") if control.node is not None else None
    return addresses.post_in(f"#{reference.partition('#')[2]}") if reference and "#" in reference else ""


def _of_controls(best: Control, controls: list[Control]) -> dict[str, float]:
    others = {control.role.clue for control in controls if control.role.strength >= 2} - {best.role.clue}
    return {
        best.role.clue: 1,
        "only_described": best.role.is_described,
        "agreeing_clues": min(2, best.role.agreeing + len(others)),
        "above_and_below": sum(control.role == best.role for control in controls) > 1,
        "in_comments_or_widget": best.is_in_widget,
        "hidden": best.is_hidden,
        "in_side_panel": best.role.strength < 3
        and best.role.clue != "place_in_list"
        and all(map(_is_aside, controls[:4])),
    }


def _of_target(context: Surroundings, direction: Direction, best: Control, controls: list[Control]) -> dict[str, float]:
    document, url, sign = context.document, best.url or "", 1 if direction == "next" else -1
    here, key = document.url, page_key(url)
    by_title = sign * next((step for control in controls[:4] if (step := _title_step(context, control))), 0)
    by_address = sign * address_step(here, url)
    (pattern, numbers), (own_pattern, own_numbers) = counted(url), counted(here)
    is_back = best.role.evidence.lower().rstrip("'").endswith(("back", "назад", "zurück"))
    is_above = is_folder_of(url, here) and (direction == "next" or is_back or best.role.strength < _SURE)
    return {
        "title_is_adjacent": by_title == 1,
        "title_names_chapter": best.role.strength < 3 and best.node is not None and names_chapter(text_of(best.node)),
        "title_is_elsewhere": by_title < 0 or (by_title > 1 and best.role.clue == "plain_link"),
        "address_is_adjacent": by_address == 1,
        "goes_the_other_way": best.role.strength < 3 and min(by_address, by_title) < 0,
        "address_counts_chapters": by_address == 1 and _counts_chapters(context, best),
        "address_goes_this_way": by_address > 1 and best.role.strength < 3 and best.role.clue != "picture_link",
        "address_has_same_pattern": pattern == own_pattern,
        "address_in_same_folder": key.rpartition("/")[0] == document.key.rpartition("/")[0],
        "address_at_other_depth": best.role.strength < 3 and key.count("/") != document.key.count("/"),
        "address_starts_over": direction == "next"
        and by_address < -1
        and numbers[:-1] == own_numbers[:-1]
        and numbers[-1] < 2,
        "off_site": not document.is_on_site(url),
        "is_site_page": best.role.strength < 8 and (_is_site_page(url) or addresses.is_service(url, here)),
        "is_an_end": best.role.strength < _SURE and key in context.keys("first", "last"),
        "pages_the_front_page": is_home(here) and bool(_LATER_PAGE.search(url) and context.keys("previous") - {key}),
        "leads_out": is_home(url) or is_above or key in context.keys("contents", least=8),
    }


def _counts_chapters(context: Surroundings, control: Control) -> bool:
    """Whether the number in this page's address is its place in the work, and not the id of one work among others."""
    url = context.document.url
    own, numbers = chapter_number(context.title), counted(url)[1]
    if (own and own[-1] in numbers[-2:]) or _COUNTS_PAGES.search(url):
        return True
    is_titled = control.role.clue == "plain_link" and control.node is not None and " " in text_of(control.node)
    is_paired = any(
        c.url
        and c.role.direction != control.role.direction
        and c.role.strength >= 3
        and abs(address_step(url, c.url)) == 1
        for c in context.controls[:20]
    )
    return is_paired or (numbers[-1] < 500 and not (is_titled or date_in_address(url)))


def _is_site_page(url: str) -> bool:
    return link_words.SITE_PAGE.fullmatch(stem_of(url).rpartition("/")[2].lower()) is not None


def _is_aside(control: Control) -> bool:
    around = ancestors(control.node, 4) if control.node is not None else ()
    return any(
        roles.hints_of(outer.tag or "", outer.attributes) & roles.FURNITURE
        for outer in around
        if outer.tag not in ("body", "html", "footer")
    )


def _title_step(context: Surroundings, control: Control) -> int:
    """How the title that the control gives for its target lies from this page's."""
    texts = [control.title]
    if (node := control.node) is not None and context.title:
        texts.append(tidy(node.attributes.get("title")))
        if not control.role.is_bare:
            texts += [text for part in node.traverse(include_text=True) if len(text := tidy(part.text_content)) > 1][:3]
    titles = (_without_direction(text) for text in texts if 0 < len(text) < 200)
    page_title = context.document.title
    steps = (
        title_step(own, title, page_title) for title in titles for own in dict.fromkeys((context.title, page_title))
    )
    return next(filter(None, steps), 0)


def _without_direction(label: str) -> str:
    opening, _, rest = label.replace("：", ":").partition(":")
    role = read_label(opening)
    label = rest if rest and role and role.strength >= 8 and not names_chapter(opening) else label
    return label.strip(f" {link_words.NEXT_ARROWS}{link_words.PREVIOUS_ARROWS}")


def is_reversed(context: Surroundings, forward: Control | None, backward: Control | None) -> bool:
    """Whether what the page calls "next" is the earlier chapter."""
    kept, turned = defaultdict(float, as_labelled=1.0), defaultdict[str, float](float)
    document = context.document
    for control, sign in ((forward, 1), (backward, -1)):
        if control is None or control.url is None:
            continue
        same = [other for other in context.controls if other.url == control.url][:4]
        steps = {
            "titles": next((step for other in same if (step := _title_step(context, other))), 0),
            "dates": date_step(document.url, control.url),
            "addresses": 0 if date_in_address(document.url) else address_step(document.url, control.url),
        }
        for name, step in steps.items():
            kept[f"{name}_agree"] += step * sign > 0
            turned[f"{name}_disagree"] += 1 / step**2 if step * sign < 0 else 0
        role = control.role
        kept["label_says_chapter"] += role.unit == "chapter" or role.clue in ("dropdown", "place_in_pager")
        kept["label_is_bare"] += role.is_bare and role.unit != "post"
        turned["arrows_in_right_to_left_page"] += role.clue in _ARROWS and _points_against_reading(document, control)
    return bool(choose([(False, kept), (True, turned)], ORDER_WEIGHTS).value)


def _points_against_reading(document: Document, control: Control) -> bool:
    """Whether a drawn arrow means its opposite, as in a right-to-left page. A sign such as "»" keeps its sense."""
    is_mirrored = any(sign in control.role.evidence for sign in "<>‹›«»")
    return not is_mirrored and document.tree.css_first("html[dir=rtl i],body[dir=rtl i]") is not None


def is_by_date(document: Document, control: Control) -> bool:
    """Whether it is a blog theme's link to a neighbouring post."""
    if _CHRONOLOGICAL.search(control.role.evidence):
        return True
    if control.role.unit in ("post", "chapter", "page"):
        return control.role.unit == "post"
    if control.role.strength < 3:
        return False
    around = " ".join(roles.names_of(outer) for outer in ancestors(control.node, 3)) if control.node else ""
    is_wordpress = "wordpress" in document.meta.get("generator", "").lower()
    is_blog = is_wordpress or "single-post" in roles.names_of(document.body)
    is_themed = control.node is None or bool(control.node.attributes.get("rel"))
    # With dated addresses, a link that is labelled by a post's title and not by "Next" is the blog's own.
    is_titled = not control.role.is_bare
    is_dated_title = is_titled and all(
        re.search(r"/(?:19|20)\d\d/[01]\d/.*[^\d/]", url or "") for url in (document.url, control.url)
    )
    return bool(_POST_BAR.search(around)) or (is_blog and is_themed) or is_dated_title
