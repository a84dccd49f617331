import hashlib
from io import BytesIO

from PIL import Image

from serialist.books.book import Book, Chapter
from serialist.books.epub import write_edition
from serialist.model.urls import page_key

SITE = "https://stories.example"


def bitmap(kind, size=(40, 30), mode="RGB"):
    out = BytesIO()
    image = Image.linear_gradient("L").resize(size).convert(mode)
    if mode == "RGBA":
        image.putalpha(128)
    image.save(out, kind)
    return out.getvalue()


DRAWING = b"""
<?xml version="1.0"?>
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "http://www.w3.org/Graphics/SVG/1.1/DTD/svg11.dtd"
 [<!ENTITY ns_svg "http://www.w3.org/2000/svg">]>
<svg xmlns="&ns_svg;" xmlns:x="http://www.w3.org/1999/xlink" xmlns:ink="urn:editor" ink:zoom="2"
 width="90" onload="a()">
<style>@import url(https://fonts.example/a.css); .a { fill: red; background: url(https://b.example/c.png) }</style>
<script>a()</script><ink:view/><defs><linearGradient id="g"><stop offset="1" stop-color="blue"/></linearGradient></defs>
<rect id="r" width="9" height="9" fill="url(#g)" filter="url(#gone)"/><rect id="r" clip-path="url(#gone)"/>
<use href="#r"/><use x:href="#gone"/><image x:href="https://b.example/d.png" width="1" height="1"/>
<switch><foreignObject><p>rich</p></foreignObject><text font-size="9">a &lt; <a href="/b">b</a></text></switch></svg>"""


class Shelf:
    """An archive in memory that notes what was read."""

    def __init__(self):
        self.bodies, self.images, self.reads = {}, {}, []

    def chapter(self, number, html=None, **fields):
        url = f"{SITE}/{number}"
        self.bodies[url] = html = f"<p>Words of chapter {number}.</p>" if html is None else html
        revision = hashlib.sha256(html.encode()).hexdigest()
        return Chapter(url, f"Chapter {number}", url, (page_key(url),), revision)._replace(**fields)

    def picture(self, name, data):
        self.images[f"{SITE}/{name}"] = data
        return f'<img src="{SITE}/{name}" alt="{name}"/>'

    def book(self, chapters, title="The Salt Road", **fields):
        return Book("urn:uuid:6f1c2a54-3b0e-5c1d-9a55-0d2f6e7a8b90", title, chapters, self, **fields)

    def body(self, chapter):
        self.reads.append(chapter.id)
        return self.bodies[chapter.id]

    def image_id(self, url):
        return hashlib.sha256(self.images[url]).hexdigest() if url in self.images else None

    def image(self, image_id):
        self.reads.append(image_id)
        return next(data for url, data in self.images.items() if self.image_id(url) == image_id)


def written(writer, book):
    out = BytesIO()
    writer(book, out)
    return out.getvalue()


def epub(book, previous=None):
    out = BytesIO()
    write_edition(book, out, BytesIO(previous) if previous else None)
    return out.getvalue()


def awkward_book(**fields):
    shelf = Shelf()
    pictures = {
        "a.webp": bitmap("WEBP"),
        "clear.webp": bitmap("WEBP", mode="RGBA"),
        "really-png.jpg": bitmap("PNG"),
        "a.gif": bitmap("GIF"),
        "print.jpg": bitmap("JPEG", mode="CMYK"),
        "a.svg": DRAWING,
        "cut.png": bitmap("PNG")[:-30],
        "page.png": b"<html><p>Not found</p></html>",
    }
    chapters = [
        shelf.chapter(0, title="\x01 ", volume=" "),
        shelf.chapter(
            1,
            '<p>She read &lt;Skill&gt; <em>twice</em>.<a role="doc-noteref" href="#n1">1</a></p><hr/>'
            '<aside role="doc-footnote" id="n1"><p>A rare one.</p></aside>'
            '<aside class="author-note"><p>Thanks!</p><aside role="doc-footnote" id="n2"><p>Truly.</p></aside></aside>'
            "<p>1. Run<br/># <ruby>海<rp>(</rp><rt>うみ</rt><rp>)</rp></ruby>"
            '<a role="doc-noteref" href="#n2">2</a></p>',
            title='A <b> & "C"',
            volume="Book <One>",
        ),
        shelf.chapter(2, volume="Book <One>", gap="This chapter is locked."),
        shelf.chapter(
            3,
            f'<p><a href="{SITE}/1?utm_source=x#top">back</a> <a href="#gone">nowhere</a> '
            '<a href="https://other.example/a b|[c]?d=1&amp;e=%#f#g">out</a> <a href="https://a_b.example/">odd</a></p>'
            "<ol><li><p>one</p></li><li>two</li></ol><pre>a\n  ``` b</pre>"
            "<table><tbody><tr><td>HP</td><td>9</td></tr><tr><td>MP</td><td>3</td></tr></tbody></table>",
            volume="Book Two",
        ),
        shelf.chapter(
            4,
            f"<p>{''.join(shelf.picture(*item) for item in pictures.items())}"
            f'<img src="{SITE}/lost.png" title="a > b"/></p>',
        ),
    ]
    defaults = {"author": "Ann & Bo", "language": "en_US.UTF-8", "description": "One.\nTwo <3", "source": f"{SITE}/1"}
    return shelf.book(chapters, **defaults | fields)
