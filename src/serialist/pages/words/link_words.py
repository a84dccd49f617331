"""The words on links, and over lists of them."""

from serialist.pages.words.patterns import pattern, phrases

NEXT = phrases(
    "next|next up|up next|forward|onward|onwards|newer",
    "下一|下壹|下一个|下一個|后一|後一|往后",
    "次|次へ|つぎ|つぎへ|次に進む|進む|すすむ|続き|続きへ|つづきへ",
    "다음",
    "далее|дальше|вперед|вперёд|следующая|следующий|следующее|следующей|следующую|след",
    "наступна|наступний|наступне|наступного|далі|уперед|наступная|следваща|следващата|напред|следеће|следећа",
    "tiếp|sau|tiếp theo|kế tiếp|kế",
    "selanjutnya|berikutnya|lanjut|lanjutkan|berikut|seterusnya|susunod|sunod|kasunod",
    "siguiente|sig|sgte|adelante|següent|hurrengoa",
    "próximo|próxima|proximo|proxima|seguinte|avançar|seguir",
    "suivant|suivante|suiv|suite|prochain|prochaine",
    "weiter|nächste|nächstes|nächster|nächsten|vor|vorwärts|volgende|volgend|verder",
    "successivo|successiva|avanti|prossimo|prossima|seguente|următor|următorul|următoarea|înainte",
    "następny|następna|następne|dalej|kolejny|další|ďalšia|ďalší|ďalej|následující|sljedeće|sljedeća|sledeće|naslednje",
    "sonraki|ileri|növbəti|következő|tovább|seuraava|järgmine|kitas|nākamā|επόμενο|επόμενη|sekva|inayofuata",
    "nästa|neste|næste|næsti",
    "ถัดไป|ต่อไป|อ่านต่อ|बाद|अगला|अगली|अगले|आगे|पुढील|পরবর্তী|পরের|அடுத்த|அடுத்து|తదుపరి|അടുത്ത|შემდეგი|հաջորդ",
    "التالي|التالى|التالية|القادم|بعد|بعدی|اگلا|اگلی|הבא|הבאה",
)
PREVIOUS = phrases(
    "previous|prev|back|older|prior|previously",
    "上一|上壹|上一个|上一個|前一|往前",
    "前|前へ|まえ|まえへ|前に戻る",
    "이전",
    "назад|предыдущая|предыдущий|предыдущее|предыдущей|предыдущую|пред",
    "попередня|попередній|попереднє|попереднього|папярэдняя|предишна|предишната|претходно|претходна",
    "trước",
    "sebelumnya|sebelum|nakaraan|nakaraang|nauna|naunang",
    "anterior|atrás|ant|previo|anteriorul|precedentul|înapoi|aurrekoa",
    "précédent|précédente|precedent|préc",
    "zurück|vorherige|vorheriges|vorheriger|vorherigen|voriges|vorige|vorigen|vorig",
    "precedente|indietro",
    "poprzedni|poprzednia|poprzednie|wstecz|předchozí|predchádzajúca|prethodno|prethodna|prejšnje",
    "önceki|əvvəlki|előző|edellinen|eelmine|ankstesnis|iepriekšējā|προηγούμενο|προηγούμενη|antaŭa|iliyotangulia",
    "föregående|förra|forrige|fyrri",
    "ก่อนหน้า|ก่อน|ที่แล้ว|ย้อนกลับ|पिछला|पिछली|पिछले|पीछे|मागील|পূর্ববর্তী|আগের|முந்தைய|మునుపటి|മുമ്പത്തെ|წინა|նախորդ",
    "السابق|السابقة|قبل|قبلی|پچھلا|پچھلی|הקודם|הקודמת",
)
FIRST = phrases(
    "first|beginning|start reading|begin reading|read first|start from the beginning|read from the beginning|start here"
    "|read from the start|start at the beginning|oldest",
    "开始阅读|開始閱讀|立即阅读|从头阅读|最初|最初から読む|最初から|첫화|첫화보기|처음|처음부터",
    "первая|начать читать|начать чтение|в начало|почати читати|перша|đọc từ đầu|đầu|pertama|mulai membaca|mulai baca",
    "primero|primer|primera|empezar a leer|comenzar a leer|primeiro|primeira|começar a ler|premier|première"
    "|commencer la lecture|erstes|erste|inizia a leggere|eerste|pierwsza|zacznij czytać|ilk|okumaya başla",
    "แรก|เริ่มอ่าน|الأول|ابدأ القراءة|اولین|הראשון|पहला|simulan ang pagbasa",
)
READ = phrases(
    "read|read now|read online|read the story|read the book|read the novel|read the comic",
    "leer|ler|lire|lesen|leggi|читать|baca|đọc truyện|阅读|閱讀|読む|읽기",
)
"""The way in, on a page that only introduces the work."""
LAST = phrases(
    "last|latest|newest|most recent|current|today",
    "最新|最後|最后|최신|마지막",
    "последняя|последний|остання|останній|в конец|mới nhất|terbaru|terakhir|pinakabago",
    "último|última|ultimo|ultima|dernier|dernière|letzte|letztes|neueste|neuestes|laatste|ostatni|ostatnia|najnowszy",
    "senaste|siste|uusin|ล่าสุด|الأخير|آخرین|האחרון|नवीनतम",
)
CHAPTER_NOUNS = phrases(
    "chapter|chap|ch|episode|ep|part|section|installment|instalment|comic|strip|scene|update",
    "章|章节|章節|节|節|话|話|回|集|エピソード|화|장|편|회|회차",
    "глава|главу|главе|часть|части|розділ|розділу|частина|поглавље|chương|chap|tập|phần|bab|bagian|kabanata|yugto",
    "capítulo|capitulo|cap|capítol|episodio|episódio|parte|chapitre|épisode|partie|kapitel|teil|folge",
    "capitolo|rozdział|odcinek|część|hoofdstuk|deel|bölüm|bölüme|fəsil|ตอน|บท|الفصل|الحلقة|الجزء|פרק|הפרק",
    "fejezet|rész|kapitola|poglavlje|kapittel|kapitlet|avsnitt|luku|peatükk|skyrius|nodaļa|capitol|capitolul|κεφάλαιο",
    "فصل|قسمت|بخش|باب|قسط|अध्याय|भाग|प्रकरण|অধ্যায়|পর্ব|அத்தியாயம்|అధ్యాయం|അധ്യായം|თავი|գլուխ|sura|ĉapitro",
)
PAGE_NOUNS = phrases(
    "page|day|页|頁|ページ|페이지|страница|страницу|сторінка|trang|halaman|pahina|página|pagina|seite|strona|stránka",
    "sayfa|oldal|sida|side|sivu|σελίδα|หน้า|الصفحة|صفحه|עמוד|पृष्ठ",
)
POST_NOUNS = phrases(
    "post|posts|entry|entries|article|篇|篇文章|文章|記事|投稿|글|포스트|запись|пост"
    "|статья|запис|bài|bài viết|pos|postingan",
    "artikel|entrada|artículo|artigo|postagem|billet|beitrag|articolo|bericht|wpis|yazı|inlägg|บทความ|المقالة|نوشته",
)
OTHER_NOUNS = phrases(
    "work|story|book|novel|series|thread|topic|comment|comments|review|reviews|slide|image|photo|month|year|week|track",
    "本|部|作品|книга|тема|truyện|historia|histoire|geschichte",
)
CONNECTIVES = phrases(
    "to|the|go|read|on|の|へ|を読む|보기|читать|к|перейти|до|al|el|ir|a|ao|o|para|leer|ler|au|le|la|lire|aller|zum|zur"
    "|vai|il|ke|baca|na|ang|sa|geç|git|đọc|naar|do|till"
)
ONWARD = pattern(
    r"^(?:continue|proceed|onwards?|go on|on|keep reading|continue reading|continuar|continuer|continua|seguir|weiter"
    r"|lanjut|lanjutkan|продолжить|продовжити|magpatuloy) (?:to|with|al?|con|para|com|au|vers|zu[mr]?|mit|ke|sa|к|до) ",
    r"^(?:continue|turn the page|nextchapter|continuar|continuer"
    r"|продолжение|продолжить|devam et|magpatuloy|继续|繼續)$",
)
CONTINUES = pattern(
    r"^(?:(?:continue|keep) reading|read on|seguir leyendo|continuar (?:lendo|leyendo)|continuer la lecture)$",
    r"^(?:continue|onwards?|on) to |\b(?:continued|continues|concluded) in$",
)
# A link that says only this is named by its row.
READ = phrases(
    "|read|read now|read chapter|read online|read more|read on|read episode|continue reading|start reading|open|view"
    "|link|here|click here",
    "阅读|閱讀|阅读全文|开始阅读|読む|続きを読む|읽기|보기|читать|читать далее"
    "|читать главу|читати|đọc|đọc ngay|đọc tiếp",
    "baca|baca sekarang|baca bab|baca selengkapnya|basahin|leer|leer más"
    "|leer capítulo|leer ahora|ler|ler mais|leia mais"
    "|ler capítulo|ler agora|lire|lire la suite|lire le chapitre|lesen|weiterlesen|jetzt lesen|kapitel lesen",
    "leggi|lees|lezen|czytaj|czytaj dalej|oku|bölümü oku|devamını oku|läs|อ่าน|อ่านเลย|اقرأ|خواندن|पढ़ें",
)
NEXT_ARROWS = "›>→⟶⇒⇨⇢⇾↠➔➜➝➞➟➠➡➢➤⮕⮞▶►▸▹▷❯❱〉⟩⟫＞☞👉»≫》⏵⏩"
PREVIOUS_ARROWS = "‹<←⟵⇐⇦⇠⇽↞⬅⮜◀◄◂◃◁❮❰〈⟨⟪＜☜👈«≪《⏴⏪"

CONTENTS = pattern(
    r"table of contents?|\bcontents\b|\btoc\b|^(?:(?:back|return) to )?(?:the )?(?:index|chapters|episodes)$"
    r"|(?:chapter|story|episode|fiction) (?:list|index|select)"
    r"|(?:all|list of|list) (?:chapters|episodes)|^list chapter$|^threadmarks$|full.page index|^catalog(?:ue)?$",
    r"目\s*[录錄次]|章[节節]列表|[书書][页頁]|全部章[节節]|もくじ|話一覧|목차|목록",
    r"оглавлени[ею]|содержани[ею]|спис(?:ок|ку) глав|все главы|^главы$|\bзміст|список розділів|^розділи$|съдържание",
    r"mục lục|danh sách chương|ds\.? chương|daftar (?:isi|bab|chapter)|semua (?:bab|chapter)|senarai bab"
    r"|talaan ng (?:mga )?nilalaman|^mga kabanata$",
    r"[íi]ndice|tabla de contenidos?|(?:lista de|todos l?os) cap[íi]tulos|sumário|^conteúdo$|^cap[íi]tulos$|^capitoli$",
    r"sommaire|table des matières|(?:liste des|tous les) chapitres|^chapitres$",
    r"inhaltsverzeichnis|^inhalt$|kapitel(?:liste|übersicht)|alle kapitel"
    r"|^(?:zur(?:ück zur)? )?übersicht$|inhoudsopgave"
    r"|^hoofdstukken$|innehållsförteckning|innholdsfortegnelse|indholdsfortegnelse|sisällysluettelo",
    r"spisu? treści|lista rozdziałów|^rozdziały$|^obsah$|^sadržaj$|tartalomjegyzék|^cuprins$|περιεχόμενα"
    r"|i̇?çindekiler|bölüm listesi|^(?:tüm )?bölümler$",
    r"สารบัญ|รายชื่อตอน|ตอนทั้งหมด|الفهرس|قائمة الفصول|فهرست|תוכן העניינים|विषय.?सूची|अनुक्रम|সূচিপত্র",
)
ARCHIVE = pattern(
    r"^(?:(?:comic|the|full|story)[ -])?(?:archives?|архив|архів|archivos?"
    r"|arquivos?|archiv|archivio|archief|archiwum|arkiv"
    r"|arşiv|arsip|归档|歸檔|アーカイブ)$|^(?:fiction|novel|story|series) (?:page|info)$"
)
HOME = pattern(
    r"\b(?:home|homepage|main|front page|cover|menu|top|back|return|inicio|portada|volver|início|voltar|accueil|retour"
    r"|startseite|zurück|torna|terug|hem|powrót|główna|ana ?sayfa|geri|beranda|kembali|bumalik|trang chủ|quay lại"
    r"|главн\w+|назад|вернуться|головн\w+)\b",
    r"[首主][页頁]|返回|ホーム|トップ|戻る|もどる|홈|메인|돌아가기|หน้า(?:แรก|หลัก)|กลับ"
    r"|الرئيسية|خانه|صفحه اصلی|मुख्य|होम|[🏠⌂]",
)
# What a site's menu leads to besides its story. Matches a whole label, or the last part of an address.
SITE_PAGE = pattern(
    r"(?:about|contact)(?:\W?(?:me|us|the\W(?:author|story|book|comic)))?|home|faq|links|news|blog|shop|store|search|help"
    r"|characters?|cast|gallery|fan\W?art|glossary|maps?|wiki|lore|world|timeline|credits|guestbook|donate|support"
    r"|subscribe|rss|feed|privacy(?:\Wpolicy)?|terms(?:\Wof\W\w+)?|dmca|disclaimer|licen[sc]e|log\W?in|sign\W?(?:in|up)"
    r"|register|sitemap|random|tags|categories|archives?|downloads?|print|settings|404",
    r"[关關][于於].{0,2}|[首主][页頁]|留言板?|友[链鏈]|登場人物|人物紹介|キャラクター|ホーム|소개|등장인물",
    r"об авторе|о (?:проекте|сайте|книге)|контакты|персонажи|главная|giới thiệu"
    r"|liên hệ|trang chủ|tentang.{0,10}|kontak|beranda",
    r"acerca(?: de.{0,8})?|sobre(?: (?:m[íi]m?|el autor|o autor))?|contac?to"
    r"|persona(?:jes|gens)|inicio|galer[íi]a|à propos"
    r"|personnages|accueil|mentions.l[ée]gales|impressum|datenschutz|kontakt"
    r"|über (?:mich|uns)|hakkında|iletişim|karakterler",
)
LATEST = pattern(
    r"\b(?:latest|newest|recent(?:ly)?|new (?:chapters|releases)|last (?:chapters?|update))\b",
    r"最新|最近|新着|최신|최근|последни[ех]|новые главы|mới nhất|terbaru|últim[oa]s|recientes|derni[eè]re?s|neueste",
)
LOCK_MARK = pattern(
    r"[🔒🔐]|[\[(（【](?:locked|premium|paid|vip|付费|付費|有料|유료)[\])）】]|^(?:locked|premium|vip)$|\d+ coins?\b"
)
