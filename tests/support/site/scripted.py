"""Sites whose lists, text or pictures arrive by script. Each theme is one kind."""

import json
from html import escape

from tests.support.site.books import picture
from tests.support.site.messages import Response
from tests.support.site.serial import Theme

PANEL_IN_MAIN = "<div><b>On the shelf</b><ul>{}</ul></div></main>"
OTHERS = ("Salt and Lanterns", "A Heron's Debt", "The Ninth Well", "Winter Ferries", "Moth Country")


def as_json(value):
    return Response(json.dumps(value), content_type="application/json")


def as_script(code):
    return Response(code, content_type="text/javascript")


def paragraphs_of(paragraphs):
    return "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)


class Unlinked(Theme):
    """Addresses that can't be guessed, no next links, and a panel of other works beside every page."""

    def __init__(self, panel="</main><div><b>On the shelf</b><ul>{}</ul></div>"):
        self.panel = panel

    def chapter_path(self, serial, chapter):
        return f"/read/{self.id_of(chapter)}"

    def id_of(self, chapter):
        return int(chapter.number * 7919) % 9000 + 1000

    def pages(self, serial):
        yield from super().pages(serial)
        for at, title in enumerate(OTHERS):
            blurb = paragraphs_of(
                [f"{title} is a long tale of another valley, told by another hand, in plain words."] * 9
            )
            yield f"/tale/{at}", self.frame(serial, title, f"<h1>{title}</h1>{blurb}")
        yield from self.data(serial)

    def data(self, serial):
        return ()

    def frame(self, serial, title, main):
        links = "".join(f'<li><a href="/tale/{at}">{title}</a></li>' for at, title in enumerate(OTHERS))
        return super().frame(serial, title, main).replace("</main>", self.panel.format(links))

    def rows(self, serial, chapters):
        return "".join(
            f'<li><a href="{self.chapter_path(serial, each)}">{escape(each.title)}</a></li>' for each in chapters
        )

    def work_page(self, serial, rest):
        blurb = "<p>A keeper of lamps sets out along the coast to learn why the tides have stopped, and who gains.</p>"
        return self.frame(serial, serial.title, f"<h1>{escape(serial.title)}</h1>{blurb * 3}{rest}")

    def contents_page(self, serial):
        return self.work_page(serial, f"<ol>{self.rows(serial, serial.chapters)}</ol>")

    def story(self, serial, chapter):
        return f'<div class="prose">{paragraphs_of(chapter.paragraphs)}</div>'

    def chapter_page(self, serial, chapter):
        main = f"<article><h1>{escape(chapter.title)}</h1>{self.story(serial, chapter)}</article>"
        return self.frame(serial, f"{chapter.title} - {serial.title}", main)


class PostedList(Unlinked):
    def contents_page(self, serial):
        return self.work_page(serial, '<h2>Releases</h2><ul id="releases"></ul><script src="/js/work.js"></script>')

    def data(self, serial):
        rows = self.rows(serial, reversed(serial.chapters))
        yield "/ajax/releases", lambda request: rows if request.method == "POST" else Response("", 405)
        code = """const ask = new XMLHttpRequest(); ask.open("POST", "/ajax/releases");
            ask.onload = () => document.getElementById("releases").innerHTML = ask.responseText; ask.send("work=4");"""
        yield "/js/work.js", as_script(code)


class GrowingList(Unlinked):
    """Three chapters are in the page, and `control` brings the others, two at a time."""

    shown = 3
    control = ""

    def contents_page(self, serial):
        script = f"""<script>let had = {self.shown}, isAsking = false;
            async function grow() {{
              if (isAsking) return true;
              isAsking = true;
              const answer = await (await fetch("/v2/parts?skip=" + had)).json();
              for (const part of answer.parts) document.querySelector("#parts").insertAdjacentHTML(
                "beforeend", `<li><a href="/read/${{part.pk}}">${{part.name}}</a></li>`);
              had += answer.parts.length; isAsking = false;
              return answer.has_more;
            }}</script>"""
        rows = self.rows(serial, serial.chapters[: self.shown])
        return self.work_page(serial, f'<ol id="parts">{rows}</ol>{script}{self.control}')

    def data(self, serial):
        def parts(request):
            skip = int(request.query["skip"])
            found = [{"pk": self.id_of(each), "name": each.title} for each in serial.chapters[skip : skip + 2]]
            return as_json({"parts": found, "has_more": skip + 2 < len(serial.chapters)})

        yield "/v2/parts", parts


class ScrolledList(GrowingList):
    control = """<div style="height: 3000px"></div><script>let goesOn = true; addEventListener("scroll", async () => {
        if (goesOn && innerHeight + scrollY > document.body.scrollHeight - 400) goesOn = await grow(); })</script>"""


class ButtonList(GrowingList):
    """The buttons that must never be pressed stand beside the one that must."""

    control = """<button onclick="fetch('/never/buy', {method: 'POST'})">Unlock all chapters (30 coins)</button>
        <button onclick="fetch('/never/vote')">Vote for more chapters</button>
        <button onclick="fetch('/never/login')">Log in to see more</button>
        <form method="post" action="/never/comment"><textarea name="say"></textarea><button>More</button></form>
        <button onclick="grow().then(more => more || this.remove())">Load more</button>"""


class TabList(GrowingList):
    shown = 0
    control = """<div role="tablist"><span role="tab">About</span>
        <span role="tab" onclick="(async () => { while (await grow()); })(); this.onclick = null">Chapters</span>
        <span role="tab" onclick="fetch('/never/reviews')">Reviews</span></div>"""


class ScrolledText(Unlinked):
    def story(self, serial, chapter):
        return f"""<div class="prose">{paragraphs_of(chapter.paragraphs[:4])}</div><div id="edge">&nbsp;</div>
            <script>let cursor = 4; const watcher = new IntersectionObserver(async ([edge]) => {{
              if (!edge.isIntersecting) return;
              watcher.disconnect();
              const rest = await (await fetch("/v2/text/{self.id_of(chapter)}?from=" + cursor)).json();
              document.querySelector(".prose").insertAdjacentHTML("beforeend", rest.markup);
              if (cursor = rest.cursor) watcher.observe(edge.target);
            }}); watcher.observe(document.getElementById("edge"))</script>"""

    def data(self, serial):
        for chapter in serial.chapters:

            def rest(request, paragraphs=chapter.paragraphs):
                start = int(request.query["from"])
                cursor = start + 2 if start + 2 < len(paragraphs) else None
                return as_json({"markup": paragraphs_of(paragraphs[start : start + 2]), "cursor": cursor})

            yield f"/v2/text/{self.id_of(chapter)}", rest


class TextByLinkedScript(ScrolledText):
    """Nothing in the page itself shows that its text goes on."""

    def story(self, serial, chapter):
        return f'<div class="prose">{paragraphs_of(chapter.paragraphs[:4])}</div><script src="/js/reader.js"></script>'

    def data(self, serial):
        code = """fetch("/v2/rest/" + location.pathname.split("/").pop()).then(got => got.text())
            .then(rest => document.querySelector(".prose").insertAdjacentHTML("beforeend", rest));"""
        yield "/js/reader.js", as_script(code)
        yield from ((f"/v2/rest/{self.id_of(each)}", paragraphs_of(each.paragraphs[4:])) for each in serial.chapters)


class NextButtons(Unlinked):
    """There is no contents page, and only a script knows where the buttons lead."""

    def pages(self, serial):
        yield from ((path, page) for path, page in super().pages(serial) if path != self.contents_path(serial))

    def story(self, serial, chapter):
        near = [each and self.id_of(each) * 3 for each in serial.neighbours(chapter)]
        buttons = [f'<button id="b{at}">{word}</button>' for at, word in enumerate(("Previous", "Next")) if near[at]]
        return f"""{super().story(serial, chapter)}<div>{"".join(buttons)}</div><script>
            {json.dumps(near)}.forEach((to, at) => to && document.getElementById("b" + at).addEventListener(
              "click", () => location.assign(["", "read", to / 3].join("/"))))</script>"""


class App(Unlinked):
    """Every address gives one empty shell."""

    prefix = ""
    where = "location.pathname"

    def pages(self, serial):
        shell = """<!doctype html><meta charset="utf-8"><title>Loading</title><link rel="stylesheet" href="/app.css">
            <div id="root"></div><script src="/app.js"></script>"""
        paths = [self.contents_path(serial), *(self.chapter_path(serial, each) for each in serial.chapters)]
        yield from ((path.partition("#")[0], shell) for path in paths)
        yield "/app.css", Response("body { margin: 2em }", content_type="text/css")
        yield "/app.js", as_script(self.code(serial))
        listed = [{"pk": self.id_of(each), "name": each.title} for each in serial.chapters]
        yield "/v2/work", as_json({"name": serial.title, "parts": listed})
        for each in serial.chapters:
            yield f"/v2/part/{self.id_of(each)}", as_json({"name": each.title, "lines": each.paragraphs})

    def code(self, serial):
        return f"""const load = path => fetch(path).then(answer => answer.json());
            async function show() {{
              const work = await load("/v2/work"), pk = ({self.where}.match(/read.(\\d+)/) || [])[1];
              const part = pk && await load("/v2/part/" + pk);
              const rows = work.parts.map(each =>
                `<li><a href="{self.prefix}/read/${{each.pk}}">${{each.name}}</a></li>`);
              document.title = part ? part.name + " - " + work.name : work.name;
              root.innerHTML = part
                ? `<nav><a href="{self.contents_path(serial)}">Contents</a></nav><main><h1>${{part.name}}</h1>
                   ${{part.lines.map(line => `<p>${{line}}</p>`).join("")}}</main>`
                : `<main><h1>${{work.name}}</h1><ol>${{rows.join("")}}</ol></main>`;
            }}
            addEventListener("hashchange", show); show();"""


class HashApp(App):
    prefix = "#!"
    where = "location.hash"

    def contents_path(self, serial):
        return "/#!/contents"

    def chapter_path(self, serial, chapter):
        return f"/#!{super().chapter_path(serial, chapter)}"


class OnePage(Theme):
    """The whole book is in one page's script, which shows a chapter at a time."""

    controls = """<nav id="menu"></nav><script>book.forEach((part, at) => {
        const entry = menu.appendChild(document.createElement("button"));
        entry.textContent = part.name; entry.onclick = () => show(at); })</script>"""

    def chapter_path(self, serial, chapter):
        return self.contents_path(serial)

    def pages(self, serial):
        book = json.dumps([{"name": each.title, "lines": each.paragraphs} for each in serial.chapters])
        main = f"""<article id="leaf"></article><script>const book = {book}; let now = 0;
            function show(at) {{ if (!book[at]) return; now = at;
              leaf.innerHTML = `<h2>${{book[at].name}}</h2>`
                + book[at].lines.map(line => `<p>${{line}}</p>`).join(""); }}
            show(0)</script>{self.controls}"""
        yield self.contents_path(serial), self.frame(serial, serial.title, main)


class OnePageWithButtons(OnePage):
    controls = '<button onclick="show(now - 1)">Previous</button> <button onclick="show(now + 1)">Next</button>'


class OnePageWithCards(OnePage):
    """Each card's button says the same."""

    controls = """<div id="menu"></div><script>book.forEach((part, at) => {
        menu.insertAdjacentHTML("beforeend", `<div><h3>${part.name}</h3><button>Read &rarr;</button></div>`);
        menu.lastChild.lastChild.onclick = () => show(at); })</script>"""


class OnePageBesideAPanel(OnePage):
    controls = '<section><div class="reader-head"><button>Close</button></div></section>' + OnePage.controls.replace(
        '<nav id="menu"></nav>', '<section><div class="reader-shelf" id="menu"></div></section>'
    )


class RestlessOnePage(OnePage):
    """No heading tells the chapters apart, and one line differs each time that a chapter is shown."""

    controls = f"""{OnePage.controls}<button onclick="show(now + 1)">Next</button><script>const plain = show;
        show = at => {{ if (!book[at]) return; plain(at); leaf.firstChild.outerHTML = `<p>${{Math.random()}}</p>`; }};
        show(0)</script>"""


class ArrayComic(Unlinked):
    """A picture's width tells its chapter, and its height its place there."""

    def sizes(self, chapter):
        return [(600 + chapter.number, 900 + place) for place in range(3)]

    def sources(self, chapter):
        return [f"/scans/{width * height:x}.png" for width, height in self.sizes(chapter)]

    def story(self, serial, chapter):
        return f"""<div class="viewer"><img id="sheet"></div>
            <script>var sheets = {json.dumps(self.sources(chapter))}, at = 0;
            sheet.src = sheets[0]; sheet.onclick = () => sheet.src = sheets[at = Math.min(at + 1, 2)]</script>"""

    def data(self, serial):
        for chapter in serial.chapters:
            for path, size in zip(self.sources(chapter), self.sizes(chapter), strict=True):
                yield path, Response(picture(*size), content_type="image/png")
            yield (
                f"/v2/scans/{self.id_of(chapter)}",
                as_json({"scans": [{"file": each} for each in self.sources(chapter)]}),
            )


class ApiComic(ArrayComic):
    def story(self, serial, chapter):
        return f"""<div class="viewer"></div><script>fetch("/v2/scans/{self.id_of(chapter)}").then(got => got.json())
            .then(got => document.querySelector(".viewer").innerHTML = `<img src="${{got.scans[0].file}}">`)</script>"""


class Unlisted(Unlinked):
    def contents_page(self, serial):
        return self.work_page(serial, "")
