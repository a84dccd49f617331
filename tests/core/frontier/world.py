"""Short ways to set a frontier up."""

from serialist.core.frontier.limits import Politeness
from serialist.core.frontier.robots import parse_robots
from serialist.core.frontier.selection import Frontier
from serialist.core.frontier.verdicts import Admit, Constraint, Site, Ticket

ADDRESS = "203.0.113.7"
ORIGIN = Constraint("origin", ADDRESS)
DAY = 86_400_000


def site(name="a"):
    return Site("https", f"{name}.example", 443)


def ticket(name="a", path="/1", **details):
    return Ticket(site(name), path, **details)


def rules(text=""):
    return parse_robots(text.encode(), ["serialist"])


def frontier(*names, shared=False, **settings):
    """These sites are resolved to one address, and allow everything."""
    made = Frontier(Politeness(**{"min_gap": 0, "trial_time": 0, **settings}), shared=shared)
    for name in names:
        know(made, name)
    return made


def know(gate, name, address=ADDRESS, now=0):
    gate.resolved(site(name), address, address, now)
    gate.rules_fetched(site(name), rules(), now)


def permit(gate, name="a", now=0):
    verdict = gate.admit(ticket(name), now)
    assert isinstance(verdict, Admit), verdict
    return verdict.permit


def answer(gate, result="success", times=1, name="a", now=0, retry_after=None):
    for _ in range(times):
        gate.complete(permit(gate, name, now), result, now, retry_after)


def slots_held(gate, kind):
    """How many requests are open, summed over all hosts, over all origins, or for the whole process."""
    if kind == "egress":
        return len(gate._outstanding)
    return sum(limit.held for constraint, limit in gate._limits.items() if constraint.kind == kind)
