"""One attempt by the model proposer: ask, locate, assemble, verify."""

import logging
import threading
import time
from collections.abc import Collection, Sequence

from serialist.core.rules import prompting
from serialist.core.rules.bounds import Bounds
from serialist.core.rules.forms import Rules, Seen, Side
from serialist.core.rules.model_budget import Ending
from serialist.core.rules.non_chapter_urls import is_site_page
from serialist.core.rules.suggesting import suggest_from
from serialist.core.rules.text import is_untitled, tidy
from serialist.core.rules.verification import Suggestion
from serialist.library.context import Context

_log = logging.getLogger(__name__)


def ask_model(
    context: Context,
    site: str,
    pages: Sequence[Seen],
    stored: Rules,
    sides: Collection[Side],
    bounds: Bounds,
    cancelled: threading.Event,
) -> tuple[Ending, Suggestion | str]:
    """Asks the model. Returns how that ended, and a suggestion or why there is none. `pages` are newest first."""
    from serialist.fetch.model_server import Completion, ModelServer  # Heavy: aiohttp.

    server = ModelServer(context.settings.model_url, context.settings.model_name)
    deadline = time.monotonic() + bounds.seconds_an_attempt
    chapters = [page for page in pages if not is_site_page(page.url) and not is_untitled(tidy(page.title))]
    corpus: Sequence[Seen] | None = chapters[: bounds.corpus_size]
    why = ""
    while corpus:
        seconds = max(deadline - time.monotonic(), 0)
        with context.deployment.model_call(context, seconds):
            reply = server.complete(
                prompting.messages(corpus), prompting.SCHEMA, prompting.LONGEST_ANSWER, seconds, cancelled
            )
        if isinstance(reply, Completion):
            _log.debug("The model answered %r for %s (%r)", reply.text, corpus[0].url, corpus[0].title)
            answer = prompting.read_answer(reply.text)
            found = suggest_from(answer, corpus[0], site, pages, stored, sides) if answer else None
            if found is None:
                _log.info("No suggestion: the model's answer %s.", "didn't hold" if answer else "was malformed")
            return "answered", found or "The model's answer doesn't hold for this site's pages."
        _log.info("No answer: %s.", reply.reason)
        why = f"{reply.reason[:1].upper()}{reply.reason[1:]}{f': {reply.said}' if reply.said else ''}."
        if reply.kind in ("timed_out", "cancelled"):
            return ("timed_out" if reply.kind == "timed_out" else "cancelled"), why
        corpus = prompting.halved(corpus) if reply.kind == "overflow" else None
    return "answered", why
