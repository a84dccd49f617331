"""What a reader sees of background jobs, and does with them."""

from collections.abc import Sequence
from dataclasses import dataclass

from serialist.library.background.jobs import Jobs
from serialist.library.catalogue import age_answers
from serialist.library.context import Context
from serialist.library.network.site_status import list_sites
from serialist.library.reading import shelf
from serialist.library.works import following, trash
from serialist.model.errors import NotFoundError, OverLimitError
from serialist.model.jobs import Job
from serialist.model.urls import host_of
from serialist.model.works import Work
from serialist.store import works

_SHOWN_SECONDS = {"done": 60, "cancelled": 20, "failed": 900}


@dataclass(frozen=True, slots=True)
class Activity:
    downloads: list[Job]
    """The latest of each address, while it runs and for a little after."""
    checks: list[Job]
    """The latest of each work, likewise."""
    held_up: list[Job]
    """The checks that wait for a reason, such as a spent budget."""


def activity(context: Context, jobs: Jobs) -> Activity:
    now, latest = context.now(), {(job.is_add, job.url): job for job in reversed(jobs.recent(context))}

    def is_shown(job: Job) -> bool:
        state = "failed" if job.question else job.state if job.is_add else "done"
        return job.is_active or now - (job.ended or 0) < _SHOWN_SECONDS[state]

    shown = list(filter(is_shown, latest.values()))
    with context.read() as tx:
        downloads = [job for job in shown if job.is_add and (job.work is None or works.by_id(tx, job.work))]
    checks = [job for job in shown if not job.is_add]
    return Activity(downloads, checks, [job for job in checks if job.state == "queued" and job.message])


def job_of(context: Context, jobs: Jobs, work: Work) -> Job | None:
    """The work's running job, or else its last one unless a later check, such as the follower's, got through."""
    own = [job for job in jobs.recent(context) if job.work == work.id]
    job = next((job for job in own if job.is_active), own[0] if own else None)
    return None if job and job.ended and job.ended < (work.checked_at or 0) <= context.now() else job


def cancel(context: Context, jobs: Jobs, job_id: str) -> None:
    """Stops the job, and unfollows a work that it added, or the follower would take the download up again."""
    jobs.cancel(context, job_id)
    job = next((job for job in jobs.recent(context) if job.id == job_id), None)
    if job and job.is_add and job.work and shelf.entry(context, job.work).work.added_at >= job.created:
        following.unfollow(context, [job.work])


def try_now(context: Context, jobs: Jobs, job_id: str) -> None:
    """Wakes a job that waits for its site, or starts again one that gave up."""
    if job := next((job for job in jobs.recent(context) if job.id == job_id), None):
        jobs.try_now(context, job.notice.host if job.notice else host_of(job.url))
        if job.work and not job.is_add:
            jobs.check(context, job.work, job.kind)
        else:
            jobs.add(context, job.url, job.kind)


def take_as_whole_story(context: Context, jobs: Jobs, job_id: str) -> None:
    if job := next((job for job in jobs.recent(context) if job.id == job_id), None):
        jobs.add(context, job.url, "add_page")


def find(context: Context, jobs: Jobs, job_id: str) -> Job:
    """The job that has asked a question."""
    if job := next((job for job in jobs.recent(context) if job.id == job_id and job.question), None):
        return job
    raise NotFoundError("That question has lapsed. Add the address again.")


def confirm_age(context: Context, jobs: Jobs, job_id: str) -> None:
    """Notes for the job's site that the reader is of age, and gets the work again."""
    job = find(context, jobs, job_id)
    hosts = {host_of(job.url), *([shelf.entry(context, job.work).work.host] if job.work else [])}
    for host in hosts:
        age_answers.confirm(context, host)
    jobs.add(context, job.url)


def take_works(context: Context, jobs: Jobs, job_id: str, places: Sequence[int]) -> None:
    """Adds the works that have these places, from 0, in the job's list."""
    question, refusal = find(context, jobs, job_id).question, None
    assert question is not None
    for link in (link for at, link in enumerate(question.works) if at in places):
        try:
            jobs.add(context, link.url)
        except OverLimitError as error:  # It is queued all the same, and so must the others be.
            refusal = error
    if refusal:
        raise refusal


def try_site(context: Context, jobs: Jobs, origin: str) -> str:
    """Wakes what waits for the site, and checks one of its works in case nothing does. Returns its first host."""
    site = next((site for site in list_sites(context) if site.origin == origin), None)
    if site is None:
        raise NotFoundError("There is no such site.")
    for host in site.hosts:
        jobs.try_now(context, host)
    if work := next((entry.work for entry in shelf.shelf(context) if entry.work.host in site.hosts), None):
        jobs.check(context, work.id)
    return site.hosts[0]


def remove(context: Context, jobs: Jobs, found: Sequence[Work]) -> None:
    """Stops the works' jobs, and puts the works in the trash."""
    ids = [work.id for work in found]
    for job in jobs.recent(context):
        if job.is_active and job.work in ids:
            jobs.cancel(context, job.id)
    trash.remove(context, ids)
