"""`/api/v1/`. Its paths and field names are kept for ever."""

from fastapi import APIRouter
from pydantic import BaseModel

from serialist.model.version import __version__
from serialist.web.api import activity, library, repairs, trash
from serialist.web.api.shapes import Problem
from serialist.web.middleware.access import Reader

router = APIRouter(responses={"4XX": {"model": Problem}, "503": {"model": Problem}})
for module in (library, repairs, trash, activity):
    router.include_router(module.router, prefix="/api/v1")


class Index(BaseModel):
    name: str
    version: str
    openapi: str


@router.get("/api/v1/")
def get_index(context: Reader) -> Index:
    return Index(name="Serialist", version=__version__, openapi="/openapi.json")
