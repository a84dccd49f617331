"""Uploading other tools' files."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import regex
from fastapi import APIRouter, File, Form, Request, Response, UploadFile

from serialist.imports.dates import DateOrder
from serialist.library.captures.importing import ImportOptions, follow_listed, import_files
from serialist.model.errors import InputError
from serialist.model.text import counted
from serialist.web.middleware.access import Reader, services_of
from serialist.web.views.parameters import Text
from serialist.web.views.rendering import redirect, render

router = APIRouter()


def _keep(upload: UploadFile, folder: Path) -> Path:
    """Saves an upload in a new folder. The name is the sender's, so only its harmless characters are kept."""
    folder.mkdir()
    path = folder / (regex.sub(r"[^\w .()-]", "_", upload.filename or "")[-60:].strip(". ") or "upload")
    with path.open("wb") as file:
        shutil.copyfileobj(upload.file, file)
    return path


@router.get("/import")
def import_page(request: Request, context: Reader) -> Response:
    return render(request, "import.html", reports=[], hosts="")


@router.post("/import")
def import_uploads(
    request: Request,
    context: Reader,
    files: Annotated[list[UploadFile] | None, File()] = None,
    hosts: Text = "",
    dates: Annotated[DateOrder | None, Form()] = None,
) -> Response:
    with tempfile.TemporaryDirectory(prefix="serialist-") as folder:
        paths = [_keep(each, Path(folder, str(number))) for number, each in enumerate(files or []) if each.filename]
        try:
            if not paths:
                raise InputError("Choose a file first.")
            reports = import_files(context, paths, ImportOptions(hosts=hosts.replace(",", " ").split(), dates=dates))
        except InputError as error:
            return render(request, "import.html", 400, reports=[], hosts=hosts, error=str(error))
    reports = [
        replace(each, unreadable=each.unreadable and each.unreadable.replace(str(each.path), each.path.name))
        for each in reports
    ]
    services_of(request).presence.touch(context, has_news=True)
    status = 400 if all(each.unreadable for each in reports) else 200
    return render(request, "import.html", status, reports=reports, hosts=hosts)


@router.post("/import/follow")
def follow_list(context: Reader, urls: Text = "") -> Response:
    followed = follow_listed(context, [(url, "") for url in urls.split()])
    return redirect("/", f"Following {counted(followed, 'new work')}.")
