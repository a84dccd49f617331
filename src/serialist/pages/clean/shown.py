"""Makes the story what a browser shows: without what CSS hides, with the words that it adds, and in its order."""

import re
from collections.abc import Mapping, Set
from itertools import islice

from selectolax.lexbor import LexborNode

from serialist.model.patterns import lazy_pattern
from serialist.pages.clean.edits import Edits
from serialist.pages.clean.looks import is_camouflaged
from serialist.pages.parse import roles
from serialist.pages.parse.document import ancestors, siblings, within
from serialist.pages.parse.limits import over_limit
from serialist.pages.parse.styles import Marked, Style, Styles, is_hidden, is_named_hidden

_MOST_GENERATED = 1_000_000
_MOST_HIDDEN = 5000
_ICON = lazy_pattern("[\ue000-\uf8ff\U000f0000-\U0010ffff]")
_WORD = lazy_pattern(r"\w")
_ROW = lazy_pattern(r"-?\d{1,9}(?!\d)")
_DECORATED = roles.HEADING_TAGS | {"a", "li", "blockquote", "q", "summary", "td", "th", "dt", "dd", "hr", "img", "br"}


def drop_hidden(
    edits: Edits,
    story: LexborNode,
    marked: Marked,
    styled: Mapping[int, Style],
    size: int,
    spared: Set[int] = frozenset(),
) -> int:
    """Removes what the page hides for good, and says how many elements with text that was."""
    styles = edits.document.full_styles
    hidden = {
        key: (style.node, style.values)
        for key, style in styled.items()
        if is_hidden(style.values) or is_camouflaged(style, styles)
    }
    for node, attributes in marked:
        is_displayed = (style := styled.get(node.mem_id)) and "display" in style.values and "hidden" not in attributes
        if is_named_hidden(attributes) and not is_displayed:
            hidden[node.mem_id] = (node, {"display": "none"})
    hidden = {key: each for key, each in hidden.items() if key not in spared}
    if not hidden:
        return 0
    outermost = [
        len(node.text().strip())
        for node, _ in islice(hidden.values(), _MOST_HIDDEN)
        if not any(outer.mem_id in hidden for outer in ancestors(node, 3))
    ]
    # A script shows the story itself when it is hidden at first.
    is_veiled = sum(outermost) > max(0.9 * size, 300)
    opened, dropped = _opened_by_controls(story), 0
    for node, values in islice(hidden.values(), _MOST_HIDDEN):
        length = len(node.text().strip())
        if length >= max(0.6 * size, 300) or (is_veiled and node.tag in roles.BLOCK_TAGS):
            continue
        if node.css_first("math") is not None:
            _drop_drawn_formula(edits, node)
        elif node.id not in opened and not _can_be_opened(styles, node, values, story):
            dropped += length > 0
            _hide(edits, node, values, styled)
    return dropped


def _hide(edits: Edits, node: LexborNode, values: Mapping[str, str], styled: Mapping[int, Style]) -> None:
    """A child can undo a size of 0, a clear colour or `visibility`, but nothing else."""
    inherited = [name for name in ("font-size", "visibility", "color") if is_hidden({name: values.get(name, "")})]
    shown = []
    if inherited and not is_hidden({name: value for name, value in values.items() if name not in inherited}):
        inner = (styled[part.mem_id] for part in within(node, "*")[:500] if part.mem_id in styled)
        shown = [each.node for each in inner if all(map(each.values.get, inherited)) and not is_hidden(each.values)]
    if not shown:
        edits.remove(node)
        return
    kept = {part.mem_id for each in shown for part in (each, *ancestors(each, 8))}
    for part in list(node.iter(include_text=True)):
        if part.mem_id not in kept:
            edits.remove(part)


def _drop_drawn_formula(edits: Edits, formula: LexborNode) -> None:
    """A typesetter hides its MathML, and draws the formula beside it from pieces that a book can't place."""
    for forward in (True, False):
        for twin in list(siblings(formula, forward=forward, most=1)):
            if twin.attributes.get("aria-hidden") == "true":
                edits.remove(twin)


def _opened_by_controls(story: LexborNode) -> set[str]:
    """The ids that the story's links and buttons name."""
    names = ("aria-controls", "href", "data-target", "data-bs-target", "onclick", "popovertarget")
    controls = story.css("[aria-controls],[href^='#'],[data-target],[data-bs-target],[onclick],[popovertarget]")
    values = (node.attributes.get(name) or "" for node in controls[:_MOST_HIDDEN] for name in names)
    return {word for value in values for word in re.findall(r"[\w-]+", value[:300])}


def _can_be_opened(styles: Styles, node: LexborNode, values: Mapping[str, str], story: LexborNode) -> bool:
    for box in (node, *ancestors(node, 2)):
        if box.mem_id == story.mem_id:
            break
        if box.tag == "details" or roles.hints_of(box.tag or "", box.attributes) & roles.SPOILER:
            return True
    before = next(siblings(node, forward=False, most=1), None)
    if before is None and node.parent is not None and node.parent.mem_id != story.mem_id:
        before = next(siblings(node.parent, forward=False, most=1), None)
    if before is not None and len(before.text()) < 120 and before.css_first("button,input,label,summary,[onclick]"):
        return True
    return is_hidden(values) and styles.can_show(node, values)


def add_generated_text(edits: Edits, styled: Mapping[int, Style]) -> int:
    """Writes in the words of `::before` and `::after`, and says how many pieces there were."""
    added = read = 0
    for style in styled.values():
        for values, at_start in ((style.before, True), (style.after, False)):
            if (read := read + len(values.get("content", ""))) > _MOST_GENERATED:
                raise over_limit(f"{_MOST_GENERATED:,} characters of text in its styles")
            if "content" in values and (text := _generated(style.node, values)):
                read += len(text)
                edits.add_text(style.node, text, at_start=at_start)
                added += 1
    return added


def _generated(node: LexborNode, values: Mapping[str, str]) -> str:
    """Nothing for an icon, a tooltip or an ornament."""
    if is_hidden(values) or values.get("position") in ("absolute", "fixed") or values.get("opacity") == "0":
        return ""
    import tinycss2  # Heavy: few pages have generated text.

    text = ""
    for token in tinycss2.parse_component_value_list(values["content"]):
        if token.type == "string":
            text += token.value
        elif token.type == "function" and token.lower_name == "attr":
            name = next((part.lower_value for part in token.arguments if part.type == "ident"), "")
            text += (node.attributes.get(name) or "") if name not in ("href", "title") else ""
        elif token.type == "function" or token == "/":
            return "" if token.type == "function" else text
    is_ornament = not _WORD.search(text) and (
        node.tag in _DECORATED or (node.tag in roles.BLOCK_TAGS and bool(node.text().strip()))
    )
    if _ICON.search(text) or is_ornament or (node.tag in roles.BLOCK_TAGS and not text.strip()):
        return ""
    return f"{text} " if values.get("display") in ("block", "inline-block") and len(text) > 3 else text


def put_in_order(edits: Edits, story: LexborNode, styled: Mapping[int, Style]) -> int:
    """Moves the children of flex and grid boxes to where they are shown, and says in how many boxes that was needed."""
    document = edits.document
    ordering: dict[int, LexborNode] = {}
    boxes = {story.mem_id: story}
    for style in styled.values():
        if _place(style.values, is_grid=True) and (parent := style.node.parent):
            ordering[parent.mem_id] = parent
        if _is_reversed(style.values):
            boxes[style.node.mem_id] = style.node
        if "override" in style.values.get("unicode-bidi", "") and style.values.get("direction") == "rtl":
            _turn_round(edits, style.node)
    moved = 0
    lacks_sheets = (
        ordering and document.sheet_urls() and not any(each.body for each in document.fetched_sheets.values())
    )
    for box in (boxes | ordering).values():
        values = document.full_styles.of(box)
        display = values.get("display", "")
        # Where the sheet that lays the box out is not at hand, its children's `order` is evidence enough.
        if not ("flex" in display or "grid" in display or (not display and box.mem_id in ordering and lacks_sheets)):
            continue
        children = [child for child in box.iter(include_text=True) if child.is_element_node or child.text().strip()]
        own = (styled[child.mem_id] for child in children if child.mem_id in styled)
        places = {style.node.mem_id: _place(style.values, is_grid="flex" not in display) for style in own}
        order = sorted(children, key=lambda child: places.get(child.mem_id, 0))
        if "flex" in display and _is_reversed(values):
            order.reverse()
        if [child.mem_id for child in order] != [child.mem_id for child in children]:
            is_spaced = len(children) < sum(1 for _ in box.iter(include_text=True))
            for child in children if is_spaced else ():
                if child.is_element_node and child.tag not in roles.BLOCK_TAGS:
                    edits.add_text(child, " ")
            edits.reorder(box, order)
            moved += 1
    return moved


def _place(values: Mapping[str, str], *, is_grid: bool) -> int:
    names = ("grid-row-start", "grid-row", "grid-area", "order") if is_grid else ("order",)
    return next((int(found[0]) for name in names if name in values and (found := _ROW.match(values[name]))), 0)


def _is_reversed(values: Mapping[str, str]) -> bool:
    direction = values.get("flex-direction") or values.get("flex-flow") or ""
    return "column-reverse" in direction or "row-reverse" in direction


def _turn_round(edits: Edits, node: LexborNode) -> None:
    """Letters that are written backwards and shown from right to left read as usual."""
    text = node.text()
    if (
        node.first_child is not None
        and node.first_child.next is None
        and all(each < "\u0590" or each > "\u1fff" for each in text)
    ):
        edits.empty(node)
        edits.add_text(node, text[::-1])
