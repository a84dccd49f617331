from serialist.library.works import shelves, trash
from tests.support.stocked_library import Stock, numbered
from tests.support.synced_libraries import Library, form_group, rounds


def test_shelves_reach_other_devices_and_changes_made_apart_both_hold(tmp_path, cli, monkeypatch):
    desk, phone = both = [Library(tmp_path / name, cli, monkeypatch) for name in "ab"]
    with desk.open() as context:
        salt, bees = (Stock(context, numbered(1, 2), name.title(), name).id for name in ("salt", "bees"))
    desk("shelf", "add", "Évenings", salt)
    form_group(both, tmp_path / "shared")
    rounds(both, 2)
    desk("shelf", "remove", "évenings", salt)
    phone("shelf", "add", "Évenings", bees)
    rounds(both, 2)
    assert [[each["title"] for each in one("list", "--shelf", "Évenings")] for one in both] == [["Bees"]] * 2


def test_a_works_shelves_come_back_with_it_from_the_trash_and_go_with_it_for_ever(any_context):
    work = Stock(any_context, numbered(1, 2)).id
    shelves.add(any_context, "Evenings", [work])
    trash.remove(any_context, [work])
    trash.restore(any_context, [work])
    assert shelves.everything(any_context) == {"Evenings": {work}}
    trash.remove(any_context, [work], forever=True)
    assert shelves.everything(any_context) == {}
