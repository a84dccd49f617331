"""Small invented sites for the tests of rules."""

from serialist.core.rules.forms import Rules, Seen
from serialist.core.rules.projection import in_order, project
from serialist.core.rules.suggesting import suggest_builtin
from serialist.library.captures.recording import add_captures, captures
from serialist.library.captures.rules import suggestions
from serialist.model.captures import NewCapture
from serialist.model.urls import page_key

HOST = "tales.example"


def page(title, path, host=HOST):
    url = f"https://{host}{path}"
    return Seen(page_key(url), url, title)


def pages_of(rows, host=HOST):
    return tuple(page(title, path, host) for title, path in rows)


NOVELS = [
    ("Chapter 10: Debts - Salt Road | Tales", "/series/salt-road/chapter-10"),
    ("Chapter 2: Ash - Salt Road | Tales", "/series/salt-road/chapter-2"),
    ("Prologue - Salt Road | Tales", "/series/salt-road/prologue"),
    ("Chapter 1: Fog - Night Ferry | Tales", "/series/night-ferry/chapter-1"),
    ("Chapter 4: Low Tide - Night Ferry | Tales", "/series/night-ferry/chapter-4"),
]
FURNITURE = [("Tales", "/"), ("Search | Tales", "/search?q=salt"), ("Mira | Tales", "/profile/12")]
CONTENTS = [("Salt Road | Tales", "/series/salt-road")]
# No number and no telling route, so the built-in proposer has nothing to go on.
OPAQUE = [
    ("Night Ferry ~ Low Tide", "/x/kq7/low-tide"),
    ("Salt Road ~ Ash", "/x/zp2/ash"),
]


def shelves(rules, pages, host=HOST):
    """Each work's name, with its pages' titles in reading order."""
    groups = project(rules, pages, host).groups
    return {group.name: [each.page.title for part in in_order(group.readings) for each in part] for group in groups}


def suggested(rows, host=HOST):
    suggestion = suggest_builtin(host, pages_of(rows, host), Rules())
    return suggestion and suggestion.over(Rules())


def add(context, rows, host=HOST, start=1000):
    """Captures the rows, the first one last."""
    return add_captures(
        context, [NewCapture(f"https://{host}{path}", title, start - n) for n, (title, path) in enumerate(rows)]
    )


def accept_all(context):
    suggestions.accept(context, list(suggestions.suggest_all(context)))


def library_of(context):
    """Each work's title, with its captured pages' paths in reading order."""
    found = {}
    for each in captures(context):
        found.setdefault(each.work_title, []).append(each.url.rpartition("/")[2])
    return found
