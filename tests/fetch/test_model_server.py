import threading

from serialist.fetch.model_server import Completion, ModelServer
from tests.library.captures.model_server import ScriptedModel


def ask(url):
    return ModelServer(url).complete([], {}, 10, 60, threading.Event())


def test_another_machine_is_asked_through_the_proxy_and_this_one_never_is(monkeypatch):
    with ScriptedModel() as proxy, ScriptedModel() as model:
        monkeypatch.setenv("http_proxy", proxy.url)
        assert isinstance(ask("http://model.example:8080"), Completion)
        assert proxy.wait_for_request() == "http://model.example:8080/v1/chat/completions"
        for host in ("127.0.0.1", "localhost", "model.localhost"):
            assert isinstance(ask(model.url.replace("127.0.0.1", host)), Completion)
        monkeypatch.setenv("http_proxy", proxy.url.replace("http", "socks5"))
        assert "not an http or https proxy" in ask("http://model.example:8080").reason
        assert (len(proxy.requests), len(model.requests)) == (1, 3)


def test_a_slow_answer_is_put_down_to_a_model_that_may_be_loading():
    with ScriptedModel() as model:
        model.gate.clear()
        assert "loading the model" in ModelServer(model.url).complete([], {}, 10, 0.05, threading.Event()).reason
