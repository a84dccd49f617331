import json
import shutil
import stat
import subprocess
import sys
from dataclasses import replace

import pytest

from serialist.library.background.auto_sync import Syncer
from serialist.library.reading import places
from serialist.library.sync import devices, exchange, wiring
from serialist.model.intent import Capture, Correction, Follow, Note, Place, Queue, Rating, SiteRecord
from serialist.store import intent
from serialist.store import sync as stored
from serialist.sync import files, messages
from serialist.sync.keys import Keys
from serialist.sync.remote_files import RemoteFiles
from tests.support.site import Serial
from tests.support.synced_libraries import form_group, rounds
from tests.sync.memory import unpacked

URL = "https://stories.example/the-long-road/chapter-1"
RECORDS = [
    Follow("w1", URL, "The Long Road", True, 1.5),
    Correction("w1", author="Ñ. Writer"),
    Capture("c1", URL, "The Long Road - Chapter 1", 2.0),
    Note("n1", URL, "  a note\nof two lines 😀 ", 3.0),
    Rating("r1", URL, 4, 4.0),
    Place("p1", URL, 7, "d", 5.0),
    SiteRecord("s1", "stories.example", "overrides", '{"version": 1}', 6.0),
    Queue(("w1",)),
]


def put(library, *records):
    with library.open() as context, context.write() as tx:
        intent.put(tx, *records)


def notes(library):
    return sorted(record.text for record in library.intent() if isinstance(record, Note))


def test_every_kind_of_record_travels_and_the_place_learns_nothing(library, place, tmp_path):
    a, b = library("a"), library("b")
    put(a, *RECORDS[:4])
    put(b, *RECORDS[4:])
    form_group([a, b], place)
    assert a.intent() == b.intent() >= set(RECORDS)
    status = a("sync", "status")
    assert status["devices"] == sorted([status["device"], b("sync", "status")["device"]])
    assert (status["phase"], status["waiting_for"]) == ("idle", [])
    kept = [path for name in ("shared", "host") for path in (tmp_path / name).glob("*") if path.is_file()]
    everything = b"".join(path.name.encode() + path.read_bytes() for path in kept)
    assert b"SRLS" in everything
    assert not any(word in everything for word in (b"stories.example", b"Long Road", b"two lines"))
    (key,) = (a.home / "sync").iterdir()
    assert stat.S_IMODE(key.stat().st_mode) == 0o600


def test_it_works_on_each_database(any_context, tmp_path):
    devices.start_group(any_context, str(tmp_path / "shared"))
    note = places.add_note(any_context, URL, "kept " * 200)
    assert exchange.sync(any_context).sent == 1
    places.delete_note(any_context, note.id)
    exchange.compact(any_context)
    assert exchange.status(any_context).replica_bytes == 0


def test_a_change_and_its_envelope_commit_together_or_not_at_all(pair, monkeypatch):
    def full(*_):
        raise OSError("no room")

    monkeypatch.setattr(stored, "save_state", full)
    with pytest.raises(OSError, match="no room"):
        put(pair[0], RECORDS[3])
    assert notes(pair[0]) == []
    assert pair[0]("sync", "status")["replica_bytes"] == 0


def test_a_library_that_does_not_sync_loads_none_of_it():
    script = (
        "import sys; from serialist.library import opening; from serialist.library.reading import places;"
        f"places.add_note(opening.open_context(), {URL!r}, 'x');"
        "print({'loro', 'cryptography'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"


def test_places_move_back_only_on_purpose(pair, site):
    a, b = pair
    serial = Serial(site, 4)
    a("get", serial.url(1))
    rounds(pair, 1)

    def move(library, chapter):
        with library.open() as context:
            places.move(context, serial.url(chapter))

    def positions():
        rounds(pair, 2)
        return {json.dumps(each("show", serial.url(1))["position"]).count(serial.url(wanted)) for each in pair}

    move(a, 4)
    move(b, 2)
    wanted = 4
    assert positions() == {1}
    move(b, wanted := 1)
    assert positions() == {1}

    a("remove", serial.url(1), "--yes")
    with b.open() as context:
        places.add_note(context, serial.url(2), "not done with it")
    rounds(pair, 2)
    assert len(a("list")) == len(b("list")) == 1
    assert notes(a) == ["not done with it"]


def test_one_work_followed_on_two_devices_becomes_one(pair, site):
    serial = Serial(site, 3)
    pair[0]("get", serial.url(1))
    pair[1]("get", serial.url(3))
    rounds(pair, 2)
    assert len(pair[0]("list")) == 1
    assert pair[0]("list") == pair[1]("list")


def test_removing_39_of_40_works_and_compacting_leaves_under_a_quarter(library, folder, tmp_path):
    group = [library(name) for name in "abc"]
    form_group(group, folder)
    rows = (
        {"url": f"https://s{work % 4}.example/fiction/{100 + work}/chapter-{n}", "title": f"Tale {name} - Chapter {n}"}
        for work, name in enumerate(f"{first}{last}" for first in ("Al", "Bo", "Ci", "Du", "Ek") for last in "bdfgklmn")
        for n in (1, 2, 3)
    )
    (tmp_path / "history.jsonl").write_text("\n".join(map(json.dumps, rows)))
    group[0]("import", "history.jsonl")
    group[0]("rules", "suggest", "--all", "--accept")
    rounds(group, 1)
    works = [work["work"] for work in group[2]("list")]
    assert len(works) == 40
    before = [each("sync", "status") for each in group]
    group[0]("remove", *works[1:], "--forever", "--yes")
    group[0]("sync", "compact")
    rounds(group, 4)
    after = [each("sync", "status") for each in group]
    print(before[0]["replica_bytes"], after[0]["replica_bytes"])
    for old, new in zip(before, after, strict=True):
        assert (new["generation"], new["seal"]) == (old["generation"] + 1, after[0]["seal"])
        assert new["replica_bytes"] < old["replica_bytes"] / 4
    assert [len(each("list")) for each in group] == [1, 1, 1]


def all_that_is_stored(libraries, folder):
    """Every replica, envelope and checkpoint, decrypted with any key that opens it, and decompressed."""
    shapes = {"parcel": messages.Parcel, "checkpoint": messages.Checkpoint, "report": messages.Report}
    found = {"replica": b"", "parcel": b"", "checkpoint": b"", "report": b""}
    cards = {}
    for library in libraries:
        with library.open() as context:
            keys = Keys(wiring.own_identity(context).seed)
            cards[keys.station] = keys
        found["replica"] += unpacked(b"".join(path.read_bytes() for path in library.home.glob("library.db")))
    for name in RemoteFiles(wiring.Folder(folder), files.Name.find(next(folder.iterdir()).name).group, keys).copies:
        if name.kind in shapes:
            data, signer = (folder / f"{name}.serialist").read_bytes(), cards[name.publisher].card("")
            opened = (files.unlock(name, data, keys, shapes[name.kind], signer) for keys in cards.values())
            message = next(each for each in opened if not isinstance(each, files.Unreadable))
            blobs = [each.body for each in getattr(message, "envelopes", [])]
            blobs += [each.snapshot for each in getattr(message, "sheets", [])]
            found[name.kind] += b"".join(map(unpacked, blobs)) + repr(message).encode()
    for library in libraries:
        with library.open() as context, context.read() as tx:
            sheets = stored.sheets_of(tx, None, with_history=False)
        found["replica"] += b"".join(unpacked(sheet.snapshot) for sheet in sheets)
    return found


def test_after_the_seals_a_deleted_notes_text_is_nowhere(pair, library, folder):
    a, b = pair
    secret, c, d = Note("n2", URL, "the butler xyzzyplugh did it", 9.0), library("c"), library("d")

    def holders(libraries):
        return {kind for kind, data in all_that_is_stored(libraries, folder).items() if b"xyzzyplugh" in data}

    put(a, RECORDS[3], secret)
    a("sync")
    assert holders(pair) == {"replica", "parcel"}
    c.join(folder, a)
    rounds(pair, 3)
    assert "checkpoint" in holders([a, b, c])
    rounds([c, a, b], 1)
    put(b, replace(secret, text=f"{secret.text}, surely"))
    rounds([b, a], 1)
    with a.open() as context:
        places.delete_note(context, secret.id)
    put(c, RECORDS[4])
    rounds([a, b, c], 2)
    a("sync", "compact")
    rounds([a, b, c], 4)
    assert holders([a, b, c]) == set()
    d.join(folder, a)
    rounds([a, b, c], 3)
    assert b"two lines" in all_that_is_stored([a, b, c, d], folder)["checkpoint"]
    assert holders([a, b, c, d]) == set()


def test_a_copied_library_is_stopped_before_it_writes_and_can_join_as_itself(pair, library, folder):
    a, b = pair
    twin = library("twin")
    shutil.copytree(b.home, twin.home)
    put(twin, Note("n9", URL, "from the copy", 1.0))
    before = sorted(folder.iterdir())
    stopped = twin.run("sync")
    assert (stopped.status, "copy" in stopped.err, sorted(folder.iterdir())) == (1, True, before)
    twin.join(folder, a)
    rounds([a, b, twin], 4)
    assert notes(a) == notes(b) == ["from the copy"]
    assert len(a("sync", "status")["devices"]) == 3


def test_a_renamed_library_and_a_moved_folder_carry_on(pair, folder, tmp_path):
    a, b = pair
    b.home = b.home.rename(tmp_path / "renamed")
    moved = folder.rename(tmp_path / "moved")
    put(b, RECORDS[3])
    assert "relocate" in b.run("sync").err
    for each in (b, a):
        each("sync", "relocate", moved)
    assert notes(a) == [RECORDS[3].text]


def test_a_restored_backup_rejoins_and_its_old_self_is_retired(pair, folder):
    a, b = pair
    put(b, RECORDS[3])
    b("backup", "b.backup")
    put(b, Note("n2", URL, "after the backup", 1.0))
    rounds([b, a], 1)
    b("restore", "b.backup", "--yes")
    assert "restored" in b.run("sync").err
    new = b.join(folder, a)
    rounds(pair, 2)
    assert notes(a) == notes(b) == [RECORDS[3].text, "after the backup"]
    assert set(a("sync", "status")["devices"]) == {new, a("sync", "status")["device"]}


def test_a_stalled_round_offers_eviction_and_the_evicted_device_loses_no_note(library, place):
    a, b, c = group = [library(name) for name in "abc"]
    form_group(group, place)
    lost = c("sync", "status")["device"]
    put(c, Note("n1", URL, "written on the train", 1.0))
    a("sync", "compact")
    rounds([a, b], 2)
    assert a("sync", "status")["waiting_for"] == [lost]
    shown = a.run("sync", "status").out
    assert "sync evict" in shown and "epoch" not in shown
    a("sync", "evict", lost[:6])
    rounds([a, b], 4)
    assert (a("sync", "status")["phase"], len(b("sync", "status")["devices"])) == ("idle", 2)
    c.join(place, b)
    rounds(group, 5)
    assert notes(a) == notes(c) == ["written on the train"]


def test_bad_calls_are_explained(pair, library, folder, tmp_path):
    a, b = pair
    fresh, invitation = library("fresh"), a("sync", "invite")["invite"]
    (tmp_path / "file").touch()
    library("used")("sync", "join", folder, invitation)
    for who, arguments, cause in [
        (fresh, [], "doesn't sync"),
        (fresh, ["init", folder], "already holds"),
        (fresh, ["init", "file"], "is a file"),
        (fresh, ["init", "ftp://x.example"], "http"),
        (fresh, ["join", folder, "nonsense"], "not an invitation"),
        (fresh, ["join", "nowhere", invitation], "no folder"),
        (fresh, ["join", tmp_path, invitation], "not there"),
        (fresh, ["join", folder, invitation], "used already"),
        (b, ["init", "other"], "already syncs"),
        (b, ["evict", "nobody"], "No device"),
        (b, ["evict", b("sync", "status")["device"]], "itself"),
    ]:
        finished = who.run("sync", *arguments)
        assert (finished.status, cause in finished.err) == (2, True), (arguments, finished.err)
    assert fresh("sync", "status")["phase"] == "off"


def test_a_damaged_file_is_named_with_status_3(pair, folder):
    a, b = pair
    put(a, RECORDS[3])
    a("sync")
    (parcel,) = folder.glob("*parcel*")
    parcel.write_bytes(parcel.read_bytes()[:100])
    finished = b.run("sync")
    assert (finished.status, parcel.name in finished.err, notes(b)) == (3, True, [])
    rounds(pair, 1)
    assert notes(b) == notes(a)


def test_leaving_keeps_the_library_and_joining_again_replaces_the_device(pair, folder):
    a, b = pair
    put(b, RECORDS[3])
    b("sync", "leave", "--yes")
    b.join(folder, a)
    rounds(pair, 2)
    assert (notes(a), len(a("sync", "status")["devices"])) == ([RECORDS[3].text], 2)


def test_automatic_sync_sends_edits_at_once_and_compacts_a_pile(pair, folder):
    now, news = [0.0], []
    with pair[0].open(sync_compact_after=3) as first, pair[1].open() as second:
        syncers = [Syncer(context, news.append, lambda: now[0]) for context in (first, second)]
        generation = exchange.status(first).generation
        for number in range(3):
            places.add_note(first, URL, f"note {number}")
            syncers[0].look()
        assert len(list(folder.glob("*parcel*"))) == 3
        for _ in range(5):
            now[0] += 60
            for syncer in syncers:
                syncer.look()
        assert (exchange.status(second).generation, len(notes(pair[1])), news) == (generation + 1, 3, [])
        folder.rename(folder.with_name("away"))
        for _ in range(2):
            now[0] += 60
            syncers[0].look()
        folder.with_name("away").rename(folder)
        now[0] += 60
        syncers[0].look()
    assert [message[:15] for message in news] == ["The sync folder", "Sync is working"]
