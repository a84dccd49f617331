"""No file is read while a transaction is open, since PostgreSQL ends one that stands idle."""

from sqlalchemy import Engine, event

from serialist.imports import json_rows
from serialist.library.captures import importing_books
from tests.support.import_files import other_tools_epub
from tests.support.site import Serial


def test_files_are_parsed_before_the_transaction_begins(any_context, cli, site, tmp_path, monkeypatch):
    open_now, seen = set(), []
    listeners = {"begin": open_now.add, "commit": open_now.discard, "rollback": open_now.discard}
    listeners = {name: lambda connection, act=act: act(connection) for name, act in listeners.items()}
    for module, name in ((importing_books, "read_fragment"), (json_rows, "read_row")):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given, real=real: seen.append(len(open_now)) or real(*given))
    book = other_tools_epub(tmp_path / "old.epub", "FanFicFare", Serial(site, 5))
    (tmp_path / "list").write_text('{"url": "https://a.example/1", "title": "One"}')
    for name, listener in listeners.items():
        event.listen(Engine, name, listener)
    try:
        assert cli("import", book, tmp_path / "list", "--json").json["imported"] == 6
    finally:
        for name, listener in listeners.items():
            event.remove(Engine, name, listener)
    assert seen == [0] * 6
