"""Tells which rows of a list or feed have another title or date than at the last check."""

from collections.abc import Iterator
from zlib import crc32

from serialist.core.discovery.plan import Plan
from serialist.core.discovery.state import Case
from serialist.model.urls import page_key

_WIDTH = 6


def digests(case: Case, plan: Plan) -> str:
    return "".join(mark for _, mark in _rows(case, plan))


def changed(case: Case, plan: Plan) -> set[str]:
    """Their keys, with those of new rows."""
    marks = _former(case)
    return {key for key, mark in _rows(case, plan) if mark not in marks} if marks else set()


def unchanged(case: Case, plan: Plan) -> set[str]:
    marks = _former(case)
    return {key for key, mark in _rows(case, plan) if mark in marks}


def _former(case: Case) -> set[str]:
    rows = case.checkpoint.rows
    return {rows[at : at + _WIDTH] for at in range(0, len(rows), _WIDTH)}


def _rows(case: Case, plan: Plan) -> Iterator[tuple[str, str]]:
    rows = [(slot.key, slot.label, slot.date) for slot in plan.found.slots] if plan.found else []
    if case.checkpoint.feed and (feed := case.evidence.outline(case.checkpoint.feed.url)):
        rows += [(page_key(link.url), link.title, link.date) for link in feed.chapters]
    for row in rows:
        yield row[0], f"{crc32(' '.join(row).encode(errors='replace')):08x}"[:_WIDTH]
