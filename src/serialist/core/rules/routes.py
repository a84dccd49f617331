"""Words that addresses use for their routes, on any site."""

import re

from serialist.model.text import word_set

WORK_ROUTES = word_set(
    "series serie serial serials novel novels fiction fictions fic fanfic fanfics story stories work works book "
    "books ebook ebooks manga manhwa manhua comic comics webtoon webtoons title titles column columns rensai manual "
    "manuals guide guides course courses tutorial tutorials threads thread project projects readfic truyen xiaoshuo "
    "shu txt s n b w ln wn light-novel web-novel"
)
CHAPTER_ROUTES = word_set(
    "chapter chapters chap ch c episode episodes ep e viewer view part parts page pages p strip strips capitulo "
    "chapitre kapitel"
)
PLAIN_ROUTES = word_set("show read reader reading html htm content contents doc docs archive archives web online")
# Routes of sites whose pages are many and numbered, and still no serial.
OTHER_ROUTES = word_set(
    "issues pull pulls commit commits blob tree questions question wiki watch product products item items dp itm "
    "status comments mail inbox maps video videos jobs job recipe recipes listing listings order orders browse "
    "ticket tickets releases package packages track album playlist shop store"
)
WORK_NAME = re.compile(
    r"(?:story|novel|book|series|serial|title|work|comic|manga|fic|fiction|thread|article|content|toon|ncode|[snbat])"
    r"[_-]?(?:id|no|num|code|slug)?",
    re.IGNORECASE,
)
CHAPTER_NAME = re.compile(
    r"(?:chapter|chap|ch|c|episode|ep|part|strip|seq|no|num|volume|date)[_-]?(?:id|no|num|number)?", re.IGNORECASE
)
PAGE_NAME = re.compile(r"p|page|pg|id|comic|n|pid|post", re.IGNORECASE)
LANGUAGE = re.compile(r"(?:en|ja|jp|zh|cn|tw|ko|kr|fr|de|es|pt|ru|it|id|th|vi|pl)(?:[-_][a-z]{2,4})?", re.IGNORECASE)
_FILE_END = re.compile(r"\.(?:[sx]?html?|php|aspx?|jsp|cgi|md|txt)$", re.IGNORECASE)


def stem(component: str) -> str:
    return _FILE_END.sub("", component) if "." in component else component


def is_route(component: str) -> bool:
    word = component.lower()
    return word in WORK_ROUTES or word in CHAPTER_ROUTES or word in PLAIN_ROUTES
