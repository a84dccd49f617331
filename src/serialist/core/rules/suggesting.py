"""Turns what the built-in proposer or the model says into a verified suggestion."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from serialist.core.rules.addresses import address_of, read_url
from serialist.core.rules.forms import SIDES, Rules, Seen, Side, TitleRule, UrlRule
from serialist.core.rules.labels import find_labels
from serialist.core.rules.locating import GivenTexts, assemble
from serialist.core.rules.proposer.candidates import candidates
from serialist.core.rules.text import tidy
from serialist.core.rules.titles import read_title
from serialist.core.rules.verification import Suggestion, verify


def suggest_builtin(
    host: str, pages: Sequence[Seen], stored: Rules, sides: Collection[Side] = SIDES
) -> Suggestion | None:
    """The built-in proposer's first candidate that passes verification. Only `sides` may change."""
    if stored.mode == "articles":
        return None
    verified = (verify(_only(each, sides), stored, pages, host, trusted=True) for each in candidates(host, pages))
    return next(filter(None, verified), None)


def suggest_from(
    answer: GivenTexts, anchor: Seen, host: str, pages: Sequence[Seen], stored: Rules, sides: Collection[Side] = SIDES
) -> Suggestion | None:
    proposal = assemble(answer, anchor, pages)
    if proposal is None:
        return None
    if proposal.title and not _names_works(proposal.title, proposal.url, pages):
        proposal = replace(proposal, title=None)
    return verify(_only(proposal, sides), stored, pages, host)


def _names_works(title: TitleRule, url: UrlRule | None, pages: Sequence[Seen]) -> bool:
    """Whether the title rule finds works. A small model often picks the chapter or the site, which verify too."""
    names: dict[str | None, list[str]] = defaultdict(list)
    for page in pages:
        text, address = tidy(page.title), address_of(page.url)
        if (marks := read_title(title, text)) and marks.work:
            spots = read_url(url, address) if url else None
            names[address.text(spots.work) if spots else None].append(text[slice(*marks.work)])
    every = [name for each in names.values() for name in each]
    are_chapters = 2 * sum(bool(find_labels(name)) for name in every) > len(every)
    by_work = [each for identity, each in names.items() if identity]
    vary_in_a_work = any(len(each) > 1 and len(set(each)) == len(each) for each in by_work)
    return not (are_chapters or vary_in_a_work or (len(by_work) > 1 and len(set(every)) == 1))


def _only(rules: Rules, sides: Collection[Side]) -> Rules:
    return replace(rules, title=rules.title if "title" in sides else None, url=rules.url if "url" in sides else None)
