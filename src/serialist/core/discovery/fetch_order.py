"""Which of a plan's chapters to fetch, and in what order."""

from dataclasses import dataclass

from serialist.core.discovery.addresses import spread
from serialist.core.discovery.book import Slot
from serialist.core.discovery.events import Want
from serialist.core.discovery.plan import Plan
from serialist.core.discovery.state import SearchState
from serialist.core.discovery.strays import same_texts
from serialist.model.labels.ranges import holds

SAMPLES = 5
_LOCKED_TRIES = 2
_BACKGROUND_RETRIES = 10
_MOST_DOUBTED = 50
_OF_SHEETS = ("hidden_line", "words_missing")


@dataclass(slots=True)
class FetchOrder:
    state: SearchState
    retries_doubts: bool

    def wants(self, plan: Plan) -> list[Want]:
        """The chapters to fetch. Samples from all over the book come first, to learn the site's template from."""
        evidence, options, slots = self.state.evidence, self.state.options, plan.slots
        if options.is_preview:
            seed = self.state.seed_sight
            slots = [slot for slot in slots if slot in (slots[0], slots[-1]) or (seed and slot.key == seed.key)]
        elif spans := self.state.spans:
            slots = [slot for place, slot in enumerate(slots, 1) if holds(spans, place)]
        lacking = self._worth_a_try([slot for slot in slots if slot.key not in evidence.held and not slot.gap])
        samples = set(spread(lacking, SAMPLES)) if len(lacking) > SAMPLES and not evidence.known else set()
        ends = (plan.slots[0], plan.slots[-1]) if not evidence.known else ()
        wants = [
            Want(slot.url, "story", in_full=slot in ends) for slot in sorted(lacking, key=lambda s: s not in samples)
        ]
        again: set[str] = set()
        # The page may be as it was, and its style sheet have come back.
        unstyled = {evidence.key(each.url) for each in self.state.checkpoint.text_doubts if each.code in _OF_SHEETS}
        if self.retries_doubts:
            doubted = sorted(self.state.checkpoint.text_doubts, key=lambda doubt: not doubt.is_loss)
            again.update(evidence.key(doubt.url) for doubt in doubted[:_MOST_DOUBTED])
            again.update([slot.key for twins in same_texts(evidence, slots) for slot in twins][:_MOST_DOUBTED])
        for slot in slots:
            if (known := evidence.known.get(slot.key)) and known.text and (options.recheck or slot.key in again):
                since = None if slot.key in unstyled else known.watched
                wants.append(Want(known.url, "story", since=since, again=True))
        return wants

    def _worth_a_try(self, slots: list[Slot]) -> list[Slot]:
        """The missing chapters to try now. Paid ones come free in order, so a routine check tries only the first."""
        evidence, options = self.state.evidence, self.state.options
        is_routine = not (options.retry_everything or options.recheck)
        locked = retries = 0
        chosen = []
        for slot in slots:
            known, sight = evidence.known.get(slot.key), evidence.sights.get(slot.key)
            if known and known.is_locked and is_routine:
                locked += 1
                if locked > _LOCKED_TRIES:
                    continue
            elif known and not known.is_untried and options.background:
                retries += 1
                if retries > _BACKGROUND_RETRIES:
                    continue
            if not (sight and sight.is_fresh and sight.failure):
                chosen.append(slot)
        return chosen
