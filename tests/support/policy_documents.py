"""Policy documents for tests."""

from serialist.core.policy.document import SCHEMA, parse_document

TENANT = "0b0e7a3c-1111-4222-8333-444455556666"
OTHER = "1c1f8b4d-1111-4222-8333-444455556666"
PROJECT = "2d2a9c5e-1111-4222-8333-444455556666"
ABSENT = object()
CAP = "namespace_budget_limit_microdollars"


def fields(**changes):
    whole = {
        "schema": SCHEMA,
        "tenant_id": TENANT,
        "epoch": 5,
        "budget_limit_microdollars": 1000,
        CAP: 5000,
        "reservation_ttl_seconds": 60,
        "max_in_flight_per_subject": 4,
        "lease_ttl_seconds": 30,
        "minimum_token_epoch": 2,
        **changes,
    }
    return {name: value for name, value in whole.items() if value is not ABSENT}


def document(**changes):
    return parse_document(fields(**changes), "test")
