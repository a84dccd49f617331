"""Inputs that are inside the limit on size but costly to read, each in a book of four chapters. Linux only.

python -m benchmarks.costly_inputs [PART OF A NAME...]

The system stops a run at twice the target's CPU time, or at twice its memory. CPU time includes the helper process,
and memory is that of the larger of the two.
"""

import gzip
import json
import sys
import tempfile
from io import BytesIO
from random import Random
from statistics import median

from PIL import Image

from benchmarks.figures import RUNS, SERIALIST, measure, spread
from tests.support.site import Serial, Site, Theme

MOST_SECONDS, MOST_MEGABYTES = 5, 300
SENTENCE = "The tide came in over the flats, and went out again. "


def numbered(unit, count):
    return "".join(unit.replace("@", str(number)) for number in range(count))


def in_chapter(make, must_be_read=False):
    def build(site):
        serial = Serial(site, 4)
        serial[3].paragraphs.insert(2, make())
        serial.publish()
        return serial, serial.url(3), must_be_read

    return build


def linked(markup, path, content_type, make):
    """A file that every chapter links."""

    def build(site):
        serial = Serial(site, 4)
        for chapter in serial.chapters:
            chapter.paragraphs.insert(2, markup)
        serial.publish()
        site.put(path, make(), content_type=content_type)
        return serial, site.url(path), True

    return build


def sheet(make):
    markup = '<link rel="stylesheet" href="/site.css">' + numbered('<span class="a@">tide @</span> ', 1500)
    return linked(markup, "/site.css", "text/css", make)


def image(make):
    return linked('<img src="/map.png" width="900" height="700">', "/map.png", "image/png", make)


class Unlisted(Theme):
    """Has no contents page and no link to the next chapter, so that its feed and sitemap are asked for."""

    def pages(self, serial):
        for chapter in serial.chapters:
            text = "".join(f"<p>{paragraph}</p>" for paragraph in chapter.paragraphs)
            page = f"""<title>{chapter.title}</title><link rel="alternate" type="application/rss+xml" href="/feed">
                <article><h1>{chapter.title}</h1>{text}</article>"""
            yield self.chapter_path(serial, chapter), page


def listing(path, make):
    """One of the site's two lists is costly, and the other has the chapters."""

    def build(site):
        serial = Serial(site, 4, theme=Unlisted())
        items = (f"<item><title>Chapter {n}</title><link>{serial.url(n)}</link></item>" for n in (4, 3, 2, 1))
        lists = {"/feed": rss("".join(items)), "/sitemap.xml": urlset(*(f"<loc>{url}</loc>" for url in serial.urls()))}
        for where, body in (lists | {path: make()}).items():
            site.put(where, body, content_type="application/xml")
        site.robots(f"Sitemap: {site.url('/sitemap.xml')}")
        return serial, site.url(path), True

    return build


def rss(items):
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>Tales</title>{items}</channel></rss>'


def urlset(*entries):
    rows = "".join(f"<url>{entry}</url>" for entry in entries)
    return f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{rows}</urlset>'


def api(make):
    """What the contents page's "Load more" leads to."""

    def build(site):
        serial = Serial(site, 4)
        more = '</ol><a class="load-more" href="/api/chapters?page=2">Load more</a>'
        site.put(serial.contents_url, serial.theme.contents_page(serial).replace("</ol>", more))
        site.put("/api/chapters?page=2", make(), content_type="application/json")
        return serial, site.url("/api/chapters?page=2"), True

    return build


def picture(kind, mode, size, noisy=False, **options):
    file, pixels = BytesIO(), size[0] * size[1] * len(mode) // (8 if mode == "1" else 1)
    Image.frombytes(mode, size, Random(1).randbytes(pixels) if noisy else bytes(pixels)).save(file, kind, **options)
    return file.getvalue()


def several_images(site):
    serial, data = Serial(site, 4), picture("PNG", "RGB", (3300, 3200), noisy=True, compress_level=0)
    urls = [site.put(f"/map-{number}.png", data + bytes(number), content_type="image/png") for number in range(4)]
    serial[3].paragraphs[2:2] = [f'<img src="{url}" width="900" height="700">' for url in urls]
    serial.publish()
    return serial, urls[-1], True


def many_scans():
    """A progressive JPEG whose last scan comes 5,000 times."""
    data = picture("JPEG", "L", (5000, 5000), progressive=True)
    return data[:-2] + data[data.rindex(b"\xff\xda") : -2] * 5000 + data[-2:]


INPUTS = {
    "nothing": in_chapter(lambda: "", True),
    "a novel of 5 MB": in_chapter(lambda: numbered(f"</p><p>@ {SENTENCE * 4}", 23_000), True),
    "a novel of 5 MB, in short lines": in_chapter(
        lambda: numbered(f"</p><p>“Tide @,” she said. {SENTENCE}", 60_000), True
    ),
    "a novel of 5 MB, in styled spans": in_chapter(
        lambda: numbered(f'</p><p><span style="font-weight:400">@ 🌊 <i>{SENTENCE}</i>{SENTENCE * 4}</span>', 16_000),
        True,
    ),
    "150,000 attributes after a quoted >": in_chapter(
        lambda: f"<span data-x='1>0' {numbered('a@ ', 150_000)}>a</span>"
    ),
    "600 elements of 2,500 attributes": in_chapter(lambda: f"<span {numbered('a@ ', 2500)}>a</span>" * 600),
    "3,000 elements of 100 attributes": in_chapter(lambda: f"<span {numbered('a@ ', 100)}>a</span>" * 3000),
    "1,500,000 comments": in_chapter(lambda: "b<!--x-->" * 1_500_000),
    "one paragraph of 14 MB": in_chapter(lambda: SENTENCE * 265_000),
    "one paragraph of 7 MB": in_chapter(lambda: SENTENCE * 130_000),
    "12 MB of {}, as JSON-LD": in_chapter(
        lambda: f'<script type="application/ld+json">[{"{}," * 4_000_000}1]</script>'
    ),
    "14 MB of styles": in_chapter(lambda: f"<style>{numbered('.a@{display:none}', 45_000)}</style>" * 14),
    "140,000 inline styles": in_chapter(lambda: numbered('<span style="color:#@">a</span>', 140_000)),
    "140,000 options": in_chapter(lambda: f"<select>{numbered('<option value=/c/@>Chapter @', 140_000)}</select>"),
    "140,000 pictures": in_chapter(lambda: numbered('<img src="/i/@.jpg">', 140_000)),
    "3,000,000 stray end tags": in_chapter(lambda: "</p>" * 3_000_000),
    "end tags below 9,000 open ones": in_chapter(lambda: "<span>" * 9000 + "</x>" * 2_000_000),
    "190,000 lines like adverts": in_chapter(lambda: numbered("<p>Read at site@.com for more chapters.", 190_000)),
    "text that a style multiplies": in_chapter(
        lambda: f"<style>.z::before{{content:'{'word ' * 3000}'}}</style>" + "<b class=z>a</b>" * 2500
    ),
    "small: attributes copied to every line": in_chapter(lambda: f"<b {numbered('a@ ', 1900)}>" + "<p>a" * 5000),
    "small: an address copied to every line": in_chapter(lambda: f"<a href=/{'a' * 200_000}>" + "<p>a" * 5000),
    "small: a long base for every link": in_chapter(
        lambda: f'<base href="/{"a" * 120_000}/">' + numbered("<a href=@>Part @", 5000)
    ),
    "small: rules that count siblings": in_chapter(
        lambda: f"<style>{numbered('p:nth-last-of-type(@n){color:red}', 5000)}</style>" + "<p>a" * 5000
    ),
    "small: one long note, cited 1,400 times": in_chapter(
        lambda: '<sup><a href="#n1">1</a></sup>' * 1400 + f"<ol class=footnotes><li id=n1>{SENTENCE * 3000}</ol>"
    ),
    "small: 2,900 nested blocks": in_chapter(lambda: '<div id="list"><div class="head"' * 2900),
    "sheet: 15 MB": sheet(lambda: numbered(".a@{display:inline}", 700_000)),
    "sheet: nested rules": sheet(lambda: (numbered(".a@,", 10) + "i{color:red;") * 8 + "b{color:red}" * 75_000),
    "sheet: rules for every element": sheet(lambda: numbered("p :not(.b@) ~ span{display:inline}", 25_000)),
    "feed: 15 MB of entries": listing("/feed", lambda: rss(numbered("<item><link>/x/@</link></item>", 430_000))),
    "feed: 1,000,000 attributes": listing("/feed", lambda: rss(f"<item {numbered('a@=1 ', 1_000_000)}></item>")),
    "feed: 3,000,000 entities": listing("/feed", lambda: rss(f"<item><title>{'&amp;' * 3_000_000}</title></item>")),
    "feed: 2,000,000 nested elements": listing("/feed", lambda: rss("<item>" + "<b>" * 2_000_000)),
    "sitemap: 4,000,000 elements": listing("/sitemap.xml", lambda: urlset("<a/>" * 4_000_000)),
    "sitemap: 1,000,000 attributes": listing("/sitemap.xml", lambda: urlset("<a " + numbered('a@="" ', 10**6) + "/>")),
    "sitemap: 200 MB, compressed": listing("/sitemap.xml", lambda: gzip.compress(urlset(" " * 200_000_000).encode())),
    "API: 15 MB of {}": api(lambda: f"[{'{},' * 5_000_000}1]"),
    "API: 4 MB of records": api(lambda: "[" + numbered('{"title":"Part @","url":"/x/@"},', 95_000) + "1]"),
    "API: 4,000,000 nested lists": api(lambda: "[" * 3_900_000),
    "image: 5,000 scans of 25 megapixels": image(many_scans),
    "image: 400 megapixels": image(lambda: picture("PNG", "1", (20_000, 20_000))),
    "image: 12 megapixels of WebP, with alpha": image(lambda: picture("WEBP", "RGBA", (4000, 3000), True, method=0)),
    "image: four of 31 MB": several_images,
    "image: 90,000 shapes": image(lambda: "<svg>" + numbered('<path id="a@" style="fill:red"/>', 90_000) + "</svg>"),
}


def get(site, serial):
    with tempfile.TemporaryDirectory() as home:
        caps = (2 * MOST_SECONDS, 2 * MOST_MEGABYTES)
        return measure(SERIALIST, "get", serial.url(1), "-o", f"{home}/", "--json", home=home, caps=caps)


def outcome_of(cost, must_be_read):
    """In words, and whether it is right."""
    if not cost.output.startswith(b"{"):
        return "stopped by the system", False
    [result] = json.loads(cost.output)["works"]
    said = [gap["reason"] for gap in result["missing"]] + result["warnings"]
    is_right = result["chapters"] == 4 or (result["chapters"] == 3 and result["missing"] and not must_be_read)
    return f"{result['chapters']} chapters. {''.join(said[:1])[-110:]}", is_right


def main(inputs=INPUTS, runs=RUNS):
    print(f"Each must be read, or refused and named, within {MOST_SECONDS} s of CPU and {MOST_MEGABYTES} MB.")
    missed = []
    for name, build in inputs.items():
        if sys.argv[1:] and not any(word in name for word in sys.argv[1:]):
            continue
        with Site() as site:
            serial, url, must_be_read = build(site)
            costs = [get(site, serial) for _ in range(runs)]
            was_asked = bool(site.requests(url))
        outcomes = [outcome_of(cost, must_be_read) for cost in costs]
        seconds, megabytes = [cost.cpu for cost in costs], [cost.megabytes for cost in costs]
        is_met = was_asked and all(is_right for _, is_right in outcomes)
        is_met = is_met and median(seconds) <= MOST_SECONDS and max(megabytes) <= MOST_MEGABYTES
        missed += [name] * (not is_met)
        figures = f"{spread(seconds, 's'):24}{spread(megabytes, 'MB'):22}"
        print(
            f"{name:42}{figures}{'MISSED: ' * (not is_met)}{outcomes[0][0] if was_asked else 'never asked for'}",
            flush=True,
        )
    sys.exit(f"Missed: {'; '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
