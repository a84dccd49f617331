"""Reading a stored limit that a fast clock may have written."""

from dataclasses import replace

from serialist.model.clocks import is_ahead
from serialist.model.network.site_limits import LimitRecord

SAVED_AT = "saved_at"
"""Among a record's figures: the wall time at which they were true."""
LAST_STATUS = "last_status"
"""Among them too: that of the latest request, or 0 if it got none."""
_LONGEST_ASKED_PAUSE = 30 * 86_400_000


def as_of(record: LimitRecord, now: float) -> LimitRecord:
    """Corrects a record that is dated after `now`. A pause keeps the time that it had left when it was saved."""
    pace, now_ms = dict(record.pace), round(now * 1000)
    # Without its date, a record is as late as the last thing that it tells of.
    saved_at = pace.get(SAVED_AT) or max([pace.get("last_start") or 0, *(int(e.at * 1000) for e in record.history)])
    if is_ahead(saved_at / 1000, now):
        for name in ("paused_until", "last_start"):
            if (instant := pace.get(name)) is not None:
                pace[name] = instant - (saved_at - now_ms)
        pace[SAVED_AT] = now_ms
    if is_ahead(((pace.get("paused_until") or 0) - _LONGEST_ASKED_PAUSE) / 1000, now):
        pace["paused_until"] = None

    def past(moment: float) -> float:
        return now if is_ahead(moment, now) else moment

    return replace(
        record,
        pace=pace,
        unreachable_since=record.unreachable_since and past(record.unreachable_since),
        history=tuple(event._replace(at=past(event.at)) for event in record.history),
        trend=tuple((past(at), window) for at, window in record.trend),
    )
