"""A library with something on every page."""

from serialist.library.captures import recording
from serialist.library.download.get import update_works
from serialist.library.reading import places
from serialist.library.works import corrections, repairs, shelves, trash
from tests.support.doubting import DEAD, LATE, store
from tests.support.site import Serial, Theme, busy, picture

RUBY = "<ruby>灯台<rt>とうだい</rt></ruby>の<ruby>守<rt>まも</rt></ruby>りは、夜になると海を見た。"


class Comic(Theme):
    def chapter_page(self, serial, chapter):
        previous, following = serial.neighbours(chapter)
        links = (("prev", previous), ("next", following))
        nav = "".join(f'<a rel="{rel}" href="{self.chapter_path(serial, to)}">{rel}</a> ' for rel, to in links if to)
        strips = "".join(f'<img src="/comics/{chapter.number}-{n}.png" width="800" height="600">' for n in (1, 2))
        return self.frame(
            serial, f"{chapter.title} - {serial.title}", f'<div id="comic">{strips}</div><nav>{nav}</nav>'
        )

    def pages(self, serial):
        yield from super().pages(serial)
        for chapter in serial.chapters:
            for n in (1, 2):
                yield f"/comics/{chapter.number}-{n}.png", picture(800, 600 + n)


def furnish(app, site):
    """Returns the address of every kind of page, by name."""
    context = app.context
    main = Serial(site, 7, paragraphs=12)
    japanese = Serial(site, 2, language="ja", host="tsuki.localhost")
    japanese[1].paragraphs.insert(0, RUBY)
    japanese.publish()
    others = [
        japanese,
        Serial(site, 2, language="ar", host="qamar.localhost"),
        Serial(site, 2, seed=2, host="panels.localhost", theme=Comic()),
    ]
    site.remove(main.url(6))
    site.fail(main.url(4), busy(0))
    path, ruby, rtl, comic = (app.shelve(serial) for serial in (main, *others))
    main[2].paragraphs[1] = main[2].paragraphs[1].replace(" the ", " that old ", 2) + " Nobody answered."
    main.publish()
    site.remove(main.url(6))
    update_works(context, [path[7:]], recheck=True, fetcher=app.fetcher)
    store(context, path[7:], LATE, DEAD)
    corrections.correct(context, comic[7:], cover=picture(400, 600))
    repairs.hide(context, path[7:], ["5"])
    repairs.rename(context, path[7:], "7", "The last crossing but one")
    repairs.move(context, path[7:], ["5"], "3")
    shelves.add(context, "Evenings", [path[7:]])
    corrections.correct(context, rtl[7:], title="The Very Long Name " * 14)
    places.move(context, japanese.url(1))
    places.move(context, main.url(3))
    places.add_note(context, main.url(3), "The ferryman knew all along.")
    places.rate(context, main.url(3), 4)
    places.set_queue(context, [rtl[7:], comic[7:], path[7:]])
    for slug, name in (("salt-road", "Salt Road"), ("glass-bees", "Glass Bees")):
        for number in (1, 2, 3):
            recording.capture(context, f"https://ink.example/s/{slug}/{number}", f"Chapter {number} - {name} | Ink")
    recording.capture(context, "https://ink.example/", "Ink")
    trash.remove(context, [app.shelve(Serial(site, 2, seed=3, host="gone.localhost"))[7:]])
    return {
        "library": "/",
        "work": path,
        "chapter": app.chapter(path, 3),
        "ruby": app.chapter(ruby, 1),
        "rtl": app.chapter(rtl, 1),
        "comic": app.chapter(comic, 1),
        "gap": app.chapter(path, 6),
        "versions": f"{app.chapter(path, 2)}/versions",
        "mend": f"{app.chapter(path, 2)}/mend",
        "edit": f"{path}/edit",
        "tools": f"{path}/tools",
        "filtered": "/?show=trouble&shelf=Evenings",
        "offline": "/offline",
        "repairs": f"{path}/repair",
        "repair": f"{app.chapter(path, 7)}/repair",
        "hidden": app.chapter(path, 4),
        "queue": "/queue",
        "search": "/search?q=the",
        "sites": "/sites",
        "captures": "/captures",
        "captured": "/captures/ink.example",
        "editor": "/captures/ink.example/teach",
        "capture": "/capture?text=Chapter+4+https://ink.example/s/salt-road/4",
        "import": "/import",
        "connect": "/connect",
        "devices": "/devices",
        "trash": "/trash",
        "more": "/more",
        "error": "/nowhere",
    }
