"""The whole desired state, who is governed by what, and what publishing another state would change."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from serialist.core.policy.document import Limits, PolicyDocument, PolicyError, Scope
from serialist.core.policy.fence import Generation
from serialist.core.policy.transitions import Transition, changed_limits, compare

BOOTSTRAP_EPOCH = 0
"""Below every published epoch, so that a tenant's first document makes the bootstrap limits stale."""


@dataclass(frozen=True, slots=True)
class Revision:
    number: int
    documents: Mapping[Scope, PolicyDocument]

    def governing(self, scope: Scope, bootstrap: Limits) -> PolicyDocument:
        """The scope's own document, else its tenant's, else the bootstrap limits; always one of them, whole."""
        tenant = Scope(scope.tenant)
        return (
            self.documents.get(scope)
            or self.documents.get(tenant)
            or PolicyDocument(tenant, BOOTSTRAP_EPOCH, bootstrap)
        )

    def generation(self, document: PolicyDocument) -> Generation:
        return Generation(document.scope, document.epoch, self.number, document.content)


def revision_of(number: int, documents: Iterable[tuple[str, PolicyDocument]]) -> Revision:
    """Gathers documents, each with the name of its resource. A scope may have only one."""
    by_scope: dict[Scope, PolicyDocument] = {}
    for resource, document in documents:
        if document.scope in by_scope:
            field = "project_id" if document.scope.project else "tenant_id"
            raise PolicyError("damaged", resource, field, "names a scope that already has a document in this revision")
        by_scope[document.scope] = document
    return Revision(number, by_scope)


@dataclass(frozen=True, slots=True)
class Change:
    scope: Scope
    before: PolicyDocument | None
    after: PolicyDocument | None
    transition: Transition


def changes(old: Revision, new: Revision, bootstrap: Limits, withdrawn: Mapping[Scope, PolicyDocument]) -> list[Change]:
    """One change for each scope with a document in either revision.

    Where a document comes or goes, the limits that govern its scope before and after are compared. `withdrawn` has
    the last document of scopes that once had one, so that leaving a scope out for a while can't turn its epoch back.
    """
    found = []
    for scope in sorted({*old.documents, *new.documents}, key=lambda scope: scope.key):
        before, after = old.documents.get(scope), new.documents.get(scope)
        if before and after:
            transition = compare(before, after)
        elif after and (last := withdrawn.get(scope)) and after.epoch <= last.epoch and after != last:
            transition = compare(last, after)
        else:
            transition = _handover(old.governing(scope, bootstrap), new.governing(scope, bootstrap))
        found.append(Change(scope, before, after, transition))
    return found


def _handover(old: PolicyDocument, new: PolicyDocument) -> Transition:
    reasons = tuple(changed_limits(old.limits, new.limits))
    both_capped = all(side.limits.namespace_budget_limit_microdollars is not None for side in (old, new))
    return Transition((*reasons, "ledger_moved") if both_capped and old.scope != new.scope else reasons)


def overall(found: Iterable[Change]) -> Transition:
    return Transition(tuple(reason for change in found for reason in change.transition.reasons))
