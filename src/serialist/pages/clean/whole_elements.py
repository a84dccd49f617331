"""Elements that are written in one piece: pictures, rules, preformatted text, ruby and formulas."""

from selectolax.lexbor import LexborNode

from serialist.pages.clean.embedded import drawing, embedded_picture
from serialist.pages.clean.formulas import formula
from serialist.pages.clean.xhtml import Fragment
from serialist.pages.parse.document import Document
from serialist.pages.parse.images import full_picture, image_url
from serialist.pages.parse.styles import Attributes
from serialist.pages.parse.text import escape, printable, quoted, text_of, tidy

WHOLE_TAGS = frozenset(("img", "hr", "pre", "ruby", "math", "svg"))


def add_whole(out: Fragment, document: Document, node: LexborNode, tag: str, attributes: Attributes) -> bool:
    """Adds an element that is not walked into. False if it should be after all."""
    if tag == "img":
        _add_image(out, document, node, attributes)
    elif tag == "hr":
        out.end_paragraph()
        out.add("hr", "<hr/>")
    elif tag == "pre":
        if node.css_first("p") is not None:
            return False
        out.end_paragraph()
        parts = ("\n" if part.tag == "br" else part.text_content or "" for part in node.traverse(include_text=True))
        if (text := printable("".join(parts)).strip("\n")).strip():
            out.add("pre", f"<pre>{escape(text)}</pre>", text)
    elif tag == "math":
        if (written := formula(node))[0]:
            out.embed(*written)
    elif tag == "svg":
        if url := drawing(node):
            title = node.css_first("title")
            alt = attributes.get("aria-label") or (title.text() if title is not None else "")
            out.embed(f'<img src="{url}" alt={quoted(alt)}/>', image=url)
    else:
        return _add_ruby(out, node)
    return True


def _add_image(out: Fragment, document: Document, node: LexborNode, attributes: Attributes) -> None:
    alt = tidy(attributes.get("alt"))
    if "emoji" in (attributes.get("class") or "") or "smil" in (attributes.get("class") or ""):
        out.write(alt)
        return
    url = full_picture(document, node) or image_url(document, attributes)
    parent = node.parent
    if url is None and parent and parent.tag == "picture" and (source := parent.css_first("source")):
        url = image_url(document, source.attributes)
    inline = attributes.get("data-src") or attributes.get("src") or ""
    if url := url or embedded_picture(inline):
        title = f" title={quoted(text)}" if (text := tidy(attributes.get("title"))) else ""
        out.embed(f"<img src={quoted(url)} alt={quoted(alt)}{title}/>", image=url)


def _add_ruby(out: Fragment, node: LexborNode) -> bool:
    html = text = base = ""
    brackets = [f"<rp>{escape(text_of(part))}</rp>" for part in node.css("rp")]
    before, after = brackets[:2] if len(brackets) > 1 else ("", "")
    for part in node.iter(include_text=True):
        if part.tag == "rt" and base:
            reading = text_of(part)
            html += f"<ruby>{escape(base)}{before}<rt>{escape(reading)}</rt>{after}</ruby>"
            text += f"{base}({reading})"
            base = ""
        elif part.tag not in ("rp", "-comment"):
            base += text_of(part)
    if html:
        out.embed(html + escape(base), text + base)
    return bool(html)
