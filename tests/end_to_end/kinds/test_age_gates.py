import pytest

from tests.support.site import Response, Serial
from tests.support.site.gates import GATES, put_gate


@pytest.mark.parametrize("start", [None, 2])
@pytest.mark.parametrize("gate", ["link", "form"])
def test_a_gate_is_never_stored_and_an_adult_passes_it(site, cli, reader, monkeypatch, gate, start):
    serial = Serial(site, 3)
    put_gate(site, gate)
    url = serial.url(start) if start else serial.contents_url
    refused = cli("get", url, "--json")
    assert refused.status != 0 and "--adult" in refused.out
    assert refused.json["works"][0]["chapters"] == 0 and not site.requests("/door")
    reader.assert_complete(reader.get(url, "--adult"), serial)

    serial.add()
    unasked = reader.update()
    assert unasked.status == 3 and unasked.markers == serial.markers()[:-8]
    monkeypatch.setenv("SERIALIST_ADULT", "true")
    reader.assert_complete(reader.update(), serial)
    assert not site.requests("/leave")


def test_a_gate_that_a_script_works_is_passed_in_the_browser(site, reader, chromium):
    serial = Serial(site, 3)
    put_gate(site, "script")
    reader.assert_complete(reader.get(serial.url(2), "--adult"), serial)


def test_a_gate_that_stays_shut_is_named(site, cli):
    serial = Serial(site, 3)
    site.intercept = lambda request: Response(GATES["link"]) if request.path != "/robots.txt" else None
    run = cli("get", serial.url(2), "--adult", "--json")
    assert run.status == 1 and "age" in run.json["works"][0]["error"] and len(site.log) < 15
