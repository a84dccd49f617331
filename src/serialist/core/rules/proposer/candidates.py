"""The built-in proposer's ranked candidates for one site."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations

from serialist.core.rules.forms import WHOLE_CHAPTER, Rules, Seen, TitleRule
from serialist.core.rules.labels import find_labels
from serialist.core.rules.proposer.clues import Clue
from serialist.core.rules.proposer.evidence import Evidence
from serialist.core.rules.proposer.title_rule import TitleChooser
from serialist.core.rules.proposer.url_guess import has_route, is_dated
from serialist.core.rules.proposer.url_rule import rule_with_works, rule_without_works
from serialist.core.rules.routes import CHAPTER_ROUTES
from serialist.core.rules.text import name_key, squash
from serialist.core.rules.titles import read_title
from serialist.model.text import word_set

_SOME, _MOST = 0.25, 0.6
_ARTICLE_ROUTES = word_set("article articles news entry post posts blog blogs story opinion")


def candidates(host: str, pages: Sequence[Seen]) -> Iterator[Rules]:
    evidence = Evidence(host, pages)
    if not evidence.sample or evidence.is_other_kind:
        return
    chooser = TitleChooser(evidence)
    title = chooser.named()
    if chooser.is_unsure:
        return
    if title is None:
        yield from _unnamed(evidence, chooser.unnamed())
    elif title.one_work is None:
        yield from _named(evidence, title, chooser)
    elif _reads_as_a_book(evidence, title.one_work):
        if _numbering_restarts(evidence) and (url := rule_with_works(evidence, {})):
            yield Rules(chooser.unnamed(), url)
        if not _has_rival_series(evidence):
            yield Rules(title, rule_without_works(evidence, evidence.pool, one_work=True))


def _named(evidence: Evidence, title: TitleRule, chooser: TitleChooser) -> Iterator[Rules]:
    names: dict[Clue, str] = {}
    for clue in evidence.pool:
        if (marks := read_title(title, clue.title, clue.address.folders)) and marks.work:
            names[clue] = name_key(clue.title[slice(*marks.work)])
    if not _holds_serials(evidence, names):
        return
    is_one_name, has_few = len(set(names.values())) == 1, len(names) <= len(evidence.pool) / 2
    if (is_one_name or has_few) and _numbering_restarts(evidence) and (url := rule_with_works(evidence, {})):
        yield Rules(chooser.unnamed(), url)
    if url := rule_with_works(evidence, names):
        named_kin = {clue.kin for clue in names if clue.kin}
        strays = [clue for clue in evidence.pool if clue not in names and clue.guess and clue.guess.is_sure]
        if strays and all(clue.kin in named_kin for clue in strays):
            yield Rules(TitleRule((*title.layouts, WHOLE_CHAPTER)), url)
        yield Rules(title, url)
    if len(set(names.values())) > 1 or not _has_rival_series(evidence):
        yield Rules(title, rule_without_works(evidence, list(names), one_work=False))


def _unnamed(evidence: Evidence, title: TitleRule) -> Iterator[Rules]:
    """Candidates for a site whose titles name no work: its addresses must, or else the site is one work."""
    signs = evidence.share(lambda clue: clue.labels or has_route(clue.address))
    if max(evidence.numbered_share, signs) < _MOST or (len(evidence.sample) < 2 and not signs):
        return
    if evidence.share(lambda clue: clue.kin) >= _MOST and (url := rule_with_works(evidence, {})):
        yield Rules(title, url)
    elif not evidence.has_many_works and not _is_a_blog(evidence):
        yield Rules(title, rule_without_works(evidence, evidence.pool, one_work=True))


def _holds_serials(evidence: Evidence, names: dict[Clue, str]) -> bool:
    """Whether the names are those of serials. A newspaper's sections recur in titles too, so it takes more signs."""
    works = len(set(names.values()))
    in_chapters = evidence.share(
        lambda clue: clue.marks or (clue.guess and clue.guess.is_sure) or _has_chapter_route(clue)
    )
    if works == len(names) and not in_chapters:
        return False
    if evidence.numbered_share >= _SOME and not _is_a_blog(evidence):
        return True
    if evidence.share(lambda clue: has_route(clue.address)) >= _MOST and (works > 1 or in_chapters):
        return not _is_a_blog(evidence)
    if works > len(names) / 2:
        return False
    spelt = evidence.share(lambda clue: clue in names and any(squash(names[clue]) in slug for slug in clue.slugs[-1:]))
    is_filed = works == 1 or evidence.share(lambda clue: clue.kin) > 1 - _SOME
    return (spelt >= _MOST and not _is_a_blog(evidence)) or (is_filed and _reads_as_a_book(evidence))


def _has_chapter_route(clue: Clue) -> bool:
    return not CHAPTER_ROUTES.isdisjoint(clue.address.folders)


def _is_a_blog(evidence: Evidence) -> bool:
    posts = evidence.share(
        lambda clue: is_dated(clue.address) or not _ARTICLE_ROUTES.isdisjoint(clue.address.path[:-1])
    )
    is_comic = evidence.share(lambda clue: clue.address.path[:1] in (("comic",), ("comics",))) >= _MOST
    is_sure = evidence.share(lambda clue: clue.guess and clue.guess.is_sure) >= _MOST
    return posts >= _MOST and evidence.share(lambda clue: clue.marks) < _SOME and not (is_comic or is_sure)


def _reads_as_a_book(evidence: Evidence, name: str | None = None) -> bool:
    """Whether the site is itself a work: it numbers its pages or keeps them in a tree. Its name alone is no sign."""
    if _is_a_blog(evidence):
        return False
    is_routed = (
        evidence.share(lambda clue: has_route(clue.address) and not re.search(r"\d{5}", clue.slugs[-1])) >= _MOST
    )
    if evidence.numbered_share >= _SOME or is_routed:
        return True
    short = evidence.share(lambda clue: len(clue.address.parts[-1]) <= 30 and not re.search(r"\d{4}", clue.slugs[-1]))
    are_files = evidence.share(lambda clue: clue.address.parts[-1].endswith((".html", ".htm"))) >= _MOST
    is_a_brand = name is not None and name.isascii() and " " not in name
    return (
        len(evidence.sample) >= (2 if are_files or (name or "").count(" ") > 1 else 3)
        and short >= _MOST
        and (are_files or not is_a_brand)
    )


def _numbering_restarts(evidence: Evidence) -> bool:
    """Whether several folders each have their own chapter of one number."""
    folders: dict[object, set[str | None]] = {}
    for clue in evidence.sample:
        if labels := tuple(label.numbers for label in find_labels(clue.title)):
            folders.setdefault(labels, set()).add(clue.kin)
    repeats = sum(len(each) - 1 for each in folders.values())
    is_often = 5 * repeats >= len(evidence.sample) or evidence.share(lambda clue: clue.is_in_own_folder) == 1
    return None not in evidence.kin and repeats > 0 and is_often


def _has_rival_series(evidence: Evidence) -> bool:
    """Whether a second series has a count of its own: on a blog, or in a side folder such as `extras/comic/1`."""
    if evidence.numbers_collide and evidence.share(lambda clue: is_dated(clue.address) and clue.labels) >= _MOST:
        return True
    counts: dict[tuple[str, ...], set[int]] = defaultdict(set)
    for clue in evidence.sample:
        counts[clue.folder] |= clue.own_numbers
    return any(
        len(main) < len(side) and main[-1:] == side[-1:] != () and len(counts[main] & counts[side]) > 1
        for main, side in permutations(counts, 2)
    )
