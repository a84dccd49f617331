"""A parsed page, with what several readers need from its head and its scripts."""

import json
import re
from collections.abc import Iterator
from functools import cached_property

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from serialist.model.pages import Source
from serialist.model.urls import clean_url, host_of, join_url, page_key
from serialist.pages.parse.decoding import decode_html
from serialist.pages.parse.limits import check_markup
from serialist.pages.parse.styles import Styles, read_styles
from serialist.pages.parse.text import text_of, tidy

# XHTML may close any element in its start tag. An HTML parser would take the rest of the page for its content.
_SELF_CLOSED = re.compile(r"<(script|title|a|span|div|iframe|textarea|style|i|b|em|strong)(\s[^<>]*)?/>")
_ASSIGNED_JSON = re.compile(r"[\w\]]\s*=\s*(?=\{\s*\"|\[\s*\{\s*\")|JSON\.parse\((?=\")|\.push\((?=\[\d,\")")
_STREAMED_ROW = re.compile(r"(?<![0-9a-f\"])[0-9a-f]{1,4}:(?=\[\"\$|\{\")")
_BRACKETED = re.compile(r"<([A-Za-z][^<>=/]{0,80})>")
_END_TAG = re.compile(r"</(\w+)")
_MOBILE_HOST = re.compile(r"^(?:www\d?|m|wap|mobile)\.")


class Document:
    def __init__(self, url: str, markup: str) -> None:
        if markup.startswith("<?xml"):
            markup = _SELF_CLOSED.sub(r"<\1\2></\1>", markup)
        check_markup(markup)
        self._markup = markup
        self.url = url
        self.key = page_key(url)
        self.site = _MOBILE_HOST.sub("", host_of(url))
        # With events on, each `<option>` costs a pass over all the earlier ones.
        self.tree = LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)
        self.base = url
        self.title = ""
        self.scripts: list[LexborNode] = []
        self.head_links: list[dict[str, str | None]] = []
        self.meta: dict[str, str] = {}
        self.password_fields = self.tree.css("input[type=password]") if "password" in markup else []
        sheets = []
        for node in self.tree.css("script,style,meta,link,title,base"):
            tag = node.tag
            if tag == "meta":
                attributes = node.attributes
                name = attributes.get("property") or attributes.get("name") or attributes.get("http-equiv")
                self.meta.setdefault(
                    (name or attributes.get("itemprop") or "").lower(), attributes.get("content") or ""
                )
            elif tag == "link":
                self.head_links.append(node.attributes)
            elif tag == "script":
                self.scripts.append(node)
                detach(node)
            elif tag == "style":
                if (node.attributes.get("media") or "all").lower() in ("all", "screen"):
                    sheets.append(node.text())
                detach(node)
            elif tag == "title":
                self.title = self.title or text_of(node)[:500]
            else:
                self.base = join_url(url, node.attributes.get("href") or "") or url
        self.styles: Styles = read_styles(sheets)
        self.body = self.tree.body or self.tree.create_node("body")

    @classmethod
    def parse(cls, source: Source) -> "Document":
        return cls(source.url, decode_html(source))

    def resolve(self, reference: str | None) -> str | None:
        return join_url(self.base, reference) if reference and reference.strip() else None

    def link(self, reference: str | None) -> str | None:
        """Where a link leads, without its fragment and tracking. A link within the page leads to the page."""
        if reference and reference.startswith("#"):
            return clean_url(self.url)
        url = self.resolve(reference)
        return url and clean_url(url)

    def is_here(self, url: str) -> bool:
        return page_key(url) == self.key

    def is_on_site(self, url: str) -> bool:
        host = _MOBILE_HOST.sub("", url.split("/", 3)[2].rpartition("@")[2])
        host = host if host.endswith("]") else host.rpartition(":")[0] or host
        return host.strip("[]") == self.site or host.endswith(f".{self.site}") or self.site.endswith(f".{host}")

    def is_kin(self, url: str) -> bool:
        """Another host of the same owner, such as `read.` beside `book.`, or the site's name under an old domain."""
        mine, theirs = self.site.split("."), _MOBILE_HOST.sub("", host_of(url)).split(".")
        return self.site[-1:].isalpha() and (mine[0] == theirs[0] or (len(mine) > 2 and mine[1:] == theirs[1:]))

    def stated(self, *names: str) -> str | None:
        """The first of these `<meta>` values that the page has."""
        return next((value for name in names if (value := tidy(self.meta.get(name)))), None)

    def as_written(self, tag: str, attributes: dict[str, str | None]) -> str | None:
        """The source of an unknown tag that is really prose with unescaped brackets, such as `<Fire Bolt>`."""
        if any(attributes.values()) or "-" in tag or ":" in tag:
            return None
        opened, closed = self._unknown_tags
        return None if tag in closed else opened.get(" ".join((tag, *attributes)))

    @cached_property
    def _unknown_tags(self) -> tuple[dict[str, str], set[str]]:
        opened = {" ".join(text.lower().split()): f"<{text}>" for text in set(_BRACKETED.findall(self._markup))}
        return opened, {name.lower() for name in set(_END_TAG.findall(self._markup))}

    @cached_property
    def code(self) -> list[str]:
        return [text for node in self.scripts if (text := node.text())]

    @cached_property
    def data(self) -> list[object]:
        """The JSON documents in the page's scripts, or on the element that they fill."""
        props = [node.attributes.get("data-page") or "" for node in self.body.css("div[data-page^='{']")[:2]]
        values = [value for text in (*self.code, *props) for value in _json_in(text.strip())]
        # A streamed page pushes its data in pieces of text, with one numbered JSON value on each line.
        pieces = [
            value[1] for value in values if isinstance(value, list) and len(value) == 2 and isinstance(value[1], str)
        ]
        rows = _STREAMED_ROW.split("".join(pieces))[1:2000]
        return values + [value for row in rows for value in _json_in(row)]


def detach(node: LexborNode) -> None:
    """Takes the element out of the page. It can still be read."""
    node.decompose(recursive=False)


def ancestors(node: LexborNode, most: int = 60) -> Iterator[LexborNode]:
    parent = node.parent
    while most and parent is not None and parent.is_element_node:
        yield parent
        parent, most = parent.parent, most - 1


def is_inside(node: LexborNode, container: LexborNode) -> bool:
    wanted = container.mem_id
    return node.mem_id == wanted or any(parent.mem_id == wanted for parent in ancestors(node))


def siblings(node: LexborNode, *, forward: bool, most: int) -> Iterator[LexborNode]:
    """The nearest elements on one side."""
    sibling = node.next if forward else node.prev
    while most and sibling is not None:
        if sibling.is_element_node:
            most -= 1
            yield sibling
        sibling = sibling.next if forward else sibling.prev


def within(container: LexborNode, selector: str) -> list[LexborNode]:
    """The matches below the container, each once."""
    found = {node.mem_id: node for node in container.css(selector)}
    found.pop(container.mem_id, None)
    return list(found.values())


def _json_in(code: str) -> Iterator[object]:
    decoder = json.JSONDecoder(strict=False)
    starts = [0] if code.startswith(("{", "[")) else [match.end() for match in _ASSIGNED_JSON.finditer(code)]
    for start in starts[:20]:
        try:
            value = decoder.raw_decode(code, start)[0]
            yield decoder.decode(value) if isinstance(value, str) else value
        except (ValueError, RecursionError):
            continue
