"""Jobs, captures and search."""

from typing import Literal, Self

from fastapi import APIRouter
from pydantic import BaseModel, Field

from serialist.library.captures import recording
from serialist.library.reading.search import search as find
from serialist.model import jobs as model
from serialist.model.errors import NotFoundError
from serialist.web.api.shapes import Doubt, Page, Window
from serialist.web.middleware.access import Background, Reader

router = APIRouter()


class Address(BaseModel):
    url: str


class Job(BaseModel):
    job: str
    kind: model.JobKind
    state: model.JobState
    url: str
    work: str | None = Field(description="Null until the work is known.")
    title: str
    done: int
    total: int | None
    new: int
    missing: int
    message: str = Field(description="Why it failed, what it waits for, or the warnings that it ended with.")
    doubts: list[Doubt] = Field(description="Those that it ended with. Each is in `message` too.")

    @classmethod
    def of(cls, job: model.Job) -> Self:
        said = " ".join(filter(None, (job.message, *(doubt.message for doubt in job.doubts))))
        return cls(
            job=job.id,
            kind=job.kind,
            state=job.state,
            url=job.url,
            work=job.work,
            title=job.title,
            done=job.done,
            total=job.total,
            new=job.new,
            missing=job.missing,
            message=said or (job.notice.message if job.notice else ""),
            doubts=Doubt.all_of(job.doubts),
        )


class NewCapture(Address):
    title: str = ""
    note: str | None = None


class Capture(BaseModel):
    url: str
    title: str
    work: str | None
    work_title: str | None
    chapter: str | None = Field(description="The chapter's name, as the site's rules read it.")
    rank: int | None


class Hit(BaseModel):
    kind: Literal["chapter", "note"]
    work: str | None
    work_title: str
    chapter: str
    title: str
    url: str
    snippet: str


@router.post("/works", status_code=202, tags=["jobs"])
def add_work(context: Reader, jobs: Background, body: Address) -> Job:
    """Follows the work at any chapter's address, and fetches it in the background."""
    return Job.of(jobs.add(context, body.url))


@router.post("/works/{work}/check", status_code=202, tags=["jobs"])
def check_work(context: Reader, jobs: Background, work: str) -> Job:
    return Job.of(jobs.check(context, work))


@router.get("/jobs", tags=["jobs"])
def list_jobs(context: Reader, jobs: Background, window: Window) -> Page[Job]:
    """Lists the jobs that are active or ended lately, newest first."""
    return window.page([Job.of(job) for job in jobs.recent(context)[window.span]])


@router.get("/jobs/{job}", tags=["jobs"])
def get_job(context: Reader, jobs: Background, job: str) -> Job:
    if found := next((each for each in jobs.recent(context) if each.id == job), None):
        return Job.of(found)
    raise NotFoundError("There is no such job. It may have ended a while ago.")


@router.post("/jobs/{job}/cancel", status_code=204, tags=["jobs"])
def cancel_job(context: Reader, jobs: Background, job: str) -> None:
    """Stops the job. What it has fetched is kept."""
    jobs.cancel(context, job)


@router.get("/captures", tags=["captures"])
def list_captures(context: Reader, window: Window, host: str = "") -> Page[Capture]:
    listed = recording.captures(context, host or None)[window.span]
    return window.page([Capture.model_validate(page, from_attributes=True) for page in listed])


@router.post("/captures", status_code=201, tags=["captures"])
def add_capture(context: Reader, body: NewCapture) -> Capture:
    """Records that a page was read now."""
    return Capture.model_validate(
        recording.capture(context, body.url, body.title, note=body.note), from_attributes=True
    )


@router.get("/search", tags=["search"])
def search(context: Reader, q: str, window: Window) -> Page[Hit]:
    """Searches chapters and notes."""
    return window.page(
        [
            Hit(
                kind=hit.kind,
                work=hit.work,
                work_title=hit.work_title,
                chapter=hit.chapter,
                title=hit.title,
                url=hit.url,
                snippet=hit.snippet.before + hit.snippet.match + hit.snippet.after,
            )
            for hit in find(context, q, limit=window.limit + 1, offset=window.offset)
        ]
    )
