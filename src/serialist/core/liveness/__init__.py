"""Slow is not gone: the states of a request and of a server.

Times are whole milliseconds of a steady clock, and jitter is a number from 0 to 1; the caller supplies both.
"""

from serialist.core.liveness.requests import LATE_AFTER, RequestWatch, retry_wait
from serialist.core.liveness.servers import ABANDONMENTS_IN_OUTAGE, Outage, Reachability

__all__ = ["ABANDONMENTS_IN_OUTAGE", "LATE_AFTER", "Outage", "Reachability", "RequestWatch", "retry_wait"]
