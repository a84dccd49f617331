"""One attempt by the built-in proposer."""

from collections.abc import Sequence

from serialist.core.rules.forms import Rules, Seen
from serialist.core.rules.proposer.candidates import candidates
from serialist.core.rules.verification import Suggestion, verify


def suggest_builtin(host: str, pages: Sequence[Seen], stored: Rules) -> Suggestion | None:
    if stored.mode == "articles":
        return None
    verified = (verify(each, stored, pages, host, trusted=True) for each in candidates(host, pages))
    return next(filter(None, verified), None)
