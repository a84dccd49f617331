"""The limits on suggesting rules. They ration the model; the built-in proposer needs no rationing."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Bounds:
    sites_a_sweep: int = 3
    seconds_a_run: float = 60
    seconds_an_attempt: float = 10
    seconds_to_apply: float = 2
    corpus_size: int = 5
    run_length: float = 24 * 3600


BOUNDS = Bounds()
