"""The words of notes, small print and adverts."""

from serialist.pages.words.patterns import Pattern, pattern, phrases

AUTHOR_NOTE = pattern(
    r"^\W*(?:(?:author|translator|editor)(?:['’]?s)?['’]? (?:notes?|thoughts|comments?)|a note from|a/n\b|(?:chapter "
    r"|end )?notes:)",
    r"^\W*(?:作者有[话話]要?[说說]|作者的[话話]|前書き|後書き|まえがき|あとがき|작가의 말|примечани[ея] автора"
    r"|от автора)",
    r"^\W*(?:lời tác giả|catatan penulis|notas? d(?:el|o|e la|a) autora?|notes? de l['’]auteur"
    r"|anmerkung(?:en)? de[sr] autor)",
)
DATELINE = Pattern(r"(?=.*\d{4}[-/年]\d)(?=.*(?:作者|字[数數]|更新[时時][间間]|[Aa]uthor|[Ww]ords|[Vv]iews)\s*[:：])")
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
PROMOTION = pattern(
    r"patreon|discord|ko-fi|paypal|telegram|amazon|https?:|www\."
    r"|\w\.(?:com|net|org|io|co|cc|me|ru|vn|info|xyz|top|example|test)\b",
    r"最新章[节節]|首[发發]|[请請][记記]住|手[机機].{0,4}[阅閱][读讀]|[无無][弹彈]窗|本站|网址|網址|求.{0,2}票"
    r"|無断転載|무단",
)
PLEA = pattern(r"patreon|\bpatron\b|discord|ko-?fi\b|paypal|\bdonate\b|buy (?:me|us) a|support (?:me|us)\b")
PROMOTION_WORDS = pattern(
    r"\b(?:read(?:ing|ers?)?|chapters?|novels?|(?:web)?sites?|visit|support|translat\w+|updates?|free|ads|stolen"
    r"|pirat\w+"
    r"|subscribe|bookmark|vote|donate|latest|official|original|author|report|permission|sponsor\w*|newsletter"
    r"|download|app)\b",
    r"\b(?:buy|shop|sale|discount|offers?|deals?|coupon|join|click|enjoying|exclusive|premium|patrons?|hosted"
    r"|reposted|mirror|online)\b",
    r"小[说說説]|[阅閱][读讀]|更新|收藏|免[费費]|[网網]站|章[节節]|サイト|ブックマーク|評価|応援|소설|사이트|최신|무료",
    r"чита[йт]\w+|сайт\w*|глав[ыу]\b|перевод\w*|подпис\w+|đọc|truyện|miễn phí|ủng hộ|\bbaca\b|situs|gratis|terbaru",
    r"\b(?:lee|leia|lisez|lies|cap[íi]tulos|chapitres|kapitel|sitio|novelas?|visita|gratuit\w*|kostenlos|webseite)\b",
)
# Plain enough to be dropped from a single page.
STOCK_NOTICE = pattern(
    r"[请請][记記]住本[书書站]|本[书書]首[发發]|最新章[节節].{0,12}(?:[请請]|[网網]址|免[费費])"
    r"|本章未完.{0,12}下一[页頁]",
    r"手[机機](?:版|用[户戶]|端).{0,30}[阅閱][读讀]|天才一秒[记記]住|[点點][击擊]下一[页頁][继繼][续續]",
    r"[请請](?:大家)?收藏(?:本站|[:：])|一秒[记記]住.{0,30}(?:[网網]|www|http)|[无無][弹彈]窗|更新速度.{0,4}最快"
    r"|章[节節][错錯][误誤].{0,6}[点點]此|[点點]此[报報][错錯]|^[(（]本章完[)）]$|^[(（]https?://[!-~]+\d\.html[)）]$"
    r"|^(?:加入|插入)[书書][签籤]$",
    r"(?:小[说說]|本文|本[书書]).{0,20}(?:https?://|www\.)",
    r"^(?:Read|Follow|Visit|Search|Find|Updated|New|The source|This (?:chapter|content))\b"
    r"(?=.*\b(?i:novels?|chapters?|content)\b).*\w\.(?i:com|net|org|co|me|io|site)\b",
    r"^(?:This (?:chapter|content) is (?:updated by|taken from)|The source of this content is)$",
    r"^(?:Bạn đang (?:đọc|xem) truyện|Truyện được (?:đăng|copy)|Nguồn(?: truyện)?:).{0,50}\w\.[a-zA-Z]{2}",
)
STOCK_OPENINGS = ("Read ", "Follow ", "Visit ", "Search ", "Find ", "Updated ", "New ", "The source ", "This c", "(")
"""How those in plain ASCII begin."""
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
PAGE_TURN = Pattern(rf"(?![\"“「«])\W*(?:{_GOES_ON})\W*")
"""A whole line, in lower case, that says only that the chapter goes on from or to another page."""
PAGE_TURN_SUFFIX = Pattern(rf"(?i)[(（\[,–—-] ?(?:{_GOES_ON}|[续續続])[)）\]]?$")


def is_small_print(line: str) -> bool:
    return bool(_SMALL_PRINT_OPENINGS.match(line)) or any(map(line.__contains__, _SMALL_PRINT_PHRASES))
