from types import SimpleNamespace

import pytest

from serialist.sync.apply_inbox import InboxApplier
from serialist.sync.loro_documents import ReplicaError
from tests.library.sync import histories, trash_histories
from tests.sync.simulator import simulate


# In 882, outlines and pieces crowd each other out of the room that there is.
@pytest.mark.parametrize("seed", [0, 1, 2, 882])
def test_devices_converge_on_the_oracle_under_faults(seed):
    assert simulate(seed)["crashes"] > 0


def test_real_libraries_unite_a_works_random_history():
    assert histories.simulate(2, steps=6)["syncs"] > 1


def test_real_libraries_agree_on_the_trash_and_forget_what_is_deleted():
    assert {"remove", "restore", "note"} <= trash_histories.simulate(2).keys()


def compact_on_declaration(patch):
    offer = InboxApplier._offer

    def hasty(self, declaration):
        offer(self, declaration)
        if declaration.address.generation == self.ledger.generation:
            self.replica.compact(SimpleNamespace(winner=declaration, join={}))

    patch.setattr(InboxApplier, "_offer", hasty)


def test_compacting_before_the_seal_fails_under_rare_edits_with_long_delays(monkeypatch):
    compact_on_declaration(monkeypatch)
    with pytest.raises(ReplicaError):
        for seed in range(29, 120, 2):
            simulate(seed)


def test_five_devices_outlines_do_not_fill_a_small_folder_for_good():
    assert simulate(556)["full folders"] > 0
