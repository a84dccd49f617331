"""The words in the names, addresses and descriptions of pictures."""

import re

from serialist.model.patterns import lazy_pattern
from serialist.pages.words.patterns import pattern

FILE = lazy_pattern(r"\.(?:jpe?g|png|gif|webp|avif)(?:\?|\s*$)", re.IGNORECASE)
_ORNAMENT = (
    r"\w*logo\w*|\w*avatars?|\w*icons?|buttons?|btn|badges?|thumbs?|thumbnails?|sprite|emoji|smil\w+|ads?|advert\w*"
    r"|patreon|kofi|ko fi|rss|nav(?:i|[lr]|bar|beg\w*|end|next|prev|first|last)?|arrows?|vote|share|social"
    r"|preload\w*|captcha|spinner|loading|divider|donate"
)
ORNAMENT = lazy_pattern(rf"\b(?:{_ORNAMENT}|prev|previous)\b")
BANNER = lazy_pattern(r"\b(?:banners?|head|header|footer|title|bg|background|cover|poster|hero)\b")
# A strip's own name may have such a word in it, so the word must be most of the file's name.
ORNAMENT_FILE = pattern(
    rf"^(?:\w+ ){{0,2}}(?:{_ORNAMENT}|\w*banner\w*|header|footer|bg|background|twitter|facebook|discord)"
    r"(?: \w+){0,2}$",
    r"^(?:\w+ )?(?:next|prev|previous|back|forward|first|last|latest|random|home|archive|left|right|title)(?: \w+)?$",
)
ORNAMENT_ALT = lazy_pattern(
    r"\b(?:logo|icon|avatar|banner|button|patreon|ko-fi|advertisement|creative commons)\b"
    r"|^\W*(?:first|last|latest|newest|random|home|archive)(?: comic| page)?\W*$"
)
PAGE_ALT = lazy_pattern(r"^(?:comic|strip|panel)\b|\b(?:page|página|pagina|seite|trang|halaman|страница|panel) ?\d")
READER = lazy_pattern(r"reader|reading|viewer|\bpages?\b|chapter|cap[ií]tulo|slide|carousel|swiper")
ART_FOLDER = lazy_pattern(r"/(?:\w*comics?|strips?|pages?|manga|chapters?[\w-]*|\w*toons?|panels|art)/", re.IGNORECASE)
THEME_FOLDER = lazy_pattern(r"/(?:themes?|templates?|skins?|icons?|buttons?|nav|css|plugins|emojis?|avatars?|thumbs?)/")
# The classes by which the usual style sheets show a picture on small screens only.
FOR_PHONES = lazy_pattern(
    r"(?<![\w:-])(?:(?:sm|md|lg|xl):hidden|d-(?:sm|md|lg|xl)-none|visible-xs\S*|(?:pc|desktop)[-_](?:none|hidden|hide)"
    r"|(?:hide|hidden)[-_](?:on[-_])?(?:pc|desktop|lg|large)|(?:[\w-]{1,20}[-_])?(?<!hide-)(?<!hide-on-)(?<!hidden-)(?<!no-)"
    r"(?:mobile|phone|sp)(?:[-_](?:only|img|image|comic|view|version|layout))?)(?![\w-])"
)
VARIANT = lazy_pattern(
    r"[-_.@ ](?:sp|pc|mobile|phone|desktop|print|small|large|sm|lg|[23]x|hd|\d{2,4}x\d{2,4})$", re.IGNORECASE
)
BONUS = lazy_pattern(r"\b(?:bonus|extra|after ?comic|votey|secret|spoiler)\b")
LIST_OF_PAGES = lazy_pattern(r"(?:pages?|images?|imgs?|pics?|slides|panels)\w*\W{1,8}$", re.IGNORECASE)
