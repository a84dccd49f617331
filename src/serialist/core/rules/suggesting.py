"""From a proposer's word to a verified suggestion."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from serialist.core.rules.forms import SIDES, Rules, Seen, Side
from serialist.core.rules.locating import Answer, assemble
from serialist.core.rules.proposer.candidates import candidates
from serialist.core.rules.verification import Suggestion, verify


def suggest_builtin(
    host: str, pages: Sequence[Seen], stored: Rules, sides: Collection[Side] = SIDES
) -> Suggestion | None:
    """The first candidate that holds. Only `sides` may change."""
    if stored.mode == "articles":
        return None
    verified = (verify(_only(each, sides), stored, pages, host, trusted=True) for each in candidates(host, pages))
    return next(filter(None, verified), None)


def suggest_from(
    answer: Answer, anchor: Seen, host: str, pages: Sequence[Seen], stored: Rules, sides: Collection[Side] = SIDES
) -> Suggestion | None:
    proposal = assemble(answer, anchor, pages)
    return verify(_only(proposal, sides), stored, pages, host) if proposal else None


def _only(rules: Rules, sides: Collection[Side]) -> Rules:
    return replace(rules, title=rules.title if "title" in sides else None, url=rules.url if "url" in sides else None)
