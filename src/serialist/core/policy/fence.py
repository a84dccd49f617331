"""Which writers act under the policy in force."""

from dataclasses import dataclass
from typing import Literal

from serialist.core.policy.document import Scope

Refusal = Literal["other_scope", "stale", "ahead", "forked"]


@dataclass(frozen=True, slots=True)
class Generation:
    scope: Scope
    epoch: int
    revision: int
    content: str


@dataclass(frozen=True, slots=True)
class Fence:
    generation: Generation

    def refusal(self, writer: Generation) -> Refusal | None:
        """None admits the writer. Its revision doesn't count: revisions carry unchanged documents along."""
        held = self.generation
        if writer.scope != held.scope:
            return "other_scope"
        if writer.epoch != held.epoch:
            return "stale" if writer.epoch < held.epoch else "ahead"
        return None if writer.content == held.content else "forked"

    def adopt(self, offered: Generation) -> "Fence | Refusal":
        """Moves to a higher epoch, or to the same policy in another revision."""
        refusal = self.refusal(offered)
        return Fence(offered) if refusal is None or refusal == "ahead" else refusal
