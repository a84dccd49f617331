"""The built-in proposer's ranked candidates for one site."""

from collections.abc import Iterator, Sequence

from serialist.core.rules.forms import Rules, Seen, TitleRule
from serialist.core.rules.proposer.evidence import Clue, Evidence
from serialist.core.rules.proposer.title_rule import WHOLE_CHAPTER, TitleChooser
from serialist.core.rules.proposer.url_guess import has_route, is_dated
from serialist.core.rules.proposer.url_rule import rule_with_works, rule_without_works
from serialist.core.rules.text import name_key
from serialist.core.rules.titles import read_title

_SOME, _MOST = 0.25, 0.6
_ARTICLE_ROUTES = frozenset(
    ["article", "articles", "news", "entry", "post", "posts", "blog", "blogs", "story", "opinion"]
)


def candidates(host: str, pages: Sequence[Seen]) -> Iterator[Rules]:
    evidence = Evidence(host, pages)
    if not evidence.sample or evidence.is_other_kind:
        return
    chooser = TitleChooser(evidence)
    title = chooser.named()
    if title is None:
        yield from _unnamed(evidence, chooser.unnamed())
    elif title.one_work is None:
        yield from _named(evidence, title)
    elif _reads_as_a_book(evidence):
        if _numbering_restarts(evidence) and (url := rule_with_works(evidence, {})):
            yield Rules(chooser.unnamed(), url)
        yield Rules(title, rule_without_works(evidence, evidence.pool, one_work=True))


def _named(evidence: Evidence, title: TitleRule) -> Iterator[Rules]:
    names: dict[Clue, str] = {}
    for clue in evidence.pool:
        if (marks := read_title(title, clue.title)) and marks.work:
            names[clue] = name_key(clue.title[slice(*marks.work)])
    is_routed = evidence.share(sum(has_route(clue.address) for clue in evidence.sample)) >= _MOST
    is_one = len(set(names.values())) == 1
    if evidence.numbered_share < _SOME and not (is_routed and not _is_a_blog(evidence)):
        recur = len(set(names.values())) <= len(names) / 2
        if not (recur and _reads_as_a_book(evidence)) or (
            not is_one and evidence.share(len(evidence.kin.get(None, ()))) > _SOME
        ):
            return
    if url := rule_with_works(evidence, names):
        named_kin = {clue.kin for clue in names if clue.kin}
        strays = [clue for clue in evidence.pool if clue not in names and clue.guess and clue.guess.is_sure]
        if strays and all(clue.kin in named_kin for clue in strays):
            yield Rules(TitleRule((*title.layouts, WHOLE_CHAPTER)), url)
        yield Rules(title, url)
    yield Rules(title, rule_without_works(evidence, list(names), one_work=False))


def _unnamed(evidence: Evidence, title: TitleRule) -> Iterator[Rules]:
    """The titles name no work, so the addresses must, or else the site is one."""
    sure = evidence.share(sum(bool(clue.guess and clue.guess.is_sure) for clue in evidence.sample))
    labelled = evidence.share(sum(bool(clue.labels) or has_route(clue.address) for clue in evidence.sample))
    if (evidence.numbered_share < _MOST and labelled < _MOST) or (len(evidence.sample) < 2 and labelled < 1):
        return
    if (sure >= _MOST or len(evidence.kin) > 1 or None not in evidence.kin) and (url := rule_with_works(evidence, {})):
        yield Rules(title, url)
    elif not evidence.numbers_collide and not _is_a_blog(evidence):
        yield Rules(title, rule_without_works(evidence, evidence.pool, one_work=True))


def _is_a_blog(evidence: Evidence) -> bool:
    posts = sum(
        is_dated(clue.address) or not _ARTICLE_ROUTES.isdisjoint(clue.address.path[:-1]) for clue in evidence.sample
    )
    labelled = sum(bool(clue.labels or clue.numbers) for clue in evidence.sample)
    return evidence.share(posts) >= _MOST and evidence.share(labelled) < _SOME and not evidence.has_sure_works


def _reads_as_a_book(evidence: Evidence) -> bool:
    """Any site puts its name after each title. One that is a work also numbers its pages, or keeps them in a tree."""
    if _is_a_blog(evidence):
        return False
    if evidence.numbered_share >= _SOME:
        return True
    routed = sum(has_route(clue.address) or bool(clue.address.names) for clue in evidence.sample)
    short = sum(
        len(clue.address.parts[-1]) <= 30 and not clue.address.parts[-1].isdecimal() for clue in evidence.sample
    )
    return len(evidence.sample) >= 3 and evidence.share(max(routed, short)) >= 0.75


def _numbering_restarts(evidence: Evidence) -> bool:
    return evidence.numbers_collide and None not in evidence.kin and len(evidence.kin) > 1
