"""Policy documents and server.toml, as operators write them."""

import json
import tomllib
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from serialist.core.policy.document import PolicyDocument, PolicyError, parse_document
from serialist.core.policy.transitions import Transition, compare
from serialist.model.text import decode_file

_SUFFIXES = (".json", ".toml")


def decode_json(text: str, resource: str) -> object:
    try:
        return json.loads(text, object_pairs_hook=partial(_without_repeats, resource))
    except (ValueError, RecursionError) as error:
        raise PolicyError("damaged", resource, None, f"is not JSON ({error})") from None


def _without_repeats(resource: str, pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for name, value in pairs:
        if name in fields:
            raise PolicyError("damaged", resource, name, "is given twice")
        fields[name] = value
    return fields


def read_fields(path: Path) -> object:
    """A JSON or TOML file, decoded but not yet checked."""
    try:
        text = decode_file(path.read_bytes())
    except OSError as error:
        raise PolicyError("damaged", str(path), None, f"can't be read ({error.strerror})") from None
    if path.suffix.lower() == ".json" or text.lstrip().startswith("{"):
        return decode_json(text, str(path))
    try:
        return tomllib.loads("\n".join(text.splitlines()))
    except (ValueError, RecursionError) as error:
        raise PolicyError("damaged", str(path), None, f"is not TOML ({error})") from None


def read_document(path: Path) -> PolicyDocument:
    return parse_document(read_fields(path), str(path))


def read_documents(paths: Iterable[Path]) -> Iterator[tuple[str, PolicyDocument]]:
    """Each document with its file's name. A folder stands for its JSON and TOML files."""
    for path in paths:
        files = [path]
        if path.is_dir():
            files = sorted(file for file in path.rglob("[!.]*") if file.suffix.lower() in _SUFFIXES)
            if not files:
                raise PolicyError("damaged", str(path), None, "has no .json or .toml file")
        yield from ((str(file), read_document(file)) for file in files)


def diff(old: Path, new: Path) -> Transition:
    return compare(read_document(old), read_document(new))
