"""Lines and sentences in the story that are the site's, not the author's.

Each is a choice between advert and story. Recurring in other chapters is one feature, and is not enough: so do
a refrain, a status line and the heading of a letter.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence, Set
from functools import lru_cache, partial
from itertools import groupby

from serialist.model.choice import Features, choose
from serialist.pages.clean.disguises import DISGUISE, FANCY, skeleton, undisguised
from serialist.pages.parse.text import CJK, weight
from serialist.pages.weights.adverts import WEIGHTS
from serialist.pages.words import advert_words, clutter_words
from serialist.pages.words.patterns import Pattern

_LONGEST_ADVERT = 320
_LONGEST_STOCK = 130
_LONGEST_BARE = 110
LONGEST_PARAGRAPH = 5000
_MOST_SUSPECTS = 30
_MOST_KEPT = 24
_ALIKE = 0.55
_SHORTEST_NAME = 5
_QUOTES = '"“”「『«„—–'
_STATUS = Pattern(r"[\[<【].*\d.*[\]>】]$")
_SENTENCE = Pattern(
    r"[(（\[【][^()（）\[\]【】]{8,200}[)）\]】]\s*|.+?(?:[.!?…]+[\"”’»]*(?:\s+(?![a-z])|(?<=[a-z][.!?])(?=[A-Z][a-z]{3})|$)|/\s+(?=[\"“])"
    r"|[。！？]+[”」』]*(?![a-zａ-ｚ])\s*"
    r"|(?=[(（\[【][^()（）\[\]【】]{8,200}[)）\]】])|$)"
)
_ADDRESS_LIKE = Pattern(rf"[A-Za-z0-9\uff10-\uff19{FANCY}\u0391-\u03c9\u0400-\u052f.．·/:-]{{7,}}")
_DOTTED = Pattern(r"\.(?:[a-z][a-z0]|COM|NET|ORG|Com|[)\]] ?[a-z]| ?c ?o ?m\b| org\b)")
_IDEOGRAPH = Pattern(f"[{CJK}]")
_LATIN_TEXT = bytes(range(128)) + bytes(range(0x80, 0xC6)) + b"\xe2"


def may_advertise(text: str) -> bool:
    """A quick look at a whole story. If it says no, then no line has an address, a disguise or a stock notice."""
    encoded = text.encode(errors="replace")
    if encoded.translate(None, _LATIN_TEXT) or b"\xe2\x93" in encoded:
        return True
    return bool(_DOTTED.search(text)) or b"dot" in encoded or b"This c" in encoded


def features(text: str, sites: Set[str]) -> dict[str, float]:
    """What the text itself shows. `sites` are the skeletons of the site's names."""
    plain = undisguised(text)
    return {
        "stock_notice": len(text) < _LONGEST_STOCK and bool(advert_words.STOCK_NOTICE.search(plain)),
        "names_address": bool(advert_words.ADDRESS.search(plain)),
        "names_site": any(map(skeleton(text).__contains__, sites)),
        "offers_chapters": bool(advert_words.OFFER.search(plain)),
        "promotion_words": min(3, advert_words.count_promotion(plain)),
        "disguised": bool(DISGUISE.search(text)),
        "small_print": clutter_words.is_small_print(plain) and not advert_words.ADDRESS.search(plain),
        "long": max(0, weight(text) - _LONGEST_STOCK) / _LONGEST_STOCK,
        "quoted": text[0] in _QUOTES or text[-1] in '"”」』»',
        "tells_of_someone": bool(advert_words.THIRD_PERSON.search(plain)),
        "status_line": bool(_STATUS.match(plain)) and not advert_words.ADDRESS.search(plain),
        "line_of_a_letter": bool(advert_words.LETTER.search(plain)),
        "mail_address": bool(advert_words.MAIL_ADDRESS.search(plain)),
    }


def _is_advert(found: Features) -> bool:
    return bool(choose([(False, {"is_story": 1.0}), (True, found)], WEIGHTS).value)


def _has_sign(line: str) -> bool:
    return bool(
        _DOTTED.search(line)
        or " dot " in line
        or DISGUISE.search(line)
        or ((not line.isascii() or line.startswith("Th")) and advert_words.STOCK_NOTICE.search(line.lower()))
    )


def _suspects(line: str, sites: Set[str], is_familiar: Callable[[str], bool]) -> Iterator[tuple[str, dict[str, float]]]:
    """Each run of the line's sentences that can't be taken for story at a glance, with its features."""

    def is_suspect(sentence: str) -> bool:
        if not sentence.strip() or is_familiar(sentence):
            return True
        found = features(sentence.strip(), sites)
        is_telling = found["tells_of_someone"] or found["quoted"]
        return bool(
            found["stock_notice"]
            or (any(WEIGHTS[name] * value > 0 for name, value in found.items()) and not is_telling)
        )

    sentences = _SENTENCE.findall(line)
    runs = (
        ["".join(run).strip() for is_run, run in groupby(sentences, is_suspect) if is_run] if sentences[1:] else [line]
    )
    for text in runs:
        if 4 <= len(text) <= _LONGEST_ADVERT:
            found = features(text, sites)
            is_amid = text != line or weight(line) > _LONGEST_BARE
            found["plain_prose_around_it"] = is_amid and not (found["offers_chapters"] or found["promotion_words"] > 1)
            if found["plain_prose_around_it"] and not found["stock_notice"] and _watermarks(text):
                continue
            # A sentence in the middle of a speech, or of a letter's heading, has no mark of its own.
            before = line[: line.find(text)]
            found["quoted"] = found["quoted"] or before.count("“") > before.count("”") or before.count('"') % 2
            found["line_of_a_letter"] = found["line_of_a_letter"] or bool(advert_words.LETTER.search(before.lower()))
            yield text, found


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
        for key in {skeleton(each) for line in own if line in odd for each in _SENTENCE.findall(line)}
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
            for suspect in _suspects(line, sites, partial(is_repeated, key))
        ]
        for own in skeletons
    ]
    suspects = [sorted(own, key=lambda suspect: -_strength(suspect[1]))[:_MOST_SUSPECTS] for own in suspects]
    adverts: dict[str, str] = {}
    for own, chapter in zip(suspects, chapters, strict=True):
        for text, found in own:
            shared = _recurrence(text, found, suspects, sites, needed, max(3, 0.1 * chapter.count("\n\n")))
            if (shared["recurs"] or shared["name_recurs"]) and _is_advert(found | shared):
                adverts.setdefault(skeleton(text), text)
    return tuple(adverts.values())[:_MOST_KEPT]


def _is_odd(line: str) -> bool:
    return advert_words.count_promotion(line.lower()) > (len(line) > _LONGEST_ADVERT) or (
        may_advertise(line) and _has_sign(line)
    )


def _strength(found: Features) -> float:
    return sum(WEIGHTS[name] * value for name, value in found.items())


def _recurrence(
    text: str,
    found: Features,
    suspects: Sequence[Sequence[tuple[str, Features]]],
    sites: Set[str],
    needed: float,
    most: float,
) -> dict[str, float]:
    """What the other chapters show. More than `most` alike lines in one chapter is how its prose goes."""
    key = skeleton(text)
    alike = [[other for other, _ in others if _is_alike(text, other)] for others in suspects]
    recurs = sum(map(bool, alike)) >= needed and max(map(len, alike)) <= most
    twins = [other for others in alike for other in others[:1]]
    wordings = {skeleton(other) for other in twins}
    spellings = {re.sub(r"[^\w\s]|\d+\b|\b\d+", "", other.lower()).strip() for other in twins if skeleton(other) == key}
    names = _names_in(text) | {site for site in sites if site in key}
    named = [sum(any(name in skeleton(other) for name in names) for other, _ in others) for others in suspects]
    return {
        "recurs": recurs,
        "plain_prose_around_it": found["plain_prose_around_it"] and not recurs,
        "recurs_word_for_word": recurs and len(wordings) == len(spellings) == 1,
        "recurs_reworded": recurs
        and len(wordings) == len(twins) > 2
        and len(key.encode()) > 25
        and max(map(len, alike)) == 1,
        "recurs_respelled": recurs and len(spellings) > max(1, len(twins) / 2),
        "recurring_promotion_words": recurs * found["promotion_words"],
        "name_recurs": sum(map(bool, named)) >= needed and max(named) <= most and not recurs,
    }


class Adverts:
    """Finds the adverts in one page's lines, knowing those of its siblings."""

    def __init__(self, known: Sequence[str], names: Set[str], story: str) -> None:
        self._known = known
        self._brands, self._probes = _brands_and_probes(tuple(known))
        self._may_advertise = may_advertise(story)
        self._sites = site_skeletons(names) | self._brands if known or self._may_advertise else frozenset()
        self.is_idle = not (known or self._may_advertise)
        self.dropped: list[str] = []
        self.doubted: list[str] = []
        """Sentences of the story that seem to have an advert inside, which could not be cut out."""

    def cuts(self, line: str, is_set_apart: bool) -> list[str]:
        """The pieces of the line that are adverts."""
        if len(line) > LONGEST_PARAGRAPH or not (
            (self._may_advertise and _has_sign(line)) or (self._probes and self._probes.search(skeleton(line)))
        ):
            return []
        cuts = []
        for text, found in _suspects(line, self._sites, self._is_familiar):
            found["known_advert"] = any(_is_alike(text, advert) for advert in self._known)
            found["name_recurs"] = any(map(skeleton(text).__contains__, self._brands))
            found["set_apart"] = is_set_apart and not found["disguised"]
            if _is_advert(found):
                cuts.append(text)
        rest = line
        for cut in cuts:
            rest = rest.replace(cut, " ", 1)
        cuts += _watermarks(rest)
        if not cuts and not is_set_apart and line[0] not in _QUOTES and self._is_spliced(line):
            self.doubted.append(line)
        self.dropped += cuts
        return cuts

    def _is_familiar(self, sentence: str) -> bool:
        own = _grams(sentence)
        return len(own) > 3 and any(len(own & _grams(advert)) >= 0.7 * len(own) for advert in self._known)

    def _is_spliced(self, line: str) -> bool:
        plain = undisguised(line)
        return bool(
            advert_words.ADDRESS.search(plain)
            and advert_words.OFFER.search(plain)
            and advert_words.THIRD_PERSON.search(plain)
        )


def _watermarks(text: str) -> list[str]:
    """The addresses in disguise, such as sites put into sentences to mark copies."""
    words = (word.lstrip(".:/-").rstrip(".:-") for word in _ADDRESS_LIKE.findall(text))
    return [
        word
        for word in words
        if DISGUISE.search(word)
        and advert_words.ADDRESS.fullmatch(undisguised(word).rstrip("/"))
        and not word.isascii()
    ]


def site_skeletons(names: Set[str]) -> frozenset[str]:
    return frozenset(key for key in map(skeleton, names) if len(key.encode()) >= _SHORTEST_NAME)


def _names_in(text: str) -> frozenset[str]:
    """The skeletons of the sites that the text names by address."""
    return site_skeletons({"".join(groups) for groups in advert_words.ADDRESS.findall(undisguised(text))})


@lru_cache(maxsize=8)
def _brands_and_probes(known: tuple[str, ...]) -> tuple[frozenset[str], re.Pattern[str] | None]:
    """The sites that known adverts name, and a pattern that finds any line that has a piece of one."""
    brands = frozenset(name for advert in known for name in _names_in(advert))
    probes = set(brands)
    for key in filter(None, map(skeleton, known)):
        size = 4 if _IDEOGRAPH.search(key) else 10
        probes.update(key[at : at + size] for at in range(0, max(1, len(key) - size + 1), size // 2))
    return brands, re.compile("|".join(map(re.escape, sorted(probes)))) if probes else None


def _is_alike(one: str, other: str) -> bool:
    mine, theirs = _grams(one), _grams(other)
    return len(mine & theirs) >= _ALIKE * max(len(mine), len(theirs), 1)


@lru_cache(maxsize=512)
def _grams(text: str) -> frozenset[str]:
    key = skeleton(text)
    size = 2 if _IDEOGRAPH.search(key) else 3
    return frozenset(key[at : at + size] for at in range(len(key) - size + 1))
