"""The sites that the frozen libraries came from. Their pages must stay as they are, byte for byte.

They are reached through a proxy on loopback, so the stored addresses need no fixed port.
"""

from base64 import b64decode
from urllib.parse import urlsplit

from tests.support.site import Response

LISTED, CHAINED, CAPTURED = "http://ferry.example", "http://orchard.example", "http://annals.example"
MIRROR = "http://mirror.example"
"""It has the listed work too, with no chapter refused."""
FERRY, ORCHARD = "The Ferry Ledger", "Winter Orchard"
MAP = b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAZAAAAEsAQAAAADFzNhvAAAAJklEQVR42u3BMQEAAADCoPVPbQlPoAAA"
    "AAAAAAAAAAAAAAAAgKcBO8QAAfyeO9sAAAAASUVORK5CYII="
)
NAMES = ("Low Water", "The Toll", "A Rope Parts", "Fog Bells", "The Far Bank", "High Water", "Thaw")
_WHO = ("Odile", "The pilot", "Her cousin", "Old Bram", "The clerk", "A stranger", "Nobody")
_DID = ("counted", "mended", "hid", "weighed", "painted", "forgot", "sold", "carried")
_WHAT = ("the lanterns", "a sack of pears", "the tide tables", "two oars", "the brass key")


def paragraphs(work, number):
    """Each names its work and chapter, so a test can tell whose text it sees."""
    return [
        f"{_WHO[(number + at) % 7]} {_DID[(3 * number + at) % 8]} {_WHAT[(number + 2 * at) % 5]} before the light "
        f"went, and wrote it down as entry {work}-{number}-{at}. "
        f"{_WHO[(2 * number + at) % 7]} {_DID[(number + 5 * at) % 8]} "
        f"{_WHAT[(2 * number + at) % 5]}, and would not say why until the {number + at + 2} others had gone to bed."
        for at in range(5)
    ]


def ferry_url(number):
    return f"{LISTED}/ledger/chapter-{number}"


def orchard_url(number):
    return f"{CHAINED}/story/part-{number}.html"


class Stories:
    """Give it to `Site.fallback`. It starts as the sites stood when the libraries were frozen."""

    def __init__(self):
        self.ferry_length, self.orchard_length = 6, 4
        self.refused = {ferry_url(4)}
        self.is_edited = True

    def __call__(self, request):
        if request.target in self.refused:
            return Response("<h1>Forbidden</h1>", 403)
        pages = {f"{LISTED}/ledger/": self._contents(), f"{LISTED}/map.png": Response(MAP, content_type="image/png")}
        pages |= {ferry_url(number): self._ferry(number) for number in range(1, self.ferry_length + 1)}
        pages |= {orchard_url(number): self._orchard(number) for number in range(1, self.orchard_length + 1)}
        return pages.get(request.target.replace(MIRROR, LISTED))

    def _contents(self):
        numbers = range(1, self.ferry_length + 1)
        items = "".join(f"<li>{_link(ferry_url(n), f'Chapter {n}: {NAMES[n - 1]}')}</li>" for n in numbers)
        return _page(FERRY, f"<h1>{FERRY}</h1><h2>Table of Contents</h2><ol>{items}</ol>")

    def _ferry(self, number):
        lines, heading = paragraphs("ferry", number), f"Chapter {number}: {NAMES[number - 1]}"
        if number == 2 and self.is_edited:
            lines[1] = lines[1].replace("before the light went", "long after midnight")
        story = "".join(f"<p>{line}</p>" for line in lines)
        story += '<p><img src="/map.png" alt="The crossing" width="400" height="300"></p>' * (number == 3)
        story += f'<p class="plug">Tip jar number {number} is on the counter.</p>'
        bar = _bar(ferry_url, number, self.ferry_length) + _link(f"{LISTED}/ledger/", "Table of Contents")
        return _page(f"{heading} - {FERRY}", f'<h1>{heading}</h1><div class="text">{story}</div><nav>{bar}</nav>')

    def _orchard(self, number):
        story = "".join(f"<p>{line}</p>" for line in paragraphs("orchard", number))
        bar = _bar(orchard_url, number, self.orchard_length)
        return _page(f"Part {number} | {ORCHARD}", f"<h1>Part {number}</h1><article>{story}</article><nav>{bar}</nav>")


def _link(url, label):
    return f'<a href="{urlsplit(url).path}">{label}</a> '


def _bar(url, number, length):
    return _link(url(number - 1), "Previous") * (number > 1) + _link(url(number + 1), "Next") * (number < length)


def _page(title, body):
    head = f'<meta charset="utf-8"><title>{title}</title><meta name="author" content="Ines Varga">'
    return f'<!doctype html><html lang="en"><head>{head}</head><body>{body}</body></html>'
