"""What sites print for readers, as data. Each row is one language, and all of it is in lower case."""

import re

from serialist.pages.patterns import Pattern


def phrases(*rows: str) -> frozenset[str]:
    return frozenset(phrase for row in rows for phrase in row.split("|"))


def pattern(*rows: str) -> Pattern:
    return Pattern("|".join(rows))


NEXT = phrases(
    "next|next up|up next|forward|onward|onwards|newer",
    "下一|下壹|下一个|下一個|后一|往后",
    "次|次へ|つぎへ|次に進む|進む|続き|続きへ",
    "다음",
    "далее|дальше|вперед|вперёд|следующая|следующий|следующее|след|наступна|наступний|далі",
    "tiếp|sau|tiếp theo|kế tiếp|kế",
    "selanjutnya|berikutnya|lanjut|berikut",
    "siguiente|sig|adelante",
    "próximo|próxima|proximo|proxima|seguinte|avançar",
    "suivant|suivante|suiv|suite",
    "weiter|nächste|nächstes|nächster|vor|vorwärts",
    "successivo|successiva|avanti|prossimo|następny|następna|dalej|volgende|sonraki|ถัดไป|ต่อไป|التالي|التالى|הבא",
    "következő|další|ďalšia|nästa|neste|næste|seuraava|următor|următorul|επόμενο|susunod|seterusnya|بعد|بعدی",
)
PREVIOUS = phrases(
    "previous|prev|back|older|prior",
    "上一|上壹|上一个|上一個|前一|往前",
    "前|前へ|まえへ|前に戻る",
    "이전",
    "назад|предыдущая|предыдущий|предыдущее|пред|попередня|попередній",
    "trước",
    "sebelumnya",
    "anterior|atrás|ant",
    "précédent|précédente|precedent|préc",
    "zurück|vorherige|vorheriges|vorheriger|voriges|vorige",
    "precedente|indietro|poprzedni|poprzednia|önceki|ก่อนหน้า|السابق|הקודם",
    "előző|předchozí|föregående|forrige|edellinen|προηγούμενο|nakaraan|قبل|قبلی",
)
FIRST = phrases(
    "first|beginning|start reading|read first|start from the beginning|start here",
    "开始阅读|開始閱讀|最初|最初から読む|첫화|첫화보기|처음",
    "первая|начать читать|đọc từ đầu|đầu|pertama|primero|primer|primeiro|premier|erstes|erste",
)
CHAPTER_NOUNS = phrases(
    "chapter|chap|ch|episode|ep|part|section|installment|instalment|comic|strip|scene|update",
    "章|章节|章節|节|節|话|話|回|エピソード|화|장|편|회|회차",
    "глава|главу|главе|часть|розділ|chương|chap|tập|phần|bab|bagian",
    "capítulo|capitulo|cap|episodio|episódio|parte|chapitre|épisode|partie|kapitel|teil|folge",
    "capitolo|rozdział|hoofdstuk|bölüm|ตอน|บท|الفصل|פרק|הפרק",
    "fejezet|kapitola|kapittel|luku|capitol|capitolul|κεφάλαιο|kabanata|فصل",
)
PAGE_NOUNS = phrases(
    "page|day|页|頁|ページ|페이지|страница|страницу|trang|halaman|página|pagina|seite|strona|หน้า|الصفحة"
)
POST_NOUNS = phrases(
    "post|posts|entry|entries|article|篇|篇文章|文章|記事|投稿|글|запись|пост|статья|bài|bài viết|pos|postingan|artikel"
    "|entrada|artículo|artigo|postagem|billet|beitrag"
)
OTHER_NOUNS = phrases(
    "work|story|book|novel|series|thread|topic|comment|comments|review|reviews|slide|image|photo|month|year|week"
    "|本|部|作品|книга|тема|truyện|historia|histoire|geschichte"
)
CONNECTIVES = phrases("to|the|go|read|の|へ|を読む|보기|читать|к|al|el|o|au|le|la|zum|zur")
# A link that says only this is named by its row.
READ = phrases(
    "|read|read now|read chapter|read online|view|link|here|click here",
    "阅读|閱讀|読む|읽기|читать|đọc|baca|leer|ler|lire|lesen",
)
NEXT_ARROWS = "›>→⟶⇒⇨➔➜➡▶►▸❯〉⟩＞☞»≫》⏵"
PREVIOUS_ARROWS = "‹<←⟵⇐⇦⬅◀◄◂❮〈⟨＜☜«≪《⏴"

CONTENTS = pattern(
    r"table of contents?|\bcontents\b|\btoc\b|^(?:(?:back|return) to )?(?:the )?index$"
    r"|(?:chapter|story|episode) (?:list|index)"
    r"|(?:all|list of) (?:chapters|episodes)|^chapters$|^episodes$|^threadmarks$|full.page index|^catalog(?:ue)?$",
    r"目\s*[录錄次]|章[节節]列表|[书書][页頁]|全部章[节節]|もくじ|話一覧|목차|목록",
    r"оглавление|содержание|список глав|все главы|зміст",
    r"mục lục|danh sách chương|ds\.? chương|daftar (?:isi|bab|chapter)|semua (?:bab|chapter)",
    r"[íi]ndice|tabla de contenidos?|lista de cap[íi]tulos|sumário|^conteúdo$|^cap[íi]tulos$",
    r"sommaire|table des matières|liste des chapitres|^chapitres$",
    r"inhaltsverzeichnis|^inhalt$|kapitel(?:liste|übersicht)|^übersicht$|spis treści|สารบัญ|الفهرس|תוכן העניינים",
)
ARCHIVE = pattern(
    r"^(?:comic )?(?:archives?|архив|archivo|arquivo|archiv|arsip)$|^(?:fiction|novel|story|series) (?:page|info)$"
)
LATEST = pattern(
    r"\b(?:latest|newest|recent(?:ly)?|new (?:chapters|releases)|last (?:chapters?|update))\b",
    r"最新|最近|新着|최신|최근|последни[ех]|новые главы|mới nhất|terbaru|últim[oa]s|recientes|derni[eè]re?s|neueste",
)
SITE_NEWS = phrases("recent posts|latest posts|最近の投稿|近期文章|свежие записи|entradas recientes|articles récents")
OTHER_WORKS = pattern(
    r"you (?:may|might|will)(?: also)? (?:like|enjoy|love)|also (?:like|read|enjoy|view)|recommend"
    r"|\b(?:related|similar|popular|trending)\b"
    r"|(?:other|more|top|hot) (?:works|stories|novels|books|serials|series|fictions?)|more (?:from|by)|blogroll",
    r"推[荐薦]|猜你|[热熱][门門]|排行|相[关關](?:小[说說]|作品|[阅閱])|おすすめ|オススメ|関連|ランキング|추천|인기",
    r"похожие|рекоменд|популярн|cùng (?:thể loại|tác giả)|đề cử|rekomendasi|terkait|recomend|relacionad|similaires"
    r"|ähnliche",
)
COMMENTS = Pattern(
    r"\W*(?:\d[\d,.]*|no|one|reader|readers'?|user|top|latest|all)?\s*(?:"
    r"comments?|responses?|replies|reviews?|thoughts? on .*|(?:comments?|responses?|repl(?:y|ies)) (?:on|to) .*"
    r"|leave a (?:reply|comment).*|discussion|.{0,4}(?:评论|評論|留言|书评|書評)[区區]?|コメント.{0,3}|感想.{0,3}"
    r"|댓글.{0,3}"
    r"|комментари\w+|отзывы|bình luận|komentar|comentarios?|comentários?|commentaires?|kommentare?)[\W\d]*"
)
REPLY = phrases("reply|like|quote|回复|回覆|返信|답글|ответить|trả lời|balas|responder|répondre|antworten")
AUTHOR_NOTE = pattern(
    r"^\W*(?:(?:author|translator|editor)(?:['’]?s)?['’]? (?:notes?|thoughts|comments?)|a note from|a/n\b|(?:chapter "
    r"|end )?notes:)",
    r"^\W*(?:作者有[话話]要?[说說]|作者的[话話]|前書き|後書き|まえがき|あとがき|작가의 말|примечани[ея] автора"
    r"|от автора)",
    r"^\W*(?:lời tác giả|catatan penulis|notas? d(?:el|o|e la|a) autora?|notes? de l['’]auteur"
    r"|anmerkung(?:en)? de[sr] autor)",
)
BYLINE = Pattern(
    r"(?:(?:written |posted )?by:?|author(?:s?\s*[:：]|\(s\))|작성자|作\s*者\s*[:：]?|著者\s*[:：]?|작가\s*[:：]"
    r"|автор\s*:|tác giả\s*:|penulis\s*:|oleh"
    r"|autora?\s*:|auteur\s*:|par|von|por)(?:(?<![a-z])|\s)\s*(\S.{0,48})",
    re.IGNORECASE,
)
DATELINE = Pattern(r"(?=.*\d{4}[-/年]\d)(?=.*(?:作者|字[数數]|更新[时時][间間]|[Aa]uthor|[Ww]ords|[Vv]iews)\s*[:：])")
ABOUT = pattern(
    r"^(?:about (?:the )?(?:author|translator|me|us|this (?:story|site|novel))|synopsis|内容简介|作者简介|あらすじ)\W*$"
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
LOCK_MARK = pattern(
    r"[🔒🔐]|[\[(（【](?:locked|premium|paid|vip|付费|付費|有料|유료)[\])）】]|^(?:locked|premium|vip)$|\d+ coins?\b"
)


def is_small_print(line: str) -> bool:
    return bool(_SMALL_PRINT_OPENINGS.match(line)) or any(map(line.__contains__, _SMALL_PRINT_PHRASES))
