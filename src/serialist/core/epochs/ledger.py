"""One member's durable view of the lifecycle, and the questions that it answers."""

from dataclasses import dataclass, field

from serialist.core.epochs.cuts import Cut, Dot, covers, includes, meet
from serialist.core.epochs.outcomes import Outcome, Refusal
from serialist.core.epochs.records import Address, Admission, Adoption, Confirmation, Declaration, SealRecord


@dataclass(slots=True)
class Window:
    """All that belongs to the open generation. A seal replaces it."""

    declarations: list[Declaration] = field(default_factory=list)
    confirmations: dict[str, Confirmation] = field(default_factory=dict)
    winner: Declaration | None = None
    adoptions: list[Adoption] = field(default_factory=list)
    endorsements: dict[str, Admission] = field(default_factory=dict)
    assented: list[Admission] = field(default_factory=list)
    """Everything that this member has endorsed. The winner may carry an earlier, smaller one."""
    attestations: dict[str, dict[str, int]] = field(default_factory=dict)
    ahead: dict[str, SealRecord] = field(default_factory=dict)
    """The records of members that have sealed this generation already."""

    @property
    def candidates(self) -> list[Declaration]:
        """Worked out from the set, so that the order of arrival can't matter."""
        return [each for each in self.declarations if self.displacer(each) is None]

    def displacer(self, declaration: Declaration) -> Declaration | None:
        """A declaration that this one's author knew of, if there is any."""
        known = {**declaration.cut, declaration.dot.station: declaration.dot.counter - 1}
        return next((other for other in self.declarations if includes(known, other.dot)), None)

    def adopted(self) -> dict[str, int]:
        """Each member's counter, from the reports for the winner alone."""
        address = self.winner.address if self.winner else None
        return {report.author: report.counter for report in self.adoptions if report.address == address}


@dataclass(slots=True)
class Ledger:
    station: str
    roster: tuple[str, ...]
    keep: int = 8
    """How many seal records the lineage holds."""
    lineage: list[SealRecord] = field(default_factory=list)
    former: list[str] = field(default_factory=list)
    cuts: dict[str, Cut] = field(default_factory=dict)
    window: Window = field(default_factory=Window)

    @property
    def generation(self) -> int:
        return self.lineage[-1].generation + 1 if self.lineage else 1

    @property
    def basis(self) -> Cut:
        return self.lineage[-1].join if self.lineage else {}

    @property
    def delivered(self) -> Cut:
        return self.cuts.get(self.station, {})

    @property
    def departing(self) -> tuple[str, ...]:
        return tuple(sorted(self.window.attestations.get(self.station, {})))

    @property
    def survivors(self) -> tuple[str, ...]:
        departing = self.departing
        return tuple(member for member in self.roster if member not in departing)

    def unattested(self) -> tuple[str, ...]:
        """The survivors that have yet to attest exactly the departures that this member has."""
        if self.window.ahead:
            return ()
        departing = set(self.departing)
        return tuple(each for each in self.survivors if set(self.window.attestations.get(each, {})) != departing)

    def bounds(self) -> dict[str, int] | None:
        """What stands in for each departing member in both rounds. None until the departure is attested."""
        if self.unattested():
            return None
        for record in self.window.ahead.values():
            # A survivor sealed before it heard of the departure, so the bound is clipped to that generation.
            return {member: record.join.get(member, 0) for member in self.departing}
        counts = [self.window.attestations.get(member, {}) for member in self.survivors]
        return {member: max(each[member] for each in counts) for member in self.departing}

    def counted(self) -> tuple[str, ...]:
        """The members that the watermark waits for."""
        return self.roster if self.unattested() else self.survivors

    def watermark(self) -> Cut | None:
        members = self.counted()
        if any(member not in self.cuts for member in members):
            return None
        return meet(*(self.cuts[member] for member in members))

    def lagging(self, cut: Cut) -> tuple[str, ...]:
        """The members that keep the watermark from covering a cut."""
        return tuple(each for each in self.counted() if each not in self.cuts or not covers(self.cuts[each], cut))

    def accepts(self, dot: Dot) -> bool:
        """Whether an envelope may be delivered, as far as its author's membership goes."""
        if dot.station not in self.departing:
            return dot.station in self.roster
        return includes(self.bounds() or self.window.attestations[self.station], dot)

    def record_of(self, generation: int) -> SealRecord | None:
        return next((record for record in self.lineage if record.generation == generation), None)

    def classify(self, address: Address) -> Outcome:
        """Whether a dot that claims a generation is one that the generation's seal has absorbed."""
        if address.generation == self.generation:
            return Refusal("window_open", address)
        if address.generation > self.generation or address.generation < 1:
            return Refusal("address_miss", address, self.basis)
        record = self.record_of(address.generation)
        if record is None:
            return Refusal("beyond_horizon", address, self.lineage[0].winner.address)
        return "duplicate" if includes(record.join, address.dot) else Refusal("address_miss", address, record.join)
