"""What stands around the story's element, so that a page can be checked against its siblings without being read."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice

from selectolax.lexbor import LexborNode

from serialist.model.patterns import lazy_pattern
from serialist.pages.parse import roles
from serialist.pages.parse.document import ancestors

ANY_AMOUNT = 10**9
"""The most that a region such as the comments may hold."""
Amounts = dict[str, tuple[int, int]]
"""For each part of a page, the least and the most text that it has on a site's chapters."""
_MOST_SIBLINGS = 300
_DIGITS = lazy_pattern(r"\d+")


def parts_around(story: LexborNode) -> Iterator[tuple[str, LexborNode]]:
    """Each neighbour of the element, or of one around it, with a name for the part that it plays."""
    for level in (story, *ancestors(story, 30)):
        if level.tag == "body" or (parent := level.parent) is None:
            return
        side, own = "before", level.mem_id
        for node in islice(parent.iter(include_text=True, skip_empty=True), _MOST_SIBLINGS):
            tag = node.tag or "-"
            if node.mem_id == own:
                side = "after"
            elif tag == "-text":
                yield f"{side} text", node
            elif tag[0] != "-" and tag not in roles.UNREAD_TAGS and (side == "after" or tag not in roles.HEADING_TAGS):
                attributes = node.attributes
                if not roles.hints_of(tag, attributes) & roles.APART:
                    yield _part(side, tag, attributes.get("class") or attributes.get("id") or ""), node


@lru_cache(maxsize=1024)
def _part(side: str, tag: str, names: str) -> str:
    return f"{side} {tag} {_DIGITS.sub('', names.strip().partition(' ')[0][:40])}".rstrip()


def amounts_around(story: LexborNode) -> dict[str, int]:
    amounts: dict[str, int] = {}
    for part, node in parts_around(story):
        amounts[part] = amounts.get(part, 0) + len(node.text().strip())
    return amounts


def usual_amounts(samples: Sequence[Mapping[str, int]]) -> Amounts:
    """The range of each part over the samples, with room for a longer date or title."""
    usual = {}
    for part in sorted({part for sample in samples for part, amount in sample.items() if amount}):
        seen = [sample.get(part, 0) for sample in samples]
        least, most = min(seen), max(seen)
        usual[part] = (least, min(ANY_AMOUNT, most + min(150, most - least) + 10))
    return usual


def has_residual(story: LexborNode, usual: Amounts) -> bool:
    """The page has text outside the story that its siblings lack, or lacks a part that they all have."""
    amounts = amounts_around(story)
    if any(least > 100 and part not in amounts for part, (least, _) in usual.items()):
        return True
    over = {part for part, amount in amounts.items() if amount > usual.get(part, (0, 0))[1]}
    return bool(over) and not all(_is_links(node) for part, node in parts_around(story) if part in over)


def _is_links(node: LexborNode) -> bool:
    size = len("".join(node.text().split()))
    links = node.css("a[href],select,button") if node.is_element_node else []
    return size - sum(len("".join(link.text().split())) for link in links) <= min(30, size / 3)
