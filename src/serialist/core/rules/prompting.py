"""What the model is asked, and how its answer is read."""

import json
from collections.abc import Sequence
from dataclasses import asdict, fields
from urllib.parse import unquote

from serialist.core.rules.forms import Seen
from serialist.core.rules.locating import GivenTexts
from serialist.core.rules.text import tidy
from serialist.model.urls import clean_url

_NAMES = [each.name for each in fields(GivenTexts)]
SCHEMA = {
    "type": "object",
    "properties": {name: {"type": "string"} for name in _NAMES},
    "required": _NAMES,
    "additionalProperties": False,
}
LONGEST_ANSWER = 200
_INSTRUCTIONS = (
    "You get pages of a site that publishes serials. For the last page, copy four texts exactly. From its title: "
    "work (the serial's name) and chapter. From its path: url_work (the part that identifies the serial) and "
    'url_sequence (the part that identifies the chapter). Use "" for a text that is not there.'
)
_EXAMPLES = (
    (
        Seen("", "https://example.org/series/salt-road/part-3", "Part 3: Ash - Salt Road | Example"),
        GivenTexts("Salt Road", "Part 3: Ash", "salt-road", "part-3"),
    ),
    (
        Seen("", "https://example.org/read?id=5512&n=8", "Example: Night Ferry / Low Tide"),
        GivenTexts("Night Ferry", "Low Tide", "5512", "8"),
    ),
)


def messages(corpus: Sequence[Seen]) -> list[dict[str, str]]:
    """The chat messages for the model. `corpus` is newest first, and its first page is the one asked about."""
    turns = [("system", _INSTRUCTIONS)]
    for page, answer in _EXAMPLES:
        turns += [("user", _listing([page])), ("assistant", json.dumps(asdict(answer)))]
    turns.append(("user", _listing(corpus[::-1])))
    return [{"role": role, "content": content} for role, content in turns]


def halved(corpus: Sequence[Seen]) -> Sequence[Seen] | None:
    """The pages without the older half of those that are only context; None if just the one asked about is left."""
    return corpus[: 1 + (len(corpus) - 1) // 2] if len(corpus) > 1 else None


def read_answer(text: str) -> GivenTexts | None:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        return None
    if not isinstance(data, dict) or not all(isinstance(data.get(name), str) for name in _NAMES):
        return None
    return GivenTexts(**{name: data[name] for name in _NAMES})


def _listing(pages: Sequence[Seen]) -> str:
    paths = (unquote(clean_url(page.url).split("/", 3)[3:][0]) if page.url.count("/") > 2 else "" for page in pages)
    return "\n\n".join(f"title: {tidy(page.title)}\npath: /{path}" for page, path in zip(pages, paths, strict=True))
