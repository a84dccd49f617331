"""SVG rebuilt from its drawing parts alone: no script, no editor's private data, nothing loaded from elsewhere."""

import re
from xml.etree.ElementTree import Element, ParseError
from xml.sax.saxutils import escape, quoteattr

from defusedxml.ElementTree import fromstring

from serialist.books.markup import XML_DECLARATION

_SVG = "{http://www.w3.org/2000/svg}"
_XLINK_HREF = "{http://www.w3.org/1999/xlink}href"
_MAX_BYTES = 5_000_000
_MAX_TAGS = 100_000
_MAX_DEPTH = 100
_BOX = "x y width height"
_GRADIENT = "gradientUnits gradientTransform spreadMethod"
_OWN_ATTRIBUTES = {
    "svg": f"{_BOX} viewBox preserveAspectRatio",
    "g": "transform",
    "defs": "",
    "symbol": "viewBox preserveAspectRatio",
    "use": f"{_BOX} transform",
    "image": f"{_BOX} transform preserveAspectRatio",
    "path": "d transform pathLength",
    "rect": f"{_BOX} rx ry transform",
    "circle": "cx cy r transform",
    "ellipse": "cx cy rx ry transform",
    "line": "x1 y1 x2 y2 transform",
    "polyline": "points transform",
    "polygon": "points transform",
    "text": "x y dx dy rotate textLength lengthAdjust transform",
    "tspan": "x y dx dy rotate textLength lengthAdjust",
    "textPath": "startOffset",
    "linearGradient": f"x1 y1 x2 y2 {_GRADIENT}",
    "radialGradient": f"cx cy r fx fy {_GRADIENT}",
    "stop": "offset",
    "pattern": f"{_BOX} viewBox patternUnits patternContentUnits patternTransform",
    "clipPath": "clipPathUnits transform",
    "mask": f"{_BOX} maskUnits maskContentUnits",
    "marker": "viewBox refX refY markerUnits markerWidth markerHeight orient",
    "style": "",
}
# Which element may carry which of these differs, but all are valid inside `style`.
_PRESENTATION = re.compile(
    r"(?:fill|stroke|font|stop|marker|clip)(?:-[a-z]+)?|color|opacity|display|visibility|mask|overflow"
    r"|text-(?:anchor|decoration)|(?:letter|word)-spacing|(?:dominant|alignment)-baseline|baseline-shift"
)
_REQUIRED = {"rect": "width height", "image": "width height", "circle": "r", "ellipse": "rx ry", "stop": "offset"}
_NEEDS_LINK = ("use", "image", "textPath")
_HOLDS_TEXT = ("text", "tspan", "textPath")
_EMBEDDED_BITMAP = re.compile(r"data:image/(?:png|jpeg|gif);base64,[A-Za-z0-9+/=]+")
_CSS_REFERENCE = re.compile(r"""(?:url|src|image)\([\s"']*+([^()\s"']*+)""", re.IGNORECASE)
_CSS_RULE = re.compile(r"(?<![^{};])([^{};]++)\{([^{}]*+)\}")
_CSS_SKIPPED = re.compile(r"/\*.*?(?:\*/|$)|@[^{};]*+(?:;|\{(?:[^{}]++|\{[^{}]*+\}?)*+\}?)?", re.DOTALL)
_DECLARATION = re.compile(r"\s*+([a-z][a-z-]*+)\s*+:\s*+([^{}\\]++)")
_NAME = re.compile(r"[^\W\d][\w.-]*")
_PLAIN_ENTITY = re.compile(rb'<!ENTITY\s+(ns_\w+)\s+"([^"&<%]{0,100})"\s*>')


def clean_svg(data: bytes) -> bytes | None:
    """None when the data is not a drawing that can be used."""
    if len(data) > _MAX_BYTES or data.count(b"<") > _MAX_TAGS:
        return None
    # Illustrator declares its namespaces as entities, and the parser refuses every entity.
    for name, value in _PLAIN_ENTITY.findall(data)[:20]:
        data = data.replace(b'"&%s;"' % name, b'"%s"' % value, 5)
    try:
        root = fromstring(_PLAIN_ENTITY.sub(b"", data).lstrip())
    except (ParseError, ValueError, LookupError):
        return None
    if _name(root) != "svg":
        return None
    ids = _prune(root, 0)
    drawing = _Writer(ids).element(root)
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"{XML_DECLARATION}<svg {namespaces}{drawing.removeprefix('<svg')}".encode()


def _name(element: Element) -> str:
    name = element.tag.removeprefix(_SVG)
    return "g" if name in ("a", "switch") else name


def _link(element: Element) -> str:
    return "".join((element.get(_XLINK_HREF) or element.get("href") or "").split())


def _prune(element: Element, depth: int, ids: dict[str, Element] | None = None) -> dict[str, Element]:
    """Removes what can't stay, and returns the first holder of each id that does."""
    ids = {} if ids is None else ids
    if _NAME.fullmatch(element.get("id", "")):
        ids.setdefault(element.attrib["id"], element)
    for child in element:
        if _name(element) in _HOLDS_TEXT and _name(child) == "g":
            child.tag = "tspan"
        if depth >= _MAX_DEPTH or _name(child) not in _OWN_ATTRIBUTES:
            child.tag = ""
        else:
            _prune(child, depth + 1, ids)
    return ids


class _Writer:
    def __init__(self, ids: dict[str, Element]) -> None:
        self._ids = ids

    def element(self, element: Element) -> str:
        name = _name(element)
        if name == "style":
            rules = _CSS_RULE.findall(_CSS_SKIPPED.sub("", (element.text or "")[:50_000]))
            sheet = "".join(f"{selector.strip()}{{{self._style(body)}}}" for selector, body in rules)
            return f'<style type="text/css">{escape(sheet)}</style>'
        attributes = self._attributes(name, element) if name else {}
        if not name or (name in _NEEDS_LINK and "xlink:href" not in attributes):
            return ""
        text = escape if name in _HOLDS_TEXT else lambda _: ""
        inside = text(element.text or "") + "".join(self.element(child) + text(child.tail or "") for child in element)
        return f"<{name}{''.join(f' {key}={quoteattr(value)}' for key, value in attributes.items())}>{inside}</{name}>"

    def _attributes(self, name: str, element: Element) -> dict[str, str]:
        kept = dict.fromkeys(_REQUIRED.get(name, "").split(), "0")
        kept |= {key: element.attrib[key] for key in (*_OWN_ATTRIBUTES[name].split(), "class") if element.get(key)}
        if name in ("path", "polyline", "polygon"):
            kept.setdefault("d" if name == "path" else "points", "")
        if self._ids.get(element.get("id", "")) is element:
            kept["id"] = element.attrib["id"]
        presentation = [
            f"{key}:{_with_unit(key, value)}" for key, value in element.items() if _PRESENTATION.fullmatch(key)
        ]
        if style := self._style(";".join([*presentation, element.get("style", "")])):
            kept["style"] = style
        link = _link(element)
        may_link = name in _NEEDS_LINK or name.endswith("Gradient") or name == "pattern"
        if may_link and (_EMBEDDED_BITMAP.fullmatch(link) if name == "image" else self._is_inside(link)):
            kept["xlink:href"] = link
        return kept

    def _is_inside(self, reference: str) -> bool:
        return reference.startswith("#") and reference[1:] in self._ids

    def _style(self, declarations: str) -> str:
        return ";".join(
            f"{found[1]}:{found[2].rstrip()}"
            for found in map(_DECLARATION.fullmatch, declarations.split(";"))
            if found
            and found[1] not in ("direction", "unicode-bidi")
            and found[2].count("(") == found[2].count(")")
            and "image-set" not in found[2].lower()
            and all(map(self._is_inside, _CSS_REFERENCE.findall(found[2])))
        )


def _with_unit(key: str, value: str) -> str:
    """CSS wants a unit where the attribute did not."""
    needs_unit = key in ("font-size", "letter-spacing", "word-spacing") and value.replace(".", "").isdigit()
    return f"{value}px" if needs_unit else value
