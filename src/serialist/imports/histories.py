"""Tells a browser's exported history from a list that the reader made, by the names that its fields go by."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from serialist.imports.fields import bare_name, ignored_among, locate_fields
from serialist.imports.records import Record, RecordFile, Skipped, UnreadableFileError

_OF_A_BROWSER = re.compile(
    r"\w*(?:visit|typed)(?:count|type|id|duration|source)|\w*visit(?:time|date)\w*|lastvisit|(?:from|referring)visit\w*"
    r"|(?:page)?transition\w*|timeusec|navigatedtourl|titleurl|virtualurl|visitedfrom|frecency|typedurl"
    r"|(?:web)?browser(?:name|profile)?|(?:browser|browsing|web|chrome|firefox|safari|edge)?history(?:items|file)?"
)
_OF_A_KEY_RING = re.compile(r"(?:login)?password|otpauth")
_READERS_OWN = {"url", "title", "time", "note", "rating"}
_SEARCH = re.compile(r"https?://[^/]+/(?:search|results)?\?(?:.*&)?(?:q|search_query)=|https?://(?:web)?mail\.")
_ENOUGH_SEARCHES = 3
_ROWS_WEIGHED = 2000


def record_file(kind: str, names: Iterable[str], records: Callable[[], Iterator[Record]]) -> RecordFile:
    """`names` are those of its columns or keys. Where they don't tell, a history shows by its searches and mail."""
    names = sorted(names)
    bare = set(map(bare_name, names))
    if any(map(_OF_A_KEY_RING.fullmatch, bare)):
        raise UnreadableFileError("it holds saved passwords, and is no list of reading")
    is_history = any(map(_OF_A_BROWSER.fullmatch, bare))
    if not is_history and not (bare and bare <= _READERS_OWN):
        urls = {record.url for record in islice(records(), _ROWS_WEIGHED) if not isinstance(record, Skipped)}
        is_history = sum(_SEARCH.match(url) is not None for url in urls) >= _ENOUGH_SEARCHES
    if is_history:
        return RecordFile(f"{kind} history", records, is_history)
    return RecordFile(kind, records, ignored=ignored_among(names) if "url" in locate_fields(names) else ())
