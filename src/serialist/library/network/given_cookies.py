"""The log-ins that a reader has given the app, one site at a time. They stay on this machine."""

from pathlib import Path

from serialist.fetch.cookie_files import parse_cookies, read_cookie_file
from serialist.fetch.cookies import Cookie
from serialist.fetch.targets import have_one_owner
from serialist.library.context import Context
from serialist.model.errors import InputError, StorageError
from serialist.system.atomic_write import atomic_write


def give(context: Context, host: str, data: bytes) -> int:
    """Keeps those of a file's cookies that are for this site, in place of its earlier ones. Returns how many."""
    try:
        given = [each for each in parse_cookies(data) if have_one_owner(each.domain, host)]
    except InputError as error:
        raise InputError(f"That is not a usable cookies file: {error}.") from None
    if not given:
        raise InputError(f"That file has no cookies for {host}. Log in there first, and then export them.")
    _save(context, [*_others(context, host), *given])
    return len(given)


def forget(context: Context, host: str) -> None:
    _save(context, _others(context, host))


def are_given(context: Context, host: str) -> bool:
    return _has(context.cookies_file, host)


def file_for(context: Context, host: str) -> Path | None:
    """The file of given cookies, unless it has none for this site or the `cookies` setting has some."""
    named = context.settings.cookies
    return context.cookies_file if are_given(context, host) and not (named and _has(named, host)) else None


def _read(path: Path) -> list[Cookie]:
    return read_cookie_file(path) if path.expanduser().exists() else []


def _has(path: Path, host: str) -> bool:
    return any(have_one_owner(each.domain, host) for each in _read(path))


def _others(context: Context, host: str) -> list[Cookie]:
    return [each for each in _read(context.cookies_file) if not have_one_owner(each.domain, host)]


def _save(context: Context, cookies: list[Cookie]) -> None:
    rows = (
        (c.domain, c.with_subdomains, c.path, c.secure, int(min(c.expires or 0, 2**40)), c.name, c.value)
        for c in cookies
    )
    text = "".join("\t".join(map(str, row)) + "\n" for row in rows)
    try:
        context.cookies_file.parent.mkdir(mode=0o700, exist_ok=True)
        if cookies:
            with atomic_write(context.cookies_file) as draft:
                draft.write_text(text, encoding="utf-8")
        else:
            context.cookies_file.unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(f"Can't keep the cookies: {error.strerror}.") from error
