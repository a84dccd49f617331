"""Where a work's secrets join a request on its way out, and leave the answer on its way in."""

import codecs
import zlib
from collections.abc import Container
from contextlib import suppress
from dataclasses import replace

from serialist.fetch.jobs import FetchJob
from serialist.fetch.targets import Target, target_of
from serialist.model.network.fetching import MAX_PAGE_BYTES, Failure, Outcome, Request
from serialist.model.secrets.full_addresses import FullAddresses, may_reach


def addressed(job: FetchJob, target: Target, asked: Container[str]) -> Target:
    """Adds the work's secret, but no token to an earlier hop in `asked`: that site has swapped it for a cookie."""
    secrets = job.request.secrets
    if secrets is None or job.errand_for is not None:
        return target
    if not may_reach(secrets.given, target.url):
        # A page's scripts can read the token in its address, and may pass it on.
        job.script_headers = {name: secrets.hide_text(value) for name, value in job.script_headers.items()}
        job.posted = job.posted and secrets.hide(job.posted)
    full = target_of(secrets.outgoing(target.url))
    if full is None or full.url in asked:
        full = target_of(secrets.outgoing(target.url, with_tokens=False))
    job.used_cookies = True
    return full or target


def without_secrets(request: Request, outcome: Outcome) -> Outcome:
    if (secrets := request.secrets) is None:
        return outcome
    if isinstance(outcome, Failure):
        return replace(outcome, reason=secrets.hide_text(outcome.reason))
    secrets.first_status = secrets.first_status or outcome.status
    secrets.learn([outcome.url], request.url)
    url, body = secrets.hide_text(outcome.url), outcome.body
    if request.purpose != "image" or body[:200].lstrip().startswith(b"<"):
        body = _hidden(secrets, url, body)
    return replace(outcome, url=url, body=body)


def _hidden(secrets: FullAddresses, url: str, body: bytes) -> bytes:
    if body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return codecs.BOM_UTF8 + _hidden(secrets, url, body.decode("utf-16", "replace").encode())
    if body.startswith(b"\x1f\x8b"):  # a packed sitemap
        with suppress(zlib.error):
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_PAGE_BYTES + 1)
    secrets.learn_from(url, body)
    return secrets.hide(body)
