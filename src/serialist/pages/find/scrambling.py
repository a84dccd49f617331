"""Signs that the page's text is not what a reader sees: a font swaps its letters, or a script sorts its paragraphs."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise

from selectolax.lexbor import LexborNode

from serialist.model.patterns import lazy_pattern
from serialist.pages.parse.document import Document

_PRIVATE = lazy_pattern("[\ue000-\uf8ff\U000f0000-\U0010fffd]")
_WORD = lazy_pattern(r"(?<![^\s\"“])[A-Za-z]{4,20}(?![^\s.,!?\"”])")
_VOWELS = frozenset("aeiouyAEIOUY")
_CONSONANTS = bytes(ord("c") if chr(code) in "bcdfghjklmnpqrstvwxz" else ord(" ") for code in range(256))
_NUMBERS = lazy_pattern(r"\[\s*\d{1,4}(?:\s*,\s*\d{1,4}){3,2000}\s*\]")
_REORDERS = lazy_pattern(r"\.(?:sort|reverse)\(|[sS]huffle")
_MOVES = ("appendChild", "insertBefore", "replaceChildren", ".append(", ".prepend(")
_WINDOW, _LONG_WINDOW = 500, 6000
_REAL_WORDS = ("the", "she", "die", "sie", "nie", "que", "che", "une", "dia", "una", "uma", "ela", "mga", "kwa")


def signs_in_text(text: str) -> Iterator[str]:
    """The signs of swapped letters in a text. It reads only three stretches, so a long chapter costs no more."""
    step = len(text) // 3
    sample = " ".join(text[at * step :][:_WINDOW] for at in range(3)) if step > _WINDOW else text
    if not sample.isascii() and len(set(private := _PRIVATE.findall(sample))) > 2:
        yield "private_letters" if len(private) > 0.03 * len(sample) and len(set(private)) > 4 else "some_odd_letters"
    if sample.encode(errors="ignore").translate(_CONSONANTS).count(b"ccccc") > len(sample) / 400:
        words = [word for word in _WORD.findall(sample) if not word.isupper()]
        odd, letters = [word for word in words if _VOWELS.isdisjoint(word)], "".join(words)
        vowels = sum(map(letters.count, _VOWELS)) / max(1, len(letters))
        if len(words) > len(sample) / 25 and len(set(odd)) > 2 and len(odd) > 0.04 * len(words) and vowels < 0.35:
            yield "words_without_vowels" if len(odd) > 0.07 * len(words) and vowels < 0.31 else "some_odd_letters"
    if " the " not in sample and _is_swapped_english(text[:_LONG_WINDOW].lower()):
        yield "english_in_other_letters"


def _is_swapped_english(text: str) -> bool:
    """Whether its commonest word stands to its letters as "the" does in English, and no language spells it so."""
    words = Counter(re.findall(r"[^\W\d]+", text))
    letters = Counter("".join(words.elements()))
    if words.total() < 150 or not "".join(letters).isascii():
        return False
    [(word, count)], [(letter, times)] = words.most_common(1), letters.most_common(1)
    is_like_the = len(set(word)) == len(word) == 3 and word[2] == letter and count > 0.035 * words.total()
    has_like_they = any(other.startswith(word) and 3 < len(other) < 6 for other in words)
    return is_like_the and has_like_they and word not in _REAL_WORDS and 0.09 < times / letters.total() < 0.17


def is_shuffled(document: Document, story: LexborNode) -> bool:
    """Whether the paragraphs carry numbers out of order, or a script that names the story moves them about."""
    if not document.scripts:
        return False
    third = next(islice(story.iter(), 2, None), None)
    attributes = third.attributes if third is not None else {}
    for name, value in attributes.items():
        if name.startswith("data-") and value and value.isdecimal() and "order" not in (attributes.get("style") or ""):
            places = [found for line in story.iter() if (found := line.attributes.get(name) or "").isdecimal()]
            if _is_permuted([int(place[:6]) for place in places]):
                return True
    names = [name for name in (story.id, *(story.attributes.get("class") or "").split()[:1]) if name]
    for code in document.code:
        if len(code) < 5000 and any(map(code.__contains__, _MOVES)) and _names(code, names):
            rows = ([int(digits) for digits in re.findall(r"\d+", row)] for row in _NUMBERS.findall(code))
            if any(map(_is_permuted, rows)) or (len(code) < 1000 and _REORDERS.search(code)):
                return True
    return False


def _names(code: str, names: list[str]) -> bool:
    return any(re.search(rf"[\"'][.#]?{re.escape(name)}[\"' >]", code) for name in names)


def _is_permuted(numbers: list[int]) -> bool:
    """Whether they are each number of a range once, and often go down."""
    is_range = len(numbers) > 3 and len(set(numbers)) == len(numbers) == max(numbers) - min(numbers) + 1
    return is_range and sum(after < before for before, after in pairwise(numbers)) > 0.2 * len(numbers)
