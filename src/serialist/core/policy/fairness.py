"""Whose turn it is, when tenants want more than the workers can do at once."""

from collections import Counter
from collections.abc import Iterable, Mapping

from serialist.model.actor import Actor


def by_turn(actors: Iterable[Actor], served: Mapping[Actor, float]) -> list[Actor]:
    """Orders users: first the tenant that has waited longest, however many users it has, and then likewise by user."""
    tenant_served: dict[str, float] = {}
    for actor, when in served.items():
        tenant_served[actor.tenant] = max(when, tenant_served.get(actor.tenant, 0))
    return sorted(dict.fromkeys(actors), key=lambda actor: (tenant_served.get(actor.tenant, 0), served.get(actor, 0)))


def share_out(
    wanted: Iterable[tuple[str, Actor]], room: Mapping[Actor, int], running: Iterable[Actor]
) -> dict[str, int]:
    """The origins worth offering to the workers, each with its rank: how much its tenant has ahead of it.

    `wanted` is in order of waiting. Nobody is offered more origins than they have room to run.
    """
    ahead = Counter(actor.tenant for actor in running)
    offered: Counter[Actor] = Counter()
    ranks: dict[str, int] = {}
    for origin, actor in dict.fromkeys(wanted):
        rank = ahead[actor.tenant]
        if offered[actor] < room[actor] and rank < ranks.get(origin, rank + 1):
            ranks[origin] = rank
            offered[actor] += 1
            ahead[actor.tenant] += 1
    return ranks
