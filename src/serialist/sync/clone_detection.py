"""Notices that this library is a copy or an earlier state of itself.

Either would reuse envelope counters and Loro's peer id, which garbles text with no error. So before anything is
published, what this device is said to have written is compared with what it knows it wrote.
"""

from typing import Literal

from serialist.core.epochs.cuts import Dot
from serialist.sync.entries import Disk
from serialist.sync.files import Name
from serialist.sync.inbox import Inbox
from serialist.sync.messages import Parcel, Report
from serialist.sync.remote_files import RemoteFiles
from serialist.sync.replica import digest_at
from serialist.sync.state import State

Evidence = Literal["behind", "forked"]
"""Something was published that this library never wrote; `forked` if it had published that counter itself."""


def suspects(disk: Disk, state: State, remote: RemoteFiles) -> dict[Name, Evidence]:
    """The files in this device's name that it doesn't know, going by their names alone."""
    me, (number, digest) = state.station, state.report
    found: dict[Name, Evidence] = {
        name: "behind"
        for name in remote.names("report", publisher=me)
        if name.first > number or (name.first == number and name.tag != digest)
    }
    for name in remote.names("parcel", publisher=me, subject=me):
        if evidence := _judge(disk, state, name.last, name.tag):
            found[name] = "forked" if name.first <= state.published and name.last > name.first else evidence
    return found


def confirmed(found: dict[Name, Evidence], state: State, remote: RemoteFiles) -> set[Evidence]:
    """Only a file that this device's key signed is evidence."""
    return {
        evidence
        for name, evidence in found.items()
        if (remote.open(name, Report, state.card) if name.kind == "report" else remote.open(name, Parcel, state.card))
    }


def witnessed(disk: Disk, state: State, inbox: Inbox) -> set[Evidence]:
    """What the other members' reports show, for when the files themselves are gone."""
    me = state.station
    verdicts = (
        _judge(disk, state, report.cut[me], report.heads[me])
        for _, report in inbox.reports.values()
        if me in report.cut and me in report.heads
    )
    return {evidence for evidence in verdicts if evidence}


def _judge(disk: Disk, state: State, counter: int, digest: str) -> Evidence | None:
    if counter > state.membership().delivered.get(state.station, 0):
        return "behind"
    if digest_at(disk, state, Dot(state.station, counter)) in (None, digest):
        return None
    return "forked" if counter <= state.published else "behind"
