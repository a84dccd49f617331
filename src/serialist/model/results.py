"""A result names each doubt among its warnings and gaps too. These give the rest, so that each is shown once."""

from serialist.model.works import Gap, Result


def other_warnings(result: Result) -> list[str]:
    messages = {doubt.message for doubt in result.doubts}
    return [warning for warning in result.warnings if warning not in messages]


def other_gaps(result: Result) -> list[Gap]:
    losses = {Gap(doubt.url, doubt.message) for doubt in result.doubts}
    return [gap for gap in result.missing if gap not in losses]
