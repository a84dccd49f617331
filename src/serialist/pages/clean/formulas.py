"""MathML written afresh from its presentation elements, so that it is valid in an EPUB."""

from selectolax.lexbor import LexborNode

from serialist.pages.parse.text import escape, quoted, text_of, tidy

_TOKENS = frozenset(("mi", "mn", "mo", "mtext", "ms"))
# How each layout reads on one line. It has as many children as there are places here.
_LAYOUTS = {
    "mfrac": "{}/{}",
    "mroot": "root({}, {})",
    "msub": "{}_{}",
    "msup": "{}^{}",
    "msubsup": "{}_{}^{}",
    "munder": "{}_{}",
    "mover": "{}^{}",
    "munderover": "{}_{}^{}",
}
_UNSHOWN = frozenset(("annotation", "annotation-xml", "mphantom", "mspace", "none", "mprescripts"))
_DEEPEST = 40


def formula(math: LexborNode) -> tuple[str, str]:
    """The markup, with the formula on one line as its `alttext`, and that line."""
    html, text = _row(math, 0)
    if not text:
        return "", ""
    display = ' display="block"' * (math.attributes.get("display") == "block")
    return f'<math xmlns="http://www.w3.org/1998/Math/MathML"{display} alttext={quoted(text)}>{html}</math>', text


def _children(node: LexborNode) -> list[LexborNode]:
    return [child for child in node.iter() if child.is_element_node]


def _row(node: LexborNode, depth: int) -> tuple[str, str]:
    parts = [_written(child, depth + 1) for child in _children(node) if child.tag not in _UNSHOWN]
    if not parts and (text := tidy(node.text(deep=False))):
        return f"<mtext>{escape(text)}</mtext>", text
    return "".join(html for html, _ in parts), " ".join(text for _, text in parts if text)


def _written(node: LexborNode, depth: int) -> tuple[str, str]:
    tag = node.tag or ""
    if tag in _TOKENS or depth > _DEEPEST:
        tag, text = tag if tag in _TOKENS else "mtext", text_of(node)
        return f"<{tag}>{escape(text)}</{tag}>", text
    children = _children(node)
    if tag in _LAYOUTS and len(children) == _LAYOUTS[tag].count("{}"):
        parts = [_written(child, depth + 1) for child in children]
        text = _LAYOUTS[tag].format(*(f"({text})" if " " in text or "/" in text else text for _, text in parts))
        return f"<{tag}>{''.join(html for html, _ in parts)}</{tag}>", text
    if tag == "mtable":
        rows = [[_row(cell, depth + 2) for cell in _children(row)] for row in children]
        html = "".join(f"<mtr>{''.join(f'<mtd>{cell}</mtd>' for cell, _ in row)}</mtr>" for row in rows)
        return f"<mtable>{html}</mtable>", f"[{'; '.join(', '.join(text for _, text in row) for row in rows)}]"
    html, text = _row(node, depth)
    if tag == "msqrt":
        return f"<msqrt>{html}</msqrt>", f"√({text})"
    if tag == "mfenced":
        return f"<mrow><mo>(</mo>{html}<mo>)</mo></mrow>", f"({text})"
    return f"<mrow>{html}</mrow>", text
