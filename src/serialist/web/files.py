"""A work's book, cover and images as files, made from the archive when they are asked for."""

import shutil
import tempfile
from pathlib import Path

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse
from starlette.types import Receive, Scope, Send

from serialist.library.export.export import export_once
from serialist.library.reading import pictures
from serialist.library.reading.koreader import editions
from serialist.model.exports import Format
from serialist.web.middleware.access import Reader

router = APIRouter()
_KEPT_A_DAY = {"Cache-Control": "private, max-age=86400"}
_INERT = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox"}
MEDIA_TYPES: dict[Format, str] = {
    "epub": "application/epub+zip",
    "cbz": "application/vnd.comicbook+zip",
    "html": "text/html",
    "md": "text/markdown",
    "txt": "text/plain",
}


class _PassingFile(FileResponse):
    """Sends a temporary file, and deletes its folder when the answer ends, however it ends."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            shutil.rmtree(Path(self.path).parent, ignore_errors=True)


@router.get("/works/{work}/book.{extension}")
def download_book(context: Reader, work: str, extension: Format) -> Response:
    """The whole work as one file."""
    folder = Path(tempfile.mkdtemp(prefix="serialist-"))
    try:
        path = export_once(context, work, folder, extension)
        if extension == "epub":
            editions.remember(context, work, path)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return _PassingFile(path, media_type=MEDIA_TYPES[extension], filename=path.name)


@router.get("/works/{work}/cover")
def cover(context: Reader, work: str) -> Response:
    return Response(pictures.thumbnail(context, work), headers=_KEPT_A_DAY, media_type="image/jpeg")


@router.get("/works/{work}/images/{image_id}")
def image(context: Reader, work: str, image_id: str) -> Response:
    data, media_type = pictures.illustration(context, work, image_id)
    return Response(data, headers=_KEPT_A_DAY | _INERT, media_type=media_type)
