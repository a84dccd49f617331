"""Verdicts, and the tables that sum them up."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

_HEADINGS = ("whole", "wrong, said", "wrong, silent", "needless doubts", "titled")
_CHECKS = {
    "text": "Text",
    "next": "Next link",
    "contents": "Contents",
    "comic": "Comic",
    "title": "Chapter title",
    "work_title": "Work title",
    "author": "Author",
    "doubted": "A wrong or partial reading comes with a doubt",
    "calm": "A right reading comes with none",
}


@dataclass(frozen=True)
class Verdict:
    """On one page, or on one `get` from a site."""

    host: str
    what: str
    fault: str | None
    said: str | None
    """A doubt, warning or error that came with it."""
    is_needless: bool = False
    checks: dict[str, bool] = field(default_factory=dict)
    """Only those that its label has an answer for."""


def report(heading: str, verdicts: Sequence[Verdict], is_set_aside: Callable[[str], bool]) -> Iterator[str]:
    """The lines to print. What is set aside appears only in its total."""
    parts: dict[str, list[Verdict]] = {"Tuning": [], "Set aside": []}
    by_host = defaultdict(list)
    for verdict in verdicts:
        parts["Set aside" if is_set_aside(verdict.host) else "Tuning"].append(verdict)
    for verdict in parts["Tuning"]:
        by_host[verdict.host].append(verdict)
    totals = {name: part for name, part in parts.items() if part}
    groups = [*sorted(by_host.items()), *((f"{name}, in all", part) for name, part in totals.items())]
    yield from _table([(heading, *_HEADINGS), *((name, *_outcomes(group)) for name, group in groups)])
    yield ""
    checks = [check for check in _CHECKS if any(check in verdict.checks for verdict in verdicts)]
    if set(checks) - {"work_title"}:
        rows = [(_CHECKS[check], *(_passed(part, check) for part in totals.values())) for check in checks]
        yield from _table([("Check", *totals), *rows])
        yield ""
    if misses := [f"{verdict.what}: {miss}" for verdict in parts["Tuning"] if (miss := _miss(verdict))]:
        yield from (*misses, "")


def _outcomes(group: Sequence[Verdict]) -> tuple[str, ...]:
    wrong = [verdict for verdict in group if verdict.fault]
    silent = sum(verdict.said is None for verdict in wrong)
    counts = (len(wrong) - silent, silent, sum(verdict.is_needless for verdict in group))
    return (_share(len(group) - len(wrong), len(group)), *map(str, counts), _passed(group, "work_title"))


def _passed(group: Sequence[Verdict], check: str) -> str:
    results = [verdict.checks[check] for verdict in group if check in verdict.checks]
    return _share(sum(results), len(results))


def _share(part: int, whole: int) -> str:
    return f"{part}/{whole} {part / whole:4.0%}" if whole else "-"


def _miss(verdict: Verdict) -> str:
    faults = [f"wrong {name}" for name in ("title", "work_title", "author") if verdict.checks.get(name) is False]
    if verdict.fault:
        faults.insert(0, f"{verdict.fault}, " + ("IN SILENCE" if verdict.said is None else f"said {verdict.said!r}"))
    elif verdict.is_needless:
        faults.insert(0, f"right, but said {verdict.said!r}")
    return "; ".join(faults)


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for name, *cells in rows:
        yield "  ".join([name.ljust(first), *map(str.rjust, cells, widths)])
