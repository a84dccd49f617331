import logging
from dataclasses import replace
from types import SimpleNamespace

import psutil
import pytest

from serialist.core.rules.bounds import Bounds
from serialist.core.rules.forms import SIDES
from serialist.library.captures.rules import editing, saving, suggestions
from serialist.library.captures.rules.model.coordinator import Coordinator, coordinator_of
from serialist.library.captures.rules.model.system_load import Strain, strain
from tests.library.captures.model_server import CUT_OFF, OVERFLOW, answering
from tests.support.captured_sites import HOST, NOVELS, OPAQUE, add

RIGHT = answering("Night Ferry", "Low Tide", "kq7", "low-tide")
PATIENT = Bounds(seconds_an_attempt=60, seconds_a_run=600)


@pytest.fixture
def context(context, model):
    add(context, OPAQUE)
    return replace(context, settings=replace(context.settings, model_url=model.url))


@pytest.fixture
def coordinator():
    return Coordinator(PATIENT, Strain)


def ask(coordinator, context, origin="request", host=HOST):
    return coordinator.from_model(context, coordinator.look(context, host), SIDES, origin)


def test_the_model_places_what_the_built_in_proposer_cannot(context, model, cli):
    model.replies = [RIGHT]
    assert cli("rules", "suggest", HOST, "--json").json == []
    assert cli("rules", "suggest", "--all", "--accept", "--model-url", model.url, "--json").json[0]["title_rule"]
    assert {each["work_title"] for each in cli("captures", "--json").json} == {"Night Ferry", "Salt Road"}
    assert model.wait_for_request() == "/v1/chat/completions"
    (request,) = model.requests
    assert request["temperature"] == 0
    assert len(request["response_format"]["json_schema"]["schema"]["required"]) == 4


def test_the_model_is_not_asked_when_the_built_in_proposer_verifies(context, model):
    add(context, NOVELS, "novels.example")
    assert suggestions.suggest(context, "novels.example")
    assert not model.requests


def test_an_overflow_halves_the_context_down_to_the_anchor(context, model, coordinator):
    add(context, [(f"Work{n} ~ Name{n}", f"/x/w{n}/name") for n in range(6)], start=500)
    model.replies = [OVERFLOW]
    assert ask(coordinator, context).result() is None
    prompts = [request["messages"][-1]["content"] for request in model.requests]
    assert [prompt.count("title:") for prompt in prompts] == [5, 3, 2, 1]
    assert all(prompt.endswith("/x/kq7/low-tide") for prompt in prompts)


@pytest.mark.parametrize(
    "reply",
    [CUT_OFF, (500, {}), (302, {}), (200, b"<html>"), (200, {"choices": []}), answering("Ferry Night", "Tide")],
)
def test_any_other_failure_ends_the_attempt_with_nothing(context, model, coordinator, reply, caplog):
    model.replies = [reply, RIGHT]
    with caplog.at_level(logging.INFO):
        assert ask(coordinator, context).result() is None
    assert len(model.requests) == 1
    assert caplog.text
    assert "Ferry" not in caplog.text and "kq7" not in caplog.text


def test_a_time_out_marks_the_site_attempted(context, model):
    model.gate.clear()
    coordinator = Coordinator(Bounds(seconds_an_attempt=0.05), Strain)
    assert ask(coordinator, context, "open").result() is None
    assert ask(coordinator, context, "open").done()


def test_callers_share_one_attempt_and_then_its_result(context, model, coordinator):
    model.replies = [RIGHT]
    model.gate.clear()
    first, second = ask(coordinator, context, "background"), ask(coordinator, context)
    model.gate.set()
    assert first.result() == second.result() == ask(coordinator, context).result() is not None
    assert len(model.requests) == 1


def test_a_request_cancels_a_background_attempt(context, model, coordinator):
    add(context, OPAQUE, "other.example")
    model.replies = [RIGHT]
    model.gate.clear()
    background = ask(coordinator, context, "background", "other.example")
    model.wait_for_request()
    request = ask(coordinator, context)
    assert background.done() and background.result() is None
    model.gate.set()
    assert request.result()


def test_a_capture_during_the_attempt_voids_it(context, model, coordinator):
    model.replies = [RIGHT]
    model.gate.clear()
    running = ask(coordinator, context)
    add(context, [("Salt Road ~ Fog", "/x/zp2/fog")], start=10)
    model.gate.set()
    assert running.result() is coordinator.held(HOST) is None


def test_a_sweep_rations_the_model_and_not_the_built_in_proposer(context, model, coordinator):
    for n in range(5):
        add(context, OPAQUE, f"hard{n}.example", 2000 + n)
        add(context, NOVELS, f"easy{n}.example", 100 + n)
    add(context, OPAQUE, "news.example", 9000)
    saving.set_articles(context, "news.example", True)
    model.replies = [RIGHT]
    coordinator.activate(context).join()
    assert [n for n in range(5) if coordinator.held(f"hard{n}.example")] == [2, 3, 4]
    assert all(coordinator.held(f"easy{n}.example") for n in range(5))
    assert len(model.requests) == 3


def test_going_inactive_cancels_the_sweeps_attempt(context, model, coordinator):
    model.replies = [RIGHT]
    model.gate.clear()
    sweep = coordinator.activate(context)
    model.wait_for_request()
    coordinator.deactivate()
    assert not sweep.is_alive()
    model.gate.set()
    assert ask(coordinator, context, "open").result()
    assert len(model.requests) == 2


@pytest.mark.parametrize("felt", [Strain(is_hot=True), Strain(is_saving_power=True)])
def test_a_strained_machine_runs_no_background_attempt(context, model, felt):
    Coordinator(PATIENT, lambda: felt).activate(context).join()
    assert not model.requests


def test_memory_pressure_drops_what_is_held(context, model):
    felt = [Strain(), Strain(is_short_of_memory=True)]
    coordinator = Coordinator(PATIENT, lambda: felt.pop(0))
    model.replies = [RIGHT]
    assert ask(coordinator, context).result() and ask(coordinator, context).result()
    assert len(model.requests) == 2


def test_strain_is_read_from_the_sensors_where_there_are_any(monkeypatch):
    battery = SimpleNamespace(percent=12, power_plugged=False)
    monkeypatch.setattr(psutil, "sensors_battery", lambda: battery, raising=False)
    monkeypatch.setattr(
        psutil, "sensors_temperatures", lambda: {"cpu": [SimpleNamespace(current=85, high=80)]}, raising=False
    )
    assert strain().is_saving_power and strain().is_hot
    battery.power_plugged = True
    monkeypatch.delattr(psutil, "sensors_temperatures")
    assert not (strain().is_saving_power or strain().is_hot)


def test_the_editor_opens_at_once_and_suggest_joins_its_attempt(context, model):
    model.replies = [RIGHT]
    model.gate.clear()
    view = editing.open_editor(context, HOST)
    assert view.is_waiting and not view.is_changed
    model.gate.set()
    view = editing.suggest(context, view.session)
    assert view.title.is_suggested and not view.is_waiting
    assert coordinator_of(context).held(HOST) and len(model.requests) == 1


THINKING = 200, {"choices": [{"finish_reason": "length", "message": {"content": "", "reasoning": "Let me see"}}]}
UNKNOWN_FIELD = 400, {"error": {"message": 'invalid think value: "none"', "type": "api_error"}}


def test_thinking_is_turned_off_unless_the_server_refuses_that(context, model, cli):
    model.replies = [UNKNOWN_FIELD, RIGHT]
    assert cli("rules", "suggest", HOST, "--model-url", model.url, "--json").json
    assert [request.get("reasoning_effort") for request in model.requests] == ["none", None]


@pytest.mark.parametrize(
    ("reply", "why"),
    [((500, {}), "status 500"), (THINKING, "on thinking"), (UNKNOWN_FIELD, '400: invalid think value: "none"')],
)
def test_the_reader_is_told_why_the_model_gave_nothing(context, model, cli, reply, why):
    model.replies = [reply]
    assert why in cli("rules", "suggest", HOST, "--model-url", model.url).err
    assert why in editing.suggest(context, editing.open_editor(context, HOST, prefill=False).session).message
