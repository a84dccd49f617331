"""What this device has of each work's texts. It is worked out again only when the work has changed."""

import msgspec
from msgspec import Struct

from serialist.core.discovery.checkpoint import Checkpoint
from serialist.library.sync.archive.outline import Outline, outline_of
from serialist.model.ids import id_from
from serialist.model.works import Work
from serialist.store import checks, works
from serialist.store.archive import synced
from serialist.store.archive.synced import token_of
from serialist.store.transaction import Tx
from serialist.sync.archive.messages import Holding

_MOST_MERGED = 16
_TICK = 0.001


class Survey(Struct, frozen=True):
    fingerprint: str = ""
    digest: str = ""
    stamp: float = 0
    holding: Holding = Holding()


def stored_surveys(tx: Tx, work_pk: int | None = None) -> dict[int, Survey]:
    return {pk: msgspec.msgpack.decode(body, type=Survey) for pk, body in synced.surveys_of(tx, work_pk).items()}


def save(tx: Tx, work_pk: int, survey: Survey) -> None:
    synced.save_survey(tx, work_pk, msgspec.msgpack.encode(survey))


def survey(tx: Tx, work: Work, earlier: Survey, *, is_merge: bool = False) -> tuple[Survey, Outline]:
    """A change that this device made for itself moves the stamp on; one that came from another doesn't."""
    before = earlier.holding
    known = before.offered | before.passed
    outline = outline_of(tx, work, known)
    digest, stamp = outline.digest(), earlier.stamp
    is_unfinished = Checkpoint.from_json(works.learned(tx, work.pk)[1]).provisional_from is not None
    if digest != earlier.digest and outline.chapters and not (is_merge or is_unfinished):
        check = checks.of_work(tx, work.pk)
        stamp = max(stamp + _TICK, (check and check.rhythm.last_success) or 0)
    outline.stamp, offered = stamp, outline.tokens()
    token = token_of(id_from(digest, repr(stamp))) if outline.chapters else 0
    merged = [each for each in dict.fromkeys((before.outline, *before.merged)) if each not in (0, token)]
    holding = Holding(offered, known - offered, token, tuple(merged[:_MOST_MERGED]))
    return Survey(synced.glances(tx, work.pk)[0].fingerprint, digest, stamp, holding), outline


def current(tx: Tx, work: Work) -> Survey:
    earlier = stored_surveys(tx, work.pk).get(work.pk, Survey())
    is_fresh = earlier.fingerprint == synced.glances(tx, work.pk)[0].fingerprint
    return earlier if is_fresh else survey(tx, work, earlier)[0]
