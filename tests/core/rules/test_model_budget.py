import pytest

from serialist.core.rules.forms import WHOLE_TITLE
from serialist.core.rules.model_budget import Attach, Fingerprint, Held, ModelBudget, Preempt, Refused, Start
from serialist.core.rules.verification import Suggestion

FOUND = Suggestion(WHOLE_TITLE, None)
PRINT = Fingerprint("serials", 3, "newest", "v1")
DAY = 24 * 3600


@pytest.fixture
def ledger():
    ledger = ModelBudget()
    for site in "abcde":
        ledger.observe(site, PRINT)
    return ledger


def start(ledger, site, origin, now=0):
    decision = ledger.ask(site, origin, now)
    assert isinstance(decision, Start)
    return decision.attempt


def spoil(ledger, reason):
    if reason == "attempted":
        ledger.end(start(ledger, "a", "request"), "answered", 1)
    elif reason == "dismissed":
        ledger.set_dismissed("a", ["title", "url"])
    elif reason == "budget_spent":
        ledger.end(start(ledger, "b", "request"), "answered", 60)
    elif reason == "inactive":
        ledger.deactivate()
    else:
        setattr(ledger, f"is_{reason}", True)


REASONS = ["attempted", "dismissed", "budget_spent", "inactive", "saving_power", "hot"]


@pytest.mark.parametrize("reason", REASONS)
def test_background_is_refused_with_the_reason_that_applied(ledger, reason):
    spoil(ledger, reason)
    assert ledger.ask("a", "background", 0) == Refused(reason)


@pytest.mark.parametrize("reason", REASONS)
def test_opening_the_editor_is_refused_only_when_attempted_or_dismissed(ledger, reason):
    spoil(ledger, reason)
    decision = ledger.ask("a", "open", 0)
    assert decision == Refused(reason) if reason in REASONS[:2] else isinstance(decision, Start)


@pytest.mark.parametrize("reason", REASONS)
def test_a_request_always_starts(ledger, reason):
    spoil(ledger, reason)
    start(ledger, "a", "request")


def test_one_dismissed_side_stops_nothing(ledger):
    ledger.set_dismissed("a", ["title"])
    start(ledger, "a", "background")


def test_a_site_of_articles_is_never_asked(ledger):
    ledger.observe("a", PRINT._replace(mode="articles"))
    assert ledger.ask("a", "request", 0) == Refused("articles")


@pytest.mark.parametrize("running", ["background", "open", "request"])
@pytest.mark.parametrize("asking", ["background", "open", "request"])
def test_who_preempts_whom(ledger, running, asking):
    attempt = start(ledger, "a", running)
    is_refused = asking == "background" or (asking, running) == ("open", "request")
    assert ledger.ask("b", asking, 0) == (Refused("busy") if is_refused else Preempt(attempt))


def test_the_next_attempt_waits_for_the_preempted_one_to_end(ledger):
    attempt = start(ledger, "a", "background")
    assert ledger.ask("b", "request", 0) == ledger.ask("b", "request", 0) == Preempt(attempt)
    ledger.end(attempt, "cancelled", 1)
    start(ledger, "b", "request")


def test_preemption_stops_the_sweep(ledger):
    token = ledger.begin_sweep()
    start(ledger, "a", "background")
    ledger.ask("b", "open", 0)
    assert ledger.sweep_state(token) == "stopped"


@pytest.mark.parametrize("origin", ["background", "open", "request"])
def test_a_held_suggestion_is_the_answer(ledger, origin):
    ledger.end(start(ledger, "a", "background"), "answered", 1, FOUND)
    assert ledger.ask("a", origin, 0) == Held(FOUND)
    assert ledger.running is None


def test_asking_for_the_running_site_attaches_and_makes_it_the_readers(ledger):
    attempt = start(ledger, "a", "background")
    assert ledger.ask("a", "request", 0) == ledger.ask("a", "background", 0) == Attach(attempt)
    assert ledger.ask("b", "open", 0) == Refused("busy")
    assert ledger.deactivate() is None


@pytest.mark.parametrize(("ending", "is_attempted"), [("answered", True), ("timed_out", True), ("cancelled", False)])
def test_every_ending_is_charged_and_only_some_mark_the_site(ledger, ending, is_attempted):
    ledger.end(start(ledger, "a", "open"), ending, 7)
    assert ledger.spent == 7
    assert (ledger.ask("a", "open", 0) == Refused("attempted")) == is_attempted


def test_an_old_attempts_ending_does_not_end_the_new_one(ledger):
    old = start(ledger, "a", "open")
    ledger.end(old, "cancelled", 1)
    new = start(ledger, "b", "open")
    ledger.end(old, "answered", 1, FOUND)
    assert (ledger.running, ledger.spent, ledger.held("a")) == (new, 1, None)


def test_a_new_day_is_a_new_run(ledger):
    ledger.end(start(ledger, "a", "background"), "timed_out", 60)
    assert ledger.ask("b", "background", DAY - 1) == Refused("budget_spent")
    start(ledger, "a", "background", DAY)


@pytest.mark.parametrize("change", [{"captures": 4}, {"newest": "other"}, {"version": "v2"}, None])
def test_a_change_or_memory_pressure_forgets_all_but_dismissals(ledger, change):
    ledger.end(start(ledger, "a", "open"), "answered", 1, FOUND)
    ledger.set_dismissed("a", ["url"])
    ledger.observe("a", PRINT._replace(**change)) if change else ledger.relieve_memory()
    assert ledger.dismissed("a") == {"url"}
    start(ledger, "a", "background")


def test_the_same_fingerprint_changes_nothing(ledger):
    ledger.end(start(ledger, "a", "open"), "answered", 1, FOUND)
    ledger.observe("a", PRINT)
    assert ledger.held("a") == FOUND


@pytest.mark.parametrize("by_memory", [False, True])
def test_a_voided_attempt_is_charged_but_neither_joined_nor_kept(ledger, by_memory):
    attempt = start(ledger, "a", "request")
    ledger.relieve_memory() if by_memory else ledger.observe("a", PRINT._replace(captures=4))
    assert ledger.ask("a", "open", 0) == Preempt(attempt)
    ledger.end(attempt, "answered", 2, FOUND)
    assert (ledger.spent, ledger.held("a")) == (2, None)
    start(ledger, "a", "background")


def test_a_suggestion_for_an_older_state_is_not_held(ledger):
    ledger.hold("a", PRINT._replace(captures=2), FOUND)
    ledger.hold("b", PRINT, FOUND)
    assert (ledger.held("a"), ledger.held("b")) == (None, FOUND)


def test_a_sweep_asks_the_model_about_three_sites(ledger):
    token = ledger.begin_sweep()
    ledger.end(start(ledger, "e", "open"), "answered", 1)
    for site in "abc":
        assert ledger.sweep_state(token) == "running"
        ledger.end(start(ledger, site, "background"), "answered", 1)
    assert ledger.sweep_state(token) == "out_of_attempts"


def test_sweeps_queue_and_an_old_token_ends_nothing(ledger):
    first, second = ledger.begin_sweep(), ledger.begin_sweep()
    assert ledger.sweep_state(second) == "queued"
    ledger.end_sweep(first)
    ledger.end_sweep(first)
    assert ledger.sweep_state(second) == "running"


def test_going_inactive_stops_the_sweep_and_its_attempt(ledger):
    token = ledger.begin_sweep()
    attempt = start(ledger, "a", "background")
    assert ledger.deactivate() is attempt
    assert ledger.sweep_state(token) == "stopped"
    ledger.end(attempt, "answered", 1, FOUND)
    ledger.begin_sweep()
    start(ledger, "a", "background")


def test_going_inactive_leaves_the_readers_attempt(ledger):
    attempt = start(ledger, "a", "open")
    assert ledger.deactivate() is None
    ledger.end(attempt, "answered", 1, FOUND)
    assert ledger.held("a") == FOUND


def test_nobody_attaches_to_an_attempt_that_is_being_cancelled(ledger):
    attempt = start(ledger, "a", "background")
    ledger.ask("b", "request", 0)
    assert ledger.ask("a", "open", 0) == Preempt(attempt)


def test_a_result_that_comes_with_a_time_out_is_not_held(ledger):
    ledger.end(start(ledger, "a", "open"), "timed_out", 10, FOUND)
    assert ledger.held("a") is None


def test_a_change_on_another_site_voids_nothing(ledger):
    attempt = start(ledger, "a", "open")
    ledger.observe("b", PRINT._replace(captures=4))
    assert ledger.ask("a", "open", 0) == Attach(attempt)
