"""Tells which rows of a list or feed have another title or date than at the last check."""

from collections.abc import Iterator
from zlib import crc32

from serialist.core.discovery.plan import Plan
from serialist.core.discovery.state import SearchState
from serialist.model.urls import page_key

_WIDTH = 6


def digests(state: SearchState, plan: Plan) -> str:
    return "".join(mark for _, mark in _rows(state, plan))


def changed(state: SearchState, plan: Plan) -> set[str]:
    """The keys of the rows that have changed or are new since the last check."""
    marks = _former(state)
    return {key for key, mark in _rows(state, plan) if mark not in marks} if marks else set()


def unchanged(state: SearchState, plan: Plan) -> set[str]:
    marks = _former(state)
    return {key for key, mark in _rows(state, plan) if mark in marks}


def _former(state: SearchState) -> set[str]:
    rows = state.checkpoint.rows
    return {rows[at : at + _WIDTH] for at in range(0, len(rows), _WIDTH)}


def _rows(state: SearchState, plan: Plan) -> Iterator[tuple[str, str]]:
    rows = [(slot.key, slot.label, slot.date) for slot in plan.found.slots] if plan.found else []
    if state.checkpoint.feed and (feed := state.evidence.outline(state.checkpoint.feed.url)):
        rows += [(page_key(link.url), link.title, link.date) for link in feed.chapters]
    for row in rows:
        yield row[0], f"{crc32(' '.join(row).encode(errors='replace')):08x}"[:_WIDTH]
