import pytest

from serialist.library.settings import load_settings
from serialist.model.errors import InputError


def test_a_flag_beats_a_variable_which_beats_the_file(tmp_path, monkeypatch):
    (tmp_path / "config.toml").write_text('max_wait = 1\nport = 1\ndeadline = 1.5\nbooks_folder = "books"')
    monkeypatch.setenv("SERIALIST_MAX_WAIT", "2")
    monkeypatch.setenv("SERIALIST_PORT", "2")
    settings = load_settings(tmp_path, {"port": "3", "deadline": None})
    assert (settings.deadline, settings.max_wait, settings.port) == (1.5, 2, 3)
    assert settings.books_folder == tmp_path / "books"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_reads_as_editors_save_it(tmp_path, encoding):
    (tmp_path / "config.toml").write_text(
        '# Réglages\nmodel-name = "né"\nnotify = "json://a"\n', encoding, newline="\r\n"
    )
    settings = load_settings(tmp_path, {})
    assert (settings.model_name, settings.notify) == ("né", ("json://a",))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("max_wiat = 3", "'max_wiat'.*Did you mean max_wait"),
        ('max_wait = "soon"', "max_wait .*config.toml must be a number"),
        ("max_window = 1.5", "max_window .*whole number"),
        ("min_window = 9", "above max_window"),
        ("decrease_percent = 101", "up to 100"),
        ("deadline = nan", "deadline"),
        ("origin_by_network = 1", "true or false"),
        ('user_agent = "a\\r\\nCookie: b"', "one line"),
        ("max_wait 3", "not valid TOML.*line 1"),
    ],
)
def test_a_wrong_key_or_value_is_named(tmp_path, line, words):
    (tmp_path / "config.toml").write_text(line)
    with pytest.raises(InputError, match=words):
        load_settings(tmp_path, {})


def test_a_wrong_variable_or_flag_is_a_wrong_call(cli, monkeypatch):
    assert cli("update", "--max-wait", "-1").status == 2
    monkeypatch.setenv("SERIALIST_EGRESS_WINDOW", "0")
    done = cli("list")
    assert done.status == 2
    assert "SERIALIST_EGRESS_WINDOW" in done.err
