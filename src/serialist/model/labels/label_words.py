"""The words that go with a number in a title: "chapter", "volume", "part", and those that make it a date or a count."""

from typing import Literal

from serialist.model.text import word_set

Level = Literal["volume", "chapter", "part", "mark", "thing", "half", "opening", "closing", "extra"]
"""A mark, as in `#12`, numbers a chapter unless the title has one. A thing, as in `Case 12`, and a half, as in `前編`,
may be only a part of the chapter's name. The last three need no number."""


_ENGLISH: dict[Level, str] = {
    "volume": "volume vol book arc season act",
    "chapter": "chapter chap chapt chp ch episode ep issue canto stave installment instalment",
    "part": "part pt page pg",
    "mark": "strip comic no",
    "thing": "chapters lesson lecture section scene bk file log case step stage track story day",
}
# In these languages a number in digits may come first: "3. fejezet", "3 глава".
_NUMBER_MAY_LEAD: dict[Level, str] = {
    "volume": "band buch том книга арка кніга kötet könyv cilt kitap svazek kniha księga knjiga bok bog bind kirja",
    "chapter": "kapitel kap folge глава гл розділ раздзел эпизод епізод серия поглавље fejezet bölüm kapitola kapittel"
    " luku rozdział odcinek poglavlje poglavje skyrius nodaļa peatükk kafli fəsil bob тарау бүлек",
    "part": "teil seite часть частина част страница сторінка rész oldal kısım sayfa část díl časť część strona osa dio",
}
# In these, "12 chương" is a count.
_NUMBER_FOLLOWS: dict[Level, str] = {
    "volume": "quyển tập jilid buku volumen libro tomo livro tome livre boek volumul cartea temporada saison arco"
    " llibre aklat τόμος βιβλίο المجلد الجزء جلد כרך खंड खण्ड খণ্ড",
    "chapter": "chương chuong hồi bab capítulo capitulo cap episodio episódio chapitre épisode capitolo hoofdstuk"
    " aflevering capitolul capitol capítol caput kabanata kapitulo sura ĉapitro κεφάλαιο κεφαλαιο"
    " الفصل فصل الحلقة الباب باب قسمت פרק अध्याय प्रकरण অধ্যায় পর্ব அத்தியாயம் అధ్యాయం თავი գլուխ",
    "part": "phần trang bagian halaman bahagian parte partie partea deel página pagina planche bahagi nr nº μέρος"
    " صفحة بخش חלק भाग",
}
LEVELS: dict[str, Level] = {
    word: level
    for table in (_ENGLISH, _NUMBER_MAY_LEAD, _NUMBER_FOLLOWS)
    for level, row in table.items()
    for word in row.split()
}
ENGLISH = word_set(*_ENGLISH.values())
NUMBER_MAY_LEAD = word_set(*_NUMBER_MAY_LEAD.values())
# These are also everyday words: "No One Came", "Cap Two Bottles".
DIGITS_ONLY = word_set("no nr comic strip pg bob sura dio chapters file log case step stage track story day")
THAI_LEVELS: dict[str, Level] = {"ตอน": "chapter", "บท": "chapter", "เล่ม": "volume", "ภาค": "volume", "หน้า": "part"}

PROLOGUE = word_set(
    "prologue foreword preface prelude пролог предисловие передмова prólogo prologo prefacio prefácio préface"
    " prefazione prolog proloog prológus prologi vorwort voorwoord przedmowa předmluva önsöz πρόλογος פרולוג प्रस्तावना"
)
# Many a work's own title has one of these.
INTRODUCTION = word_set("introduction вступление introducción introdução introduzione einleitung")
OPENING = PROLOGUE | INTRODUCTION
CLOSING = word_set(
    "epilogue afterword эпилог епілог послесловие epílogo epilogo épilogue postface epilog epiloog epilógus epilogi"
    " nachwort nawoord posłowie doslov sonsöz επίλογος אפילוג उपसंहार"
)
OPENING_PHRASES = word_set("序章 序幕 序言 前言 楔子 引子 写在前面 プロローグ まえがき はじめに 프롤로그 บทนำ") | {
    "mở đầu"
}
CLOSING_PHRASES = word_set(
    "终章 終章 尾声 尾聲 后记 後記 写在最后 エピローグ あとがき おわりに 最終話 最終回 最終章 에필로그 บทส่งท้าย"
)
EXTRA = word_set("interlude intermission omake appendix интерлюдия interludio")
EXTRA_PHRASES = word_set("番外編 番外篇 番外 閑話 幕間 외전 ตอนพิเศษ 読み切り 読切") | {"side story", "ngoại truyện"}
UNNUMBERED = OPENING | CLOSING | EXTRA | word_set("extra bonus")
UNNUMBERED_PHRASES = OPENING_PHRASES | CLOSING_PHRASES | EXTRA_PHRASES
MONTHS = word_set(
    "january february march april may june july august september october november december"
    " jan feb mar apr jun jul aug sep sept oct nov dec"
    " enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre"
    " janeiro fevereiro março maio junho julho setembro outubro novembro dezembro"
    " janvier février mars avril mai juin juillet août septembre octobre novembre décembre"
    " januar februar märz juni juli oktober dezember januari februari maret mei agustus desember"
    " gennaio febbraio aprile maggio giugno luglio settembre ottobre dicembre tháng"
    " января февраля марта апреля мая июня июля августа сентября октября ноября декабря"
)
COUNTED = word_set(
    "comment comments reply replies review reviews words views likes votes chapters episodes pages parts posts min"
    " kommentare wörter comentarios comentários palabras palavras capítulos commentaires mots chapitres"
    " комментария комментариев слов глав главы chương bab yorum"
)
