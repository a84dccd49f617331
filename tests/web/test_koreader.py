"""Statuses, codes and fields are those of koreader-sync-server's syncs_controller.lua and errors.lua."""

import hashlib
import io
import zipfile

import pytest
from defusedxml.ElementTree import fromstring

from serialist.library.auth import sessions
from serialist.library.auth.passwords import OnePassword, set_password
from serialist.library.download.get import get_works, update_works
from serialist.library.reading import places
from serialist.library.reading.paragraphs import paragraph_at, paths_in
from serialist.model import xpointers
from tests.support.running_app import serving
from tests.support.site import Serial, markers_in

ACCOUNT = {"username": "reader", "password": hashlib.md5(b"secret").hexdigest()}
HEADERS = {"Accept": "application/vnd.koreader.v1+json", "x-auth-user": "reader", "x-auth-key": ACCOUNT["password"]}
REPORT = {"document": "0b22", "progress": "56", "percentage": 0.32, "device": "kpw", "device_id": "57F6"}


def outcome(response):
    return response.status_code, response.json().get("code")


def push(app, headers=HEADERS, **changes):
    return app.client.put("/syncs/progress", json=REPORT | changes, headers=headers)


def pull(app, document, headers=HEADERS):
    return app.get(f"/syncs/progress/{document}", headers=headers).json()


def partial_md5(data):
    # KOReader shifts 1024 by -2, 0, 2 ... 20 bits, in 32-bit arithmetic that takes the count modulo 32.
    offsets = ((1024 << (2 * step % 32)) % 2**32 for step in range(-1, 11))
    return hashlib.md5(b"".join(data[offset : offset + 1024] for offset in offsets)).hexdigest()


def text_at(epub, pointer):
    index, path = xpointers.parse(pointer)
    with zipfile.ZipFile(io.BytesIO(epub)) as book:
        name = fromstring(book.read("EPUB/package.opf")).findall("{*}spine/{*}itemref")[index].get("idref")
        body = fromstring(book.read(f"EPUB/{name}.xhtml")).find("{*}body")
    for tag, number in path:
        body = body.findall(f"{{*}}{tag}")[number - 1]
    return "".join(body.itertext())


def test_the_routes_answer_as_koreaders_own_server(app):
    assert app.get("/healthcheck").json() == {"state": "OK"}
    assert outcome(app.get("/users/auth", headers=HEADERS)) == (401, 2001)
    created = app.client.post("/users/create", json=ACCOUNT)
    assert (created.status_code, created.json()) == (201, {"username": "reader"})
    assert outcome(app.client.post("/users/create", json=ACCOUNT)) == (402, 2002)
    for bad in ({"username": "a:b"}, {"username": ""}, {"password": None}):
        assert outcome(app.client.post("/users/create", json=ACCOUNT | bad)) == (403, 2003)
    assert app.get("/users/auth", headers=HEADERS).json() == {"authorized": "OK"}
    assert outcome(push(app, HEADERS | {"x-auth-key": "wrong"})) == (401, 2001)

    assert pull(app, "0b22") == {}
    assert outcome(push(app, document=None)) == (403, 2004)
    for bad in ({"percentage": "much"}, {"percentage": "nan"}, {"progress": None}, {"device": None}):
        assert outcome(push(app, **bad)) == (403, 2003)
    pushed = push(app, progress=56, percentage="0.32").json()
    assert pushed.keys() == {"document", "timestamp"}
    assert pull(app, "0b22") == REPORT | {"timestamp": pushed["timestamp"]}


def test_with_a_password_only_an_app_password_gets_in(app):
    app.client.post("/users/create", json=ACCOUNT)
    set_password(app.context, "long enough")
    assert outcome(app.get("/users/auth", headers=HEADERS)) == (401, 2001)
    assert outcome(app.client.post("/users/create", json=ACCOUNT | {"username": "other"})) == (402, 2005)
    secret = sessions.make_app_password(app.context, OnePassword(app.context).verify("", "long enough"), "Kobo")
    assert push(app, HEADERS | {"x-auth-key": hashlib.md5(secret.encode()).hexdigest()}).status_code == 200


def test_the_place_travels_both_ways_through_the_edition_that_the_device_holds(any_context, site):
    with serving(any_context) as app:
        app.client.post("/users/create", json=ACCOUNT)
        serial = Serial(site, 4)
        path = app.shelve(serial)
        epub = app.get(f"{path}/book.epub").content
        document = partial_md5(epub)
        serial.insert(1)
        update_works(app.context, recheck=True, fetcher=app.fetcher)

        pointer = "/body/DocFragment[4]/body/p[6]/text().17"
        assert markers_in(text_at(epub, pointer)) == [serial[2].markers[5]]
        push(app, document=document, progress=pointer)
        assert app.position(path) == (serial.url(2), 5)
        assert pull(app, document)["progress"] == pointer
        push(app, document=document, progress="/body/DocFragment[4]/body/p[2]/text().0")
        assert app.position(path) == (serial.url(2), 1)

        places.move(app.context, serial.url(4), 3)
        told = pull(app, document)
        assert markers_in(text_at(epub, told["progress"])) == [serial[4].markers[3]]
        assert told["device"] == "Serialist"
        assert 0.75 < told["percentage"] < 1
        push(app, document=document, progress=pointer)
        assert app.position(path) == (serial.url(4), 3)


@pytest.mark.parametrize("method", ["bytes", "name"])
def test_a_book_that_get_wrote_is_known_too(app, site, tmp_path, method):
    app.client.post("/users/create", json=ACCOUNT)
    serial, book = Serial(site, 2), tmp_path / "My book.epub"
    (result,) = get_works(app.context, [serial.url(1)], target=book, fetcher=app.fetcher)
    document = partial_md5(book.read_bytes()) if method == "bytes" else hashlib.md5(book.name.encode()).hexdigest()
    push(app, document=document, progress="/body/DocFragment[4].0")
    assert app.position(f"/works/{result.work}") == (serial.url(2), 0)


@pytest.mark.parametrize(
    ("inside", "paragraph"),
    [("/h1/text().0", 0), ("/p[2]/em/text().3", 3), ("/blockquote/p[2]/text().0", 2), ("/blockquote.0", 1), ("", 0)],
)
def test_a_pointer_finds_its_paragraph_in_nested_text(inside, paragraph):
    html = "<p>a</p><blockquote><p>b</p><p>c</p></blockquote><p>d <em>e</em></p>"
    assert paragraph_at(paths_in(html), xpointers.parse(f"/body/DocFragment[3]/body{inside}")[1]) == paragraph
