"""What the names that authors give to elements (class, id, role) say about them."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

from serialist.model.patterns import lazy_pattern

BLOCK_TAGS = frozenset(
    [
        "address",
        "article",
        "aside",
        "blockquote",
        "body",
        "caption",
        "center",
        "dd",
        "details",
        "dialog",
        "dir",
        "div",
        "dl",
        "dt",
        "fieldset",
        "figcaption",
        "figure",
        "footer",
        "form",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "header",
        "hgroup",
        "hr",
        "legend",
        "li",
        "main",
        "menu",
        "nav",
        "ol",
        "p",
        "pre",
        "section",
        "summary",
        "table",
        "tbody",
        "td",
        "tfoot",
        "th",
        "thead",
        "tr",
        "ul",
    ]
)
HEADING_TAGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
UNREAD_TAGS = frozenset(
    [
        "audio",
        "button",
        "canvas",
        "datalist",
        "dialog",
        "embed",
        "head",
        "iframe",
        "input",
        "link",
        "map",
        "meta",
        "noembed",
        "noframes",
        "object",
        "option",
        "select",
        "svg",
        "textarea",
        "title",
        "video",
    ]
)


# Bits in plain numbers, since arithmetic on enum flags is too slow for a test on every element.
STORY, MAIN, COMMENTS, FURNITURE, NAVIGATION, NOTE, SPOILER, UNSEEN, TITLE, COMIC, REPLY, TEASER = (
    1 << bit for bit in range(12)
)
CLUTTER = COMMENTS | FURNITURE | NAVIGATION
APART = CLUTTER | NOTE | REPLY | TEASER
"""All that is not the story's own prose."""

_WORDS = {
    STORY: (
        r"(?:entry|post|chapter|chap|chp|chr|cha|article|story|novel|read|reader|reading|text|book|episode|fic|nr"
        r"|honbun)"
        r" ?(?:content|contents|body|text|txt|raw|inner|honbun)|content (?:chapter|text|txt|body)|honbun|prose|booktxt"
    ),
    MAIN: r"content|contents|main|article|text|txt|story|chapter|entry|reader|body",
    COMMENTS: (
        r"comment(?!able)\w*|coment\w+|kommentar\w*|disqus|respond|responses|repl(?:y|ies)|reviews?|discussion"
        r"|feedback|pinglun"
    ),
    FURNITURE: (
        r"side ?bar\w*|\w*sidebar|(?<!\w )widgets?(?= ,|$| area)|foot|\w*footer|masthead|banner|share\w*|sharing"
        r"|social\w*|\w*related\w*|recommend\w*"
        r"|recs|similar|popular|trending|ads?|adv|advert\w*|adsby\w+|adsense|adbox|adblock|sponsor\w*|promo\w*"
        r"|newsletter"
        r"|subscribe"
        r"|subscription|donat\w+|patreon|cookies?|consent|modal|popup|dialog|toolbar|tools|settings|rating|likes"
        r"|votes?|tags"
        r"|meta|metadata|postmeta\w*|byline|bio|author (?:box|info|card|profile)|about author|copyright|login"
        r"|search(?! noresults)"
        r"|signature"
        r"|complementary|contentinfo|headerlink|permalink|edit ?section|report|toast|tuijian|disclaimer|reactions?"
    ),
    NAVIGATION: (
        r"\w*nav|nav(?:i|bar|links?|igation|header|footer|box)|menu|menubar|\w*crumbs?|pager|pagination|paging|jump"
    ),
    NOTE: (
        r"(?:authors?|translators?|editors?|tl|chapter|end|pre|post) ?(?:s )?(?:notes?|comment|say|words?|thoughts?"
        r"|message)"
        r"|a ?n note|notes module|afterword|foreword|preface|maegaki|atogaki"
    ),
    SPOILER: r"\w*spoil\w*|collaps\w+|accordion|toggle\w*|expand\w*|reveal|fold\w*|tab ?(?:pane|panel)",
    UNSEEN: r"sr only|screen ?reader\w*|visually ?hidden|show for sr|landmark|assistive",
    TITLE: r"\w*title|\w*heading|headline|(?:chapter|chap|episode) ?name|tit",
    COMIC: r"\w*comic\w*|strips?|manga|manhua|manhwa|\w*toon|panels",
}
_PATTERNS = [(hint, lazy_pattern(rf"\b(?:{words})\b")) for hint, words in _WORDS.items()]
# Such a class describes a state of the page or files the post: it doesn't say what the element is.
_STATE = lazy_pattern(
    r"(?:has|no|not|with|without|is|tag|category|author|format|status|type|series|genre)[-_](?!s?[-_]?note|box|bio"
    r"|info|card|say|comment|word|thought|message|profile)|.*[:\[]|.*[-_](?:open|closed|enabled)$"
)
# Such a name says where a paragraph stands, and not that it is a part of what it stands by.
_PLACED = lazy_pattern(r"(?:above|below|before|after)[-_][a-zA-Z]+$")
_WORD_BREAK = lazy_pattern(r"(?<=[a-z])(?=[A-Z])|[\W_\d]+")
_TAG_HINTS = {
    "nav": NAVIGATION,
    "aside": FURNITURE,
    "footer": FURNITURE,
    "main": MAIN,
    "article": MAIN,
}


def words_of(names: str) -> str:
    """`chapterText js-main` as `chapter text js main`."""
    return _WORD_BREAK.sub(" ", names).lower().strip()


def names_of(node: LexborNode) -> str:
    attributes = node.attributes
    return f"{attributes.get('class') or ''} {attributes.get('id') or ''}"


def hints_of(tag: str, attributes: dict[str, str | None]) -> int:
    if not attributes:
        return _TAG_HINTS.get(tag, 0)
    if tag == "div" and attributes.get("itemprop") == "author":
        return FURNITURE
    name = attributes.get("id") or ""
    # A section's id is made from its heading, so "comments" there is a topic.
    if tag in HEADING_TAGS or name.count("-") > 2 or (tag != "div" and _is_topic(tag, name, attributes)):
        name = ""
    classes = attributes.get("class") or ""
    if classes.startswith(("sect", "subsect", "subsubsect", "refsect", "appendix")) and " " not in classes:
        name = ""
    if tag == "p" and _PLACED.match(f"{name} {classes}".strip()):
        return 0
    return _hints(tag, f"{classes} {name} {attributes.get('role') or ''} {attributes.get('itemprop') or ''}")


def _is_topic(tag: str, name: str, attributes: dict[str, str | None]) -> bool:
    return tag in ("a", "span", "dt") or (tag == "section" and len(attributes) == 1 and name != "comments")


@lru_cache(maxsize=8192)
def _hints(tag: str, names: str) -> int:
    words = " , ".join(words_of(name) for name in names[:400].split() if not _STATE.match(name))
    found = _TAG_HINTS.get(tag, 0)
    for hint, pattern in _PATTERNS:
        if pattern.search(words):
            found |= hint
    if "notes , module" in words or (tag == "aside" and re.search(r"note", words)):
        found |= NOTE
    if found & NOTE or "footnote" in words:
        return found & ~(CLUTTER | STORY) & ~(NOTE if "footnote" in words else 0)
    classes = words.split(" , ")
    # A class that says "this is the story" outweighs one that says what goes with it.
    if any(re.fullmatch(_WORDS[STORY], name) for name in classes) and "comment" not in classes:
        return found & ~CLUTTER
    if tag == "main":
        return found & ~CLUTTER
    if "main" in classes and "sidebar" not in classes:
        found &= ~FURNITURE
    if found & COMMENTS:
        return found & ~STORY
    return (
        found & ~CLUTTER if found & STORY and not re.search(r"foot|nav|share|meta|related|\bads?\b", words) else found
    )
