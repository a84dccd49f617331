"""The words on links, and over lists of them."""

from serialist.pages.words.patterns import pattern, phrases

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
LOCK_MARK = pattern(
    r"[🔒🔐]|[\[(（【](?:locked|premium|paid|vip|付费|付費|有料|유료)[\])）】]|^(?:locked|premium|vip)$|\d+ coins?\b"
)
