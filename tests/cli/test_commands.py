import pytest

from tests.support.site import Serial, epub_text, markers_in


def test_a_dry_run_shows_the_list_and_a_sample_and_stores_nothing(cli, site, tmp_path):
    serial = Serial(site, 12)
    [work] = cli("get", serial.url(5), "--dry-run", "--json").json["works"]
    assert [chapter["url"] for chapter in work["chapters"]] == serial.urls()
    assert serial[5].markers[0] in work["sample"]["text"]
    assert len(site.requests()) <= 4
    assert (cli("list", "--json").json, list(tmp_path.glob("*.epub"))) == ([], [])


def test_a_file_of_urls_is_followed_offline_and_fetched_by_update(cli, site, tmp_path):
    serials = [Serial(site, 3, seed=seed) for seed in range(2)]
    (tmp_path / "list.txt").write_text("\r\n".join([serials[0].url(2), "", serials[1].contents_url]), "utf-16")
    assert cli("follow", "list.txt").status == 0
    assert site.log == []
    assert [work["new"] for work in cli("update", "--json").json["works"]] == [3, 3]
    assert cli("unfollow", serials[0].title).status == 0
    assert [work["title"] for work in cli("update", "--json").json["works"]] == [serials[1].title]
    assert len(cli("list", "--json").json) == 2


def test_one_dead_work_among_several_is_named_and_the_rest_goes_on(cli, site):
    serial = Serial(site, 3)
    done = cli("get", site.url("/nothing"), serial.url(1), "--json")
    assert done.status == 3
    assert [work["chapters"] for work in done.json["works"]] == [0, 3]
    assert "404" in done.err


def test_two_pages_of_one_work_give_one_book(cli, site):
    serial = Serial(site, 6)
    [work] = cli("get", serial.url(1), serial.url(5), "--json").json["works"]
    assert markers_in(epub_text(work["file"])) == serial.markers()


def test_an_ambiguous_title_lists_the_candidates(cli, site):
    for seed, title in enumerate(["Salt Road", "Salt Marsh"]):
        cli("get", Serial(site, 2, seed=seed, title=title).url(1))
    done = cli("show", "salt")
    assert done.status == 2
    assert "Salt Road" in done.err and "Salt Marsh" in done.err
    assert cli("show", "MARSH", "--json").json["title"] == "Salt Marsh"


def test_remove_needs_a_yes_when_nobody_can_be_asked(cli, site):
    serial = Serial(site, 2)
    cli("get", serial.url(1))
    assert cli("remove", serial.title).status == 2
    assert cli("remove", serial.title, "--yes").status == 0
    assert cli("list", "--json").json == []


@pytest.mark.parametrize("command", ["list", "show"])
def test_a_title_cannot_steer_the_terminal(cli, site, command):
    serial = Serial(site, 2)
    work = cli("get", serial.url(1), "--json").json["works"][0]["work"]
    cli("edit", work, "--title", "a\x1b]0;owned\x07b")
    out = cli(command, *[work] * (command == "show")).out
    assert "owned" in out
    assert "\x1b" not in out and "\x07" not in out


def test_the_queue_keeps_the_readers_order(cli, site):
    serials = [Serial(site, 2, seed=seed) for seed in range(2)]
    cli("get", *(serial.url(1) for serial in serials))
    cli("queue", serials[0].title)
    order = cli("queue", serials[1].title, "--at", 1, "--json").json
    assert [work["title"] for work in order] == [serials[1].title, serials[0].title]
    assert len(cli("queue", serials[1].title, "--remove", "--json").json) == 1
