"""The cost of one decision of the frontier (select, admit, complete) as the number of waiting hosts grows."""

import gc
import time

from benchmarks.figures import show
from serialist.core.frontier.limits import Politeness
from serialist.core.frontier.robots import Rules
from serialist.core.frontier.selection import Frontier
from serialist.core.frontier.verdicts import Site, Ticket

DECISIONS = 100_000
ROUNDS = 3
HOSTS_PER_ORIGIN = {"an origin each": 1, "200 to an origin": 200, "all on one origin": 10**9}


def filled(hosts, per_origin):
    frontier = Frontier(Politeness(min_gap=0, trial_time=0))
    for number in range(hosts):
        site, origin = Site("https", f"host{number}.example", 443), f"origin{number // per_origin}"
        frontier.resolved(site, origin, None, 0)
        frontier.rules_fetched(site, Rules(), 0)
        frontier.enqueue(Ticket(site, "/1"))
        frontier.enqueue(Ticket(site, "/2"))
    return frontier


def microseconds_a_decision(frontier):
    """Every host always has a request waiting, and as many are in flight as the limits allow."""
    flying, made = [], 0
    gc.collect()
    started = time.process_time()
    while made < DECISIONS:
        if step := frontier.select(0):
            flying.append(frontier.admit(step.ticket, 0).permit)
            frontier.enqueue(step.ticket)
            made += 1
        else:
            frontier.complete(flying.pop(0), "success", 0)
    spent = time.process_time() - started
    for permit in flying:
        frontier.complete(permit, "success", 0)
    return spent / DECISIONS * 1e6


def main():
    for name, per_origin in HOSTS_PER_ORIGIN.items():
        frontiers = filled(1_000, per_origin), filled(100_000, per_origin)
        rounds = [[microseconds_a_decision(frontier) for frontier in frontiers] for _ in range(ROUNDS)]
        show(f"A decision among 100,000 hosts, {name}", (many for _, many in rounds), "µs")
        show("  against one among 1,000", (many / few for few, many in rounds), "times", 2)


if __name__ == "__main__":
    main()
