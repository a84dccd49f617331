"""Runs several works' downloads at once, under one fetcher."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cache
from threading import Event
from typing import TypedDict

from serialist.core.discovery.events import DownloadOptions, SearchError
from serialist.library.catalogue import age_answers, overrides
from serialist.library.context import Context
from serialist.library.download.download import Download
from serialist.library.download.locating import DuplicateError
from serialist.library.download.outcome import conclude
from serialist.library.download.page_source import PageSource
from serialist.library.download.runner import Interrupted, Runner, Step, Together
from serialist.library.download.secret_choice import SecretChoice, choose_secrets
from serialist.library.download.work_lock import WorkLock
from serialist.library.network import given_cookies
from serialist.library.network.fetchers import open_fetcher
from serialist.model.errors import NotFoundError
from serialist.model.network.fetching import Fetching, Notice, Request
from serialist.model.urls import host_of
from serialist.model.works import Progress, Work

_WORKS_PER_HOST = 4
_HOSTS = 500
Pipeline = Callable[[Download], Step[None]]


class Options(TypedDict, total=False):
    fetcher: Fetching | None
    max_wait: float | None
    on_progress: Callable[[Progress], None] | None
    on_notice: Callable[[Notice], None] | None
    cancel: Event | None
    background: bool
    screen_is_waiting: bool


def run(
    pipeline: Pipeline,
    context: Context,
    archive: Context,
    wanted: Sequence[tuple[str, Work | None]],
    mode: DownloadOptions,
    options: Options,
    most_pages: int | None = None,
) -> list[Download]:
    """Runs the pipeline for each address, given with its work if that is known. `archive` gets the chapters."""
    if not wanted:
        return []
    secrets = choose_secrets(context, archive, wanted, was_typed=mode.retry_everything)
    downloads = _run(pipeline, context, archive, secrets, mode, options, most_pages)
    for at, (secret, download) in enumerate(zip(secrets, downloads, strict=True)):
        download.result = download.result and secret.settled(archive, download.result)
        if mode.retry_everything and (other := secret.as_another_work(download.result)):
            [again] = run(pipeline, context, archive, [(other, None)], mode, options, most_pages)
            downloads[at] = again if again.result and not again.result.error else download
    return downloads


def _run(
    pipeline: Pipeline,
    context: Context,
    archive: Context,
    wanted: Sequence[SecretChoice],
    mode: DownloadOptions,
    options: Options,
    most_pages: int | None,
) -> list[Download]:
    mode = replace(
        mode,
        background=options.get("background", False),
        is_shared=context.shared,
        most_pages=most_pages or context.settings.max_pages,
    )
    overrides_of = cache(lambda host: overrides.of_host(context, host))
    cookies_for = cache(lambda host: given_cookies.file_for(context, host))
    adult_hosts = age_answers.hosts(context)
    with ExitStack() as stack:
        fetcher = options.get("fetcher") or stack.enter_context(open_fetcher(context, max_wait=options.get("max_wait")))
        downloads, by_host, running = [], defaultdict(list), set[int]()
        for secret in wanted:
            url, work = secret.url, secret.work
            request = Request(
                url,
                typed_url=url,
                background=mode.background,
                screen_is_waiting=options.get("screen_is_waiting", False),
                stored_age=context.now() - work.checked_at if work and work.checked_at else None,
                on_notice=options.get("on_notice"),
                secrets=secret.secrets,
                cookie_file=cookies_for(host_of(url)),
                is_adult=context.settings.adult or host_of(url) in adult_hosts,
            )
            site = PageSource(
                lambda page_url: overrides_of(host_of(page_url)),
                fetcher=fetcher,
                request=request,
                is_shared=context.shared,
                studies_scripts=mode.retry_everything or mode.recheck or work is None or not work.checked_at,
                refusal=secret.refusal,
                on_landing=secret.landed if mode.retry_everything or work is None or not work.checked_at else None,
            )
            wait = options.get("max_wait")
            lock = WorkLock(archive, request, context.settings.max_wait if wait is None else wait)
            stack.callback(lock.release)
            downloads.append(Download(archive, url, work, site, mode, options.get("on_progress"), running, lock))
            by_host[host_of(url)].append(downloads[-1])
        runner = Runner(fetcher, options.get("cancel"))

        def save_signed() -> None:
            for secret, download in zip(wanted, downloads, strict=True):
                secret.save_signed(archive, download.work)

        runner.on_tick += [save_signed, *(download.commit for download in downloads)]
        try:
            runner.run(
                _together(
                    [
                        _together([_to_its_end(pipeline, each) for each in group], _WORKS_PER_HOST)
                        for group in by_host.values()
                    ]
                )
            )
        except Interrupted as stop:
            for download in downloads:
                if not download.is_over:
                    conclude(download, stop)
        except KeyboardInterrupt:
            with suppress(Exception):
                save_signed()
                for download in downloads:
                    download.commit()
            raise
    return downloads


def _to_its_end(pipeline: Pipeline, download: Download) -> Step[None]:
    try:
        try:
            yield from pipeline(download)
        except (SearchError, Interrupted) as problem:
            conclude(download, problem)
        else:
            conclude(download, None)
    except (NotFoundError, DuplicateError):
        # The work was removed meanwhile, or has turned out to be one that another download reports on.
        download.opened = None
    download.end()


def _together(steps: Sequence[Step[None]], width: int = _HOSTS) -> Step[None]:
    yield Together(steps, width)
