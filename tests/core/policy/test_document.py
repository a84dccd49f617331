import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from serialist.core.policy.document import (
    BOOTSTRAP_FIELDS,
    LARGEST,
    LEAST,
    BootstrapFieldError,
    PolicyError,
    Scope,
    parse_document,
    parse_stored,
)
from tests.support.policy_documents import ABSENT, CAP, OTHER, PROJECT, TENANT, document, fields


def refusal(given):
    with pytest.raises(PolicyError) as raised:
        parse_document(given, "club.json")
    error = raised.value
    assert "club.json" in str(error) and error.kind in str(error) and (error.field or "") in str(error)
    return error.kind, error.field


@pytest.mark.parametrize("schema", ["serialist.policy.v2", ABSENT, 1, None, []])
def test_a_strange_schema_is_incompatible_whatever_else_is_wrong(schema):
    assert refusal(fields(schema=schema, epoch="x", backend="none")) == ("incompatible", "schema")


def test_an_unknown_field_is_incompatible():
    assert refusal(fields(burst=3)) == ("incompatible", "burst")


@pytest.mark.parametrize("name", [name for name, least in LEAST.items() if least])
def test_a_value_below_its_least_is_incompatible(name):
    assert refusal(fields(**{name: 0})) == ("incompatible", name)


@pytest.mark.parametrize("name", LEAST)
def test_only_unsigned_64_bit_integers_are_numbers(name):
    for value in (-1, 1.0, True, "1", None, [1], LARGEST + 1):
        assert refusal(fields(**{name: value})) == ("damaged", name)
    for value in (LEAST[name], LARGEST):
        assert document(**{name: value}).fields()[name] == value


@pytest.mark.parametrize("name", ["tenant_id", *(name for name in LEAST if name != CAP)])
def test_a_missing_field_is_damage(name):
    assert refusal(fields(**{name: ABSENT})) == ("damaged", name)


@pytest.mark.parametrize("name", ["tenant_id", "project_id"])
def test_a_malformed_id_is_damage(name):
    for value in ("club", "", None, 7, TENANT + "\n"):
        assert refusal(fields(**{name: value})) == ("damaged", name)


@pytest.mark.parametrize("name", BOOTSTRAP_FIELDS)
def test_a_bootstrap_field_has_a_refusal_of_its_own(name):
    assert refusal(fields(**{name: "x"}, a_new_field=1)) == ("damaged", name)
    with pytest.raises(BootstrapFieldError):
        document(**{name: "x"})


def test_what_is_not_a_table_is_damage():
    assert refusal([fields()]) == ("damaged", None)


@pytest.mark.parametrize(
    ("field", "row"),
    [
        ("tenant_id", {"scope": Scope(OTHER)}),
        ("project_id", {"scope": Scope(TENANT, PROJECT)}),
        ("epoch", {"epoch": 6}),
        ("content", {"content": "0" * 64}),
    ],
)
def test_a_stored_document_is_bound_to_its_row(field, row):
    own = {"scope": Scope(TENANT), "epoch": 5, "content": document().content}
    assert parse_stored(fields(), "row", **own) == document()
    with pytest.raises(PolicyError) as raised:
        parse_stored(fields(), "row", **own | row)
    assert (raised.value.kind, raised.value.field) == ("damaged", field)


def test_content_covers_the_scope_and_every_value_but_not_the_epoch():
    variants = [document(**{name: 77}) for name in LEAST if name != "epoch"]
    variants += [document(**{CAP: cap}) for cap in (ABSENT, 0, LARGEST)]
    variants += [document(), document(tenant_id=OTHER), document(project_id=PROJECT)]
    assert len({variant.content for variant in variants}) == len(variants)
    assert document(epoch=9, tenant_id=TENANT.upper()).content == document().content


def test_the_stored_digest_never_changes():
    assert document().content == "63dd63ea2e8fd10ae29fd1cae33f3d807f291c96b47832e77590d7d101324cfc"


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.sampled_from(list(fields())), st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3))
def test_any_value_is_either_refused_by_name_or_kept_exactly(name, value):
    try:
        assert document(**{name: value}).fields() == fields(**{name: value})
    except PolicyError as error:
        assert error.field == name
