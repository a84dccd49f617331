"""The words around the name of a work or an author, and those that name neither."""

import re

from serialist.model.patterns import lazy_pattern
from serialist.pages.words.patterns import pattern, phrases

_AUTHOR = (
    r"authors?|author\(s\)|writer|creators?|written by|story by|created by|(?:story|written) (?:and|&) \w+ by"
    r"|作\s{0,4}者|作(?=[:：])|글(?= ?:)"
    r"|글/그림|hazırlayan|著\s?者|原作|원작|작가|저자|지은이|글쓴이|작성자"
    r"|автор(?:\(ы\)|ы)?|tác giả|penulis|pengarang|karya"
    r"|autor(?:a|e|es|in|\(es\)|\(a\))?|escrito por|auteur(?:e|s|\(s\))?|autrice|écrit par|yazar|yazan|szerző|írta"
    r"|författare|forfatter|kirjoittaja|may-akda|ผู้แต่ง|ผู้เขียน|นักเขียน|المؤلف|الكاتب|تأليف|نویسنده|מאת|लेखक|συγγραφέας"
)
_BY = r"by|par|von|por|oleh|door|di|โดย|بقلم|bởi|ni"
AUTHOR_LABEL = lazy_pattern(
    rf"(?:^\W{{0,4}}|[|·•/,，.》」]\s*|\s(?=\w+\s?[:：]))(?:(?:original|novel|book|ditulis) )?(?:{_AUTHOR})"
    r"(?:\s*[:：]\s*|\s*$|(?<= by) |(?<= p[oa]r) )(.*)",
    re.IGNORECASE,
)
BYLINE = lazy_pattern(
    rf"(?:^\W{{0,4}}|[|·•,—–-] |\d )(?:(?:an?|une?|una|uma|ein|eine|sebuah) (?:[\w-]+ ){{1,4}}?"
    rf"|(?:posted|published|publié|publicado|ditulis|diposting|geschrieben|novel|story|comic) )?"
    rf"(?:{_BY}|(?<=roman )de|(?<=novela )de|(?<=livre )de)(?:\s*[:：]\s*|\s+|$)(.*)",
    re.IGNORECASE,
)
# A quick first test, which most lines fail.
MAY_CREDIT = lazy_pattern(rf"{_AUTHOR}|\b(?:{_BY}|de)\b|[©著文]|지음|\(c\)|copyright")
UPLOADED = lazy_pattern(r"\b(?:posted|published|uploaded|publié|publicado|diposting)\b", re.IGNORECASE)
OWNER = lazy_pattern(
    r"(.{2,40}?)(?:['’]s (?:blog|notebook|website|site|fiction|stories|comics)|\s?的\s?(?:个人)?(?:博客|[Bb]log|小站))"
)
SIGNED = lazy_pattern(r"(?:文\s*[/／]\s*)(\S{2,20})|(\S{1,20}?)\s*[/／]?\s*(?:著|지음)")
AUTHOR_IN_PROSE = lazy_pattern(
    r"(?:\b(?:by|par|von|oleh|[Aa]uthor:?|tác giả|автора?:?) )((?:[^\W\d_a-zа-я][\w.'’-]*+ ?){1,4})"
    r"|作者\s*[:：]?\s*([^\s,，。、;；:：()（）《]{2,12}?)(?=[\s,，。、;；(（]|所|创作|的|$)"
    r"|由([^\s,，。、由]{2,12}?)(?:所|倾[情心力]|精心)?(?:创作|創作|所著|所写)"
)
COPYRIGHT = lazy_pattern(
    r"(?:(?:©|\([cC]\)|(?i:copyright)(?=\s*[©(\d]| by ))[\s\d,–—-]*+){1,3}"
    r"(?i:copyright\b[\s\d,–—-]*+)?(?:present\b[\s,]*)?(?:by )?(.*)",
)
AFTER_A_NAME = lazy_pattern(
    r"\s*(?:[|·•©]|\s[-–—/]\s|\s(?:on|in|at|le|am|el|em|pada)\s|[,.]?\s*(?i:all rights|todos os|todos los|tous droits)"
    r"|,\s*\d|\s(?:19|20)\d\d|(?<=\w{3})\.(?:\s|$)|\s+著|\s\S{2,4}[:：]|\s*[(（]).*"
)
NO_AUTHOR = phrases(
    "admin|administrator|unknown|updating|n a|na|none|author|authors|about|about me|about the author|me|you|user|guest"
    "|login|home|profile|follow|more|staff|editor|team|john doe|your name|words|date|title|status|name|posted on"
    "|佚名|未知|专区|đang cập nhật|неизвестен|desconocido|inconnu"
)
ABOUT_AUTHORS = pattern(r"\b(?:authors|the author|autores|auteurs|авторы|tác giả)\b|作者|作家|작가|المؤلف")
SOFTWARE = pattern(
    r"\b(?:wordpress|hexo|hugo|jekyll|blogger|ghost|gitbook|mdbook|docusaurus|github|tumblr|sphinx|quarto|bookdown"
    r"|docsify|vuepress|vitepress|mkdocs|html5 up|theme|powered)\b"
)

_MEDIUM = r"(?:(?:light|web) ?)?novel|manga|manhwa|manhua|webtoon|komik|ranobe"
_SALES = (
    r"online|free|for free|gratis|in english|english|raw|bahasa indonesia|sub indo|full|español|en ligne|chapters?"
    r"|scan|ita|vf|pt-br|manga online|tiếng việt|türkçe|oku"
)
# What sites put before and after a work's title, for search engines or to say what kind of page this is.
PADDING = lazy_pattern(
    rf"^(?:(?:free )?read(?: free)?|baca|leer|ler|lire|đọc(?: truyện(?: tranh)?)?|чтение манги"
    r"|читать(?: онлайн)?(?: мангу| книгу)?)"
    rf"(?: online)?(?: (?:{_MEDIUM}))? (?!(?:me|my|the room|this)$)"
    rf"|^(?:novel|komik|manga|truyện|роман|манга|ранобэ|นิยาย) (?=(?-i:[^a-zа-я]))"
    r"|^(?:welcome to|(?:go )?back to|return to|volver a|retour à|kembali ke|zurück zu[mr]?|返回)\s*"
    r"|^(?:(?:category|tag|series|label|archives?)(?: archives?)?|posts tagged|分[类類]|标签|標籤"
    r"|カテゴリー?|タグ|рубрика|topic|thread|chủ đề|тема|catégorie|categoría|categoria|kategorie?|kategori)\s*[:：]\s*"
    r"|^(?:table of contents|contents|chapter (?:index|list)|index)(?: for| of|:) "
    r"|^[【\[](?:连载|連載|完结|完結|原创|小说|小説|长篇|연재)[】\]]\s*"
    rf"|(?:[:,]? an?)? (?:{_MEDIUM})(?: (?:{_SALES}|read))*$| read(?: (?:{_MEDIUM}|{_SALES}))+$"
    r"|(?: online)? (?:free online|online free|for free|bahasa indonesia|читать онлайн.*)$"
    r"|, (?:an?|une) .{0,150}fanfic.*| \[ ?latest.*"
    r"|:? \(?(?:table of contents|contents|chapter list|all chapters|archives?|home ?page"
    r"|分[类類]|标签|category|目次)\)?$"
    r"|(?<=\w)-archives?$|^(?:articles|posts) in the "
    rf"| [(\[](?:{_MEDIUM}|[wl]n|веб-?(?:роман|новелла)|ранобэ|новелла|novela(?: ligera| web)?)[)\]]$"
    r"|(?:小[说說])?(?:最新章[节節]|全文|免费阅读|在线阅读|无弹窗|无错|txt|全部章[节節]|章[节節](?:列表|目[录錄])|目[录錄]$).*"
    r"|(?<=\w\w)小[说說]$",
    re.IGNORECASE,
)
ONLY_PADDING = lazy_pattern(rf"(?:(?:{_MEDIUM}|{_SALES}|read|page 1)\b ?)+", re.IGNORECASE)
QUOTED = lazy_pattern(r"《([^《》]{1,80})》|『([^『』]{1,80})』|«([^«»]{1,80})»")
NO_TITLE = phrases(
    "home|homepage|home page|main|main page|index|top|start|welcome|posts|all posts|post|blog|my blog|news|page|pages"
    "|archive|archives|about|menu|navigation|search|untitled|untitled document|document|title|cover|readme|overview"
    "|book|books|the book|novel|novels|light novel|web novel|story|stories|fiction|original fiction|fanfiction|series"
    "|manga|comic|comics|webcomic|read|reader|read online|library|works|writing|uncategorized|general|misc|tags"
    "|category|categories|chapter|chapters|episodes|summary|synopsis|description|comments|back|up|next|previous|logo"
    "|translation|translations|updates|latest|log in|login|sign in|settings|share|author|docs|documentation"
    "|skip to content|fantasy|science fiction|sci fi|romance|horror|poetry|poems|short stories|diary|essays|notes"
    "|erzählungen|geschichten|relatos|cuentos|historias|contos|histoires|récits|racconti|рассказы|概要|科幻|奇幻|同人|日记|笔记"
    "|其他|首页|首頁|主页|正文|小说|小說|小説|连载|文章|归档|分类|标签|未分类|未分類|原创|创作|随笔|简介|ホーム|トップ|홈|소설"
    "|главная|на главную|книга|роман|без рубрики|trang chủ|truyện|beranda|inicio|início|portada|novela|libro|livro"
    "|accueil|roman|livre|startseite|buch|ana sayfa|anasayfa|หน้าแรก|หน้าหลัก|นิยาย|الرئيسية"
)
# A text that has only these words, and those above, is a menu's.
MENU_WORDS = phrases(
    "the|to|of|browse|all|list|return|go|full|table|contents|content|toc|genre|catalog|listing|by"
    "|de|del|do|da|dos|das|a|à|al|ao|la|el|los|o|os|todos|menú|lista|índice|indice|capítulos|capitulos|episodios|volver|voltar"
    "|página|principal|inicial|capa|retour|au|des|les|tous|liste|chapitres|sommaire|matières|zur|zum|zurück|alle|kapitel"
    "|inhalt|übersicht|torna|capitoli|к|на|все|главы|глав|эпизоды|список|оглавлению|содержанию|главную|вернуться"
    "|обратно|назад|kembali|ke|daftar|isi|bab|semua|halaman|utama|bölümler|içindekiler|tüm|dön|về|danh|sách|chương"
    "|العودة|إلى|الصفحة|الفصول|小说连载|连载小说|我的小说|トップページ|トップページへ|トップへ|戻る|目次へ|目次に戻る"
)
# A site that carries many works, or a person's blog.
HOST = pattern(
    r"novels?\b|\bnovel|manga|manhwa|scans?\b|scanlations?|translations?\b|\bblog\b|\bfanfic|truy[eệ]n ?full|\bwiki\b"
    r"|\.(?:com|net|org|io|me|cc)\b|\bforums?\b|\bread(?:ing)? .*\b(?:online|free)\b|\bofficial (?:web)?site\b",
    r"(?:小[说說]|中文|文学|文學|书|書|阅读|漫画)[网網站屋吧城库]|[阁閣]$|博客|部落格|的?小[站窝屋]|ブログ|블로그|блог|библиотека",
)
SLOGAN = pattern(
    r"^(?:an?|the|my|une?|una|uma|ein|eine|sebuah) (?:\S+ ){0,5}"
    r"(?:(?:web ?)?(?:novel|serial|comic|fiction)|novela|roman|blog|site|website)\b",
    r"^(?:just another|updates|updated) ",
)
WORK_CLASS = lazy_pattern(
    r"\b(?:book|novel|story|series|serie|manga|work|fic|fiction|truyen|webtoon) ?(?:info )?(?:title|name|link)\b"
)
SITE_CLASS = lazy_pattern(
    r"\b(?:(?:site|blog|header|menu|nav|navbar|sidebar|app) ?(?:title|name)|brand|logo|masthead)\b"
)
SUBTITLE_CLASS = lazy_pattern(r"\b(?:sub ?(?:title|heading|head)|(?:chapter|chap|ch|episode|ep) ?(?:name|title|sub))\b")
SMALL_PRINT_CLASS = lazy_pattern(
    r"\b(?:date|time|meta|author|byline|info|count|words|tags?|epigraph|quote|summary|desc|description|tagline|note)\b"
)
