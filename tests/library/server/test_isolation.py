"""Every route, asked by one tenant with another tenant's ids."""

import hashlib
import re
from dataclasses import replace

from fastapi.routing import iter_route_contexts
from sqlalchemy import select

from serialist.library.auth import sessions
from serialist.library.captures import recording
from serialist.library.captures.rules import editing
from serialist.library.download.get import get_works
from serialist.library.network.site_status import list_sites
from serialist.library.reading import places, shelf
from serialist.library.server.accounts import SharedAccounts
from serialist.library.server.jobs import SharedJobs
from serialist.library.sync import hosting
from serialist.library.works import repairs as repairing
from serialist.library.works import trash
from serialist.store.tables import whole_schema
from tests.library.server.browsing import CSRF, browser, log_in
from tests.support.doubting import LATE, store
from tests.support.site import Serial, busy, picture

SECRET = "Zanzibar"


def furnish(server, ann, site):
    """Gives Ann one of everything, and returns a value for each name that a path takes."""
    serial = Serial(site, 3, title=f"The {SECRET} Papers")
    serial[1].paragraphs.append(f'<img src="{site.put("/map.png", picture(), content_type="image/png")}" alt="Map">')
    serial.publish()
    work = get_works(ann, [serial.contents_url], write=False)[0].work
    chapter = shelf.chapter_list(ann, work)[0][0].id
    recording.capture(ann, serial.url(1), f"Chapter 1 - {serial.title}")
    note = places.add_note(ann, serial.url(1), f"A note on {SECRET}").id
    places.enqueue(ann, work)
    repairing.rename(ann, work, chapter, f"To {SECRET}")
    store(ann, work, replace(LATE, message=f"{SECRET} starts at chapter 41."))
    job = SharedJobs().check(ann, work).id
    subject = SharedAccounts(server.context).verify("ann", "long enough")
    sessions.make_app_password(ann, subject, f"{SECRET} reader")
    hosting.create(ann, "0123abcd", hashlib.sha256(b"token").digest())
    ids = {"work": work, "chapter": chapter, "note": note, "note_id": note, "job": job, "job_id": job, "edition": "1"}
    ids |= {"host": site.host, "session": editing.open_editor(ann, site.host).session, "mailbox": "0123abcd"}
    ids |= {"password_id": sessions.app_passwords(ann, subject)[0].id, "image_id": rows(server)["images"][0].id}
    return serial, ids | {"extension": "txt", "name": "all", "device": "0123abcd", "document": "0" * 32}


def rows(server):
    with server.context.read() as tx:
        return {table.name: tx.sql.execute(select(table)).all() for table in whole_schema().sorted_tables}


def ask(client, method, pattern, ids, url):
    path = re.sub(r"\{(\w+)[^}]*\}", lambda found: ids[found[1]], pattern)
    values = {"csrf": CSRF, "url": url, "q": "the", "text": "Mine", "stars": 3, "follow": False, "articles": True}
    values |= {"chapter": ids["chapter"], "works": [ids["work"]], "action": "save", "origin": "127.0.0.1", "title": "T"}
    values |= {"version": 1, "number": 1, "after": "0"}
    if method == "GET":
        return client.get(path, params={"q": "the", "work": ids["work"]} if "search" in path else None)
    return client.request(method, path, **{"json" if path.startswith("/api/") else "data": values})


def test_another_tenants_ids_lead_nowhere(any_server, site):
    ann, _ = (any_server.user(name, password="long enough") for name in ("ann", "bob"))
    serial, ids = furnish(any_server, ann, site)
    invented = {name: value if name in ("extension", "name") else "e" * len(value) for name, value in ids.items()}
    owner, stranger, nobody = (browser(any_server) for _ in range(3))
    found = [(method, route.path) for route in iter_route_contexts(owner.app.routes) for method in route.methods or ()]
    every = [(method, path) for method, path in found if path not in ("/login", "/logout")]
    assert len(every) > 70
    assert log_in(owner, "ann") == log_in(stranger, "bob") == 303
    showing = [path for method, path in every if method == "GET" and SECRET in ask(owner, method, path, ids, "").text]
    assert len(showing) > 15, "the ids must work for their owner"

    before = rows(any_server)
    # Routes that take ids go first, while Bob has nothing of his own on Ann's site.
    for method, path in sorted(every, key=lambda route: "{" not in route[1]):
        for client in (stranger, nobody):
            answer = ask(client, method, path, ids, serial.url(1))
            assert SECRET not in answer.text and not any(word in answer.text for word in serial.markers()), path
            assert answer.status_code < 500, (method, path)
            if "{" in path:
                assert answer.status_code != 422 or client is nobody, f"give {path} the fields that it needs"
                assert answer.status_code == ask(client, method, path, invented, serial.url(1)).status_code, (
                    method,
                    path,
                )
    after = rows(any_server)
    assert [row for table in before for row in before[table] if row not in after[table]] == []
    assert [
        row for table in after for row in after[table] if ann.actor.project in row and row not in before[table]
    ] == []


def test_users_of_one_project_share_its_works_but_not_their_places_or_notes(any_server, site):
    ann, bob = any_server.user("ann", "club"), any_server.user("bob", "club")
    serial = Serial(site, 3)
    work = get_works(ann, [serial.contents_url], write=False)[0].work
    places.move(ann, serial.url(2))
    places.add_note(ann, serial.url(2), "Mine")
    assert (shelf.entry(ann, work).position.url, len(places.notes(ann, work))) == (serial.url(2), 1)
    assert (shelf.entry(bob, work).position, places.notes(bob, work), shelf.entry(bob, work).chapters) == (None, [], 3)


def test_a_repair_holds_for_its_project_and_no_other(any_server, site):
    ann, bob, eve = any_server.user("ann", "club"), any_server.user("bob", "club"), any_server.user("eve")
    serial = Serial(site, 3)
    [work] = {get_works(user, [serial.contents_url], write=False)[0].work for user in (ann, eve)}
    repairing.hide(ann, work, ["2"])
    assert [shelf.entry(user, work).chapters for user in (ann, bob, eve)] == [2, 2, 3]
    trash.remove(eve, [work])
    assert shelf.entry(bob, work).chapters == 2


def test_the_sites_page_and_status_count_only_ones_own_requests(any_server, site, cli):
    ann, bob = any_server.user("ann"), any_server.user("bob", password="long enough")
    client = browser(any_server)
    log_in(client, "bob")
    asked = {}
    for seed, reader in enumerate((bob, any_server.context)):
        before = len(site.log)
        get_works(reader, [Serial(site, 2, seed=seed).contents_url], write=False)
        asked[reader.actor] = len(site.log) - before
    page = client.get("/sites").text.partition("<body")[2]
    assert f" {asked[bob.actor]} requests · 0 refusals" in page

    before = len(site.log)
    get_works(ann, [Serial(site, 30, seed=2, paragraphs=2).contents_url], write=False)
    assert [each.requests for each in list_sites(ann)] == [len(site.log) - before]
    assert client.get("/sites").text.endswith(page)
    assert [each["requests"] for each in cli("status", "--json").json["sites"]] == [asked[any_server.context.actor]]


def test_a_refusal_is_listed_only_for_the_project_that_drew_it(server, site):
    ann, bob, serial = server.user("ann"), server.user("bob"), Serial(site, 2)
    get_works(bob, [Serial(site, 2, seed=1).contents_url], write=False)
    site.fail(serial.url(2), busy(0))
    get_works(ann, [serial.contents_url], write=False)
    [anns], [bobs] = list_sites(ann), list_sites(bob)
    assert (anns.refusals, bobs.refusals, bobs.history) == (1, 0, ()) and "429" in anns.history[0].message
