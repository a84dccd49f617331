"""A work's book, cover and images as files, made from the archive when they are asked for."""

from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from serialist.library.export.handing_out import GrowingBook, file_name
from serialist.library.reading import pictures
from serialist.model.exports import Format
from serialist.web.middleware.access import Reader

router = APIRouter()
_WHOLE_WITHIN = 0.8
_KEPT_A_DAY = {"Cache-Control": "private, max-age=86400"}
_INERT = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox"}
MEDIA_TYPES: dict[Format, str] = {
    "epub": "application/epub+zip",
    "kepub": "application/kepub+zip",
    "cbz": "application/vnd.comicbook+zip",
    "html": "text/html",
    "md": "text/markdown",
    "txt": "text/plain",
}


class _BookResponse(StreamingResponse):
    """Sends a book as it is written, and lets go of it when the answer ends, however it ends."""

    def __init__(self, book: GrowingBook, headers: dict[str, str], media_type: str) -> None:
        self._book = book
        super().__init__(book.chunks(), headers=headers, media_type=media_type)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._book.close()


@router.api_route("/works/{work}/book.{extension}", methods=["GET", "HEAD"])
def download_book(request: Request, context: Reader, work: str, extension: Format) -> Response:
    """The whole work as one file. An e-reader asks for its name with HEAD, and gives up on a silent server."""
    name = file_name(context, work, extension)
    # KOReader reads only `filename`, and undoes its escapes.
    plain = quote(name, safe=" !#$&'()+,=@[]^`{}~")
    headers = {"Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=utf-8''{quote(name)}"}
    if request.method == "HEAD":
        return StreamingResponse(iter(()), headers=headers, media_type=MEDIA_TYPES[extension])
    book = GrowingBook(context, work, extension)
    if (size := book.size_within(_WHOLE_WITHIN)) is not None:
        headers["Content-Length"] = str(size)
    return _BookResponse(book, headers, MEDIA_TYPES[extension])


@router.get("/works/{work}/cover")
def cover(context: Reader, work: str) -> Response:
    return Response(pictures.thumbnail(context, work), headers=_KEPT_A_DAY, media_type="image/jpeg")


@router.get("/works/{work}/images/{image_id}")
def image(context: Reader, work: str, image_id: str) -> Response:
    data, media_type = pictures.illustration(context, work, image_id)
    return Response(data, headers=_KEPT_A_DAY | _INERT, media_type=media_type)
