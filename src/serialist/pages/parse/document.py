"""A parsed page, with what several readers need from its head and its scripts."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from serialist.model.network.browsing import RENDERED
from serialist.model.pages import SCRIPT_TYPE, Source
from serialist.model.patterns import lazy_pattern
from serialist.model.urls import clean_url, host_of, join_url, page_key, route_of
from serialist.pages.parse.cost import check_first_try
from serialist.pages.parse.decoding import decode_html
from serialist.pages.parse.limits import affordable_json, check_markup
from serialist.pages.parse.sheets import LONGEST_SHEET, Sheet, is_for_screen, read_sheet
from serialist.pages.parse.styles import Styles
from serialist.pages.parse.text import printable, text_of, tidy

# XHTML may close any element in its start tag. An HTML parser would take the rest of the page for its content.
_SELF_CLOSED = lazy_pattern(r"<(script|title|a|span|div|iframe|textarea|style|i|b|em|strong)(\s[^<>]*)?/>")
_ASSIGNED_JSON = lazy_pattern(r"[\w\]]\s*=\s*(?=\{\s*\"|\[\s*\{\s*\")|JSON\.parse\((?=\")|\.push\((?=\[\d,\")")
_STREAMED_ROW = lazy_pattern(r"(?<![0-9a-f\"])[0-9a-f]{1,4}:(?=\[\"\$|\{\")")
_BRACKETED = lazy_pattern(r"<([A-Za-z][^<>=/]{0,80})>")
_END_TAG = lazy_pattern(r"</(\w+)")
_MOBILE_HOST = lazy_pattern(r"^(?:www\d?|m|wap|mobile)\.")
_DEEPEST_IMPORT = 2

_STAND_IN = lazy_pattern(r"(?i)#!?/(?:next|prev|previous|back|top)/?")
"""It looks like a route, but only holds a button's place until a script gives it an address."""


class Document:
    def __init__(self, url: str, markup: str, sheets: Sequence[Source] = ()) -> None:
        if markup.startswith("<?xml"):
            markup = _SELF_CLOSED.sub(r"<\1\2></\1>", markup)
        check_markup(markup)
        self._markup = markup
        self.url = url
        self.key = page_key(url)
        self.site = _MOBILE_HOST.sub("", host_of(url))
        check_first_try(markup)
        # With events on, each `<option>` costs a pass over all the earlier ones.
        self.tree = LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)
        self.base = url
        self.title = ""
        self.scripts: list[LexborNode] = []
        self.head_links: list[dict[str, str | None]] = []
        self.meta: dict[str, str] = {}
        self.password_fields: list[LexborNode] = []
        self.fetched_sheets = {sheet.url: sheet for sheet in sheets if sheet.content_type != SCRIPT_TYPE}
        self._script_files = [each for each in sheets if each.content_type == SCRIPT_TYPE]
        self.beside_cuts: set[int] = set()
        """The `<br>` after and the `<p>` around what was taken out, which are no blank lines of the author's."""
        self._css: list[str | dict[str, str | None]] = []
        """The text of each `<style>` and the attributes of each link to a sheet."""
        for node in self.tree.css("script,style,meta,link,title,base,input[type=password]"):
            tag = node.tag
            if tag == "meta":
                attributes = node.attributes
                name = attributes.get("property") or attributes.get("name") or attributes.get("http-equiv")
                self.meta.setdefault(
                    (name or attributes.get("itemprop") or "").lower(), attributes.get("content") or ""
                )
            elif tag == "link":
                self.head_links.append(attributes := node.attributes)
                if (attributes.get("rel") or "").lower() == "stylesheet":
                    self._css.append(attributes)
            elif tag == "script":
                self.scripts.append(node)
                self.note_cut(node)
                detach(node)
            elif tag == "style":
                self._take_style(node)
            elif tag == "title":
                self.title = self.title or text_of(node)[:500]
            elif tag == "input":
                self.password_fields.append(node)
            else:
                self.base = join_url(url, node.attributes.get("href") or "") or url
        self.body = self.tree.body or self.tree.create_node("body")
        _unmask_addresses(self.body)

    @classmethod
    def parse(cls, source: Source) -> "Document":
        return cls(source.url, decode_html(source), source.sheets)

    def inner(self, markup: str) -> "Document":
        """Parses markup that the page's scripts would put into it, as a document with its styles and scripts."""
        inner = Document(self.url, f"<body>{markup}", tuple(self.fetched_sheets.values()))
        inner.base = self.base
        inner.scripts += self.scripts
        inner._css[:0] = self._css
        return inner

    def _take_style(self, node: LexborNode) -> None:
        parent = node.parent.tag if node.parent else None
        if parent != "noscript" and (not (media := node.attributes.get("media")) or is_for_screen(media)):
            self._css.append(node.text())
        if parent not in ("svg", "defs"):
            detach(node)

    def note_cut(self, node: LexborNode) -> None:
        """Notes the `<p>` around an element and the `<br>` after it. Call it before taking the element out."""
        after, parent = node.next, node.parent
        if parent is not None and parent.tag == "p":
            self.beside_cuts.add(parent.mem_id)
        if after is not None and after.is_text_node:
            after = after.next if (after.text_content or "").isspace() else None
        if after is not None and after.tag == "br":
            self.beside_cuts.add(after.mem_id)

    @cached_property
    def styles(self) -> Styles:
        """The styles by the page's own CSS alone, so that its kind never depends on a sheet's arrival."""
        return Styles(self.tree, [read_sheet(css) for css in self._css if isinstance(css, str)])

    @cached_property
    def full_styles(self) -> Styles:
        """The styles by the page's own CSS and the linked sheets that have been fetched."""
        if not self.fetched_sheets:
            return self.styles
        return Styles(self.tree, [sheet for _, sheet in self._sheets() if sheet is not None])

    def sheet_urls(self) -> list[str]:
        """The sheets that the page links or imports for a screen, fetched or not."""
        return list(dict.fromkeys(url for url, _ in self._sheets() if url))

    def _sheets(self) -> Iterator[tuple[str | None, Sheet | None]]:
        for css in self._css:
            if isinstance(css, str):
                yield from self._with_imports(None, read_sheet(css), _DEEPEST_IMPORT)
            elif (
                "disabled" not in css
                and is_for_screen(css.get("media") or "")
                and (url := self.resolve(css.get("href")))
            ):
                yield from self._with_imports(url.partition("#")[0], None, _DEEPEST_IMPORT)

    def _with_imports(
        self, url: str | None, sheet: Sheet | None, depth: int
    ) -> Iterator[tuple[str | None, Sheet | None]]:
        if url in self.fetched_sheets:
            sheet = _linked_sheet(self.fetched_sheets[url].body)
        for reference in sheet.imports[:6] if sheet and depth else ():
            if imported := join_url(url or self.base, reference):
                yield from self._with_imports(imported, None, depth - 1)
        yield url, sheet

    def resolve(self, reference: str | None) -> str | None:
        return join_url(self.base, reference) if reference and reference.strip() else None

    def link(self, reference: str | None) -> str | None:
        """Where a link leads, without its fragment and tracking. A link within the page leads to the page."""
        if reference and reference.startswith("#") and (not route_of(reference) or _STAND_IN.fullmatch(reference)):
            return clean_url(self.url)
        if not (reference and reference.strip()):
            return None
        # A link from the site's root leads to the same place from each of its pages.
        is_rooted = reference[0] == "/" and reference[1:2].isalnum()
        resolve = _target if len(reference) < 500 else _target.__wrapped__
        return resolve(self._root if is_rooted else self.base, reference)

    @cached_property
    def _root(self) -> str:
        return join_url(self.base, "/") or self.base

    @property
    def is_rendered(self) -> bool:
        """Whether a browser has run its scripts, and has drawn out all that they would show."""
        return RENDERED in self.meta

    @property
    def shortfall(self) -> str:
        """What the browser could not draw out."""
        return self.meta.get(RENDERED, "")

    def is_here(self, url: str) -> bool:
        return page_key(url) == self.key

    def is_on_site(self, url: str) -> bool:
        return _is_on_site(url.split("/", 3)[2], self.site)

    def is_kin(self, url: str) -> bool:
        """Whether the host seems the same owner's: `read.` beside `book.`, or the site's name in another domain."""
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
    def fetched_scripts(self) -> list[str]:
        """The code of those of its linked scripts that are at hand."""
        linked = {self.resolve(node.attributes.get("src")) for node in self.scripts} if self._script_files else ()
        return [_decoded(each.body) for each in self._script_files if each.url in linked]

    @cached_property
    def data(self) -> list[object]:
        """The JSON documents in the page's scripts, or on the element that they fill."""
        props = [node.attributes.get("data-page") or "" for node in self.body.css("div[data-page^='{']")[:2]]
        values = [value for text in affordable_json((*self.code, *props)) for value in _json_in(text.strip())]
        # A streamed page pushes its data in pieces of text, with one numbered JSON value on each line.
        pieces = [
            value[1] for value in values if isinstance(value, list) and len(value) == 2 and isinstance(value[1], str)
        ]
        rows = _STREAMED_ROW.split("".join(pieces))[1:2000]
        return values + [value for row in rows for value in _json_in(row)]


@lru_cache(maxsize=2048)
def _target(base: str, reference: str) -> str | None:
    url = join_url(base, reference)
    return url and clean_url(url)


@lru_cache(maxsize=64)
def _is_on_site(authority: str, site: str) -> bool:
    host = _MOBILE_HOST.sub("", authority.rpartition("@")[2])
    host = host if host.endswith("]") else host.rpartition(":")[0] or host
    return host.strip("[]") == site or host.endswith(f".{site}") or site.endswith(f".{host}")


@lru_cache(maxsize=16)
def _linked_sheet(body: bytes) -> Sheet:
    text = body[:LONGEST_SHEET].decode("utf-8-sig", "replace")
    is_error_page = text.lstrip()[:9].lower().startswith(("<!doctype", "<html"))
    return read_sheet("" if is_error_page else text)


@lru_cache(maxsize=16)
def _decoded(script: bytes) -> str:
    return script.decode(errors="replace")


def _unmask_addresses(body: LexborNode) -> None:
    """Puts back what Cloudflare takes for a mail address: hex bytes, each XORed with the first."""
    for node in reversed(body.css("[data-cfemail]")):
        with suppress(ValueError):
            key, *masked = bytes.fromhex(node.attributes.get("data-cfemail") or "")
            if text := printable(bytes(byte ^ key for byte in masked).decode()):
                node.insert_before(text)
                detach(node)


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
