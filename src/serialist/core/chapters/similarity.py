"""How much two texts have in common, whatever their markup and punctuation."""

from msgspec import Struct

from serialist.model.patterns import lazy_pattern

FEW_WORDS = 150
"""A notice, an excuse or a comic's caption mostly has fewer."""
_TAG_OR_ENTITY = lazy_pattern(r"<[^>]*>|&#?\w{1,8};")
_NOT_LETTERS = lazy_pattern(r"[\W_]+")
_SENTENCE_END = lazy_pattern(r"[.!?…。！？]|(?=</p>|<br)")
_RUN = 40
_MOST_RUNS = 100


class Copy(Struct, frozen=True):
    """A chapter's text, as stored or as just read."""

    title: str
    html: str
    digest: str
    """Of its words and pictures, without the markup."""
    words: int

    @property
    def is_pictures(self) -> bool:
        return self.words < FEW_WORDS and "<img" in self.html


def count_words(plain: str) -> int:
    """Counts words roughly. Two characters count as a word in scripts that have no spaces."""
    spaces = plain.count(" ") + plain.count("\n")
    return spaces + 1 if spaces * 12 > len(plain) else len(plain) // 2


def bare(html: str) -> str:
    """Only the letters and digits, in one case."""
    return _NOT_LETTERS.sub("", _TAG_OR_ENTITY.sub("", html)).casefold()


def sentences(html: str) -> list[str]:
    """The letters of each that is long enough to tell one chapter from another."""
    return [sentence for sentence in map(bare, _SENTENCE_END.split(html)) if len(sentence) >= _RUN // 3]


def likeness(one: Copy, other: Copy) -> float:
    """The share of the shorter text that is also in the longer."""
    if one.digest == other.digest:
        return 1
    return _share(*sorted((bare(one.html), bare(other.html)), key=len))


def keeps_the_end(old: Copy, new: Copy) -> bool:
    text = bare(old.html)
    return _share(text[-len(text) // 5 :], bare(new.html)) > 0.2


def _share(part: str, whole: str) -> float:
    half = _RUN // 2
    runs = [part[start : start + _RUN] for start in range(0, len(part) - half, max(half, len(part) // _MOST_RUNS))]
    return sum(run in whole for run in runs) / len(runs) if runs else 0
