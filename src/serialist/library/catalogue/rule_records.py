"""A site's rule versions and the reader's merges and splits, as records of intent.

Versions are only ever added, and the newest counts, so devices agree in whatever order they hear of them.
"""

import json
import logging
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Literal, get_args

import msgspec

from serialist.core.rules.codec import UnreadableRulesError, decode_rules, encode_rules
from serialist.core.rules.forms import Rules
from serialist.model.ids import new_id
from serialist.model.intent import SiteRecord
from serialist.model.pages import Overrides
from serialist.store import intent
from serialist.store.transaction import Tx

Source = Literal["taught", "suggested", "imported", "undo"]
_FORMAT = 1
_TICK = 0.001
_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Version:
    id: str
    rules: Rules
    source: Source
    at: float
    undoes_to: str | None
    """The version that undoing this one goes back to: empty for an untaught site, None if there is no going back."""
    overrides: tuple[Overrides, ...] = ()
    """The site's overrides before and after an import that changed them."""


UNTAUGHT = Version("", Rules(), "taught", 0, None)


@dataclass(frozen=True, slots=True)
class Assignment:
    """The reader's word that pages belong to a work. It names pages, so it outlasts a change of rules."""

    record: SiteRecord
    work: str
    title: str
    pages: tuple[str, ...]
    with_their_works: bool
    """Every page that the rules put with one of these comes too, now and later."""


def versions(tx: Tx, site: str) -> list[Version]:
    """The site's rule versions, oldest first. One that this release can't read is passed over, and stays stored."""
    found = []
    for record in intent.find(tx, SiteRecord, host=site, kind="rules"):
        try:
            body = json.loads(record.body)
            source: Source = body["source"] if body["source"] in get_args(Source) else "taught"
            back = None if body["undoes_to"] is None else str(body["undoes_to"])
            changed = msgspec.convert(body.get("overrides", ()), tuple[Overrides, ...])
            found.append(Version(record.id, decode_rules(body["rules"]), source, record.at, back, changed))
        except (ValueError, LookupError, TypeError, RecursionError, UnreadableRulesError):
            _log.warning(
                "A version of the rules for %s can't be read, and is passed over. Try a newer Serialist.", site
            )
    return found


def current(tx: Tx, site: str) -> Version:
    return [UNTAUGHT, *versions(tx, site)][-1]


def add_version(
    tx: Tx,
    site: str,
    rules: Rules,
    source: Source,
    now: float,
    after: Version,
    undoes_to: str | None,
    changed: Sequence[Overrides] = (),
) -> None:
    body = {"format": _FORMAT, "rules": encode_rules(rules), "source": source, "undoes_to": undoes_to}
    body |= {"overrides": list(map(asdict, changed))} if changed else {}
    # Another device's clock may be ahead, and this version must still be the newest.
    intent.put(tx, SiteRecord(new_id(), site, "rules", json.dumps(body), max(now, after.at + _TICK)))


def assignments(tx: Tx) -> list[Assignment]:
    """The merges and splits in the order in which they apply: whole works before single pages, then oldest first."""
    found = []
    for record in intent.find(tx, SiteRecord, kind="grouping"):
        try:
            body = json.loads(record.body)
            if body["format"] <= _FORMAT:
                pages = tuple(map(str, body["pages"]))
                found.append(Assignment(record, str(body["work"]), str(body["title"]), pages, bool(body["whole"])))
        except (ValueError, LookupError, TypeError, RecursionError):
            _log.warning("A merge or split on %s can't be read, and is passed over.", record.host)
    return sorted(found, key=lambda each: not each.with_their_works)


def assign(tx: Tx, site: str, work: str, title: str, pages: Iterable[str], *, whole: bool, at: float) -> None:
    body = {"format": _FORMAT, "work": work, "title": title, "pages": sorted(pages), "whole": whole}
    intent.put(tx, SiteRecord(new_id(), site, "grouping", json.dumps(body), at))


def after_all(known: Iterable[Assignment], now: float) -> float:
    return max([now, *(each.record.at + _TICK for each in known)])
