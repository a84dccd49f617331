"""XML from a stranger's file, parsed with no entities and no outside references."""

import re
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from serialist.imports.records import UnreadableFileError

MAX_DEPTH = 200
MAX_ELEMENTS = 500_000
LINE = " line"
"""The attribute that holds each element's line number. No real attribute can have this name."""

_BARE_AMPERSAND = re.compile(
    r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)", re.DOTALL
)


def parse_xml(text: str) -> Element:
    """Names come in lower case, without their namespace. A bare `&`, the usual fault of exported feeds, is let by."""
    builder = _Builder()
    try:
        builder.parser.feed(_BARE_AMPERSAND.sub(lambda found: found[1] or "&amp;", text.lstrip()))
        root: Element = builder.parser.close()
    except DefusedXmlException:
        raise UnreadableFileError("it declares XML entities, which can expand without limit") from None
    except ParseError as error:
        raise UnreadableFileError(f"its XML is broken ({error})") from None
    return root


class _Builder:
    def __init__(self) -> None:
        self._tree = TreeBuilder()
        self._depth = 0
        self._elements = 0
        self.data = self._tree.data
        self.close = self._tree.close
        self.parser = DefusedXMLParser(target=self)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        self._elements += 1
        if self._depth > MAX_DEPTH or self._elements > MAX_ELEMENTS:
            raise UnreadableFileError(f"its XML has over {MAX_DEPTH} levels or {MAX_ELEMENTS:,} elements")
        plain = {_local(name): value for name, value in attributes.items()}
        self._tree.start(_local(tag), plain | {LINE: str(self.parser.parser.CurrentLineNumber)})

    def end(self, tag: str) -> None:
        self._depth -= 1
        self._tree.end(_local(tag))


def _local(name: str) -> str:
    return name.rpartition("}")[2].lower()
