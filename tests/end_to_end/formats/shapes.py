"""The field names of the classes that are stored or sent as they are. A class may be renamed or moved; a field not."""

from msgspec import inspect

from serialist.library.sync.archive.outline import Outline
from serialist.library.sync.archive.pieces import Body, Image
from serialist.library.sync.archive.surveys import Survey
from serialist.library.sync.identity import Identity
from serialist.library.sync.records import KINDS
from serialist.model.network.fetching import Notice
from serialist.sync import messages
from serialist.sync.archive.inventories import Head, Listed
from serialist.sync.archive.messages import Inventory, Piece
from serialist.sync.invitations import Invitation
from serialist.sync.state import State

ROOTS = {
    "state": State,
    "key_file": Identity,
    "invitation": Invitation,
    "envelope": messages.Envelope,
    "parcel": messages.Parcel,
    "report": messages.Report,
    "request": messages.Request,
    "answer": messages.Answer,
    "checkpoint": messages.Checkpoint,
    "farewell": messages.Farewell,
    "inventory": Inventory,
    "piece": Piece,
    "outline": Outline,
    "text": Body,
    "image": Image,
    "stock_head": Head,
    "stock_lot": Listed,
    "survey": Survey,
    "job_notice": Notice,
    **{f"record_{kind}": shape for kind, shape in KINDS.items()},
}


def stored_fields(roots=ROOTS):
    """Paths such as `state.ledger.lineage.winner.rank`. A field of an array has its place too."""
    return sorted({path for name, shape in roots.items() for path in _paths(inspect.type_info(shape), name)})


def _paths(shape, path):
    is_array = isinstance(shape, inspect.NamedTupleType) or getattr(shape, "array_like", False)
    for place, field in enumerate(getattr(shape, "fields", ())):
        name = f"{path}.{field.encode_name}" + f"@{place}" * is_array
        yield name
        yield from _paths(field.type, name)
    inner = [getattr(shape, part) for part in ("item_type", "value_type") if hasattr(shape, part)]
    for each in (*inner, *getattr(shape, "types", ()), *getattr(shape, "item_types", ())):
        yield from _paths(each, path)
