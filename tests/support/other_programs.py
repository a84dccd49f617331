"""What Calibre does to an EPUB, as seen with version 6: it rewrites the ZIP, and drops its comment."""

import re
import zipfile
from pathlib import Path

PACKAGE = "EPUB/package.opf"
BOOKMARKS = "META-INF/calibre_bookmarks.txt"
METADATA = """
    <dc:identifier>calibre:7</dc:identifier>
    <dc:subject>sea &amp; salt</dc:subject>
    <meta refines="#id" property="file-as">Sorted, The</meta>
    <meta property="calibre:rating">4</meta>
    <meta property="belongs-to-collection" id="id-2">Tides</meta>
    <meta refines="#id-2" property="group-position">2</meta>
"""


def entries(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewrite(path, changes):
    """Each change is an entry's new bytes, None to drop it, or a function of its text."""
    files = entries(path)
    for name, change in changes.items():
        files[name] = change(files[name].decode()).encode() if callable(change) else change
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            if data is not None:
                archive.writestr(name, data, zipfile.ZIP_STORED if name == "mimetype" else None)


def edit_metadata(path, title=None):
    def edited(text):
        text = text.replace('version="3.0"', 'version="3.0" prefix="calibre: https://calibre-ebook.com"')
        text = re.sub(r"<dc:title>(.*?)<", lambda found: f'<dc:title id="id">{title or found[1]}<', text)
        return text.replace("</metadata>", f"{METADATA}</metadata>")

    rewrite(path, {PACKAGE: edited})


def add_bookmarks(path):
    rewrite(path, {BOOKMARKS: b"encoding=json+base64:\nW10="})


def names(folder="."):
    return sorted(path.name for path in Path(folder).iterdir() if path.is_file())
