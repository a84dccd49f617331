"""The labels and values by which a work's page describes it."""

from serialist.model.patterns import lazy_pattern
from serialist.pages.words.patterns import pattern

LABELS = {
    "summary": "summary|synopsis|description|blurb|premise|plot|introduction|overview|about"
    "|about (?:this|the) (?:story|novel|book|work|serial|series|comic)|story summary|sinopsis|sinopse|resumen|resumo"
    "|résumé|zusammenfassung|beschreibung|inhaltsangabe|klappentext|trama|opis|описание|аннотация|giới thiệu|tóm tắt"
    "|(?:内容|內容|作品|小说|小說)?(?:简介|簡介|介绍|介紹)|あらすじ|紹介文?|줄거리|(?:작품 ?)?소개",
    "tags": r"(?:additional |other |story )?(?:tags?|genres?|themes?)(?:\(s\))?|keywords|categor(?:y|ies)|fandoms?"
    "|tagged(?: with| as)?|filed under|g[éê]neros?|etiquetas|étiquettes|mots-clés|schlagw[oö]rter|generi|genere|gatunek"
    "|tagi|жанры?|теги|тэги|метки|thể loại|标签|標籤|类型|類型|类别|類別|分类|分類|タグ|ジャンル|キーワード|장르|태그",
    "status": "(?:story |publication |translation )?status|state|estado|situação|statut|état|stato|статус|состояние"
    "|trạng thái|tình trạng|状态|狀態|状態|連載状況|상태",
    "series": "series|part of(?: the series)?|s[ée]rie|saga|reihe|серия|цикл|系列|シリーズ|시리즈",
    "words": "words|word ?count|total words|length|palabras|palavras|mots|wörter|parole|слов|字数|字數|文字数|글자 ?수",
    "published": "(?:first |date )?(?:published|posted|released|created|started|begun)(?: on)?|(?:publication|release"
    "|start) date|publicad[oa]|publiée?|veröffentlicht|pubblicato|опубликовано|дата публикации|发布时间|發佈時間|掲載日"
    "|公開日|初回公開|등록일",
    "updated": "(?:last |latest )?(?:updated?|modified)(?: on)?|actualizad[oa]|atualizad[oa]|mise? à jour|aktualisiert"
    "|aggiornato|обновлено|cập nhật|(?:最后|最後|最終)?更新(?:时间|時間|日)?|最[終新]掲載日|업데이트",
    "completed": "(?:completed|finished)(?: on)?",
    "other": "authors?|translators?|artists?|editors?|publisher|language|rating|rated|(?:archive )?warnings?|chapters"
    "|characters|relationships?|views|hits|kudos|comments|reviews|followers|follows|favs|favou?rites|bookmarks|stats|type"
    "|source|year|pages|(?:table of )?contents|作者",
}
SET_OFF = "\x1f"
"""Stands between the texts of two elements."""
LABEL = lazy_pattern(
    rf"(?i)(?:^|(?<=[{SET_OFF}|·•;,.—–(/-])|(?<=[^:：]\s))\s*(?:"
    + "|".join(f"(?P<{name}>{words})" for name, words in LABELS.items())
    + rf")(?:[\s{SET_OFF}]*(?P<colon>[:：])|(?=\s*(?:{SET_OFF}|$))|(?P<dated>(?=\s+(?:\d|[^\W\d]{{3,9}}\.? \d))))"
)
STATUSES = {
    "ongoing": pattern(
        r"on-?going|in[ -]progress|work in progress|wip|incomplete|unfinished|active|updating|serializing|publishing",
        r"en cours|in arbeit|laufend|en (?:curso|emisión|progreso)|em andamento|in corso|в процессе|продолжается"
        r"|đang (?:ra|tiến hành)|berlangsung|[连連][载載]中?|未完[结結]?|연재 ?중?",
    ),
    "paused": pattern(
        r"(?:on )?(?:hiatus|hold|pause|break)|paused|dropped|abandoned|discontinued|cancell?ed|inactive",
        r"en pause|pausiert|abgebrochen|pausad[oa]|en pausa|in pausa|заморожен\w?|приостановлен\w?|tạm (?:dừng|ngưng)"
        r"|[暂暫]停|停更|休載中?|휴재",
    ),
    "complete": pattern(
        r"completed?|finished|ended|concluded|terminée?|abgeschlossen|fertig|complet[ao]|finalizad[oa]|conclu[íi]d[oa]",
        r"заверш[её]н\w?|закончен\w?|hoàn thành|tamat|已?完[结結本成]|完結済み?|완결",
    ),
}
"""Each matches a whole value."""
_AMOUNT = r"(\d[\d,.\s]{0,12}?)\s?([km万萬]?)"
AMOUNT = lazy_pattern(rf"(?i)[\W]*(?:about |approx\.? )?{_AMOUNT}\+?(?: ?(?:words|字|文字|자))?\W*")
WORD_COUNT = lazy_pattern(
    rf"(?i)(?<![\w,.]){_AMOUNT}\+? ?(?:words|palabras|palavras|mots|wörter|parole|слов|字|文字)(?!\w)"
)
SERIES_PLACES = (
    lazy_pattern(r"(?i)(?:part|book|volume|vol\.|no\.|#) ?(?P<index>\d{1,3}) (?:of|in) (?:the series )?(?P<name>\D.*)"),
    lazy_pattern(r"(?i)(?P<name>.+?)[\s,(]+(?:#|book |part |volume |vol\. ?|no\. ?)(?P<index>\d{1,3})\)?"),
)
SURELY_SUMMARY = lazy_pattern(r"summary|s[iy]nops|blurb|story|novel|book|r[ée]sum|简介|簡介|あらすじ|줄거리|аннот")
SUMMARY_NAME = lazy_pattern(r"\b(?:summary|synopsis|description|desc|blurb|intro|abstract|jianjie|arasuji)\b")
TAG_NAME = lazy_pattern(r"\b(?:tags?|genres?|keywords?)\b")
TAG_ADDRESS = lazy_pattern(r"(?i)/(?:tags?|genres?)/[^/]|[?&](?:tags?|genres?)\w{0,4}=")
NOT_THE_WORKS = lazy_pattern(
    r"\b(?:cloud|tagcloud|tagline|slogan|motto|site (?:description|title|header|branding)|masthead|related|recommend\w*"
    r"|similar|popular|trending|bio|about author|author (?:box|card|profile)"
    r"|cookies?|consent|modal)\b"
)
"""In an element's names."""
OF_THE_SITE = lazy_pattern(
    r"(?i)(?:browse|explore|all|top|hot)\b.{0,20}|.{0,12}\bcloud|about (?:us|me|the (?:author|site|translator))"
)
"""Matches a whole heading or label."""
SELLS_THE_SITE = lazy_pattern(
    r"(?i)\bread\b.{0,120}\b(?:online|for free|free)\b|\b(?:thousands|millions) of (?:stories|novels|readers|books)"
    r"|^welcome to\b.{0,60}\b(?:home of|site|website|blog)\b"
    r"|just another \w+ (?:site|blog)|最新章[节節]|免[费費][阅閱]|[无無][弹彈]窗"
)
NOTHING = lazy_pattern(
    r"(?i)\W*(?:none|n/?a|unknown|tb[ad]|no \w+|uncategori[sz]ed|(?:show|read|see) (?:more|less|all))?\W*"
)
