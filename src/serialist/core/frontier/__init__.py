"""May this request go out now?

`Gate.judge` is the one predicate. `Gate.admit` acts on it, and `Frontier.select` finds a queued request for which it
has news. Time is an argument, in whole milliseconds, so the same events always give the same verdicts.
"""
