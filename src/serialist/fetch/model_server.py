"""The client of a language model's server that speaks OpenAI's chat protocol, as llama.cpp and Ollama do.

This is the reader's own server and no site, so it is not asked through the frontier.
"""

import asyncio
import json
import re
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal
from urllib.request import getproxies

import aiohttp

from serialist.core.frontier.addresses import classify
from serialist.fetch.targets import target_of
from serialist.model.text import one_line, printable
from serialist.system.http_session import open_session
from serialist.system.proxies import proxy_for

_LARGEST_REPLY = 1 << 20
_CANCEL_CHECK = 0.05
# Ollama reads the first, and llama.cpp the second.
_WITHOUT_THINKING = {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}
_OVERFLOW_SIGNS = ("exceed_context_size", "context_length_exceeded", "context length", "context size")


@dataclass(frozen=True, slots=True)
class Completion:
    text: str


@dataclass(frozen=True, slots=True)
class NoCompletion:
    kind: Literal["overflow", "timed_out", "cancelled", "refused", "failed"]
    reason: str
    """Never holds the prompt's text, so it may be logged."""
    said: str = ""
    """The server's own words, which may."""


@dataclass(frozen=True, slots=True)
class ModelServer:
    url: str
    model: str = ""

    def complete(
        self,
        messages: Sequence[Mapping[str, str]],
        schema: Mapping[str, object],
        most_tokens: int,
        seconds: float,
        cancelled: threading.Event,
    ) -> Completion | NoCompletion:
        """One greedy answer, held to a JSON schema. Cancelling closes the connection, which stops the server too."""
        body = {
            **({"model": self.model} if self.model else {}),
            "messages": list(messages),
            "temperature": 0,
            "max_tokens": most_tokens,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "answer", "strict": True, "schema": schema},
            },
        }
        ends = time.monotonic() + seconds
        reply = asyncio.run(self._until_cancelled(body | _WITHOUT_THINKING, seconds, cancelled))
        if isinstance(reply, NoCompletion) and reply.kind == "refused":  # It may not know those fields.
            reply = asyncio.run(self._until_cancelled(body, max(ends - time.monotonic(), 0), cancelled))
        return reply

    @property
    def endpoint(self) -> str:
        base = self.url.strip().rstrip("/").removesuffix("/chat/completions")
        base = base if "://" in base else f"http://{base}"
        return f"{base}{'' if base.endswith('/v1') else '/v1'}/chat/completions"

    async def _until_cancelled(
        self, body: Mapping[str, object], seconds: float, cancelled: threading.Event
    ) -> Completion | NoCompletion:
        call = asyncio.create_task(self._post(body, seconds))
        while not call.done():
            if cancelled.is_set():
                call.cancel()
                await asyncio.wait([call])
                return NoCompletion("cancelled", "the attempt was cancelled")
            await asyncio.wait([call], timeout=_CANCEL_CHECK)
        return call.result()

    async def _post(self, body: Mapping[str, object], seconds: float) -> Completion | NoCompletion:
        if (target := target_of(self.endpoint)) is None:
            return NoCompletion("failed", "the model server's address is not an http or https address")
        # Titles leave the machine only if the setting names another one, so loopback is never asked through a proxy.
        proxy = None if classify(target.site.host) == "loopback" else proxy_for(target.site, getproxies())
        if proxy and not proxy.startswith(("http://", "https://")):
            return NoCompletion("failed", "the proxy in the environment is not an http or https proxy")
        try:
            async with (
                asyncio.timeout(seconds),
                open_session() as session,
                session.post(target.url, json=body, allow_redirects=False, proxy=proxy) as response,
            ):
                reply = bytearray()
                async for chunk in response.content.iter_any():
                    reply += chunk
                    if len(reply) > _LARGEST_REPLY:
                        return NoCompletion("failed", "the model server's reply is too large")
                return _read(response.status, bytes(reply))
        except TimeoutError:
            return NoCompletion(
                "timed_out", "the model server didn't answer in time. If it is loading the model, try again"
            )
        except (aiohttp.ClientError, OSError, ValueError) as error:
            return NoCompletion("failed", f"the model server can't be reached ({type(error).__name__})")


def _read(status: int, reply: bytes) -> Completion | NoCompletion:
    if status != 200:
        text = reply.decode(errors="replace").lower()
        if status in (400, 413) and any(sign in text for sign in _OVERFLOW_SIGNS):
            return NoCompletion("overflow", "the prompt is longer than the model's context")
        words = re.search(r'"(?:message|error)": ?"((?:[^"\\]|\\.){1,200})', reply.decode(errors="replace"))
        said = one_line(printable(words[1].replace('\\"', '"'))) if words else ""
        return NoCompletion(
            "refused" if status == 400 else "failed", f"the model server answered with status {status}", said
        )
    try:
        choice: Any = json.loads(reply)["choices"][0]
        content, ending = choice["message"].get("content"), choice.get("finish_reason")
        thought = choice["message"].get("reasoning") or choice["message"].get("reasoning_content")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        content = ending = thought = None
    if thought and not content:
        return NoCompletion(
            "failed", "the model spent its whole answer on thinking. Choose one that can be told not to"
        )
    if ending == "length":
        return NoCompletion("failed", "the model's answer was cut off")
    return Completion(content) if isinstance(content, str) else NoCompletion("failed", "the reply holds no answer")
