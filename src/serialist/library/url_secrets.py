"""Takes the password or token out of every address that comes in, and keeps it apart on this device."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from serialist.library.context import Context
from serialist.model.captures import NewCapture
from serialist.model.intent import Capture
from serialist.model.pages import Source
from serialist.model.secrets.full_addresses import FullAddresses, marked, may_reach
from serialist.model.secrets.url_parts import has_secret, plain_url, secrecy, secret_pairs, without_login
from serialist.model.urls import clean_url, host_of, page_key, without_www
from serialist.model.works import Work
from serialist.store import intent, sources
from serialist.store.secrets import full_addresses
from serialist.store.secrets.full_addresses import FullAddress
from serialist.store.transaction import Tx


def full_address(tx: Tx, url: str) -> str | None:
    """The address as it is to be kept, or None if it holds no secret."""
    url = clean_url(url)
    if not has_secret(url) or (url == without_login(url) and full_addresses.names_a_chapter(tx, url)):
        return None
    if not secret_pairs(url):
        return url
    return next((row.url for row in full_addresses.find(tx, kind="proven") if marked(row.url, 1) == url), url)


def take(tx: Tx, url: str, now: float, work: Work | None = None) -> str:
    """Keeps the full address, if it has a secret, and returns the plain one."""
    if (full := full_address(tx, url)) is None:
        return url if full_addresses.names_a_chapter(tx, url) else plain_url(url)
    row = FullAddress.of(full, "given", now, work.pk if work else None)
    earlier = next(iter(full_addresses.find(tx, id=row.id)), row)
    full_addresses.put(tx, [earlier._replace(at=now, work_pk=row.work_pk or earlier.work_pk)])
    return plain_url(full)


def taken(context: Context, url: str) -> str:
    if not has_secret(url):
        return url
    with context.write() as tx:
        return take(tx, url, context.now())


def give(tx: Tx, work: Work, url: str, now: float, signed: Iterable[str] = ()) -> None:
    """Makes the secret in this address, if there is one, the work's."""
    if has_secret(url) and full_address(tx, url):
        take(tx, url, now, work)
        full_addresses.put(tx, [FullAddress.of(each, "signed", 0, work.pk) for each in signed])
        full_addresses.add_sign(tx, work.url, now)


def told_apart(urls: Iterable[str]) -> list[str]:
    """Returns the addresses, numbering those that differ in their tokens alone, since they are different works."""
    tokens: defaultdict[str, dict[tuple[str, ...], int]] = defaultdict(dict)
    found = []
    for url in urls:
        if pairs := tuple(sorted(secret_pairs(url))):
            seen = tokens[page_key(plain_url(url))]
            number = seen.setdefault(pairs, len(seen) + 1)
            found.append(marked(url, number) if number > 1 else url)
        else:
            found.append(url)
    return found


def captured(tx: Tx, rows: Sequence[NewCapture]) -> list[NewCapture]:
    """The rows without their secrets, which are kept in case one of these pages is followed later."""
    secret = [row for row in rows if has_secret(row.url)]
    named = _named_by_their_keys(tx, secret)
    plain: dict[NewCapture, NewCapture] = {}
    with_chapters = full_addresses.hosts_with_chapters(tx) if secret else set()
    kept = []
    for row in secret:
        url, whole = plain_url(row.url), without_login(row.url)
        is_named = url in named and not full_addresses.was_given(tx, whole)
        if is_named or (without_www(host_of(url)) in with_chapters and full_addresses.names_a_chapter(tx, whole)):
            plain[row] = replace(row, url=whole)
            continue
        # A page with no title goes by its address.
        plain[row] = replace(row, url=url, title=FullAddresses(row.url).hide_text(row.title))
        if has_secret(full := clean_url(row.url)):
            kept.append(FullAddress.of(full, "captured", 0))
    full_addresses.put(tx, kept)
    return [plain.get(row, row) for row in rows] if plain else list(rows)


def handed_over(context: Context, page: Source) -> Source:
    """Takes the secrets out of a page from the reader's browser, whose links may carry its own or its work's token."""
    with context.write() as tx:
        [row] = captured(tx, [NewCapture(page.url)])
        given = [each.url for each in full_addresses.find(tx, kind="proven") if may_reach(each.url, page.url)]
    body = page.body
    for full in filter(has_secret, [page.url] * (row.url != page.url) + given):
        body = FullAddresses(full).hide(body)
    return replace(page, url=row.url, body=body)


def _named_by_their_keys(tx: Tx, rows: Iterable[NewCapture]) -> set[str]:
    """The plain addresses at which a parameter such as `key` has several values, for pages of several titles."""
    by_plain: defaultdict[str, list[NewCapture]] = defaultdict(list)
    for row in rows:
        if {secrecy(pair) for pair in secret_pairs(row.url)} == {"maybe"}:
            by_plain[plain_url(row.url)].append(row)
    named = set()
    for plain, found in by_plain.items():
        urls = {clean_url(row.url) for row in found} | {row.url for row in full_addresses.find(tx, key=page_key(plain))}
        titles = {row.title for row in found} | {row.title for row in intent.find(tx, Capture, key=page_key(plain))}
        if len(urls) > 1 and len(titles - {""}) > 1:
            named.add(plain)
    return named


def pass_on(tx: Tx, former: Work, work: Work) -> None:
    """Gives the full addresses of `former`, whose row is about to go, to the work that takes its place."""
    full_addresses.put(tx, [row._replace(work_pk=work.pk) for row in full_addresses.find(tx, work_pk=former.pk)])


def forget(tx: Tx, work: Work) -> None:
    """Drops a deleted work's remaining traces of secrets. Call after deleting its captures, and before its sources."""
    for url in (work.url, *(source.url for source in sources.of_work(tx, work))):
        full_addresses.drop_sign(tx, url)
    full_addresses.drop_uncaptured(tx)
