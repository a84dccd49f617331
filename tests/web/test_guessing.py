"""The limit on guesses, and secrets that have ended, on every way in."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import httpx
import pytest

from serialist.library.auth import passwords, sessions
from serialist.library.auth.passwords import NO_PASSWORD, OnePassword, set_password
from serialist.model.errors import OverLimitError
from serialist.web.middleware.throttle import GUESSES_IN_ALL, GUESSES_PER_CLIENT, WINDOW_SECONDS, Throttle
from tests.support.running_app import TOKEN

PASSWORD = "correct horse"
WAYS = {
    "form": lambda device, secret: device.post("/login", data={"csrf": TOKEN, "password": secret}),
    "basic": lambda device, secret: device.get("/feed.atom", auth=("any", secret)),
    "bearer": lambda device, secret: device.get("/api/v1/", headers={"Authorization": f"Bearer {secret}"}),
    "koreader": lambda device, secret: device.get(
        "/users/auth", headers={"x-auth-user": "any", "x-auth-key": sessions.key_of(secret)}
    ),
    "register": lambda device, secret: device.post(
        "/users/create", json={"username": "any", "password": sessions.key_of(secret)}
    ),
}


def send(app, way, secret, address="192.0.2.1"):
    """From a program with no session, whose address a proxy passes on."""
    options = {"headers": {"X-Forwarded-For": address}, "cookies": {"serialist_csrf": TOKEN}}
    with httpx.Client(base_url=app.url, verify=False, timeout=60, **options) as device:
        return WAYS[way](device, secret)


def app_password(app):
    return sessions.make_app_password(app.context, OnePassword(app.context).verify("", PASSWORD), "Kobo")


@pytest.mark.parametrize("way", WAYS)
def test_a_limited_address_is_refused_even_the_right_secret_while_those_already_in_carry_on(app, way):
    set_password(app.context, PASSWORD)
    working, right = app_password(app), PASSWORD if way in ("form", "basic") else app_password(app)
    app.client.headers["X-Forwarded-For"] = "192.0.2.1"
    assert app.post("/login", password=PASSWORD).status_code == 303
    assert send(app, "basic", working).status_code == send(app, "basic", PASSWORD).status_code == 200
    for guess in range(GUESSES_PER_CLIENT):
        assert send(app, way, f"guess {guess}").status_code in (401, 402)
    for refused in (send(app, way, right), send(app, way, "guess 0"), send(app, "basic", PASSWORD)):
        assert refused.status_code == 429 and "Too many wrong passwords" in refused.text
        assert 0 < int(refused.headers["retry-after"]) <= WINDOW_SECONDS
    assert app.get("/queue").status_code == send(app, "basic", working).status_code == 200
    assert send(app, way, right, "192.0.2.2").status_code < 400


def test_guesses_sent_together_get_no_more_tries(app):
    set_password(app.context, PASSWORD)
    with ThreadPoolExecutor(12) as pool:
        statuses = list(pool.map(lambda guess: send(app, "basic", f"guess {guess}").status_code, range(12)))
    assert sorted(statuses) == [401] * 5 + [429] * 7


def test_one_wrong_secret_counts_once_is_hashed_once_and_works_when_it_becomes_right(app, monkeypatch):
    set_password(app.context, PASSWORD)
    hashed, matches = [], passwords.matches
    monkeypatch.setattr(passwords, "matches", lambda *pair: hashed.append(pair) or matches(*pair))
    assert {send(app, way, "not yet right").status_code for way in [*WAYS] * 3} == {401, 402}
    assert len(hashed) == 1
    assert send(app, "form", PASSWORD).status_code == 303
    set_password(app.context, "not yet right")
    assert [send(app, "basic", secret).status_code for secret in ("not yet right", PASSWORD)] == [200, 401]


def test_a_feed_reader_with_a_revoked_app_password_does_not_lock_the_owner_out(app):
    set_password(app.context, PASSWORD)
    revoked = app_password(app)
    app.post("/login", password=PASSWORD)
    app.post(app.page("/connect").css_first("form[action$=revoke]").attrs["action"])
    assert {send(app, "basic", revoked).status_code for _ in range(10)} == {401}
    assert send(app, "form", PASSWORD).status_code == 303


def test_devices_that_a_new_password_cut_off_do_not_lock_the_owner_out(app):
    set_password(app.context, PASSWORD)
    ended = [app_password(app) for _ in range(GUESSES_PER_CLIENT + 1)]
    set_password(app.context, "another password")
    assert {send(app, way, secret).status_code for secret in ended for way in ("basic", "koreader")} == {401}
    assert send(app, "form", "another password").status_code == 303


def test_what_has_ended_stays_ended_when_the_password_is_removed(app):
    from_before = sessions.make_app_password(app.context, NO_PASSWORD, "Old Kobo")
    assert send(app, "register", "chosen", "127.0.0.1").status_code == 201
    set_password(app.context, PASSWORD)
    from_during = app_password(app)
    set_password(app.context, None)
    ended = from_before, "chosen", from_during
    assert [send(app, "koreader", secret, "127.0.0.1").status_code for secret in ended] == [401] * 3
    assert "Kobo" not in app.get("/connect").text
    made = re.search('id="made">([a-z]+)', app.post("/connect/passwords", name="New").text)[1]
    assert send(app, "koreader", made).status_code == 200
    assert send(app, "register", "chosen again", "127.0.0.1").status_code == 201


def test_an_app_password_does_not_outlive_a_password_file_that_is_gone(app):
    set_password(app.context, PASSWORD)
    secret = app_password(app)
    (app.context.home / "password").unlink()
    assert send(app, "koreader", secret).status_code == 401


def test_a_session_begun_under_a_fast_clock_lasts_no_longer_than_any_other(context):
    def at(days):
        return replace(context, now=lambda: days * 86400)

    secret = sessions.start_session(at(365), "ann")
    assert [sessions.session_subject(at(days), secret) for days in (0, 179, 181)] == ["ann", "ann", None]


def test_the_ration_is_for_each_network_and_for_all_and_comes_back():
    now = [0.0]
    throttle = Throttle(lambda: now[0])
    for number in range(GUESSES_PER_CLIENT):
        throttle.try_password(f"2001:db8::{number}", str(number), lambda: None)
    with pytest.raises(OverLimitError):
        throttle.try_password("2001:db8::ffff", "right", lambda: "in")
    for number in range(GUESSES_IN_ALL - GUESSES_PER_CLIENT):
        throttle.try_password(f"192.0.2.{number}", "wrong", lambda: None)
    with pytest.raises(OverLimitError):
        throttle.try_password("198.51.100.1", "right", lambda: "in")
    throttle.try_key("198.51.100.1", "a token", is_right=True)
    now[0] = WINDOW_SECONDS
    assert throttle.try_password("2001:db8::1", "right", lambda: "in") == "in"
