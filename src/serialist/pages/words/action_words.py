"""The words on controls that act for the reader, and on those of an age gate."""

from serialist.model.patterns import lazy_pattern
from serialist.pages.words.patterns import pattern

_VERBS = (
    r"buy|purchase|unlock|pay|checkout|check ?out|subscribe|upgrade|redeem|claim|rent|spend|donate|tip|gift|top ?up"
    r"|vote|upvote|downvote|like|rate|kudos|follow|favou?rite|bookmark|add to|report|share|delete|remove|download"
    r"|post|reply|comment|submit|send|log ?(?:in|out)|sign ?(?:in|up|out)|register|join|mark"
    r"|comprar|desbloquear|suscrib\w+|assinar|votar|iniciar sesión|acheter|débloquer|voter|se connecter|kaufen"
    r"|freischalten|anmelden|abstimmen|acquista|sblocca|kup|odblokuj|satın al|beli|buka kunci|mua|mở khóa|đăng nhập"
    r"|купить|разблокировать|оплатить|подписаться|голосовать|войти"
)
_UNSPACED = (
    r"[购購][买買入]|解[锁鎖]|[订訂][阅閱]|付[费費]|充值|打[赏賞]|投票|登[录錄入]|ログイン|課金|구매|결제|로그인|잠금"
)
ACTS = pattern(
    rf"\b(?:{_VERBS}|coins?|credits?|tokens?|premium|vip|plans?|pricing|access|members?(?:hip)?|cart|wallet)\b",
    _UNSPACED,
    r"[$€£¥₩]|🔒|🔐",
)
"""Anywhere in a short label, in a control's names or in an address that is posted to."""
OPENS_WITH_AN_ACT = pattern(
    rf"^\W*(?:{_VERBS})\b",
    rf"^.{{0,6}}(?:{_UNSPACED})",
    r"🔒|🔐|[$€£¥₩] ?\d|\d ?(?:[$€£¥₩]|coins?\b|credits?\b|points?\b|tokens?\b|gems?\b|[书書金][币幣]|코인|コイン)",
    r"[(\[] ?(?:locked|premium|paid|vip|buy|unlock)\b|\b(?:locked|premium|vip|to unlock)\W*$",
)
"""For a label that has a chapter's title, in which any word may stand."""
LOCKED_NAME = lazy_pattern(r"\b(?:lock|locked|unlock|buy|purchase|paid|premium|vip|coins?|login|signin|vote)\b")
POSTS_AN_ACT = lazy_pattern(
    r"\b(?:buy|purchase|unlock|pay|checkout|order|subscribe|redeem|spend|donate|vote|like|rate|kudos|follow|favou?rite"
    r"|bookmark|report|delete|reply|log ?in|sign ?(?:in|up)|register)\b"
)

AGREES = pattern(
    r"\b(?:yes|continue|proceed|enter|agree|accept|confirm|ok(?:ay)?|understand|go (?:on|ahead)|let me in|view|show"
    r"|read|i(?: am|['’]m) (?:over|at least|an adult|of|18|21|eighteen)|over (?:18|21)|(?:18|21) ?(?:\+|or older))",
    r"\b(?:s[íi]m?|oui|ja|tak|evet|ya|có|continu\w+|entr\w+|acept\w+|aceit\w+|accept\w+|accett\w+|weiter|fortfahren"
    r"|bestätig\w+|eintreten|wchodzę|masuk"
    r"|lanjut\w*|tiếp tục|đồng ý|да|так|продолжить|подтвер\w+|войти|мне (?:уже|есть))\b",
    r"はい|以上です|入[るり場]|進む|同意|是|[继繼][续續]|[进進]入|[确確][认認定]|已[满滿]|예|네|계속|입장|확인|ใช่|نعم",
)
DECLINES = pattern(
    r"\b(?:no|not|non|não|nein|nie|hayır|tidak|không|нет|ні|under|younger|minor|leave|exit|back|cancel|decline|away"
    r"|don['’]t|disagree|home|out|terms|privacy|policy|salir|sair|volver|voltar|quitter|sortir|retour|zurück|verlassen"
    r"|esci|назад|выйти|покинуть|menor|mineur)\b",
    r"いいえ|未[満满滿]|戻る|退[出場]|[离離][开開]|返回|取消|否|不|아니|나가기|미만|ไม่|لا\b",
)
COSTS = pattern(r"\b(?:buy|purchase|pay|subscribe|log ?in|sign ?(?:in|up)|register|verify with|coins?|credit card)\b")
"""What no answer to an age gate may do."""
