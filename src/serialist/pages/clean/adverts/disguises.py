"""Sees through the spellings by which an advert gets past filters: look-alike letters, digits, spacing, wide forms."""

import re
import unicodedata
from functools import lru_cache

from serialist.model.patterns import lazy_pattern

_CYRILLIC, _LATIN = "аеорсухіјѕԁмткнвһԛԝ", "aeopcyxijsdmtkhbhqw"
_TO_LATIN = str.maketrans(_CYRILLIC + "αβεηικνορτυχωμ" + "пиг", _LATIN + "abenikvoptuxwm" + "nur")
_TO_CYRILLIC = str.maketrans("aeopcyxmtkhb", "аеорсухмткнв")
_SMALL_CAPITALS = str.maketrans("ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘǫʀꜱᴛᴜᴠᴡʏᴢøɾɳɡ", "abcdefghijklmnopqrstuvwyzorng")
_DIGITS_AS_LETTERS = str.maketrans("01345@", "oleasa")
_LOOK_THE_SAME = str.maketrans("i", "l")
FANCY = "\uff21-\uff3a\uff41-\uff5a\u24b6-\u24e9\U0001d400-\U0001d7ff\U0001f130-\U0001f189\u1d00-\u1d22ʙɢʜɪʟɴʀʏℎℓℯℊℴ"
_OTHER_SCRIPT = "\u0391-\u03c9\u0400-\u052f"
_LEET = r"(?<=[a-zA-Z])[01345](?=[a-z]{2})|(?<=[a-z]{2})[03](?=[a-z])|(?<=\.c)0(?=m)"
_SPACED = r"(?<!\w)(?:[^\W\d_][ .·*_/-]){4,80}[^\W\d_](?!\w)"
DISGUISE = lazy_pattern(
    rf"[{FANCY}](?:[a-z]{{0,3}}[{FANCY}]){{3}}|[a-z][{FANCY}]|[{FANCY}][a-z]"
    rf"|[a-zA-Z][{_OTHER_SCRIPT}]|[{_OTHER_SCRIPT}][a-zA-Z]|{_LEET}|{_SPACED}"
    r"|[a-zA-Z][\u200b-\u200d\u2060][a-zA-Z]|\w ?[(\[](?:dot|\.)[)\]] ?\w"
)
MAY_BE_DISGUISED = lazy_pattern(
    rf"[{FANCY}{_OTHER_SCRIPT}\u200b-\u200d\u2060(\[]|[01345][a-z]|[ .·*_/-]\w[ .·*_/-]\w[ .·*_/-]"
)
"""Every match of `DISGUISE` has this, which is much quicker to look for."""
_LEET_DIGIT, _SPACED_WORD = lazy_pattern(_LEET), lazy_pattern(_SPACED)
_MIXED_WORD = lazy_pattern(rf"(?<!\w)(?=\w{{0,40}}[a-z])(?=\w{{0,40}}[{_OTHER_SCRIPT}])\w+")
_DOT = lazy_pattern(
    r"(?<=[a-z0-9])(?: ?[(\[{] ?(?:dot|\.|punto|point|punkt|точка) ?[)\]}] ?"
    r"| (?:dot|punto|ponto|punkt|точка|chấm|titik|\.) "
    r"|[。点點·•])(?=[a-z])|(?<=[a-z0-9])(?: \.|[.,] )(?=(?:com|org|cc|xyz)\b)"
)
_NOT_A_LETTER = lazy_pattern(r"[\W\d_]+")
_ASCII_FOLD = bytes.maketrans(b"i", b"l")
_ASCII_OTHERS = bytes(code for code in range(128) if not chr(code).isalpha())


@lru_cache(maxsize=256)
def undisguised(text: str) -> str:
    """The text in lower case and in ordinary letters, so that words can be looked up."""
    text = (text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_SMALL_CAPITALS)).lower()
    if not text.isascii():
        text = _MIXED_WORD.sub(_in_one_script, text)
    text = _SPACED_WORD.sub(_closed_up, text)
    return _DOT.sub(".", _LEET_DIGIT.sub(lambda digit: digit[0].translate(_DIGITS_AS_LETTERS), text))


def _in_one_script(word: re.Match[str]) -> str:
    latin = word[0].translate(_TO_LATIN)
    is_latin = latin.isascii() and 2 * sum(map(str.isascii, word[0])) >= len(latin) - 2
    return latin if is_latin else word[0].translate(_TO_CYRILLIC)


def _closed_up(word: re.Match[str]) -> str:
    """`s i t e.c o m` as `site.com`."""
    gaps = word[0][1::2]
    return word[0].replace(max(sorted(set(gaps)), key=gaps.count), "")


def skeleton(text: str) -> str:
    """The letters alone, with all that look alike made one, for telling whether two spellings say the same."""
    text = text.lower()
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).lower().translate(_SMALL_CAPITALS).translate(_TO_LATIN)
    if any(map(text.__contains__, "01345")):
        text = _LEET_DIGIT.sub(lambda digit: digit[0].translate(_DIGITS_AS_LETTERS), text)
    if text.isascii():
        return text.encode().translate(_ASCII_FOLD, _ASCII_OTHERS).decode()
    return unicodedata.normalize("NFC", _NOT_A_LETTER.sub("", text).translate(_LOOK_THE_SAME))
