"""The words of notes, small print and adverts."""

from serialist.model.patterns import lazy_pattern
from serialist.pages.words.patterns import pattern, phrases

AUTHOR_NOTE = pattern(
    r"^\W*(?:(?:author|translator|editor)(?:['’]?s)?['’]? (?:notes?|thoughts|comments?)|a note from|a/n\b|(?:chapter "
    r"|end )?notes:)",
    r"^\W*(?:作者有[话話]要?[说說]|作者的[话話]|前書き|後書き|まえがき|あとがき|작가의 말|примечани[ея] автора"
    r"|от автора)",
    r"^\W*(?:lời tác giả|catatan penulis|notas? d(?:el|o|e la|a) autora?|notes? de l['’]auteur"
    r"|anmerkung(?:en)? de[sr] autor)",
)
DATELINE = lazy_pattern(
    r"(?=.*\d{4}[-/年]\d)(?=.*(?:作者|字[数數]|更新[时時][间間]|[Aa]uthor|[Ww]ords|[Vv]iews)\s*[:：])"
)
# A line that a template prints around the story.
_SMALL_PRINT_OPENINGS = pattern(
    r"^\W*(?:©|copyright\b|\(c\) ?\d{4})|^(?:you are here|posted (?:on|in|by)|filed under|tags?:|tagged\b)",
    r"^(?:this entry was posted|share this|like this:|like loading|loading\W*$|powered by|last (?:updated|modified)\b)",
    r"^\W*(?:advertisements?|sponsored(?: content)?|ads?|广告|廣告|スポンサーリンク|реклама|quảng cáo|iklan"
    r"|publicidad|publicité|werbung)\W*$",
    r"^report (?:this )?chapter|^(?:post )?views: *[\d,.]+k?$|^if you find any errors? ?\(",
    r"^(?:discover more from|subscribe to get the latest posts|(?:estimated )?reading time:|pages: *1\b)",
    r"^[\d.]+/5\W+\d+ votes?\W*$",
)
_SMALL_PRINT_PHRASES = phrases(
    "all rights reserved|arrow keys to|keyboard keys to",
    "版权所有|版權所有|本章未完|点击下一页|點擊下一頁|温馨提示|溫馨提示",
)
PLEA = pattern(r"patreon|\bpatron\b|discord|ko-?fi\b|paypal|\bdonate\b|buy (?:me|us) a|support (?:me|us)\b")
COMMENT_WORD = pattern(
    r"comment|coment|kommentar|repl(?:y|ies)|discuss|review|评论|評論|[段吐]评|吐槽",
    r"本章说|コメント|댓글|коммент|bình luận|komentar",
)
_BYLINE = pattern(
    r"(?:word ?count|words|字[数數]|文字数|слов|palabras|mots|wörter) ?[:：] ?[\d,.]+k?\w?",
    r"(?:about |approx\. |~|约|約)?[\d,. ]{1,9}k? ?(?:words|字|文字|слов\w?|palabras|palavras|mots|wörter|kata|từ)",
    r"(?:about |~)?\d{1,3}[ -]?(?:min(?:ute)?s?\.? (?:to )?read(?:ing)?|min\.? de le[ci]tur[ae]|min\.? lesezeit"
    r"|menit baca|phút đọc|мин\.? чтения)",
    r"(?:(?:estimated )?read(?:ing)? time|阅读时[间长]|lesezeit|время чтения) ?[:：]?.{1,20}",
    r"[\d,.]+k? (?:views|comments|likes)",
)
LENGTH = pattern(
    r"\d ?k? ?(?:words\b|min(?:ute)?s?\.? read|字|文字|chữ|слов|palabras|palavras|mots\b|wörter|kata\b)",
    r"(?:word ?count|words|read(?:ing)? time|字[数數]|文字数) ?[:：] ?\d",
)
POSTED = pattern(
    r"^\W*(?:by|por|par|von|oleh) |\b(?:posted|published|updated|publicado|publié|veröffentlicht|опубликовано)\b",
    r"[发發](?:布|佈|表)|更新|投稿|公開|작성일|등록일",
)
SETTINGS = pattern(
    r"\b(?:font|text size|size|theme|dark|night|light|sepia|spacing|width|background|fuente|tema|шрифт|cỡ chữ)\b",
    r"\ba ?[-+−]|字[体體号號]|背景|[关關开開][灯燈]|[护護]眼|夜[间間]|文字サイズ|글자",
)
"""The words of a bar by which a reader changes how the page looks."""
_BYLINE_PIECE = lazy_pattern(r"[^|·•/—–]+")
ADVERT_LABELS = phrases("advertisement|advertisements|sponsored content|report this ad|story continues below")

_GOES_ON = (
    r"(?:(?:this |the )?(?:chapter|story) (?:is )?)?(?:to be )?cont(?:inue[sd]|['’]?d|\.)"
    r"(?: reading)?(?: (?:on|from|in) (?:the )?(?:(?:next|previous|last|following) (?:page|part)|page \d+)"
    r"| overleaf| below)?"
    r"|(?:please )?(?:click|turn|go|tap)(?: to| on)? (?:the )?next page.{0,30}"
    r"|(?:page|seite|p[áa]gina|страница|trang|halaman) \d+(?: ?(?:of|von|de|sur|из|dari|/) ?\d+)?"
    r"|第?\s*\d+ ?/ ?\d+\s*[页頁]?|第\s*\d+\s*[页頁]"
    r"|.{0,12}(?:本章未完|本章[节節]未完|未完待[续續]|[点點][击擊]下一[页頁]).{0,30}|[接续續承]上一?[页頁]|[转轉接]下一?[页頁]"
    r"|(?:[次前]の?ページ(?:へ|に|から|より)の?)?(?:続く|つづく|続き)|(?:다음 ?(?:페이지|쪽)(?:에서|에|로) )?계속"
    r"|продолжение(?: следует| на следующей странице)?|fortsetzung(?: folgt| (?:auf|von) .{0,20}seite.{0,4})?"
    r"|(?:[àa] suivre|suite(?: (?:[àa]|de) la)?(?: page \w+)?)|continua(?:ción|ção|rá)?"
    r"|contin[úu]a (?:en la|na) (?:p[áa]gina \w+|\w+ p[áa]gina)|bersambung(?: ke halaman \w+)?|còn tiếp|tiếp theo"
)
PAGE_TURN = lazy_pattern(rf"(?![\"“「«])\W*(?:{_GOES_ON})\W*")
"""A whole line, in lower case, that says only that the chapter goes on from or to another page."""
PAGE_TURN_SUFFIX = lazy_pattern(rf"(?i)[(（\[,–—-] ?(?:{_GOES_ON}|[续續続])[)）\]]?$")


def is_small_print(line: str) -> bool:
    return bool(_SMALL_PRINT_OPENINGS.match(line)) or any(map(line.__contains__, _SMALL_PRINT_PHRASES))


def is_byline(line: str) -> bool:
    """A line, in lower case, that gives the chapter's length or its readers, perhaps beside a name or a date."""
    return any(map(str.isdecimal, line)) and any(
        _BYLINE.fullmatch(piece.strip(" ()")) for piece in _BYLINE_PIECE.findall(line)
    )
