"""One shape for every guess: candidates with named features, a weight for each name, and a softmax."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

Value = TypeVar("Value")
Features = Mapping[str, float]
"""What is true of a candidate, by name. A feature that is absent counts as 0."""


@dataclass(frozen=True, slots=True)
class Choice(Generic[Value]):
    value: Value | None
    """None is a candidate too, as in "no next link"."""
    confidence: float
    rivals: tuple[tuple[Value | None, float], ...] = ()
    """The other candidates with their probabilities, likeliest first."""
    because: tuple[tuple[str, float], ...] = ()
    """What each of the winner's features added to its score, weightiest first."""

    def reason(self) -> str:
        """The features that counted most for the winner, as words."""
        return ", ".join([name.replace("_", " ") for name, part in self.because if part > 0][:3])


def score(features: Features, weights: Mapping[str, float]) -> float:
    """The sum of each feature times its weight. A feature with no weight is a mistake, and raises `KeyError`."""
    return sum(weights[name] * value for name, value in features.items())


def choose(candidates: Iterable[tuple[Value | None, Features]], weights: Mapping[str, float]) -> Choice[Value]:
    """The candidate with the highest score; the earlier one on a tie."""
    scored = sorted(((score(each, weights), value, each) for value, each in candidates), key=lambda row: -row[0])
    if not scored:
        return Choice(None, 1.0)
    best, winner, features = scored[0]
    odds = [math.exp(points - best) for points, _, _ in scored]
    total = sum(odds)
    parts = [(name, weights[name] * value) for name, value in features.items() if value]
    return Choice(
        winner,
        1 / total,
        tuple((row[1], each / total) for row, each in zip(scored[1:], odds[1:], strict=True)),
        tuple(sorted(parts, key=lambda part: -abs(part[1]))),
    )
