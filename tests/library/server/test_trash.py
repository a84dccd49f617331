"""On a shared server, each user has a trash."""

import time
from dataclasses import replace

from serialist.library.download.get import get_works
from serialist.library.reading import overview, places, shelf
from serialist.library.server.jobs import SharedJobs, queue_due_checks
from serialist.library.works import trash
from serialist.store import checks
from serialist.store import works as stored
from serialist.store.tables.server import server_jobs
from tests.support.site import Serial


def club(server, site):
    ann, bob, serial = server.user("ann", "club"), server.user("bob", "club"), Serial(site, 3)
    work = get_works(ann, [serial.contents_url], write=False)[0].work
    for user in (ann, bob):
        places.add_note(user, serial.url(2), user.actor.user)
    return ann, bob, serial, work


def state(user, work):
    """Whether the project has the archive, and whether it checks the work."""
    with user.read() as tx:
        return stored.by_id(tx, work, hidden_too=True) is not None, bool(checks.upcoming(tx))


def test_a_removed_work_leaves_one_shelf_only(any_server, site):
    ann, bob, _, work = club(any_server, site)
    trash.remove(ann, [work])
    assert (shelf.shelf(ann), overview.new_chapters(ann)) == ([], [])
    assert (shelf.entry(bob, work).chapters, len(places.notes(bob, work)), trash.contents(bob)) == (3, 1, [])
    trash.restore(ann, [work])
    assert [note.text for note in places.notes(ann, work)] == [ann.actor.user]


def test_the_archive_goes_when_the_last_user_has_let_it_go(any_server, site):
    ann, bob, _, work = club(any_server, site)
    trash.remove(ann, [work], forever=True)
    assert (shelf.shelf(ann), trash.contents(ann), state(bob, work)) == ([], [], (True, True))
    assert len(places.notes(bob, work)) == 1
    trash.remove(bob, [work])
    assert state(bob, work) == (True, False)
    trash.empty(bob)
    assert state(bob, work) == (False, False)


def test_a_user_who_adds_it_again_has_it_without_the_deleted_notes(server, site):
    ann, bob, serial, work = club(server, site)
    trash.remove(ann, [work], forever=True)
    trash.remove(bob, [work])
    get_works(ann, [serial.url(1)], write=False)
    assert (shelf.entry(ann, work).chapters, places.notes(ann, work), shelf.shelf(bob)) == (3, [], [])


def test_the_checks_of_a_work_fall_to_those_who_have_kept_it(server, site):
    ann, bob, _, work = club(server, site)
    for leaver, keeper in ((ann, bob), (bob, ann)):
        trash.remove(leaver, [work])
        queue_due_checks(replace(server.context, now=lambda: time.time() + 86_400))
        assert [any(job.is_active for job in SharedJobs().recent(user)) for user in (leaver, keeper)] == [False, True]
        with keeper.write() as tx:
            tx.sql.execute(server_jobs.delete())
        trash.restore(leaver, [work])
