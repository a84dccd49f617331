"""The site that every contender downloads: `/work-W/` lists N chapters of about 62 KB, with 400 tag cards."""

import asyncio
import zlib
from functools import lru_cache
from io import BytesIO
from random import Random

from aiohttp import web
from PIL import Image

from tests.support.site import prose

PAGE_BYTES = 62_000
RANDOM = Random(1)
PARAGRAPHS = [prose.paragraph(RANDOM, "en", f"mark{number}") for number in range(4000)]
MENU = "".join(f'<li class="menu-item"><a href="/genre/{number}/">Genre {number}</a></li>' for number in range(60))
CARDS = "".join(
    f'<li class="tag-card"><a href="/tag/{n}/">Tag {n}</a> <span class="count">{n * 7}</span></li>' for n in range(400)
)
LENGTHS = {}


def frame(title, main, size=0):
    start = f"""<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title} | Story Shelf</title>
        <meta name="author" content="Anonymous"><link rel="stylesheet" href="/site.css">"""
    end = f"""</head><body><header><a href="/">Story Shelf</a><nav><ul class="menu">{MENU}</ul></nav></header>
        <main>{main}</main><footer><p>Story Shelf is kept by its readers.</p></footer></body></html>"""
    settings = "".join(f'"option{number}":{zlib.crc32(bytes(number % 251))},' for number in range(max(size // 20, 0)))
    return f"{start}<script>var settings={{{settings[: max(size - len(start) - len(end), 0)]}}}</script>{end}"


@lru_cache(maxsize=6000)
def chapter(work, number, is_last):
    random, story = Random(f"{work} {number}"), []
    while sum(map(len, story)) < 18_000:
        story.append(f"<p>{random.choice(PARAGRAPHS)}</p>")
    if work.endswith("pictured"):
        story += [f'<p><img src="/picture-{number}{n}.jpg" width="1600" height="1200"></p>' for n in range(10)]
    comments = "".join(
        f'<div class="comment"><a href="/user/{n}">Reader {n}</a><p>{random.choice(PARAGRAPHS)[:200]}</p></div>'
        for n in range(10)
    )
    links = f'<a rel="prev" href="chapter-{number - 1}">Previous chapter</a> ' * (number > 1)
    links += f'<a href="/work-{work}/">Contents</a>'
    links += f' <a rel="next" href="chapter-{number + 1}">Next chapter</a>' * (not is_last)
    main = f"""<article><h1>Chapter {number}</h1><div class="chapter-text">{"".join(story)}</div></article>
        <nav class="chapter-nav">{links}</nav><section id="comments">{comments}</section>
        <aside class="sidebar"><h2>Tags</h2><ul class="tags">{CARDS}</ul></aside>"""
    return frame(f"Chapter {number} - Serial {work}", main, PAGE_BYTES).encode()


@lru_cache(maxsize=2000)
def contents(work, length):
    items = "".join(f'<li><a href="chapter-{n}">Chapter {n}</a></li>' for n in range(1, length + 1))
    return frame(f"Serial {work}", f'<h1>Serial {work}</h1><h2>Contents</h2><ol class="chapters">{items}</ol>').encode()


async def serve(request):
    work, number = request.match_info["work"], int(request.match_info.get("number", 0))
    if "grow" in request.query:
        LENGTHS[work] = int(request.query["grow"])
    length = LENGTHS.get(work, int(work.partition("x")[0]))
    if number > length:
        raise web.HTTPNotFound
    body = chapter(work, number, number == length) if number else contents(work, length)
    etag = f'"{zlib.crc32(body)}"'
    if request.headers.get("If-None-Match") == etag:
        return web.Response(status=304)
    return web.Response(body=body, content_type="text/html", charset="utf-8", headers={"ETag": etag})


@lru_cache(maxsize=1)
def photograph():
    file = BytesIO()
    Image.frombytes("RGB", (1600, 1200), Random(1).randbytes(1600 * 1200 * 3)).save(file, "JPEG", quality=91)
    return file.getvalue()


async def serve_picture(request):
    """About 1.8 MB. What follows the picture's end makes each a different file."""
    return web.Response(body=photograph() + request.path.encode(), content_type="image/jpeg")


async def main():
    app = web.Application()
    app.add_routes([web.get("/work-{work}/", serve), web.get("/work-{work}/chapter-{number}", serve)])
    app.add_routes([web.get("/picture-{number}.jpg", serve_picture)])
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    print(runner.addresses[0][1], flush=True)
    await asyncio.sleep(4 * 3600)


if __name__ == "__main__":
    asyncio.run(main())
