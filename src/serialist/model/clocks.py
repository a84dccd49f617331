"""Telling a time that a wrong clock wrote."""

SLACK_SECONDS = 5
"""By how much clocks that are right may differ."""


def is_ahead(moment: float | None, now: float) -> bool:
    """Whether something that has happened is dated in the future."""
    return moment is not None and moment > now + SLACK_SECONDS
