"""The words on a link that an announcement gives for its chapter, and on links that are for something else."""

from serialist.pages.words.patterns import pattern

INVITES_READING = pattern(
    r"\b(?:read|reading|full (?:chapter|text|story)|chapter link"
    r"|link to (?:the )?chapter|(?:the|this|new) chapter|enjoy)\b",
    r"[阅閱][读讀]|正文|全文|読む|読め|本文|本編|읽기|읽으|보러|본문",
    r"\b(?:чита\w+|прочит\w+|прочесть|đọc|baca|membaca|leer|lee|léelo|ler|leia|lire|lisez|\w*lesen|lies|legg\w+|lees|lezen"
    r"|\w*czyta\w+|oku\w*|basahin|läs\w?|les|læs|lue|číst|čtěte|olvas\w*|cite[șs]te|διαβάστε)\b",
    r"อ่าน|اقرأ|قراءة|بخوانید|خواندن|לקריאת|קרא|पढ़",
)
ANNOUNCES = pattern(
    r"\b(?:new (?:chapter|release|episode)|chapter (?:\d+ )?(?:is (?:up|out|here"
    r"|live|ready)|release)|released|translat(?:or|ed by)"
    r"|here(?:'s|’s| is) (?:the|your|today's|another) (?:next |new )?chapter"
    r"|regular (?:chapter|release)|sponsored chapter)\b",
    r"更新(?:了|しました)|新章|새 ?(?:회차|화)|новая глава|nuevo capítulo|novo capítulo"
    r"|nouveau chapitre|neues kapitel|nuovo capitolo"
    r"|nowy rozdział|yeni bölüm|chương mới|bab baru",
)
POINTS = pattern(
    r"\b(?:here|click|link|aqu[íi]|ici|hier|qui|тут|здесь|сюда|ссылка|đây|sini|tutaj|buraya|tıkla\w*|dito|här|zde)\b",
    r"[点點][击擊此]|[这這][里裡]|こちら|ここ|여기|클릭|ที่นี่|คลิก|هنا|اینجا|כאן|यहा[ँं]",
)
OTHER_ERRANDS = pattern(
    r"patreon|ko-?fi|discord|donat|sponsor|\b(?:support|ahead|advanced?|early|vote|rate|buy|shop|store|purchase|unlock|premium"
    r"|subscribe|follow|share|tweet|join|log ?in|sign ?(?:in|up)|register|account|discuss\w*|comments?|forum|reviews?"
    r"|listen|audio\w*|song|music|watch|video|download|pdf|epub|raws?|source|original|glossary|maps?|wiki\w*|notes?"
    r"|art|illustrations?|characters?|other|another|about|privacy|cookies?"
    r"|terms|licen[sc]es?|report|adult|18\+|i am \d\d"
    r"|over \d\d|yes|agree)\b",
    r"登[录錄入]|注册|下[载載]|[购購][买買]|打[赏賞]|[评評][论論]|ログイン|購入|感想|로그인|구매|댓글",
    r"купить|скачать|войти|поддерж|обсу[дж]|comprar|descargar|apoy[ao]|acheter|télécharger|soutenir|kaufen|anmelden|unterstütz",
)
