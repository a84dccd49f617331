"""What one line shows of being an advert, and how alike two lines are."""

import unicodedata
from collections.abc import Callable, Iterator, Set
from functools import lru_cache
from itertools import groupby

from serialist.model.choice import Features, choose
from serialist.model.patterns import lazy_pattern
from serialist.pages.clean.adverts.disguises import DISGUISE, FANCY, MAY_BE_DISGUISED, skeleton, undisguised
from serialist.pages.parse.text import CJK, weight
from serialist.pages.weights.adverts import WEIGHTS
from serialist.pages.words import advert_words, clutter_words

_LONGEST_ADVERT = 320
_LONGEST_STOCK = 130
LONGEST_BARE = 110
_ALIKE = 0.55
_SHORTEST_NAME = 5
QUOTES = '"“”「『«„—–'
_STATUS = lazy_pattern(r"[\[<【].*\d.*[\]>】]$")
SENTENCE = lazy_pattern(
    r"[(（\[【][^()（）\[\]【】]{8,200}[)）\]】]\s*"
    r"|.+?(?:(?<![.!?…])[.!?…]++[\"”’»]*+(?:\s++(?![a-z])|(?<=[a-z][.!?])(?=[A-Z][a-z]{3})|$)"
    r"|/\s++(?=[\"“])"
    r"|(?<![。！？])[。！？]++[”」』]*+(?![a-zａ-ｚ])\s*"
    r"|(?=[(（\[【][^()（）\[\]【】]{8,200}[)）\]】])|$)"
)
_ADDRESS_LIKE = lazy_pattern(rf"[A-Za-z0-9\uff10-\uff19{FANCY}\u0391-\u03c9\u0400-\u052f.．·/:-]{{7,}}")
_DEEP_ADDRESS = lazy_pattern(r"//[\w.-]{1,80}/\w|: https?://")
_DOTTED = lazy_pattern(r"\.(?:[a-z][a-z0]|COM|NET|ORG|Com|[)\]] ?[a-z]| ?c ?o ?m\b| org\b)")
BRAND = lazy_pattern(r"\b(?!Mac)[A-Z][a-z]{2,12}(?:[A-Z][a-z]{2,12}){1,2}\b")
IDEOGRAPH = lazy_pattern(f"[{CJK}]")
_CIRCLED = b"\xe2\x93"
_LATIN_TEXT = bytes(range(128)) + bytes(range(0x80, 0xC6)) + b"\xe2"


def may_advertise(text: str) -> bool:
    """A quick look at a whole story. If it says no, then no line has an address, a disguise or a stock notice."""
    encoded = text.encode(errors="replace")
    if encoded.translate(None, _LATIN_TEXT) or (b"\x93" in encoded and _CIRCLED in encoded):
        return True
    return bool(_DOTTED.search(text)) or b"dot" in encoded or b"This c" in encoded


def has_sign(line: str) -> bool:
    return bool(
        _DOTTED.search(line)
        or " dot " in line
        or (MAY_BE_DISGUISED.search(line) and DISGUISE.search(line))
        or ((not line.isascii() or line.startswith("Th")) and _has_stock_notice(line.lower()))
    )


def _has_stock_notice(line: str) -> bool:
    """Only the Chinese ones can stand amid a line, and trying each place in it is slow."""
    return bool(
        advert_words.STOCK_NOTICE.search(line) if IDEOGRAPH.search(line) else advert_words.STOCK_NOTICE.match(line)
    )


def suspects_in(
    line: str, sites: Set[str], is_familiar: Callable[[str], bool]
) -> Iterator[tuple[str, dict[str, float]]]:
    """Each run of the line's sentences that can't be taken for story at a glance, with its features."""

    def is_suspect(sentence: str) -> bool:
        if not sentence.strip() or is_familiar(sentence):
            return True
        found = features(sentence.strip(), sites)
        is_hook = found["promotion_words"] >= 1 and sentence.rstrip().endswith(("?", "!"))
        is_telling = found["tells_of_someone"] or found["quoted"]
        return bool(found["stock_notice"] or ((strength(found) >= 1 or is_hook) and not is_telling))

    sentences = SENTENCE.findall(line)
    runs = (
        ["".join(run).strip() for is_run, run in groupby(sentences, is_suspect) if is_run] if sentences[1:] else [line]
    )
    for text in runs:
        if 4 <= len(text) <= _LONGEST_ADVERT:
            found = features(text, sites)
            is_amid = text != line or weight(line) > LONGEST_BARE
            found["plain_prose_around_it"] = is_amid and not (found["offers_chapters"] or found["promotion_words"] > 1)
            if found["plain_prose_around_it"] and not found["stock_notice"] and watermarks(text):
                continue
            # A sentence in the middle of a speech, or of a letter's heading, has no mark of its own.
            before = line[: line.find(text)]
            found["quoted"] = found["quoted"] or before.count("“") > before.count("”") or before.count('"') % 2
            found["line_of_a_letter"] = found["line_of_a_letter"] or bool(advert_words.LETTER.search(before.lower()))
            yield text, found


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
        "cites_a_page": bool(_DEEP_ADDRESS.search(plain)),
        "long": max(0, weight(text) - _LONGEST_STOCK) / _LONGEST_STOCK,
        "quoted": text[0] in QUOTES or text[-1] in '"”」』»',
        "tells_of_someone": bool(advert_words.THIRD_PERSON.search(plain)),
        "status_line": bool(_STATUS.match(plain)) and not advert_words.ADDRESS.search(plain),
        "line_of_a_letter": bool(advert_words.LETTER.search(plain)),
        "mail_address": bool(advert_words.MAIL_ADDRESS.search(plain)),
    }


def strength(found: Features) -> float:
    return sum(WEIGHTS[name] * value for name, value in found.items())


def is_advert(found: Features) -> bool:
    return bool(choose([(False, {"is_story": 1.0}), (True, found)], WEIGHTS).value)


def watermarks(text: str) -> list[str]:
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


def names_in(text: str) -> frozenset[str]:
    """The skeletons of the sites that the text names, by address or by a name such as `InkWell`."""
    addresses = {"".join(groups) for groups in advert_words.ADDRESS.findall(undisguised(text))}
    return site_skeletons(addresses.union(BRAND.findall(unicodedata.normalize("NFKC", text))))


def is_alike(one: str, other: str) -> bool:
    mine, theirs = grams(one), grams(other)
    return len(mine & theirs) >= _ALIKE * max(len(mine), len(theirs), 1)


@lru_cache(maxsize=512)
def grams(text: str) -> frozenset[str]:
    key = skeleton(text)
    size = 2 if IDEOGRAPH.search(key) else 3
    return frozenset(key[at : at + size] for at in range(len(key) - size + 1))
