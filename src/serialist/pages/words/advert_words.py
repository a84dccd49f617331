"""The words of adverts, and of the story's lines that resemble them. All are matched in lower case."""

from serialist.model.patterns import lazy_pattern
from serialist.pages.words.patterns import pattern, phrases

_ENDINGS = (
    "com|net|org|io|co|cc|me|ru|su|vn|info|xyz|top|site|online|club|app|vip|fun|biz|pro|tv|tw|cn|jp|kr|id|br|de|fr|pl"
    "|tr|uk|eu|ua|example|test|invalid|localhost"
)
ADDRESS = lazy_pattern(
    rf"(?<![a-z0-9@.-])(?:https?://)?(?:[a-z0-9-]{{1,40}}\.){{0,3}}?([a-z0-9-]{{3,40}})(?:\.(?:{_ENDINGS}))++(?![a-z0-9@])"
    r"|(?:https?://(?:www\.)?|www\.)([a-z0-9-]{3,40})[a-z0-9.-]{0,60}|(patreon|ko-fi|paypal)"
)
"""A web address, whose one group that matched is the site's name."""
MAIL_ADDRESS = lazy_pattern(r"\w@[\w-]+\.\w")
_PROMOTION_WORDS = phrases(
    "read|reading|reader|readers|chapter|chapters|novel|novels|webnovel|webnovels|site|sites|website|websites",
    "visit|support|translated|translation|translations|translator|update|updated|updates|ads|stolen|pirate",
    "pirated|subscribe|bookmark|vote|donate|latest|newest|fastest|official|author|sponsor|sponsored",
    "newsletter|download|app|discount|coupon|click|enjoying|exclusive|exclusively|premium|patron|patrons",
    "hosted|reposted|online|copied|uploaded|releases|đọc|truyện|chương|baca|situs|gratis|grátis|terbaru",
    "kunjungi|bab|lee|lea|leer|leia|capítulo|capítulos|sitio|novela|novelas|visita|visite|publicidad|lisez",
    "lire|chapitre|chapitres|visitez|gratuit|gratuitement|lies|lese|lesen|kapitel|besuche|besuchen|kostenlos",
    "webseite|neueste|neuesten|werbung|leggi|capitoli|sito|czytaj|rozdział|rozdziały|darmo|najnowsze|oku",
    "okuyun|okumak|bölüm|bölümler|bölümleri|ücretsiz|lees|hoofdstukken",
)
# Stories use these too.
_HALF_WORDS = phrases(
    "report|permission|original|buy|shop|sale|offer|offers|deal|deals|join|mirror|content|telegram|amazon",
    "discord|release|free|find|more|first|only|best|check|thanks|search|follow|go|story|stories|source|enjoy",
    "us",
)
_PROMOTION_STEMS = pattern(
    r"小[说說説]|[阅閱][读讀]|更新|收藏|免[费費]|[网網][站址]|章[节節]|最新|最快|首[发發]|本站|域名|[请請][记記]住",
    r"求.{0,2}票|[广廣]告|[访訪][问問]|サイト|ブックマーク|評価|応援|無料|無断|転載|続きは",
    r"소설|사이트|최신|무료|무단|업데이트|miễn phí|ủng hộ|mới nhất|اقرأ|الفصول|موقع|مجان|อ่าน|นิยาย|ฟรี|ตอนล่าสุด",
    r"чита[йт]|сайт|глав[ыу]\b|перевод|подпис|бесплатн|ранобэ|реклам|онлайн",
)
_COMMONEST = lazy_pattern(r" (?:the|und|que|les|che|nie|bir|het|yang|của|что) |[的の다]")
_PUNCTUATION = bytes.maketrans(b".,!?:;()[]\"'*-/", b" " * 15)
OFFER = pattern(
    r"\b(?:latest|new(?:est)?|more|free|advanced?|next|full|fresh|updated?)\b.{0,20}\b(?:chapters|(?:web)?novels?)\b",
    r"\b(?:chapters?|novels?|content|story)\b.{0,25}\b(?:updated|published|uploaded|stolen|taken|copied|hosted)"
    r" (?:by|on|at|from|first)\b|\bsource of this content\b",
    r"\b(?:read|reading) (?:this|it|first|more|free)\b.{0,30}\b(?:at|on)\b",
    r"最新章[节節]|最新話|首[发發]|[请請][记記]住|手[机機].{0,4}[阅閱][读讀]|[无無][弹彈]窗",
    r"免[费費][阅閱][读讀]|無断転載|無料(?:公開|で読)|최신 ?(?:화|회차)|무단",
    r"(?:новые|свежие|последние) главы|chương mới|đọc truyện|bab terbaru|baca novel|neuesten? kapitel"
    r"|(?:últimos|nuevos|novos|más|mais) capítulos|(?:derniers|nouveaux) chapitres|ultimi capitoli|najnowsze rozdziały",
)
"""An offer of the story itself, elsewhere or sooner."""
STOCK_NOTICE = pattern(
    r"[请請][记記]住本[书書站]|本[书書]首[发發]|最新章[节節].{0,12}(?:[请請]|[网網]址|免[费費])|本章未完.{0,12}下一[页頁]",
    r"手[机機](?:版|用[户戶]|端).{0,30}[阅閱][读讀]|天才一秒[记記]住|[点點][击擊]下一[页頁][继繼][续續]",
    r"[请請](?:大家)?收藏(?:本站|[:：])|一秒[记記]住.{0,30}(?:[网網]|www|http)|[无無][弹彈]窗|更新速度.{0,4}最快"
    r"|章[节節][错錯][误誤].{0,6}[点點]此|[点點]此[报報][错錯]|^[(（]本章完[)）]$|^[(（]https?://[!-~]+\d\.html[)）]$"
    r"|^(?:加入|插入)[书書][签籤]$",
    r"[请請][记記][住好].{0,8}(?:地址|[网網]址|域名)|按.{0,12}[键鍵].{0,4}返回[书書上]",
    r"[请請]把[网網]址[发發]|收藏本[页頁][请請]按",
    r"(?:小[说說]|本文|本[书書]).{0,20}(?:https?://|www\.)",
    r"^(?:this (?:chapter|content) is (?:updated by|taken from)|the source of this content is)$",
    r"^(?:(?:bạn đang )?(?:đọc|xem) truyện|truyện được (?:đăng|copy)|nguồn(?: truyện)?:).{0,50}\w\.[a-z]{2}",
)
"""Plain enough to be dropped from a single page."""
THIRD_PERSON = pattern(
    r"\b(?:she|he|her|his|him|said|asked|typed|она?|сказала?|dijo|ella|disse|elle|sagte|dia|hắn|nàng)\b",
    r"^\w+ (?!updated|uploaded|translated|published|hosted|copied|(?:re)?posted|released|sponsored|powered)\w{3,}ed\b",
    r"(?<!其)[他她]|[说說]道|彼女?[はがの]|그녀|그는",
)
LETTER = pattern(
    r"^\W{0,3}(?:from|to|b?cc|re|fwd?|subject|date|sent|reply-to|sender|user(?:name)?|login|url|host|server"
    r"|von|an|betreff|de|[àa]|para|objet|asunto|assunto|от|кому|тема|dari|kepada|từ"
    r"|[发發寄收]件人|主[题題旨]|差出人|宛先|件名|보낸 ?사람|받는 ?사람|제목) ?:",
    r"^\W{0,3}(?:sent (?:from|via|to|by)|posted (?:by|on|in|to)|logg(?:ed|ing) (?:in|on|out)|connect(?:ed|ing) to)\b",
    r"\b(?:wrote|schrieb|a écrit|escribió|has (?:joined|left))\b|^>|^<\w+>|\w ?[>$#] \w",
)
"""The heading or footer of a message that the story quotes."""


def count_promotion(text: str) -> float:
    """How many different words of promotion a text in lower case has."""
    words = set(text.encode(errors="replace").translate(_PUNCTUATION).decode().split())
    stems = () if text.isascii() else set(_PROMOTION_STEMS.findall(text))
    return len(words & _PROMOTION_WORDS) + min(2, len(words & _HALF_WORDS)) / 2 + len(stems)


def is_in_known_language(text: str) -> bool:
    """Whether an advert in the language of this text would have some of the words above."""
    return len(_COMMONEST.findall(text[:3000])) > len(text[:3000]) / 300
