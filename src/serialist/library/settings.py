"""Settings from `config.toml`, `SERIALIST_*` variables and flags, in rising order."""

import difflib
import os
import re
import sys
import tomllib
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

import msgspec

from serialist.model.errors import InputError
from serialist.model.settings import Settings
from serialist.model.text import decode_file

_TYPES: dict[str, Any] = {field.name: field.type for field in fields(Settings)}
_WORDS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_BACKSLASHES = " Between double quotes a backslash is special, so write a path in single quotes: 'D:\\books'."
# What a setting may hold, and the words for it: by its name, or else by its type.
_SECONDS = Annotated[float, msgspec.Meta(ge=0, le=sys.float_info.max)], "a number from 0"
_ALLOWED: dict[object, tuple[Any, str]] = {
    "max_wait": _SECONDS,
    "min_gap": _SECONDS,
    "port": (Annotated[int, msgspec.Meta(ge=0, le=65_535)], "a whole number from 0 up to 65535"),
    "decrease_percent": (Annotated[int, msgspec.Meta(gt=0, le=100)], "a whole number above 0 up to 100"),
    int: (Annotated[int, msgspec.Meta(gt=0)], "a whole number above 0"),
    float: (Annotated[float, msgspec.Meta(gt=0, le=sys.float_info.max)], "a number above 0"),
    bool: (bool, "true or false"),
    str: (str, "one line of text"),
    Path: (str, "one line of text"),
    tuple: (str | tuple[str, ...], "a list of texts"),
}


def default_home() -> Path:
    if chosen := os.environ.get("SERIALIST_HOME"):
        return Path(chosen).expanduser()
    import platformdirs  # Heavy: unused with SERIALIST_HOME.

    return platformdirs.user_data_path("serialist", appauthor=False)


def load_settings(home: Path, chosen: Mapping[str, object]) -> Settings:
    """`chosen` holds the values of flags; None means that one was not given."""
    path = home / "config.toml"
    values = {name: _checked(name, value, f"in {path}", home) for name, value in _read(path).items()}
    for name in _TYPES:
        if text := os.environ.get(variable := f"SERIALIST_{name.upper()}"):
            values[name] = _checked(name, _from_text(name, text), f"in {variable}", Path())
    for name, value in chosen.items():
        if value is not None:
            values[name] = _checked(name, _from_text(name, value) if isinstance(value, str) else value, "given", Path())
    settings = Settings(**values)
    if settings.min_window > settings.max_window:
        raise InputError(f"min_window ({settings.min_window}) is above max_window ({settings.max_window}).")
    return settings


def _read(path: Path) -> dict[str, object]:
    try:
        return {name.replace("-", "_"): value for name, value in tomllib.loads(decode_file(path.read_bytes())).items()}
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from error
    except tomllib.TOMLDecodeError as error:
        advice = _BACKSLASHES if re.search("escape|hex value", str(error), re.IGNORECASE) else ""
        raise InputError(f"{path} is not valid TOML: {error}.{advice}") from None


def _kind(name: str) -> Any:
    declared = _TYPES.get(name, str)
    return tuple if get_origin(declared) is tuple else (*get_args(declared), declared)[0]


def _from_text(name: str, text: str) -> object:
    """The value that a variable or flag spells; the text itself if it spells none."""
    kind = _kind(name)
    if kind is bool:
        return _WORDS.get(text.strip().lower(), text)
    if kind is tuple:
        return text.replace(", ", " ").split() if "://" in text else text.replace(",", " ").split()
    try:
        return kind(text) if kind in (int, float) else text
    except ValueError:
        return text


def _checked(name: str, value: object, where: str, folder: Path) -> Any:
    if name not in _TYPES:
        close = difflib.get_close_matches(name, _TYPES, n=1)
        advice = f"Did you mean {close[0]}?" if close else f"The settings are: {', '.join(_TYPES)}."
        raise InputError(f"Unknown setting {name!r} {where}. {advice}")
    kind = _kind(name)
    allowed, words = _ALLOWED.get(name) or _ALLOWED[kind]
    given = f", not {value!r}" if kind in (int, float) else ""  # A text may hold a password.
    refusal = InputError(f"The setting {name} {where} must be {words}{given}.")
    try:
        checked = msgspec.convert(str(value) if kind is Path and isinstance(value, Path) else value, allowed)
    except ValueError:
        raise refusal from None
    if kind is str and not checked.isprintable():
        raise refusal
    if kind is Path:
        return folder / _path(checked, f"The setting {name} {where}") if checked else None
    return (checked,) if kind is tuple and isinstance(checked, str) else checked


def _path(text: str, setting: str) -> Path:
    if re.search(r"[\x00-\x1f]", text):
        raise InputError(f"{setting} holds a control character.{_BACKSLASHES}")
    # Windows has no $HOME. A `$` further on may be part of a name.
    text = re.sub(r"^(?:\$HOME|\$\{HOME\})(?=[/\\]|$)", "~", text)
    if variable := re.match(r"(?:\$\w+|\$\{\w+\}|%\w+%)(?=[/\\]|$)", text):
        if not (value := os.environ.get(variable[0].strip("${}%"))):
            raise InputError(f"{setting} begins with {variable[0]}, which is not set.")
        text = value + text[variable.end() :]
    try:
        return Path(text).expanduser()
    except RuntimeError:
        raise InputError(f"{setting} begins with the home folder of a user who doesn't exist.") from None
