"""Scrapy with selectors written for this site, saving each chapter as a line of JSON. It makes no book."""

import sys

import scrapy
from scrapy.crawler import CrawlerProcess


class Chapters(scrapy.Spider):
    name = "chapters"
    start_urls = sys.argv[1:2]

    def parse(self, response):
        yield from response.follow_all(css="ol.chapters a", callback=self.chapter)

    def chapter(self, response):
        yield {"title": response.css("h1::text").get(), "html": response.css("div.chapter-text").get()}


if __name__ == "__main__":
    settings = {"LOG_LEVEL": "ERROR", "TELNETCONSOLE_ENABLED": False, "FEEDS": {sys.argv[2]: {"format": "jsonlines"}}}
    process = CrawlerProcess(settings)
    process.crawl(Chapters)
    process.start()
