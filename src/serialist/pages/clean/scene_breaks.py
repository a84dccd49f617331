"""Which blank lines part scenes. Where most paragraphs have one after them, it is only the site's spacing."""

from collections.abc import Mapping, Sequence

from serialist.model.patterns import lazy_pattern

_TAG = lazy_pattern(r"<[^>]*>")
_MOST_SHARE = 0.12
_SHORTEST_SCENE = 120


def scene_breaks(blocks: Sequence[tuple[str, str]], gaps: Mapping[int, int]) -> set[int]:
    """The places of the blocks that open a scene. `gaps` has the number of blank lines before a block."""
    between = {at: size for at, size in gaps.items() if 0 < at < len(blocks)}
    joints = sum(tag == "p" for tag, _ in blocks) - 1
    most = min(max(2, _MOST_SHARE * joints), joints / 2)
    found: set[int] = set()
    for least in sorted(set(between.values()))[:8]:
        if len(wide := {at for at, size in between.items() if size >= least}) <= most:
            found = wide
            break
    # Blank lines on both sides of one short line set that line off.
    framed = {at for at in found if at + 1 in found and len(blocks[at][1]) < _SHORTEST_SCENE}
    found -= framed | {at + 1 for at in framed}
    return {
        at
        for at in found
        if _is_prose(*blocks[at - 1], is_edge=at == 1) and _is_prose(*blocks[at], is_edge=at == len(blocks) - 1)
    }


def _is_prose(tag: str, html: str, *, is_edge: bool = False) -> bool:
    """Not a heading, a picture, an ornament or a status line, which stand apart as they are."""
    text = _TAG.sub("", html)
    if tag != "p" or "<img" in html or not any(map(str.isalpha, text)) or text.startswith(("[", "【")):
        return False
    return len(text) >= _SHORTEST_SCENE or not (is_edge or html.startswith(("<p ", "<p><b>", "<p><strong>", "<p><a ")))
