"""However an address comes in, its secret fetches the work and shows nowhere."""

import json
import re
from pathlib import Path

import pytest

from serialist import open_library
from tests.end_to_end.secrets.locked import SECRET, Locked, tables_holding, unpacked
from tests.support.import_files import other_tools_epub
from tests.support.site import Response, Serial, Site
from tests.support.site.books import Epub
from tests.support.site.prose import markers_in
from tests.support.site.serial import Theme
from tests.support.synced_libraries import form_group, rounds

ONLY = {"full_addresses"}


@pytest.mark.parametrize(
    ("way", "details"),
    [("login", {}), ("token", {}), ("key", {"carries": False}), ("access_token", {}), ("signature", {"signs": True})],
)
def test_the_secret_fetches_the_work_and_shows_nowhere(quiet, site, home, way, details):
    locked = Locked(site, way, **details)
    serial = locked.serial
    quiet("get", locked.full(serial.url(2)), "--dry-run")
    assert tables_holding(home) == set()
    quiet("get", locked.full(serial.url(2)), "-o", "book.epub", "--json")
    serial.add()
    assert quiet("update", "--recheck", "--json").json["works"][0]["new"] == 1
    shown = quiet("show", locked.full(serial.url(3)), "--json").json
    assert [chapter["url"] for chapter in shown["chapters"]] == serial.urls()
    assert Epub(Path("book.epub")).metadata("source") == serial.contents_url
    for name in ("book.html", "book.md"):
        quiet("export", shown["work"], "-o", name)
    assert not any(SECRET.encode() in unpacked(path) for path in Path().glob("book.*"))
    assert tables_holding(home) == ONLY
    quiet("remove", shown["work"], "--yes")
    quiet("trash", "restore", shown["work"])
    quiet("update")
    quiet("remove", shown["work"], "--yes", "--forever")
    assert tables_holding(home) == set()


@pytest.mark.parametrize("way", ["follow", "list", "OPML", "EPUB", "API", "move", "capture", "short link"])
def test_every_way_in_keeps_the_secret_for_fetching(quiet, site, home, tmp_path, way):
    locked = Locked(site)
    serial, full = locked.serial, locked.full(locked.serial.contents_url)
    match way:
        case "follow":
            quiet("follow", full, "--json")
        case "list":
            Path("list").write_text(f"{full} | {full}")
            quiet("follow", "list")
        case "OPML":
            Path("feeds").write_text(f'<opml><body><outline text="Mine" xmlUrl="{full}"/></body></opml>')
            quiet("import", "feeds")
        case "EPUB":
            urls, serial.urls = serial.urls(), lambda: list(map(locked.full, urls))
            quiet("import", other_tools_epub(tmp_path / "old.epub", "FanFicFare", serial))
            del serial.urls
        case "API":
            with open_library(home) as opened:
                assert SECRET not in repr(opened.get(full))
        case "move":
            quiet("move", quiet("follow", "http://old.localhost/a/", "--json").json["works"][0]["work"], full)
        case "short link":
            quiet("get", site.redirect(site.url("/s", "short.localhost"), full, 302))
        case "capture":
            quiet("capture", full, "--title", full, "--note", "Good", "--rating", 4, "--json")
            quiet("follow", serial.contents_url)
    assert tables_holding(home) == ONLY
    serial.add()
    assert quiet("update", "--json").json["works"][0]["chapters"] == 5
    assert tables_holding(home) == ONLY


def test_a_further_source_has_its_own_secret(quiet, site, home):
    locked = Locked(site)
    mirror = Serial(site, 3, host="mirror.localhost")
    for ours, theirs in zip(mirror.chapters, locked.serial.chapters, strict=False):
        ours.title, ours.paragraphs = theirs.title, theirs.paragraphs
    mirror.publish()
    work = quiet("get", mirror.contents_url, "--json").json["works"][0]["work"]
    quiet("source", "add", work, locked.full(locked.serial.contents_url))
    assert quiet("update", "--json").json["works"][0]["chapters"] == 4
    assert tables_holding(home) == ONLY
    assert not any(SECRET in request.target for request in site.log if request.host == mirror.host)
    quiet("source", "remove", work, locked.full(locked.serial.contents_url), "--yes")
    assert tables_holding(home) == set()


def test_what_is_typed_wrongly_is_not_echoed(quiet, site, home):
    quiet("get", f"http://me:{SECRET}@bad host/", status=2)
    quiet("get", f"ftp://me:{SECRET}@a.localhost/?token={SECRET}", status=2)
    quiet("get", f"http://me:a/b#{SECRET}@a.localhost/", status=2)
    quiet("show", f"me:{SECRET}@a.localhost/1", status=2)
    quiet("list", site.url(f"/?token={SECRET}"), status=2)
    quiet("get", site.url(f"/nothing?token={SECRET}"), "--json", status=1)
    assert tables_holding(home) == set()
    quiet("override", site.host, "--contents", site.url(f"/all?token={SECRET}"))
    Path("page").write_text(f'<p>Text</p><a rel="next" href="/2?token={SECRET}">Next chapter</a>')
    quiet("inspect", "page", "--url", site.url(f"/1?token={SECRET}"), "--json")
    assert tables_holding(home) == ONLY


class Keyed(Theme):
    def __init__(self, value):
        self.value = value

    def chapter_path(self, serial, chapter):
        return f"/read?key={self.value(serial, chapter)}"


def opaque(serial, chapter):
    return f"{serial.id * 7919 * (chapter.number + 31):x}e9f"


@pytest.mark.parametrize("value", [lambda _, chapter: chapter.slug, opaque])
def test_a_key_that_names_the_page_keeps_working(quiet, site, value):
    serials = [Serial(site, 4, seed=seed, theme=Keyed(value)) for seed in range(2 if value is opaque else 1)]
    for serial in serials:
        quiet("get", serial.url(2), "-o", "books/")
        serial.add()
        file = quiet("get", serial.url(3), "-o", "books/", "--json").json["works"][0]["file"]
        text = Epub(Path(file)).text
        assert sorted(serial.markers(), key=text.index) == serial.markers()
    assert [work["chapters"] for work in quiet("list", "--json").json] == [5] * len(serials)
    Path("list").write_text("\n".join(json.dumps({"url": serials[0].url(n), "title": f"Part {n}"}) for n in (1, 2, 3)))
    quiet("import", "list")
    assert {each["work_title"] for each in quiet("captures", "--json").json} == {serials[0].title}
    assert len({each["url"] for each in quiet("captures", "--json").json}) == 3


def test_a_device_without_the_chapters_leaves_a_note_on_the_page_that_a_key_names(library, site, tmp_path):
    serial, laptop, tablet = Serial(site, 4, theme=Keyed(opaque)), library("laptop"), library("tablet")
    form_group([laptop, tablet], tmp_path / "shared")
    laptop("get", serial.contents_url)
    laptop("capture", serial.url(3), "--title", "Three", "--note", "Good")
    before = laptop.intent()
    rounds([laptop, tablet], 3)
    assert laptop.intent() == tablet.intent() == before
    assert laptop("show", serial.title)["notes"][0]["url"] == serial.url(3)


class ByNumber(Theme):
    def contents_path(self, serial):
        return f"/list?key={serial.id}e9f"

    def chapter_path(self, serial, chapter):
        return f"/read?key={serial.id}e9f&n={chapter.number}"

    def pages(self, serial):
        for path, page in super().pages(serial):
            yield path, page
            yield re.sub(r"(key=\w+)&(.*)", r"\2&\1", path), page


def test_a_key_that_names_the_work_keeps_working(quiet, site):
    serials = [Serial(site, 3 + seed, seed=seed, theme=ByNumber()) for seed in range(2)]
    for serial in serials:
        quiet("get", serial.urls()[-1], "-o", f"{serial.id}.epub")
        serial.add()
    quiet("update")
    assert all(markers_in(Epub(Path(f"{each.id}.epub")).text) == each.markers() for each in serials)


def test_a_new_token_replaces_the_old_and_a_wrong_one_replaces_nothing(quiet, site, home):
    locked = Locked(site)
    serial = locked.serial
    quiet("get", locked.full(serial.contents_url))
    quiet("get", f"{serial.contents_url}?token=mistyped", status=1)
    quiet("update")
    locked.secret = "An0therOne"
    assert "full address" in quiet("update", status=1).err
    quiet("get", locked.full(serial.url(3)))
    serial.add()
    [result] = quiet("update", "--json").json["works"]
    assert (result["chapters"], result["new"], tables_holding(home)) == (5, 1, set())


@pytest.mark.parametrize("redirects", [False, True])
def test_works_whose_addresses_differ_only_in_the_token_stay_apart(quiet, site, home, redirects):
    serials = {f"{SECRET}{seed}": Serial(site, 3, seed=seed) for seed in range(3)}

    def answer(request):
        url = serials[request.query["token"]].contents_url
        return Response("", 302, headers={"Location": url}) if redirects else site.page(url)

    site.put("/mine", answer)
    urls = [site.url(f"/mine?token={token}") for token in serials]
    quiet("follow", *urls[:2])
    quiet("update")
    for url in urls[::-1]:
        quiet("get", url)
    for serial in serials.values():
        serial.add()
    found = {work["title"]: work["chapters"] for work in quiet("update", "--json").json["works"]}
    assert found == {serial.title: 4 for serial in serials.values()}
    assert tables_holding(home) == ONLY


@pytest.mark.parametrize("way", ["login", "token"])
def test_no_other_origin_gets_the_secret(cli, site, way):
    locked = Locked(site, way)
    with Site() as other:
        locked.serial[1].paragraphs += [f'<img src="{other.url("/a.png")}?token={SECRET}">'] * (way == "token")
        locked.serial[3].paragraphs += [f'<img src="{other.url("/b.png")}">', '<img src="/moved.png">']
        locked.serial.publish()
        site.redirect("/moved.png", other.url("/c.png") + f"?token={SECRET}" * (way == "token"))
        other.fallback = site.page("/map.png")
        assert cli("get", locked.full(locked.serial.contents_url)).status == 0
        assert {"/b.png", "/c.png"} <= {request.path for request in other.log}
        assert not any(SECRET in f"{each.target} {each.headers}" or each.headers["Authorization"] for each in other.log)


def test_a_site_may_swap_the_token_for_a_cookie(quiet, site):
    serial = Serial(site, 3)

    def swap(request):
        if request.query.get("token") == SECRET:
            return Response("", 302, headers={"Location": request.path, "Set-Cookie": "in=1; Path=/"})
        return None if request.headers["Cookie"] == "in=1" else 403

    site.intercept = swap
    quiet("get", f"{serial.contents_url}?token={SECRET}")
    serial.add()
    assert quiet("update", "--json").json["works"][0]["chapters"] == 4


def test_another_device_asks_for_the_full_address(library, site, tmp_path):
    locked, laptop, tablet = Locked(site), library("laptop"), library("tablet")
    full = locked.full(locked.serial.contents_url)
    form_group([laptop, tablet], tmp_path / "shared")
    laptop("get", full)
    laptop("capture", locked.full(locked.serial.url(2)), "--title", "Two", "--note", "Good")
    rounds([laptop, tablet], 2)
    assert (tables_holding(laptop.home), tables_holding(tablet.home)) == (ONLY, set())
    assert SECRET not in repr(tablet.intent())
    for arguments in (["update"], ["get", locked.serial.contents_url]):
        asked = tablet.run(*arguments)
        assert (asked.status, "needs its full address" in asked.err) == (1, True)
    tablet("get", full)
    locked.serial.add()
    [result] = tablet("update")["works"]
    assert (result["chapters"], tablet("show", result["work"])["position"]) == (5, locked.serial.url(2))
