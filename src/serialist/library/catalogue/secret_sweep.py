"""Takes the secrets out of what an earlier release stored here, or still sends from another device."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from serialist.library import url_secrets
from serialist.library.catalogue import overrides
from serialist.library.catalogue.grouping import regroup
from serialist.library.context import Context
from serialist.model.captures import NewCapture
from serialist.model.ids import id_from
from serialist.model.intent import Capture, Follow, Note, Place, Rating, SiteRecord
from serialist.model.secrets.full_addresses import FullAddresses
from serialist.model.secrets.url_parts import has_secret, login_of, plain_url, surely_has_secret
from serialist.model.urls import clean_url, host_of, page_key, site_of
from serialist.model.works import SOURCE_PREFIX
from serialist.store import intent, works
from serialist.store.secrets import chores, full_addresses, rewriting
from serialist.store.secrets.full_addresses import FullAddress
from serialist.store.transaction import Tx

AboutPage = Capture | Note | Rating | Place


def sweep(context: Context, project: str) -> None:
    """Takes the secrets out of a project's data, if that is due, in one transaction. The next sync compacts history."""
    with context.acting_as(replace(context.actor, project=project)).write() as tx:
        if not chores.take(tx, "sweep"):
            return
        now = context.now()
        known = _sweep_works(tx, now)
        moved: dict[str, str] = {}
        for reader in rewriting.readers(tx):
            moved |= _sweep_pages_records(replace(tx, actor=replace(tx.actor, user=reader)), known)
        _sweep_works_records(tx, known, moved, now)
        rewriting.rewrite_jobs(tx, lambda url: url_secrets.take(tx, url, now), lambda text: _hidden(known, text))
        regroup(tx, {host_of(url) for url in moved.values()})
        if tx.changes:
            chores.add(tx, "compact")


def _hidden(known: Sequence[FullAddresses], text: str) -> str:
    return reduce(lambda text, each: each.hide_text(text), known, text)


def _sweep_works(tx: Tx, now: float) -> list[FullAddresses]:
    """Takes the secrets out of the works' archives. Returns those of every work, also those taken out before."""
    rows = rewriting.work_rows(tx)
    taken = {page_key(url) for _, url, _ in rows}
    found = [(pk, full, contents) for pk, url, contents in rows if (full := _given(url, contents))]
    # Where another work has the plain address, a `key` is what tells the two apart.
    found = [each for each in found if surely_has_secret(each[1]) or page_key(plain_url(each[1])) not in taken]
    known = [FullAddresses(row.url) for row in full_addresses.find(tx, kind="proven") if has_secret(row.url)]
    for (pk, _, contents), full in zip(found, url_secrets.told_apart(full for _, full, _ in found), strict=True):
        addresses = FullAddresses(full)
        addresses.learn([*filter(None, [contents]), *rewriting.addresses(tx, pk)])

        def page(url: str, body: bytes, addresses: FullAddresses = addresses) -> bytes:
            addresses.learn_from(url, body)
            return addresses.hide(body)

        rewriting.rewrite_work(tx, pk, addresses.hide_text, page)
        signed = (FullAddress.of(url, "signed", 0, pk) for url in addresses.signed.values())
        full_addresses.put(tx, [FullAddress.of(full, "proven", now, pk), *signed])
        full_addresses.add_sign(tx, works.by_pk(tx, pk).url, now)
        known.append(addresses)
    return known


def _given(url: str, contents: str | None) -> str | None:
    """The work's address that has its secret, if any. The contents page was read last, so its log-in comes first."""
    if contents and login_of(contents) not in ("", login_of(url)):
        return contents
    if has_secret(clean_url(url)):
        return url
    return contents if contents and surely_has_secret(clean_url(contents)) else None


def _sweep_works_records(tx: Tx, known: Sequence[FullAddresses], moved: dict[str, str], now: float) -> None:
    """Takes the secrets out of follows and sites' records. `moved` has pages' new addresses, which those may name."""
    names = moved | {page_key(old): page_key(new) for old, new in moved.items()}
    for follow in intent.find(tx, Follow):
        url, title = _hidden(known, follow.url), _hidden(known, follow.title)
        url = url_secrets.take(tx, url, now) if surely_has_secret(url) else url
        if (url, title) != (follow.url, follow.title):
            intent.put(tx, replace(follow, url=url, title=title))
    for record in intent.find(tx, SiteRecord):
        texts = [names.get(text, text) for text in _hidden(known, record.body).split('"')]
        if record.kind == overrides.KIND or record.id.startswith(SOURCE_PREFIX):
            texts = [url_secrets.take(tx, text, now) if text.startswith("http") else text for text in texts]
        if (body := '"'.join(texts)) != record.body:
            intent.put(tx, replace(record, body=body))


def _sweep_pages_records(tx: Tx, known: Sequence[FullAddresses]) -> dict[str, str]:
    """Takes the secrets out of captures, notes, ratings and places. Returns each new address, by the old one."""
    find = rewriting.with_query_or_login
    found: list[AboutPage] = [*find(tx, Capture), *find(tx, Note), *find(tx, Rating), *find(tx, Place)]
    records = [each for each in found if has_secret(each.url)]
    seen = [NewCapture(_hidden(known, each.url), _hidden(known, getattr(each, "title", ""))) for each in records]
    # This device may lack the chapters which show that a `key` names them, and a note must stay on its own.
    followed = {site_of(each.url) for each in intent.find(tx, Follow)}
    free = [row for row in seen if surely_has_secret(row.url) or site_of(row.url) not in followed]
    plain = dict(zip(free, url_secrets.captured(tx, free), strict=True))
    rows = (plain.get(row, row) for row in seen)
    changed = [(old, row) for old, row in zip(records, rows, strict=True) if row.url != old.url]
    fresh = [_moved(old, row) for old, row in changed]
    intent.drop(tx, *(old for (old, _), new in zip(changed, fresh, strict=True) if old.id != new.id))
    intent.put(tx, *fresh)
    return {old.url: row.url for old, row in changed}


def _moved(record: AboutPage, row: NewCapture) -> AboutPage:
    """The record at its new address. An id made from the address is made again, or a new import would add a second."""
    match record:
        case Capture(name, url, title, at):
            is_imported = name == id_from(url, title, f"{at:.3f}")
            return Capture(id_from(row.url, row.title, f"{at:.3f}") if is_imported else name, row.url, row.title, at)
        case Note(name, url, text) if name == id_from(page_key(url), text):
            return replace(record, id=id_from(page_key(row.url), text), url=row.url)
        case Rating():
            return replace(record, id=id_from(page_key(row.url)), url=row.url)
    return replace(record, url=row.url)


def sweep_secrets(context: Context) -> None:
    """Takes out the secrets that an earlier release stored or has sent. Nearly always there is nothing to do."""
    with context.read() as tx:
        projects = chores.projects_with(tx, "sweep")
    for project in projects:
        sweep(context, project)
