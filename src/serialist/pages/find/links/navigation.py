"""What a page says of its neighbours, its work's ends and its contents."""

from dataclasses import replace
from itertools import islice

from selectolax.lexbor import LexborNode

from serialist.model.choice import Choice
from serialist.model.doubts import Doubt
from serialist.model.labels.chapters import chapter_number
from serialist.pages.find.links.contents_links import labelled_contents
from serialist.pages.find.links.controls import Control, Navigation, find_controls, fragment_of, target_of
from serialist.pages.find.links.forwarding import find_forwarding
from serialist.pages.find.links.hints import hinted_controls, numbered_controls
from serialist.pages.find.links.labels import Direction
from serialist.pages.find.links.neighbours import Surroundings, choose_neighbour, is_by_date, is_reversed
from serialist.pages.find.links.parts import find_part
from serialist.pages.find.links.script_links import is_scripted, scripted_controls
from serialist.pages.find.steps import counted
from serialist.pages.parse.document import Document, ancestors, is_inside

_STEPS: tuple[Direction, ...] = ("next", "previous")
_LIKELY = 0.6
_ADVICE = "If the book stops here or goes astray, name the link with `serialist override --next`."


def navigation_of(document: Document, next_selector: str | None) -> Navigation:
    """Finds the page's neighbours and contents links, as far as they can be known before its story and heading."""
    found = find_controls(document)
    controls = [control for control in found if not control.is_in_widget]
    navigation = Navigation(controls=controls, contents=labelled_contents(document, controls))
    navigation.hinted = [control for control in found if control.is_in_widget]
    if unled := _without_sure_control(document, controls):
        navigation.hinted += hinted_controls(document, controls)
        for direction in unled:
            navigation.hinted += scripted_controls(document, controls, direction)
    if "previous" in unled and not any(control.role.direction in ("first", "previous") for control in controls):
        # Where nothing says "first" or "previous", "last chapter" means the one before.
        navigation.hinted += [
            replace(control, role=replace(control.role, direction="previous"))
            for control in controls
            if control.role.direction == "last" and "last chap" in control.role.evidence.lower()
        ]
    _decide(document, navigation, document.title, next_selector)
    return navigation


def complete_navigation(
    document: Document, navigation: Navigation, title: str, story: LexborNode | None, next_selector: str | None
) -> None:
    """Adds what a chapter's title and story tell: neighbours known by their numbers, and where the page forwards."""
    if not navigation.is_plain:
        if _without_sure_control(document, navigation.controls):
            navigation.hinted += numbered_controls(document, title)
        if any(c.role.direction in _STEPS and not c.role.is_bare for c in navigation.hinted) or _title_adds(
            document, navigation, title
        ):
            _decide(document, navigation, title, next_selector)
    neighbours = {url for url in (navigation.next, navigation.previous) if url}
    if not navigation.previous_is_part:  # A chapter's last page may be as short as an announcement.
        navigation.forwards_to = find_forwarding(document, title, story, neighbours)
    if navigation.forwards_to and navigation.forwards_to == navigation.next:
        navigation.next, navigation.next_fragment = None, ""


def _title_adds(document: Document, navigation: Navigation, title: str) -> bool:
    """Whether the heading may change the choice of links: they give titles, and it says more than the tab does."""
    is_titled = any(c.role.direction in _STEPS and not c.role.is_bare for c in navigation.controls)
    return is_titled and (
        not document.title.startswith(title) or chapter_number(title) != chapter_number(document.title)
    )


def follow_marks(document: Document, navigation: Navigation, first_post: LexborNode, last_post: LexborNode) -> None:
    """Takes a thread's neighbours from its marked posts, which link to each other past any pages of replies."""
    navigation.doubts.clear()
    for control in navigation.controls:
        if control.node is None or control.url is None or document.is_here(control.url):
            continue
        if control.role.direction == "next" and is_inside(control.node, last_post):
            navigation.next, navigation.next_fragment = control.url, fragment_of(control.node)
        elif control.role.direction == "previous" and is_inside(control.node, first_post):
            navigation.previous = control.url


def _without_sure_control(document: Document, controls: list[Control]) -> list[Direction]:
    led = {
        control.role.direction
        for control in controls
        if control.url and control.node is not None and control.role.strength >= 5 and not document.is_here(control.url)
    }
    return [direction for direction in _STEPS if direction not in led]


def _decide(document: Document, navigation: Navigation, title: str, next_selector: str | None) -> None:
    controls = navigation.controls
    if navigation.hinted:
        controls = sorted(controls + navigation.hinted, key=lambda control: -control.role.strength)
    context = Surroundings(document, title, controls)
    choices = [choose_neighbour(context, direction) for direction in _STEPS]
    chosen = [choice.value for choice in choices]
    navigation.is_plain = all(c and c.role.is_bare and c.role.unit != "post" for c in chosen)
    is_turned = not navigation.is_plain and is_reversed(context, *chosen)
    if is_turned:
        choices.reverse()
    parts = [_part(document, direction, controls) for direction in _STEPS]
    forward, backward = (part or choice.value for part, choice in zip(parts, choices, strict=True))
    navigation.next, navigation.previous = (control.url if control else None for control in (forward, backward))
    navigation.next_is_part, navigation.previous_is_part = (part is not None for part in parts)
    navigation.next_fragment = fragment_of(forward.node) if forward and forward.node else ""
    navigation.by_date = any(control and is_by_date(document, control) for control in (forward, backward))
    navigation.says_chapter = any(control and control.role.unit == "chapter" for control in (forward, backward))
    navigation.first = _end(document, controls, "first", backward)
    navigation.last = _end(document, controls, "last", forward)
    navigation.reasons = [_reason(*row) for row in zip(_STEPS, parts, choices, strict=True)]
    navigation.reasons += ["The page's next and previous links are the other way round."] * is_turned
    navigation.doubts = [] if parts[0] else _doubts(context, choices[0], backward)
    if next_selector:
        _follow_override(document, navigation, next_selector)


def _part(document: Document, direction: Direction, controls: list[Control]) -> Control | None:
    """The control that leads to another page of this chapter. A site's front page has none, though it has pages."""
    return find_part(document, direction, controls) if "/" in document.key or "?" in document.key else None


def _end(document: Document, controls: list[Control], direction: Direction, neighbour: Control | None) -> str | None:
    """Where "First" or "Latest" leads, or a doubled arrow beside a single one."""
    step = "next" if direction == "last" else "previous"
    ends = (c for c in controls if c.role.direction == direction or c.role.clue == "double_arrow")
    for control in islice(ends, 10):
        role, url = control.role, control.url
        if not url or control.is_in_widget or not document.is_on_site(url):
            continue
        if role.direction == direction:
            is_own = direction == "first" or role.unit == "chapter" or _is_beside_steps(document, control, controls)
            if is_own and not (direction == "last" and _stands_for_previous(control, controls)):
                return url
        elif role.direction == step and role.clue == "double_arrow" and neighbour and url != neighbour.url:
            return url if counted(url)[0] == counted(document.url)[0] else None
    return None


def _stands_for_previous(control: Control, controls: list[Control]) -> bool:
    return any(other.node is control.node and other.role.direction == "previous" for other in controls)


def _is_beside_steps(document: Document, control: Control, controls: list[Control]) -> bool:
    """Whether the control belongs with the next and previous links. A site's menu has a "Latest" too."""
    if control.node is None or counted(control.url or "")[0] == counted(document.url)[0]:
        return True
    bar = next((outer for outer in ancestors(control.node, 4) if len(outer.css("a")) > 1), None)
    steps = [
        other.node
        for other in controls[:50]
        if other.role.direction in (*_STEPS, "first") and other.node and other.role.strength >= 3
    ]
    return bar is not None and any(is_inside(node, bar) for node in steps)


def _reason(direction: Direction, part: Control | None, choice: Choice[Control]) -> str:
    if part is not None:
        return f"The {direction} link is another page of this chapter: {part.url}"
    if choice.value is not None:
        return f"The {direction} link was known by {choice.value.role.evidence}."
    if "switched_off" in dict(choice.because):
        return f"The {direction} link leads nowhere, to the contents or to the home page, so there is no such chapter."
    return f"No link leads to a {direction} chapter."


def _doubts(context: Surroundings, choice: Choice[Control], backward: Control | None) -> list[Doubt]:
    if choice.value is not None and choice.confidence >= _LIKELY:
        return []
    url = context.document.url
    worked = (c for c in context.controls if c.role.direction == "next" and c.role.strength >= 5 and not c.is_in_widget)
    # Where "previous" has an address, a "next" without one is the book's end.
    is_addressed = backward is not None and backward.role.strength >= 8
    if choice.value is None and not is_addressed and context.document.scripts and any(map(is_scripted, worked)):
        message = 'A script works the "next" button, and names no address. Give the contents page, if the site has one.'
        return [Doubt("next_scripted", url, message)]
    # One page may be linked with and without a further parameter.
    chosen = choice.value.url or "" if choice.value else ""
    twins = sum(odds for c, odds in choice.rivals if c and c.url and min(chosen, c.url) + "&" in max(chosen, c.url))
    if choice.confidence + twins * bool(chosen) >= _LIKELY:
        return []
    likeliest = next(control.url for control in (choice.value, *(rival for rival, _ in choice.rivals)) if control)
    return [Doubt("next_uncertain", url, f"It is uncertain whether the next chapter is {likeliest}. {_ADVICE}")]


def _follow_override(document: Document, navigation: Navigation, selector: str) -> None:
    links = (node.css_first("a[href]") or node for node in document.tree.css(selector))
    url = next((url for node in links if (url := target_of(document, node)) and not document.is_here(url)), None)
    navigation.next_is_part &= url == navigation.next
    navigation.next, navigation.next_fragment, navigation.by_date, navigation.doubts = url, "", False, []
    navigation.reasons[0] = f"Your selector {selector!r} gave {'the next link' if url else 'no next link'}."
