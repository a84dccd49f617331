"""The reader's cookies, from a cookies.txt or from the JSON that some browser extensions save instead."""

import json
import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from serialist.fetch.cookies import Cookie
from serialist.fetch.targets import target_of
from serialist.model.errors import InputError
from serialist.model.text import counted, decode_file

_log = logging.getLogger(__name__)
MAX_FILE_BYTES = 16 * 2**20
_FLAGS = {"TRUE": True, "FALSE": False}
_HOW = "Export the site's cookies from your browser again, in the Netscape cookies.txt format."


def read_cookie_file(path: Path) -> list[Cookie]:
    try:
        with path.expanduser().open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"The cookies file {path} can't be read: {error.strerror}.") from None
    try:
        return parse_cookies(data)
    except InputError as error:
        raise InputError(f"{path} is not a usable cookies file: {error}. {_HOW}") from None


def parse_cookies(data: bytes) -> list[Cookie]:
    """A file's cookies. An odd one is passed over, and named by its place alone, since it may hold a login."""
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"it is larger than {MAX_FILE_BYTES >> 20} MiB")
    text = decode_file(data).replace("\ufeff", "")
    is_json = re.match(r"\s*(?:\{|\[\s*[{\]])", text) is not None
    entries = list(_from_json(text) if is_json else _from_lines(text))
    cookies = [each for each in entries if isinstance(each, Cookie)]
    faults = [each for each in entries if isinstance(each, str)]
    if not cookies or len(faults) > len(cookies):
        raise InputError(faults[0] if faults else "it holds no cookies")
    if faults:
        _log.warning("In the cookies file, %s. Passing over %s.", faults[0], counted(len(faults), "such cookie"))
    return cookies


def _from_lines(text: str) -> Iterator[Cookie | str]:
    """Each cookie, or what is wrong with it."""
    for number, raw in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        line = raw.strip("\x1a\xa0 \t")
        if line.startswith('"') and line.endswith('"'):  # a spreadsheet saved it
            line = line[1:-1].replace('"\t"', "\t").replace('""', '"')
        line = line.removeprefix("#HttpOnly_")
        if not line or line.startswith("#"):
            continue
        fields = _fields_of(line)
        if len(fields) != 7 or not {fields[1].upper(), fields[3].upper()} <= _FLAGS.keys():
            yield f"line {number} does not have a cookie's seven fields"
            continue
        domain, subdomains, path, secure, expires, name, value = fields
        is_wide = _FLAGS[subdomains.upper()] or domain.startswith(".")
        yield _checked(f"line {number}", Cookie(name, value, domain, is_wide, path, _FLAGS[secure.upper()]), expires)


def _fields_of(line: str) -> list[str]:
    """A line's fields. An empty value leaves no trace at its end, nor an empty expiry once tabs became spaces."""
    if line.count("\t") >= 5:
        fields = [field.strip() for field in line.split("\t")]
    else:
        fields = line.split(maxsplit=6)
        if len(fields) > 4 and not fields[4].lstrip("-")[:1].isdigit():
            fields = line.split(maxsplit=5)
            fields.insert(4, "")
    return [*fields, ""] if len(fields) == 6 else fields


def _from_json(text: str) -> Iterator[Cookie | str]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        raise InputError("it is not valid JSON") from None
    entries = document.get("cookies") if isinstance(document, dict) else document
    for number, entry in enumerate(entries if isinstance(entries, list) else [], 1):
        if not isinstance(entry, dict) or not all(
            isinstance(entry.get(key), str) for key in ("domain", "name", "value")
        ):
            yield f"entry {number} lacks a domain, a name or a value"
            continue
        is_wide = entry["domain"].startswith(".") or entry.get("hostOnly") is False
        path, is_secure = str(entry.get("path") or ""), entry.get("secure") is True
        cookie = Cookie(entry["name"], entry["value"], entry["domain"], is_wide, path, is_secure)
        yield _checked(f"entry {number}", cookie, entry.get("expirationDate") or entry.get("expires"))


def _checked(where: str, cookie: Cookie, expires: Any) -> Cookie | str:
    """The reader's cookie, with its domain spelled as requests spell it."""
    domain = cookie.domain.lstrip(".")
    target = target_of(f"http://{domain}/") or target_of(f"http://[{domain}]/")
    try:
        until: float | None = float(expires)
    except (TypeError, ValueError, OverflowError):
        until = None  # the site knows best whether it has expired
    if until is not None and not until > 0:
        until = None  # a session cookie, which is what most logins are
    if target is None:
        return f"{where} does not name a site"
    if not cookie.is_sendable:
        return f"{where} holds a character that can't be sent in a cookie"
    return replace(cookie, domain=target.site.host, path=cookie.path or "/", expires=until, is_readers=True)
