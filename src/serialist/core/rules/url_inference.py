"""From marks on one URL to a layout, and from a page that is not a chapter to its shape."""

from collections.abc import Iterator, Sequence

from serialist.core.rules.addresses import Address, UrlMarks, read_url_layout
from serialist.core.rules.forms import Step, UrlLayout
from serialist.core.rules.routes import is_route

_ANY = Step("any")


def infer_url(address: Address, marks: UrlMarks, peers: Sequence[Address] = ()) -> UrlLayout | None:
    """The layout that reads this address as marked; None if the marks have no form."""
    fields = _field_steps(address, marks)
    if not fields:
        return None
    in_path = [part for part in fields if part < address.depth]
    query = tuple((address.names[part - address.depth], fields[part]) for part in fields if part >= address.depth)
    last = max(in_path, default=address.depth - 1)
    # A work alone, with nothing after it, is its contents page: so the component that follows is required.
    length = min(address.depth, last + (2 if in_path and marks.chapter is None else 1))
    path = []
    for part, text in enumerate(address.path[:length]):
        is_neighbour = part + 1 in in_path or part - 1 in in_path
        if part in fields:
            path.append(fields[part])
        elif is_neighbour and _is_literal(address, part, peers):
            path.append(Step("literal", text))
        else:
            path.append(Step("literal", text) if not in_path and part == last and "." in text else _ANY)
    layout = UrlLayout(tuple(path), query, open_end=bool(in_path) and length < address.depth)
    return layout if read_url_layout(layout, address) == marks else None


def shapes(address: Address) -> Iterator[UrlLayout]:
    """Shapes that hold this address, from the widest down to the page alone."""
    loose = [Step("number") if text.isdecimal() else _ANY for text in address.path]
    exact = [Step("literal", text) for text in address.path]
    names = tuple((name, _ANY) for name in dict.fromkeys(address.names))
    if address.depth == 1 and not names:
        yield UrlLayout(tuple(loose))
    elif address.depth > 1:
        yield UrlLayout((exact[0] if is_route(address.path[0]) else loose[0], *loose[1:]), names)
        yield UrlLayout((exact[0], *loose[1:]), names)
        if address.path[-1].isalpha():
            yield UrlLayout((*loose[:-1], exact[-1]), names)
    if names:
        yield UrlLayout(tuple(exact), names)
    values = (Step("literal", value) for value in address.parts[address.depth :])
    yield UrlLayout(tuple(exact), tuple(dict(reversed(list(zip(address.names, values, strict=True)))).items()))


def is_one_page(shape: UrlLayout) -> bool:
    return all(step.kind == "literal" for step in (*shape.path, *(step for _, step in shape.query)))


def _field_steps(address: Address, marks: UrlMarks) -> dict[int, Step]:
    work, chapter = marks
    if work and chapter and work.part == chapter.part:
        left, right = sorted((work, chapter))
        separator = address.parts[work.part][left.end : right.start]
        return {work.part: Step("work_chapter" if left == work else "chapter_work", separator)} if separator else {}
    steps = {work.part: Step("work")} if work else {}
    return steps | ({chapter.part: Step("chapter")} if chapter else {})


def _is_literal(address: Address, part: int, peers: Sequence[Address]) -> bool:
    """Whether this component is a route's fixed word. An author's or a work's name only seems so in few pages."""
    text = address.parts[part]
    if is_route(text):
        return True
    alike = [peer for peer in peers if peer.depth == address.depth]
    if part or not text.isalpha() or address.depth < 3 or any(peer.parts[part] != text for peer in alike):
        return False
    return len({peer.parts[part + 1] for peer in alike}) > 2
