"""Lines and sentences in the story that are the site's, not the author's.

Each is a choice between advert and story. Recurring in other chapters is one feature, and is not enough: so do
a refrain, a status line and the heading of a letter.
"""

import re
from collections import Counter
from collections.abc import Sequence, Set
from functools import lru_cache, partial

from serialist.model.choice import Features
from serialist.pages.clean.adverts.disguises import skeleton, undisguised
from serialist.pages.clean.adverts.signs import (
    BRAND,
    IDEOGRAPH,
    LONGEST_BARE,
    QUOTES,
    SENTENCE,
    grams,
    has_sign,
    is_advert,
    is_alike,
    may_advertise,
    names_in,
    site_skeletons,
    strength,
    suspects_in,
    watermarks,
)
from serialist.pages.words import advert_words

LONGEST_PARAGRAPH = 5000
_MOST_SUSPECTS = 30
_MOST_KEPT = 24


def recurring_adverts(chapters: Sequence[str], names: set[str]) -> tuple[str, ...]:
    """The adverts that these chapters' texts show, each in one or more spellings."""
    sites, needed = site_skeletons(names), max(2, 0.6 * len(chapters))
    lines = [
        [line for line in dict.fromkeys(text.split("\n")) if 0 < len(line) < LONGEST_PARAGRAPH] for text in chapters
    ]
    skeletons = [{line: skeleton(line) for line in own} for own in lines]
    counts = Counter(key for own in skeletons for key in set(own.values()))
    odd = {line for own in lines for line in own if _is_odd(line)}
    sentences = Counter(
        key
        for own in lines
        for key in {skeleton(each) for line in own if line in odd for each in SENTENCE.findall(line)}
    )

    def is_repeated(line_key: str, sentence: str) -> bool:
        """A short sentence recurs by chance, unless its whole line does."""
        key = skeleton(sentence)
        return counts[line_key] >= needed or (sentences[key] >= needed and len(key.encode()) > 15)

    suspects = [
        [
            suspect
            for line, key in own.items()
            if (counts[key] >= needed and len(key) > 5) or line in odd or any(map(key.__contains__, sites))
            for suspect in suspects_in(line, sites, partial(is_repeated, key))
        ]
        for own in skeletons
    ]
    suspects = [sorted(own, key=lambda suspect: -strength(suspect[1]))[:_MOST_SUSPECTS] for own in suspects]
    adverts: dict[str, str] = {}
    keys = [list(own.values()) for own in skeletons]
    for own, chapter in zip(suspects, chapters, strict=True):
        has_known_words = bool(own) and advert_words.is_in_known_language(chapter)
        for text, found in own:
            most = max(3, 0.1 * chapter.count("\n\n"))
            shared = _recurrence(text, suspects, needed, most)
            is_named = not shared["recurs"] and _name_recurs(text, sites, keys, needed, most)
            shared |= {
                "name_recurs": is_named,
                "names_site": found["names_site"] or (is_named and not found["names_address"]),
                "recurring_promotion_words": found["promotion_words"],
                "plain_prose_around_it": found["plain_prose_around_it"] and not shared["recurs"],
                "promotes_nothing": has_known_words and _promotes_nothing(text, found),
            }
            if (shared["recurs"] or shared["name_recurs"]) and is_advert(found | shared):
                adverts.setdefault(skeleton(text), text)
    return tuple(adverts.values())[:_MOST_KEPT]


def _is_odd(line: str) -> bool:
    return advert_words.count_promotion(line.lower()) >= 1 + (len(line) > LONGEST_BARE) or (
        (len(line) < LONGEST_BARE and bool(BRAND.search(line))) or (may_advertise(line) and has_sign(line))
    )


def _recurrence(
    text: str, others: Sequence[Sequence[tuple[str, Features]]], needed: float, most: float
) -> dict[str, float]:
    """How the text recurs in the chapters. More than `most` alike lines in one is how its prose goes."""
    key = skeleton(text)
    alike = [[other for other, _ in own if is_alike(text, other)] for own in others]
    if sum(map(bool, alike)) < needed or max(map(len, alike)) > most:
        return {"recurs": False}
    twins = [other for own in alike for other in own[:1]]
    wordings = {skeleton(other) for other in twins}
    spellings = {re.sub(r"[^\w\s]|\d+\b|\b\d+", "", other.lower()).strip() for other in twins if skeleton(other) == key}
    return {
        "recurs": True,
        "recurs_word_for_word": len(wordings) == len(spellings) == 1,
        "recurs_reworded": len(wordings) == len(twins) > 2 and len(key.encode()) > 25 and max(map(len, alike)) == 1,
        "recurs_respelled": len(spellings) > max(1, len(twins) / 2),
    }


def _name_recurs(text: str, sites: Set[str], chapters: Sequence[Sequence[str]], needed: float, most: float) -> bool:
    """Whether most chapters have the site that it names, and none as often as a character's name."""
    names = names_in(text) | {site for site in sites if site in skeleton(text)}
    counts = [[sum(name in key for key in keys) for keys in chapters] for name in sorted(names)[:4]]
    return any(sum(map(bool, own)) >= needed and max(own) <= most for own in counts)


def _promotes_nothing(text: str, found: Features) -> bool:
    """It has words beside its address, and none of them is an advert's."""
    is_plain = not any(found[name] for name in ("promotion_words", "offers_chapters", "disguised", "small_print"))
    return is_plain and len(skeleton(advert_words.ADDRESS.sub("", undisguised(text)))) > 2


class Adverts:
    """Finds the adverts in one page's lines, knowing those of its siblings."""

    def __init__(self, known: Sequence[str], names: Set[str], story: str) -> None:
        self._known = known
        self._may_advertise = may_advertise(story)
        self._brands, self._sites, self._probes = _signs_of(tuple(known), frozenset(names))
        self.is_idle = not (known or self._may_advertise)
        self.dropped: list[str] = []
        self.doubted: list[str] = []
        """Sentences of the story that seem to have an advert inside, which could not be cut out."""

    def cuts(self, line: str, is_set_apart: bool) -> list[str]:
        """The pieces of the line that are adverts."""
        if len(line) > LONGEST_PARAGRAPH or not (
            (self._may_advertise and has_sign(line)) or (self._probes and self._probes.search(skeleton(line)))
        ):
            return []
        cuts = []
        for text, found in suspects_in(line, self._sites, self._is_familiar):
            found["known_advert"] = any(is_alike(text, advert) for advert in self._known)
            found["name_recurs"] = any(map(skeleton(text).__contains__, self._brands))
            found["recurring_promotion_words"] = found["name_recurs"] * found["promotion_words"]
            found["set_apart"] = is_set_apart and not found["disguised"]
            if is_advert(found):
                cuts.append(text)
        rest = line
        for cut in cuts:
            rest = rest.replace(cut, " ", 1)
        cuts += watermarks(rest)
        if not cuts and not is_set_apart and line[0] not in QUOTES and self._is_spliced(line):
            self.doubted.append(line)
        self.dropped += cuts
        return cuts

    def _is_familiar(self, sentence: str) -> bool:
        own = grams(sentence)
        return len(own) > 3 and any(len(own & grams(advert)) >= 0.7 * len(own) for advert in self._known)

    def _is_spliced(self, line: str) -> bool:
        plain = undisguised(line)
        return bool(
            advert_words.ADDRESS.search(plain)
            and advert_words.OFFER.search(plain)
            and advert_words.THIRD_PERSON.search(plain)
        )


@lru_cache(maxsize=8)
def _signs_of(
    known: tuple[str, ...], names: frozenset[str]
) -> tuple[frozenset[str], frozenset[str], re.Pattern[str] | None]:
    """The sites that known adverts name, those with this site, and a pattern for any line with a piece of one."""
    keys, sites = list(filter(None, map(skeleton, known))), site_skeletons(names)
    brands = frozenset(site for site in sites if any(site in key for key in keys)).union(*map(names_in, known))
    probes = set(brands)
    for key in keys:
        size = 4 if IDEOGRAPH.search(key) else 10
        probes.update(key[at : at + size] for at in range(0, max(1, len(key) - size + 1), size // 2))
    return brands, sites | brands, re.compile("|".join(map(re.escape, sorted(probes)))) if probes else None
