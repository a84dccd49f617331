import random
import re
from dataclasses import replace
from pathlib import Path

import pytest

from serialist.library.catalogue.identity import unite
from serialist.library.export.export import write_book
from serialist.library.export.kept_copies import keep_current, left_behind
from serialist.library.reading import places
from serialist.library.works import corrections
from serialist.model.errors import StorageError
from serialist.model.exports import FORMATS
from serialist.model.intent import Follow
from serialist.store import intent
from serialist.store import works as stored_works
from tests.books.samples import bitmap
from tests.support.site import Epub
from tests.support.stocked_library import Stock, numbered


def numbers(path):
    text = Epub(path).text if str(path).endswith(".epub") else Path(path).read_text()
    return [int(number) for number in re.findall(r"Text (\d+)\.", text)]


def exported(cli, *options):
    return cli("export", "salt", "--json", *options).json["files"]


@pytest.fixture
def stock(context):
    stock = Stock(context)
    stock.add(*numbered(1, 1), volume="Prologue")
    stock.add(*numbered(2, 4), volume="Book 1: Ebb")
    stock.add(*numbered(5, 8), volume="Book 2: Flood")
    return stock


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--chapters", "2-3, 7-"], [2, 3, 7, 8]),
        (["--chapters", "-2"], [1, 2]),
        (["--chapters", "7 – 99"], [7, 8]),
        (["--volume", "2"], [5, 6, 7, 8]),
        (["--volume", "ebb", "--chapters", "3-6"], [3, 4]),
        (["--unread"], [7, 8]),
    ],
)
def test_part_of_a_work_is_a_book_of_its_own(cli, stock, options, expected):
    places.move(stock.context, stock.url(6))
    [whole], [part] = exported(cli), exported(cli, *options)
    assert numbers(part) == expected
    assert numbers(whole) == list(range(1, 9))


def test_a_chapter_half_read_is_unread(cli, stock):
    places.move(stock.context, stock.url(8), paragraph=3)
    assert numbers(*exported(cli, "--unread")) == [8]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--chapters", "9"], "8 chapters"),
        (["--chapters", "5-2"], "no chapters 5-2"),
        (["--chapters", "one"], "not a range"),
        (["--volume", "Book"], "Several volumes"),
        (["--volume", "0"], "No volume"),
        (["--split", "1KB"], "smaller"),
        (["--split", "big"], "not a size"),
        (["--format", "cbz"], "no pictures"),
        (["--notes"], "no notes"),
        (["-o", "home/library.db"], "library itself"),
    ],
)
def test_a_wrong_call_is_explained_and_writes_nothing(cli, stock, options, words):
    result = cli("export", "salt", *options)
    assert (result.status, words in result.err) == (2, True), result.err
    assert [path.name for path in Path().iterdir()] == ["home"]


def test_a_gap_is_named_and_gives_status_3(cli, any_context):
    stock = Stock(any_context, ["<p>Text 1.</p>", None])
    result = cli("export", "salt", "-o", "a/b.txt", "--json")
    assert result.status == 3
    assert result.json["missing"] == [{"url": stock.url(2), "reason": "This chapter is locked: for patrons."}]
    assert "for patrons" in Path("a/b.txt").read_text()


@pytest.mark.parametrize("kind", FORMATS)
def test_only_our_own_file_is_replaced_unless_named(cli, context, kind):
    stock = Stock(context)
    stock.add(stock.image("a.png", bitmap("PNG")))
    ending = "kepub.epub" if kind == "kepub" else kind
    theirs = Path(f"The Salt Road.{ending}")
    theirs.write_text("mine")
    assert (
        exported(cli, "--format", kind)
        == exported(cli, "--format", kind)
        == [str(Path.cwd() / f"The Salt Road (2).{ending}")]
    )
    assert theirs.read_text() == "mine"
    exported(cli, "-o", theirs)
    assert theirs.read_bytes() == Path(f"The Salt Road (2).{ending}").read_bytes()


@pytest.mark.parametrize("kind", ["epub", "html", "txt"])
def test_parts_fit_their_size_and_hold_everything(cli, context, kind):
    rng = random.Random(1)
    sizes = [rng.randrange(2000, 9000) for _ in range(30)]
    sizes[11] = 70_000
    Stock(context, [f"<p>Text {n}. {rng.randbytes(size).hex()}</p>" for n, size in enumerate(sizes, 1)])
    parts = exported(cli, "--split", "60KB", "-o", f"salt.{kind}")
    assert [number for part in parts for number in numbers(part)] == list(range(1, 31))
    assert [numbers(part) for part in parts if Path(part).stat().st_size > 60_000] == [[12]]
    assert parts == sorted(parts) and len(parts) < 12


def test_notes_export_in_reading_order(cli, stock):
    for number, text in ((5, "Later."), (2, "An *early* one."), (5, "And more.")):
        places.add_note(stock.context, stock.url(number), text)
    text = Path(*exported(cli, "--notes")).read_text()
    assert re.search(r"## Chapter 2\n.*An \*early\* one\.\n\n## Chapter 5\n.*Later\.\n\nAnd more\.", text, re.DOTALL)


def test_kept_books_follow_the_archive_and_corrections(stock, tmp_path):
    context = replace(stock.context, settings=replace(stock.context.settings, books_folder=tmp_path / "books"))
    got = write_book(context, stock.id, None, is_folder=False)
    assert keep_current(context, stock.id) == got
    [kept] = (tmp_path / "books").iterdir()
    before = kept.stat().st_ino, got.stat().st_ino, Epub(kept).metadata("identifier")
    keep_current(context, stock.id)
    assert (kept.stat().st_ino, got.stat().st_ino) == before[:2]

    stock.add(*numbered(9, 9))
    stock.edit(1, "<p>Text 100.</p>")
    corrections.correct(context, stock.id, title="Salt", cover=bitmap("JPEG"))
    keep_current(context, stock.id)
    assert numbers(kept) == numbers(got) == [100, *range(2, 10)]
    assert (Epub(kept).metadata("title"), Epub(kept).metadata("identifier")) == ("Salt", before[2])
    assert Epub(kept).images()[0][1] == bitmap("JPEG")
    assert list((tmp_path / "books").iterdir()) == [kept]


def test_a_file_that_is_gone_or_no_longer_ours_is_left_alone(stock):
    got = write_book(stock.context, stock.id, None, is_folder=False)
    got.write_text("mine")
    stock.add(*numbered(9, 9))
    assert keep_current(stock.context, stock.id) is None
    assert got.read_text() == "mine"
    got.unlink()
    assert keep_current(stock.context, stock.id) is None
    assert not got.exists()


def test_an_unwritable_books_folder_holds_back_no_other_copy(stock, tmp_path):
    (tmp_path / "file").touch()
    context = replace(stock.context, settings=replace(stock.context.settings, books_folder=tmp_path / "file"))
    got = write_book(context, stock.id, None, is_folder=False)
    stock.add(*numbered(9, 9))
    with pytest.raises(StorageError, match="file"):
        keep_current(context, stock.id)
    assert numbers(got)[-1] == 9


def test_a_book_keeps_its_identifier_when_its_work_gets_another_id(stock):
    got = write_book(stock.context, stock.id, None, is_folder=False)
    identifier = Epub(got).metadata("identifier")
    with stock.context.write() as tx:
        intent.put(tx, Follow("0" * 16, stock.base, "Salt", True, 0))
        assert unite(tx, stored_works.by_pk(tx, stock.pk), "0" * 16).id == "0" * 16
    stock.add(*numbered(9, 9))
    assert keep_current(stock.context, "0" * 16) == got
    assert (Epub(got).metadata("identifier"), numbers(got)[-1]) == (identifier, 9)


def test_a_book_that_a_cut_off_run_left_behind_is_noticed(any_context):
    stock = Stock(any_context, numbered(1, 2))
    write_book(any_context, stock.id, None, is_folder=False)
    assert left_behind(any_context) == set()
    with any_context.write() as tx:
        stored_works.change(tx, stock.pk, changed_at=1_700_000_000.123456)
    assert left_behind(any_context) == {stock.id}
    keep_current(any_context, stock.id)
    assert left_behind(any_context) == set()
