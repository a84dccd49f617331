"""A request from its first attempt to its outcome: retries, redirects, and going back in the queue."""

import asyncio
import random

from serialist.core.frontier.verdicts import Site
from serialist.core.liveness.requests import retry_wait
from serialist.fetch import clock
from serialist.fetch.attempts import Attempts, report_state
from serialist.fetch.jobs import FetchJob
from serialist.fetch.responses import Fault, WireResponse
from serialist.fetch.secrets import addressed
from serialist.fetch.servers import Servers
from serialist.fetch.targets import Target, target_of
from serialist.fetch.wait_limit import WaitLimit
from serialist.model.network.fetching import Failure, FailureKind, Outcome, Response
from serialist.model.patterns import lazy_pattern
from serialist.model.secrets.url_parts import plain_url, without_login
from serialist.model.urls import join_url

MAX_REDIRECTS = 20
_CALLS_FOR_DISPENSABLE = 2
_LONGEST_REST = 60_000
_COUNTS_PAGES = lazy_pattern(r"(?i)link$|content-range$|x-.*(?:total|count|page)")
_FINAL_FAULTS: dict[str, FailureKind] = {
    "certificate": "untrusted_certificate",
    "too_large": "over_limit",
    "unusable": "gave_up",
}


class Retries:
    def __init__(self, attempts: Attempts, servers: Servers, wait_limit: WaitLimit) -> None:
        self._attempts = attempts
        self._servers = servers
        self._wait_limit = wait_limit

    async def fetch(self, job: FetchJob, target: Target) -> Outcome:
        permanent, asked = True, set[str]()
        for hop in range(MAX_REDIRECTS + 1):
            target = addressed(job, target, asked)
            asked.add(target.url)
            answer = await self._insist(job, target)
            if isinstance(answer, Failure):
                return answer
            if (location := answer.location) is None:
                return _outcome_of(answer, job, target, moved_permanently=permanent and hop > 0)
            job.redirects += 1
            following = target_of(join_url(target.url, location) or "")
            if following is None:
                return Failure(
                    "forbidden_address", f"It redirects to {plain_url(location)[:100]}, which is not a web address."
                )
            permanent &= answer.status in (301, 308)
            if answer.status not in (307, 308):
                job.posted = None
            if following.site != target.site:
                job.script_headers = {}
            target = following
        return Failure("over_limit", f"It redirects more than the limit of {MAX_REDIRECTS} times, or in a loop.")

    async def _insist(self, job: FetchJob, target: Target) -> WireResponse | Failure:
        """Makes calls until one is answered, for as long as the longest wait allows."""
        site = target.site
        if job.errand_for is None:
            self._wait_limit.renew(site, at_once=job.request.screen_is_waiting)
            self._servers.asked(site, job)
        while (outcome := await self._call(job, target)) is None:
            job.retries += 1
            job.watch = None
            if job.errand_for is not None or job.posted is not None:
                return Failure("unreachable", job.problem or "")
            if self._servers.outage(site):
                continue  # it waits at the frontier, for a probe to find the server
            rest = min(1000 << min(job.retries, 10), _LONGEST_REST)
            wait_limit = self._wait_limit.left_for(job, site)
            if wait_limit > 0 and not (job.is_dispensable and job.retries >= _CALLS_FOR_DISPENSABLE):
                until = clock.now() + min(rest, wait_limit)
                message = f"{site.authority} failed: {job.problem}. Next try at {clock.time_of_day(until)}."
                job.tell("paused", site, message, until=until)
                await asyncio.sleep(min(rest, wait_limit) / 1000)
            else:
                reason = f"{site.authority} kept failing on this address: {job.problem}."
                return Failure("gave_up", reason, clock.to_wall(clock.now() + _LONGEST_REST))
        if isinstance(outcome, WireResponse) and not job.is_probe and not outcome.is_bot_check:
            self._wait_limit.progressed(site)
        return outcome

    async def _call(self, job: FetchJob, target: Target) -> WireResponse | Failure | None:
        """Up to three attempts inside one deadline. None when they failed, and a later call might not."""
        site, made, was_answered, timed_out = target.site, 0, False, False
        while True:
            # After a silence we go first, or a dead server would be found out only when all its queue had timed out.
            outcome = await self._attempts.make(job, target, first_in_line=timed_out)
            if isinstance(outcome, Failure):
                return outcome
            made += 1
            outcome = _unless_cut(outcome, job)
            if isinstance(outcome, WireResponse) or outcome.answered:
                was_answered = True
                self._servers.answered(site)
            if isinstance(outcome, WireResponse) and (outcome.is_bot_check or not outcome.is_worth_retrying):
                return outcome
            job.problem = outcome.reason
            if isinstance(outcome, Fault) and outcome.kind in _FINAL_FAULTS:
                job.is_hopeless = outcome.kind != "too_large"
                return Failure(_FINAL_FAULTS[outcome.kind], f"Not fetched from {site.authority}: {outcome.reason}.")
            if isinstance(outcome, Fault) and outcome.kind == "absent":
                self._servers.absent(site, job, outcome.reason)
                return None
            timed_out = isinstance(outcome, Fault) and outcome.kind == "timeout"
            assert job.watch is not None
            wait = retry_wait(made, job.watch.time_left(clock.now()), random.random())
            is_last = (
                job.is_probe or job.posted is not None or (timed_out and self._wait_limit.left_for(job, site) <= 0)
            )
            if wait is None or is_last:
                if isinstance(outcome, Fault):
                    self._abandon(job, site, outcome.reason, was_answered=was_answered)
                return None
            if outcome.result == "refusal":
                job.watch.postpone(wait)  # a site that asks us to wait is not slow
            await asyncio.sleep(wait / 1000)
            report_state(job, site)

    def _abandon(self, job: FetchJob, site: Site, cause: str, *, was_answered: bool) -> None:
        job.tell("abandoned", site, f"No answer from {site.authority} this time: {cause}.")
        if not was_answered:
            self._servers.abandoned(site, job, cause)


def _unless_cut(outcome: WireResponse | Fault, job: FetchJob) -> WireResponse | Fault:
    """A page may simply lack its closing tags. It is believed when it comes twice at about the same length."""
    if isinstance(outcome, Fault) or not outcome.may_be_cut or job.errand_for is not None or job.posted is not None:
        return outcome
    earlier, job.doubted_length = job.doubted_length, len(outcome.body)
    if abs(job.doubted_length - earlier) <= earlier // 100:
        return outcome
    return Fault("reset", "its answer was cut short", answered=True)


def _outcome_of(answer: WireResponse, job: FetchJob, target: Target, *, moved_permanently: bool) -> Outcome:
    if answer.is_bot_check and job.errand_for is None:
        return Failure("bot_check", f"{target.site.authority} answered with a bot check. Try again later.")
    if 300 <= answer.status < 400 and answer.status != 304 and job.errand_for is None:
        return Failure("gave_up", f"Not fetched from {target.site.authority}: {answer.reason}, and named no address.")
    return Response(
        without_login(target.url) if job.request.secrets else target.url,
        answer.status,
        answer.body,
        answer.text_header("Content-Type") or "",
        answer.text_header("ETag"),
        answer.text_header("Last-Modified"),
        moved_permanently,
        job.used_cookies,
        tuple(each for each in answer.headers.items() if _COUNTS_PAGES.match(each[0])) if job.script_headers else (),
    )
