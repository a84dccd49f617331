"""Settings from `config.toml`, `SERIALIST_*` variables and flags, in rising order."""

import math
import os
import tomllib
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args, get_origin

from serialist.model.errors import InputError
from serialist.model.settings import Settings
from serialist.model.text import decode_file

_TYPES: dict[str, Any] = {field.name: field.type for field in fields(Settings)}
_WORDS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_MAY_BE_ZERO = {"max_wait", "min_gap", "port"}
_GREATEST = {"decrease_percent": 100, "port": 65_535}


def default_home() -> Path:
    if chosen := os.environ.get("SERIALIST_HOME"):
        return Path(chosen).expanduser()
    import platformdirs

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
        raise InputError(f"{path} is not valid TOML: {error}.") from None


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
        import difflib

        close = difflib.get_close_matches(name, _TYPES, n=1)
        advice = f"Did you mean {close[0]}?" if close else f"The settings are: {', '.join(_TYPES)}."
        raise InputError(f"Unknown setting {name!r} {where}. {advice}")
    kind = _kind(name)
    if kind is Path and isinstance(value, str | Path):
        return folder / Path(value).expanduser() if value else None
    if kind is tuple:
        items = [value] if isinstance(value, str) else value
        if isinstance(items, list | tuple) and all(isinstance(item, str) for item in items):
            return tuple(items)
        raise InputError(f"The setting {name} {where} must be a list of texts.")
    if kind in (int, float):
        return _number(name, value, kind, where)
    if type(value) is kind and not (isinstance(value, str) and not value.isprintable()):
        return value
    raise InputError(f"The setting {name} {where} must be {'true or false' if kind is bool else 'one line of text'}.")


def _number(name: str, value: Any, kind: type, where: str) -> Any:
    greatest = _GREATEST.get(name, math.inf)
    is_number = type(value) in (kind, int) and math.isfinite(value)
    if is_number and 0 <= value <= greatest and (value or name in _MAY_BE_ZERO):
        return value
    wanted = f"{'a whole' if kind is int else 'a'} number {'from' if name in _MAY_BE_ZERO else 'above'} 0"
    limit = f" up to {greatest}" if name in _GREATEST else ""
    raise InputError(f"The setting {name} {where} must be {wanted}{limit}, not {value!r}.")
