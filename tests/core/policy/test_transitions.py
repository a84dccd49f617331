import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from serialist.core.policy.document import LEAST, PolicyError, Scope
from serialist.core.policy.fence import Fence, Generation
from serialist.core.policy.revision import changes, overall, revision_of
from serialist.core.policy.transitions import compare
from tests.support.policy_documents import ABSENT, CAP, OTHER, PROJECT, TENANT, document

BOOTSTRAP = document(budget_limit_microdollars=7, minimum_token_epoch=0, **{CAP: ABSENT}).limits


@pytest.mark.parametrize(
    ("change", "reasons", "severity"),
    [
        ({"tenant_id": OTHER, "epoch": 1}, "scope_changed", "refused"),
        ({"project_id": PROJECT}, "scope_changed", "refused"),
        ({"epoch": 4, CAP: 1}, "epoch_regressed", "refused"),
        ({"epoch": 5}, "", "live"),
        ({"epoch": 5, CAP: 1}, "epoch_not_advanced", "refused"),
        ({}, "republished", "live"),
        ({"budget_limit_microdollars": 1001}, "budget_raised", "live"),
        ({"budget_limit_microdollars": 0}, "budget_lowered", "drain"),
        ({CAP: ABSENT}, "scope_cap_disabled", "migration-required"),
        ({CAP: 5001}, "scope_cap_raised", "live"),
        ({CAP: 0}, "scope_cap_lowered", "drain"),
        ({"reservation_ttl_seconds": 61}, "reservation_ttl_extended", "live"),
        ({"reservation_ttl_seconds": 59}, "reservation_ttl_shortened", "drain"),
        ({"max_in_flight_per_subject": 5}, "concurrency_raised", "live"),
        ({"max_in_flight_per_subject": 3}, "concurrency_lowered", "drain"),
        ({"lease_ttl_seconds": 31}, "lease_ttl_extended", "live"),
        ({"lease_ttl_seconds": 29}, "lease_ttl_shortened", "drain"),
        ({"minimum_token_epoch": 3}, "token_floor_raised", "live"),
        ({"minimum_token_epoch": 1}, "token_floor_lowered", "refused"),
        (
            {name: 1 for name in LEAST if name != "epoch"},
            "budget_lowered scope_cap_lowered reservation_ttl_shortened concurrency_lowered lease_ttl_shortened "
            "token_floor_lowered",
            "refused",
        ),
        ({"budget_limit_microdollars": 1, CAP: ABSENT}, "budget_lowered scope_cap_disabled", "migration-required"),
    ],
)
def test_the_transition_table(change, reasons, severity):
    transition = compare(document(), document(**{"epoch": 6} | change))
    assert (list(transition.reasons), transition.severity) == (reasons.split(), severity)


def test_a_scope_cap_of_zero_is_a_cap():
    transition = compare(document(**{CAP: ABSENT}), document(epoch=6, **{CAP: 0}))
    assert (transition.reasons, transition.severity) == (("scope_cap_enabled",), "migration-required")


@pytest.mark.parametrize(
    ("writer", "refusal", "adopts"),
    [
        (Generation(Scope(TENANT), 5, 3, "a"), None, True),
        (Generation(Scope(TENANT), 5, 9, "a"), None, True),
        (Generation(Scope(TENANT, PROJECT), 6, 3, "a"), "other_scope", False),
        (Generation(Scope(TENANT), 4, 9, "a"), "stale", False),
        (Generation(Scope(TENANT), 6, 4, "b"), "ahead", True),
        (Generation(Scope(TENANT), 5, 3, "b"), "forked", False),
    ],
)
def test_the_fence(writer, refusal, adopts):
    fence = Fence(Generation(Scope(TENANT), 5, 3, "a"))
    assert fence.refusal(writer) == refusal
    assert fence.adopt(writer) == (Fence(writer) if adopts else refusal)


def revision(*documents):
    return revision_of(1, [("test", each) for each in documents])


documents = st.fixed_dictionaries({name: st.integers(1, 2) for name in LEAST}).map(lambda chosen: document(**chosen))


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(documents, documents)
def test_the_fence_adopts_whatever_may_be_published(old, new):
    adopted = Fence(revision(old).generation(old)).adopt(revision(new).generation(new))
    assert isinstance(adopted, Fence) == (
        compare(old, new).reasons not in [("epoch_regressed",), ("epoch_not_advanced",)]
    )


def test_a_project_is_governed_by_one_whole_document():
    scope, own = Scope(TENANT, PROJECT), document(project_id=PROJECT, **{CAP: ABSENT})
    assert revision(document(), own).governing(scope, BOOTSTRAP) == own
    assert revision(document()).governing(scope, BOOTSTRAP) == document()
    assert revision(document(tenant_id=OTHER)).governing(scope, BOOTSTRAP).limits == BOOTSTRAP


def test_a_revision_has_one_document_a_scope():
    with pytest.raises(PolicyError, match="already has a document"):
        revision(document(), document(epoch=6))


def test_leaving_a_document_out_neither_lowers_the_token_floor_nor_turns_the_epoch_back():
    assert overall(changes(revision(document()), revision(), BOOTSTRAP, {})).severity == "refused"
    returned = changes(revision(), revision(document(epoch=4)), BOOTSTRAP, {Scope(TENANT): document()})
    assert overall(returned).reasons == ("epoch_regressed",)


def test_a_project_that_leaves_a_capped_scope_needs_a_migration():
    found = changes(revision(document()), revision(document(), document(project_id=PROJECT)), BOOTSTRAP, {})
    assert (overall(found).reasons, overall(found).severity) == (("ledger_moved",), "migration-required")
