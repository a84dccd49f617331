"""File names that are safe and unique on Windows, macOS and Linux."""

import re
import unicodedata
from collections.abc import Callable
from itertools import count
from pathlib import Path

from serialist.model.patterns import lazy_pattern

# Leaves room for a part number and an extension under the 143 bytes of an encrypted home folder.
_MAX_BYTES = 110
_FORBIDDEN = lazy_pattern('[<>:"/\\\\|?*\x00-\x1f\x7f-\x9f\ud800-\udfff\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]')
_DEVICE = lazy_pattern(r"(con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³]) *(?=\.|$)", re.IGNORECASE)


def safe_stem(title: str) -> str:
    text = unicodedata.normalize("NFC", _FORBIDDEN.sub(" ", re.sub(r"(?<=\w): ", " - ", title)))
    text = " ".join(re.sub(r"\.{2,}", " ", text).split()).lstrip(" .-~")
    text = text.encode()[:_MAX_BYTES].decode(errors="ignore").rstrip(" .")
    if device := _DEVICE.match(text):
        return f"{device[1]}_{text[device.end() :]}"
    return text or "Untitled"


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def free_path(folder: Path, stem: str, extension: str, is_ours: Callable[[Path], bool]) -> Path:
    """Our own earlier file of that name, or else a name that nothing has, even where case and accents are ignored."""
    ending = f".{extension}" if extension else ""
    pattern = re.compile(rf"{re.escape(_folded(stem))}(?: \(\d+\))?{re.escape(_folded(ending))}")
    taken = [path for path in folder.iterdir() if pattern.fullmatch(_folded(path.name))]
    if own := next(filter(is_ours, sorted(taken, key=lambda path: (len(path.name), path))), None):
        return own
    folded = {_folded(path.name) for path in taken}
    names = (f"{stem}{ending}" if number == 1 else f"{stem} ({number}){ending}" for number in count(1))
    return folder / next(name for name in names if _folded(name) not in folded)
