from serialist.library.opening import open_context
from tests.support.doubting import DEAD, LATE, store
from tests.support.postgres import fresh_database
from tests.support.site import Serial, epub_text, markers_in


def test_a_library_moves_to_postgresql_whole_and_carries_on(cli, site, home, tmp_path):
    serial = Serial(site, 3)
    assert (
        cli("get", serial.url(1)).status
        == cli("capture", serial.url(2), "--title", "Two", "--note", "Café").status
        == 0
    )
    with open_context(home) as context:
        store(context, cli("list", "--json").json[0]["work"], LATE, DEAD)
    assert cli("doubts", "dismiss", serial.title, LATE.code).status == 0
    (home / "config.toml").write_text("# Réglages\nmax_wait = 50\n", "cp1252")
    views = (("list",), ("show", serial.title), ("captures",), ("doubts",), ("search", serial.markers()[0]))
    before = [cli(*view, "--json").json for view in views]
    with fresh_database() as url:
        assert cli("admin", "move", url, "--json").json["switched"]
        (home / "library.db").rename(tmp_path / "old.db")
        assert [cli(*view, "--json").json for view in views] == before
        assert "max_wait = 50" in (home / "config.toml").read_text()

        serial.add(1)
        assert cli("update", "--json").json["works"][0]["new"] == 1
        assert cli("get", Serial(site, 2, seed=1).url(1)).status == 0
        assert cli("export", serial.title, "-o", "book.epub").status == 0
        assert markers_in(epub_text(tmp_path / "book.epub")) == serial.markers()

        again = cli("admin", "move", url, "--database-url", f"sqlite:///{tmp_path / 'old.db'}")
        assert again.status == 2 and "already holds a library" in again.err
