"""Which secret each download goes with, and what is remembered of it afterwards."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from http import HTTPStatus

from serialist.library import url_secrets
from serialist.library.catalogue import overrides
from serialist.library.catalogue.lookup import at_url
from serialist.library.context import Context
from serialist.model.intent import Follow
from serialist.model.network.fetching import Request, Response
from serialist.model.secrets.full_addresses import MARK, FullAddresses, marked, may_reach
from serialist.model.secrets.url_parts import has_secret, pairs_of, secret_pairs, surely_has_secret
from serialist.model.urls import clean_url, host_of, page_key
from serialist.model.works import Result, Work
from serialist.store import intent, works
from serialist.store.archive import chapters
from serialist.store.secrets import full_addresses
from serialist.store.secrets.full_addresses import FullAddress
from serialist.store.transaction import Tx

_NEEDED = (
    "This work needs its full address, with the password or token, which is never synced. "
    "Give it on this device: run `serialist get FULL-URL`, or add that address in the app."
)
_REFUSED = "If the password or token is wrong or has changed, `get` the full address with the right one."


@dataclass(slots=True)
class SecretChoice:
    """One download's address, without its secret, and what goes with it."""

    url: str
    work: Work | None
    row: FullAddress | None = None
    secrets: FullAddresses | None = None
    refusal: str | None = None
    """Why the site is not to be asked."""
    is_expected_to_have_one: bool = False
    rival: Work | None = None
    """The work that has this address with another token. The site must show whether this is the same."""
    saved: dict[str, str] = field(default_factory=dict)

    def landed(self, request: Request, answer: Response) -> FullAddresses | None:
        """Takes and returns the secret of the address that a short link or an invitation has redirected to, if any."""
        full = clean_url(answer.url)
        is_new = not has_secret(request.url) and not (self.row and may_reach(self.row.url, full))
        if request.url == self.url and answer.status == HTTPStatus.OK and is_new and surely_has_secret(full):
            self.row, self.secrets, self.saved = FullAddress.of(full, "given", 0), FullAddresses(full), {}
            return self.secrets
        return None

    def save_signed(self, archive: Context, work: Work | None) -> None:
        """Stores the addresses that carry the site's own tokens, without which a cut-off download could not go on."""
        if self.secrets and work and (signed := self.secrets.signed.copy()) != self.saved:
            fresh = [url for plain, url in signed.items() if self.saved.get(plain) != url]
            with archive.write(durable=False) as tx:
                if works.by_id(tx, work.id, hidden_too=True):
                    full_addresses.put(tx, [FullAddress.of(url, "signed", 0, work.pk) for url in fresh])
            self.saved = signed

    def settled(self, archive: Context, result: Result) -> Result:
        """Keeps a secret that worked, in place of earlier ones, and returns the result with advice if one failed."""
        if self.is_expected_to_have_one and result.error and not (self.refusal or self.secrets):
            return replace(result, error=f"{result.error} {_NEEDED}")
        if not (self.secrets or (self.is_expected_to_have_one and not result.missing)):
            return result
        with archive.write() as tx:
            work = works.by_id(tx, result.work, hidden_too=True) if result.work else None
            work = work and self._apart_from_rival(tx, work)
            row, earlier = self.row, full_addresses.find(tx, work_pk=work.pk) if work else []
            if work and not result.error and not result.interrupted:
                # With no secret, the row says that this device does without.
                full, at = (row.url, row.at) if row else (self.url, 0)
                older = (each for each in earlier if each.kind != "signed" and each.at <= at)
                full_addresses.drop(tx, [each for each in older if may_reach(each.url, full)])
                full_addresses.put(tx, [FullAddress.of(full, "proven", at, work.pk)])
            elif row and row.kind == "given" and result.error and self._is_replaceable(work, earlier):
                full_addresses.drop(tx, [row])
            elif row and row.kind == "given" and work:
                full_addresses.put(tx, [row._replace(work_pk=work.pk)])
            if work and row and _is_another_token(row, earlier):
                self.rival = self.rival or work
            if work and row and self.secrets and not result.error and _is_for(row, work.url, work.contents_url):
                full_addresses.add_sign(tx, work.url, archive.now())
        self.save_signed(archive, work)
        is_refused = self.secrets and self.secrets.first_status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
        return replace(result, error=f"{result.error} {_REFUSED}") if result.error and is_refused else result

    def _apart_from_rival(self, tx: Tx, work: Work) -> Work:
        """Gives the work another address if `rival` has the same one, or other devices would take the two for one."""
        if self.rival and self.rival.pk != work.pk and page_key(self.rival.url) == page_key(work.url):
            url = work.contents_url or next((each.url for each in chapters.of_work(tx, work.pk)), work.url)
            works.change(tx, work.pk, url=url)
            intent.put(tx, *(replace(each, url=url) for each in intent.find(tx, Follow, id=work.id)))
        return works.by_pk(tx, work.pk)

    def _is_replaceable(self, work: Work | None, earlier: Sequence[FullAddress]) -> bool:
        was_answered = self.secrets is not None and self.secrets.first_status is not None
        return was_answered and (work is None or any(each.kind == "proven" for each in earlier))

    def as_another_work(self, result: Result | None) -> str | None:
        """The address to try if the site took a new token, but showed something else than the work that is held."""
        if not (self.rival and self.secrets and self.row and result and result.error):
            return None
        if self.secrets.first_status != HTTPStatus.OK:
            return None
        number = next((pair.removeprefix(MARK) for pair in pairs_of(self.url) if pair.startswith(MARK)), "1")
        return marked(self.row.url, int(number) + 1) if number.isdecimal() else None


def choose_secrets(
    context: Context, archive: Context, wanted: Sequence[tuple[str, Work | None]], *, was_typed: bool
) -> list[SecretChoice]:
    """Picks each address's secret. What the reader typed is kept in `archive`, a scratch library in a dry run."""
    secrets = [SecretChoice(url, work) for url, work in wanted]
    if typed := [each for each in secrets if has_secret(each.url)]:
        with archive.write() as tx:
            for secret, url in zip(typed, url_secrets.told_apart(each.url for each in typed), strict=True):
                _take(tx, secret, url, archive.now())
    with context.read() as tx:
        rows, signs = full_addresses.of_readers(tx), full_addresses.signs(tx)
        for secret in secrets if rows or signs or typed else ():
            secret.row = secret.row or _choose(tx, secret, rows)
            if secret.row and has_secret(secret.row.url):
                signed = full_addresses.find(tx, work_pk=secret.work.pk, kind="signed") if secret.work else []
                secret.secrets = FullAddresses(secret.row.url, (each.url for each in signed))
                secret.saved = secret.secrets.signed.copy()
                work = secret.work if was_typed and secret.work and not secret.work.is_source else None
                if work and _is_another_token(secret.row, [row for row in rows if row.work_pk == work.pk]):
                    secret.rival, secret.work = work, None
            elif secret.row is None and secret.work and full_addresses.sign_id(secret.work.url) in signs:
                secret.is_expected_to_have_one = True
                secret.refusal = None if was_typed else _NEEDED
    return secrets


def _is_another_token(row: FullAddress, of_the_work: Sequence[FullAddress]) -> bool:
    held = [secret_pairs(each.url) for each in of_the_work if each.kind == "proven"]
    return row.kind == "given" and any(held) and secret_pairs(row.url) not in held


def _is_for(row: FullAddress, *urls: str | None) -> bool:
    return any(url and may_reach(row.url, url) for url in urls)


def _take(tx: Tx, secret: SecretChoice, url: str, now: float) -> None:
    full = url_secrets.full_address(tx, url)
    secret.url = url_secrets.take(tx, url, now)
    if full:
        secret.row = full_addresses.find(tx, id=FullAddress.of(full, "given", now).id)[0]
        work = secret.work or at_url(tx, secret.url)
        secret.work = work if work and (work.is_source or intent.one(tx, Follow, work.id)) else None


def _choose(tx: Tx, secret: SecretChoice, rows: Sequence[FullAddress]) -> FullAddress | None:
    """The newest full address that was given for this work, or for one of the addresses that lead to it."""
    work, listed = secret.work, overrides.of_host_in(tx, host_of(secret.url)).contents_url
    urls = [url for url in (secret.url, listed, *((work.url, work.contents_url) if work else ())) if url]
    keys = set(map(page_key, urls))
    found = (row for row in rows if (row.work_pk == work.pk if work and row.work_pk else row.key in keys))
    return next((row for row in found if _is_for(row, *urls)), None)
