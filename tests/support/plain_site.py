"""A serial in bare hand-made markup, which shares nothing with the test site's themes."""

import random
import re

WORDS = [
    "the",
    "a",
    "river",
    "stone",
    "she",
    "he",
    "walked",
    "under",
    "grey",
    "light",
    "and",
    "said",
    "nothing",
    "of",
    "what",
    "lay",
    "beyond",
    "old",
    "mill",
    "door",
]


def prose(name, paragraphs=5):
    pick = random.Random(str(name))
    lines = [" ".join(pick.choices(WORDS, k=40)).capitalize() + "." for _ in range(paragraphs)]
    return f"<p>Mark{name}x came home, late. " + "</p><p>".join(lines) + "</p>"


def marks(book):
    return re.findall(r"Mark(\w+?)x", book.text)


def assert_has(outcome, wanted, doubts=()):
    """The book is exactly these chapters, with nothing missing."""
    found = (marks(outcome.book), outcome.missing, outcome.doubts, outcome.status)
    assert found == (wanted, {}, list(doubts), 0), outcome.said


def page(title, body, head=""):
    top = '<div id="top"><a href="/">Home</a> <a href="/about">About</a></div>'
    return f'<!doctype html><html lang="en"><title>{title}</title>{head}<body>{top}{body}</body></html>'


def link(url, label):
    return f'<a href="{url}">{label}</a> '


def items(links):
    return "<ul>" + "".join(f"<li>{each}</li>" for each in links) + "</ul>"


class Plain:
    """`way` is list, paged, newest, newest-paged, panel, volumes, select or chain."""

    def __init__(
        self, site, count, way="list", *, has_links=True, path="/salt/c{}.html", contents="/salt/", per_page=6
    ):
        self.site, self.way, self.has_links, self.per_page = site, way, has_links, per_page
        self.pattern, self.contents, self.host = path, contents, site.host
        self.order = list(range(1, count + 1))
        self.titles, self.texts, self.paths, self._served = {}, {}, {}, []
        self.publish()

    def path(self, name):
        return self.paths.get(name, self.pattern.format(name))

    def url(self, name):
        return self.site.url(self.path(name), self.host)

    def title(self, name):
        return self.titles.get(name, f"Chapter {name}")

    def marks(self):
        return [str(name) for name in self.order]

    def add(self, count=1):
        self.order += range(self.order[-1] + 1, self.order[-1] + 1 + count)
        self.publish()

    def publish(self):
        while self._served:
            self.site.remove(self._served.pop())
        for at, name in enumerate(self.order):
            self._put(self.path(name), self._chapter(at, name))
        if self.way not in ("select", "chain"):
            self._publish_contents()

    def _put(self, path, html):
        self._served.append(self.site.put(self.site.url(path, self.host), html))

    def _chapter(self, at, name):
        ways = link(self.path(self.order[at - 1]), "Previous") if at and self.has_links else ""
        if self.way == "select":
            options = (f'<option value="{self.path(n)}"{" selected" * (n == name)}>{self.title(n)}' for n in self.order)
            ways += f'<select onchange="location=this.value">{"".join(options)}</select>'
        elif self.way != "chain":
            ways += link(self.contents, "Contents")
        if self.has_links and at + 1 < len(self.order):
            ways += link(self.path(self.order[at + 1]), "Next")
        body = f"<h2>{self.title(name)}</h2><div class=t>{self.texts.get(name) or prose(name)}</div><div>{ways}</div>"
        return page(f"{self.title(name)} - The Salt Road", body)

    def _publish_contents(self):
        links = [link(self.path(name), self.title(name)) for name in self.order]
        latest = f"<h3>Latest chapters</h3>{items(links[:-4:-1])}<h3>All chapters</h3>" * (self.way == "panel")
        links = links[::-1] if "newest" in self.way else links
        size = len(links) if self.way in ("list", "newest") else self.per_page
        groups = [links[start : start + size] for start in range(0, len(links), size)]
        numbers = range(1, len(groups) + 1)
        if self.way == "volumes":
            volumes = items(link(f"{self.contents}volume-{n}.html", f"Volume {n}") for n in numbers)
            self._put(self.contents, page("The Salt Road", f"<h1>The Salt Road</h1>{volumes}"))
            for n, group in enumerate(groups, 1):
                body = f"<h1>Volume {n}</h1>{items(group)}"
                self._put(f"{self.contents}volume-{n}.html", page(f"Volume {n} - The Salt Road", body))
            return
        paths = [f"{self.contents}{'&' if '?' in self.contents else '?'}page={n}" for n in numbers]
        for n, group in enumerate(groups, 1):
            pager = "".join(f"<b>{m}</b> " if m == n else link(paths[m - 1], m) for m in numbers if len(groups) > 1)
            html = page("The Salt Road", f"<h1>The Salt Road</h1>{latest}{items(group)}<div>{pager}</div>")
            for path in (paths[n - 1], self.contents)[: 1 + (n == 1)]:
                self._put(path, html)
