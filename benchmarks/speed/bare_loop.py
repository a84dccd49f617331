"""The floor: aiohttp and selectolax with selectors written for this site, and nothing else."""

import asyncio
import json
import sys
from pathlib import Path

import aiohttp
from selectolax.lexbor import LexborHTMLParser


async def main(url, output):
    async with aiohttp.ClientSession() as session:

        async def page(address):
            async with session.get(address) as response:
                return LexborHTMLParser(await response.read())

        async def work(links):
            for link in links:
                tree = await page(url + link.attributes["href"])
                item = {"title": tree.css_first("h1").text(), "html": tree.css_first("div.chapter-text").html}
                print(json.dumps(item), file=output)

        links = iter((await page(url)).css("ol.chapters a"))
        await asyncio.gather(*(work(links) for _ in range(4)))


if __name__ == "__main__":
    with Path(sys.argv[2]).open("w") as file:
        asyncio.run(main(sys.argv[1], file))
