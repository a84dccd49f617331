"""robots.txt by RFC 9309. A refusal quotes the line that decided it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from serialist.model.patterns import lazy_pattern

MAX_BYTES = 512 * 1024
"""Section 2.5 asks for at least 500 KiB. The rest is ignored."""
_LONGEST_DELAY = 86_400_000
_REMEMBERED_PATHS = 64

_RECORD = lazy_pattern(rb"[ \t]*([A-Za-z-]+)[ \t]*:([^#]*)")
_PRODUCT_TOKEN = lazy_pattern(rb"\*(?!\S)|[A-Za-z_-]*")
_DELAY = lazy_pattern(rb"(\d{0,9})(?:[.,](\d{1,3})\d*)?")
_RESPELLED = lazy_pattern(rb"%[0-9A-Fa-f]{2}|[^\x21-\x7e]|[\"$%'*<>\\^`{|}]")
_UNRESERVED = lazy_pattern(rb"[A-Za-z0-9._~-]")
_TORN_BOM = lazy_pattern(rb"\A\xef(?:\xbb\xbf?)?")


class _Rule(NamedTuple):
    length: int
    allows: bool
    pieces: tuple[bytes, ...]
    """The literal text between wildcards."""
    anchored: bool
    line: bytes

    def matches(self, path: bytes) -> bool:
        """Whether the pattern matches a path. Each piece is taken at its earliest place, so nothing backtracks."""
        pieces = self.pieces
        if not path.startswith(pieces[0]):
            return False
        at = len(pieces[0])
        if len(pieces) == 1:
            return not self.anchored or at == len(path)
        for index in range(1, len(pieces) - 1):
            at = path.find(pieces[index], at)
            if at < 0:
                return False
            at += len(pieces[index])
        return path.endswith(pieces[-1], at) if self.anchored else path.find(pieces[-1], at) >= 0


@dataclass(frozen=True, slots=True)
class Rules:
    """The rules that apply to us, the most specific first."""

    rules: tuple[_Rule, ...] = ()
    crawl_delay: int = 0
    _recent: dict[str, str | None] = field(default_factory=dict, compare=False, repr=False)
    """A waiting request is judged many times, and a file may hold tens of thousands of rules."""

    def forbidding(self, path: str) -> str | None:
        """The line that forbids this path and query, as published; None when it is allowed."""
        if not self.rules or path == "/robots.txt":
            return None
        if path not in self._recent:
            if len(self._recent) >= _REMEMBERED_PATHS:
                self._recent.clear()
            self._recent[path] = self._decide(path)
        return self._recent[path]

    def _decide(self, path: str) -> str | None:
        spelled = _one_spelling(path.encode(errors="surrogatepass"))
        for rule in self.rules:
            if rule.matches(spelled):
                return None if rule.allows else rule.line.strip().decode(errors="replace")
        return None


@dataclass(slots=True)
class _Group:
    rules: list[_Rule] = field(default_factory=list)
    crawl_delay: int = 0


def parse_robots(body: bytes, agents: Sequence[str]) -> Rules:
    """The rules for the first of our names that the file mentions, else those for `*`."""
    lines = _TORN_BOM.sub(b"", body[:MAX_BYTES]).splitlines()
    if len(body) > MAX_BYTES:
        lines.pop()  # half a rule says something that its author did not
    names = [*(agent.lower().encode() for agent in agents if agent), b"*"]
    groups: dict[bytes, _Group] = {}
    current: dict[bytes, _Group] = {}
    naming_agents = False
    for line in lines:
        if (record := _RECORD.match(line)) is None:
            continue
        key, value = record[1].lower(), record[2].strip()
        if key == b"user-agent":
            if not naming_agents:
                current, naming_agents = {}, True
            if (token := _PRODUCT_TOKEN.match(value)) and (name := token[0].lower()) in names:
                current[name] = groups.setdefault(name, _Group())
        elif key in (b"allow", b"disallow"):
            naming_agents = False
            for group in current.values() if value else ():
                group.rules.append(_rule(value, key == b"allow", line))
        elif key == b"crawl-delay" and (delay := _DELAY.match(value)):
            milliseconds = int(delay[1] or 0) * 1000 + int((delay[2] or b"").ljust(3, b"0"))
            for group in current.values():
                group.crawl_delay = min(max(group.crawl_delay, milliseconds), _LONGEST_DELAY)
    ours = next((groups[name] for name in names if name in groups), _Group())
    return Rules(tuple(sorted(ours.rules, key=lambda rule: (-rule.length, not rule.allows))), ours.crawl_delay)


def _rule(pattern: bytes, allows: bool, line: bytes) -> _Rule:
    anchored = pattern.endswith(b"$")
    first, *rest = (_one_spelling(piece) for piece in pattern.removesuffix(b"$").split(b"*"))
    pieces = (first, *filter(None, rest[:-1]), *rest[-1:])
    return _Rule(sum(map(len, pieces)) + len(rest) + anchored, allows, pieces, anchored, line)


def _one_spelling(text: bytes) -> bytes:
    """Normalises a path by section 2.2.2: unreserved characters bare, and all that is unsafe escaped."""
    return _RESPELLED.sub(_respell, text)


def _respell(found: re.Match[bytes]) -> bytes:
    octet = found[0] if len(found[0]) == 1 else bytes([int(found[0][1:], 16)])
    return octet if _UNRESERVED.match(octet) else b"%%%02X" % octet[0]
