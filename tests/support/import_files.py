"""Files as other programs write them."""

import sqlite3
import zipfile

from serialist.imports.formats import open_file
from serialist.imports.records import PartlyRead, Skipped
from tests.support.site import picture


def read(folder, content, **options):
    """The records and the skipped rows of a file whose name says nothing."""
    path = folder / "file.dat"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with open_file(path, **options) as file:
        records = list(file.records())
    losses = (record.lost if isinstance(record, PartlyRead) else record for record in records)
    skipped = {record.where: record.reason for record in losses if isinstance(record, Skipped)}
    return [record for record in records if not isinstance(record, Skipped)], skipped


def firefox_history(path, visits):
    """Returns the open connection, which holds the lock and the unmerged log as a running Firefox does."""
    database = sqlite3.connect(path)
    database.executescript("""
        PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0;
        CREATE TABLE moz_places (id INTEGER PRIMARY KEY, url LONGVARCHAR UNIQUE, title LONGVARCHAR,
            visit_count INTEGER DEFAULT 0, hidden INTEGER DEFAULT 0 NOT NULL, last_visit_date INTEGER);
        CREATE TABLE moz_historyvisits (id INTEGER PRIMARY KEY, from_visit INTEGER, place_id INTEGER,
            visit_date INTEGER, visit_type INTEGER);
        CREATE TABLE moz_bookmarks (id INTEGER PRIMARY KEY, type INTEGER, fk INTEGER, title TEXT, dateAdded INTEGER);
    """)
    for url, title, time in visits:
        database.execute("INSERT OR IGNORE INTO moz_places (url, title) VALUES (?, ?)", (url, title))
        database.execute(
            "INSERT INTO moz_historyvisits SELECT NULL, 0, id, ?, 1 FROM moz_places WHERE url = ?", (time * 10**6, url)
        )
    database.commit()
    return database


def _xhtml(body, head=""):
    return f"""<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml">
        <head><title/>{head}</head><body>{body}</body></html>"""


def other_tools_epub(path, tool, serial):
    """The serial as that downloader lays it out, with a picture at the end of the first chapter."""
    documents, title = {}, serial.title
    if tool == "FanFicFare":
        sources = (
            f'<dc:identifier id="uid">fanficfare-uid:x</dc:identifier><dc:source>{serial.contents_url}</dc:source>'
        )
        documents["title_page.xhtml"] = "Title Page", _xhtml(f"<h3>{serial.title}</h3><b>Series:</b> Salt [4]\n")
    elif tool == "WebToEpub":
        sources = f'<dc:identifier id="uid" opf:scheme="URI">{serial.contents_url}</dc:identifier>'
        documents["0000_Information.xhtml"] = "Information", _xhtml("<h1>Information</h1><p>A synopsis.</p>")
    else:
        title, sources = f"{title} c1-6", '<dc:identifier id="uid">8f0c2c1e</dc:identifier>'
        sources += f'<meta property="belongs-to-collection">{title}</meta>'
        footer = f'<div class="footer"><b>Source:</b> <a href="{serial.contents_url}">here</a></div>'
        documents["intro.xhtml"] = "Intro Page", _xhtml(f'<div id="intro"><h1>{serial.title}</h1>{footer}</div>')
        documents["volume_001.xhtml"] = "Volume 1", _xhtml('<div id="volume"><h1>Volume 1</h1></div>')
    for number, (chapter, url) in enumerate(zip(serial.chapters, serial.urls(), strict=True), 1):
        text = "".join(f"<p>{paragraph}</p>" for paragraph in chapter.paragraphs)
        if number == 1:
            wrapped = '<svg xmlns:xlink="http://www.w3.org/1999/xlink"><image xlink:href="images/map.png"/></svg>'
            text += wrapped if tool == "WebToEpub" else '<img src="images/map.png" alt="map"/>'
        if tool == "FanFicFare":
            head = f'<meta name="chapterurl" content="{url}"/><meta name="chapterorigtitle" content="{chapter.title}"/>'
            page = _xhtml(f'<h3 class="fff_chapter_title">{number}. {chapter.title}</h3>{text}', head)
            documents[f"file{number:04}.xhtml"] = f"{number}. {chapter.title}", page
        elif tool == "WebToEpub":
            sources += f'<dc:source id="id.x{len(documents)}">{url}</dc:source>'
            documents[f"{number:04}_Chapter.xhtml"] = chapter.title, _xhtml(f"<h1>{chapter.title}</h1>{text}")
        else:
            page = f'<div id="chapter"><h4 aria-hidden="true">#{number}</h4><h1>{chapter.title}</h1>{text}</div>'
            documents[f"chapter_{number:05}.xhtml"] = chapter.title, _xhtml(page)
    items = "".join(f'<item id="x{at}" href="{name}"/>' for at, name in enumerate(documents))
    spine = "".join(f'<itemref idref="x{at}"/>' for at in range(len(documents)))
    points = "".join(
        f'<navPoint><navLabel><text>{label}</text></navLabel><content src="{name}"/></navPoint>'
        for name, (label, _) in documents.items()
    )
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("mimetype", "application/epub+zip")
        book.writestr("META-INF/container.xml", '<container><rootfile full-path="OEBPS/content.opf"/></container>')
        book.writestr(
            "OEBPS/content.opf",
            f"""<package xmlns="http://www.idpf.org/2007/opf" xmlns:opf="http://www.idpf.org/2007/opf">
            <metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>{title}</dc:title>{sources}
            <dc:creator>{serial.author}</dc:creator><dc:language>en</dc:language><meta name="cover" content="c"/>
            </metadata><manifest>{items}<item id="c" href="images/cover.png"/>
            <item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/></manifest>
            <spine toc="ncx">{spine}</spine></package>""",
        )
        book.writestr("OEBPS/toc.ncx", f"<ncx><navMap>{points}</navMap></ncx>")
        book.writestr("OEBPS/images/map.png", picture(417))
        book.writestr("OEBPS/images/cover.png", picture(300, 450))
        for name, (_, page) in documents.items():
            book.writestr(f"OEBPS/{name}", page)
    return path
