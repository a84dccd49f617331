"""Number words, cardinal and ordinal, in the languages that write them with letters."""

# Each row counts up from its first value by its step. Spellings of one number are joined by "/".
_CARDINALS = (
    # English
    (0, 1, "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"),
    (17, 1, "seventeen eighteen nineteen"),
    (20, 10, "twenty thirty forty fifty sixty seventy eighty ninety"),
    # French
    (0, 1, "zéro un/une deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize"),
    (20, 10, "vingt trente quarante cinquante soixante septante huitante nonante"),
    # Spanish
    (0, 1, "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce"),
    (13, 1, "trece catorce quince dieciséis diecisiete dieciocho diecinueve veinte veintiuno veintidós veintitrés"),
    (24, 1, "veinticuatro veinticinco veintiséis veintisiete veintiocho veintinueve"),
    (30, 10, "treinta cuarenta cincuenta sesenta setenta ochenta noventa cien/ciento"),
    (200, 100, "doscientos trescientos cuatrocientos quinientos seiscientos setecientos ochocientos novecientos"),
    # Portuguese
    (1, 1, "um/uma dois/duas três quatro cinco seis sete oito nove dez onze doze treze catorze quinze"),
    (16, 1, "dezesseis/dezasseis dezessete/dezassete dezoito dezenove/dezanove"),
    (20, 10, "vinte trinta quarenta cinquenta sessenta setenta oitenta noventa cem/cento"),
    (200, 100, "duzentos trezentos quatrocentos quinhentos seiscentos setecentos oitocentos novecentos"),
    # German
    (0, 1, "null ein/eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn"),
    (16, 1, "sechzehn siebzehn achtzehn neunzehn"),
    (20, 10, "zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig"),
    # Russian and Ukrainian
    (0, 1, "ноль один/одна два/две три четыре пять шесть семь восемь девять десять одиннадцать двенадцать"),
    (13, 1, "тринадцать четырнадцать пятнадцать шестнадцать семнадцать восемнадцать девятнадцать"),
    (20, 10, "двадцать/двадцять тридцать/тридцять сорок пятьдесят шестьдесят семьдесят восемьдесят девяносто"),
    (100, 100, "сто двести триста четыреста пятьсот шестьсот семьсот восемьсот девятьсот"),
    # Indonesian
    (0, 1, "nol satu/pertama dua/kedua tiga/ketiga empat/keempat lima/kelima enam/keenam tujuh/ketujuh"),
    (8, 1, "delapan/kedelapan sembilan/kesembilan sepuluh/kesepuluh sebelas"),
    (100, 1, "seratus"),
    # Vietnamese
    (1, 1, "một/mốt/nhất hai ba bốn/tư năm/lăm sáu bảy tám chín mười"),
)
# These are also words of other languages ("on", "to", "due"), so they count only after their own word for "chapter".
_LOCAL_CARDINALS = (
    # Italian
    (1, 1, "uno due tre quattro cinque sei sette otto nove dieci undici dodici tredici quattordici quindici sedici"),
    (17, 1, "diciassette diciotto diciannove venti"),
    # Dutch
    (1, 1, "een/één twee drie vier vijf zes zeven acht negen tien elf twaalf dertien veertien vijftien zestien"),
    (17, 1, "zeventien achttien negentien twintig"),
    # Swedish, Danish and Norwegian
    (1, 1, "ett/én två/to tre fyra/fire fem sex/seks sju/syv åtta/otte/åtte nio/ni tio/ti elva/elleve tolv"),
    # Turkish
    (1, 1, "bir iki üç dört beş altı yedi sekiz dokuz"),
    (10, 10, "on yirmi otuz kırk elli altmış yetmiş seksen doksan"),
    # Romanian
    (1, 1, "unu doi trei patru cinci șase șapte opt nouă zece"),
    # Tagalog
    (1, 1, "isa dalawa tatlo apat lima anim pito walo siyam sampu"),
    # Hindi
    (1, 1, "एक दो तीन चार पाँच/पांच छह सात आठ नौ दस ग्यारह बारह"),
    # Persian
    (1, 1, "یک دو سه چهار پنج شش هفت هشت نه ده"),
    # Arabic, after a unit: "الحادي عشر", "الثاني والعشرون"
    (10, 10, "عشر/عشرة والعشرون والثلاثون والأربعون والخمسون"),
)
# Stems as above, and then the endings that each may take.
_ORDINALS = (
    # English
    (1, 1, "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth", ""),
    (14, 1, "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth", ""),
    (20, 10, "twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth", ""),
    # French
    (1, 1, "premier/première seconde", ""),
    (1, 1, "un deux trois quatr cinqu six sept huit neuv dix onz douz treiz quatorz quinz seiz", "ième"),
    (20, 10, "vingt trent quarant cinquant soixant", "ième"),
    # Spanish, Portuguese and Italian
    (1, 2, "primer tercer", ""),
    (1, 1, "primer/primeir/prim segund/second tercer/terceir/terz cuart/quart quint sext/sest", "o/a"),
    (7, 1, "séptim/sétim/settim octav/oitav/ottav noven décim/decim undécim/undicesim duodécim/dodicesim", "o/a"),
    (9, 1, "nono", ""),
    (13, 1, "decimotercer/tredicesim decimocuart/quattordicesim decimoquint/quindicesim decimosext/sedicesim", "o/a"),
    (17, 1, "decimoséptim/diciassettesim decimoctav/diciottesim decimonoven/diciannovesim", "o/a"),
    (20, 10, "vigésim/ventesim trigésim/trentesim", "o/a"),
    # German
    (1, 1, "erst zweit dritt viert fünft sechst siebt/siebent acht neunt zehnt elft zwölft dreizehnt", "e/er/es"),
    (14, 1, "vierzehnt fünfzehnt sechzehnt siebzehnt achtzehnt neunzehnt", "e/er/es"),
    # Dutch and Swedish
    (1, 1, "eerste/första tweede/andra derde/tredje vierde/fjärde vijfde/femte zesde/sjätte zevende/sjunde", ""),
    (8, 1, "achtste/åttonde negende/nionde tiende/tionde", ""),
    # Russian, Ukrainian and Bulgarian
    (1, 1, "перв/перш/първ втор/друг трет четверт/четвёрт/четвърт пят шест/шост седьм/сьом/седм", "ая/ый/ой/ий/а"),
    (3, 1, "третья/третій/третя", ""),
    (8, 1, "восьм девят десят одиннадцат двенадцат тринадцат четырнадцат пятнадцат шестнадцат", "ая/ый/ой/ий/а"),
    (17, 1, "семнадцат восемнадцат девятнадцат", "ая/ый"),
    (20, 10, "двадцат тридцат сороков пятидесят шестидесят семидесят восьмидесят девяност сот", "ая/ый/ой"),
    # Polish and Czech
    (1, 1, "pierwsz drug trzec czwart piąt szóst siódm ósm dziewiąt dziesiąt jedenast dwunast trzynast", "y/a/i/ia"),
    (14, 1, "czternast piętnast szesnast siedemnast osiemnast dziewiętnast", "y/a"),
    (20, 10, "dwudziest trzydziest czterdziest pięćdziesiąt", "y/a"),
    (1, 1, "prvn druh třet čtvrt pát šest sedm osm devát desát jedenáct dvanáct", "í/á/ý"),
    # Hungarian, Finnish and Turkish
    (1, 1, "első második harmadik negyedik ötödik hatodik hetedik nyolcadik kilencedik tizedik tizenegyedik", ""),
    (12, 1, "tizenkettedik tizenharmadik tizennegyedik tizenötödik tizenhatodik tizenhetedik tizennyolcadik", ""),
    (19, 1, "tizenkilencedik huszadik", ""),
    (1, 1, "ensimmäinen toinen kolmas neljäs viides kuudes seitsemäs kahdeksas yhdeksäs kymmenes", ""),
    (1, 1, "birinci ikinci üçüncü dördüncü beşinci altıncı yedinci sekizinci dokuzuncu", ""),
    (10, 10, "onuncu yirminci otuzuncu", ""),
    # Greek, Arabic, Persian, Hebrew and Hindi
    (1, 1, "πρώτ δεύτερ τρίτ τέταρτ πέμπτ έκτ έβδομ όγδο ένατ δέκατ", "ο/ος"),
    (1, 1, "الأول/الاول/الحادي الثاني الثالث الرابع الخامس السادس السابع الثامن التاسع العاشر", "/ة"),
    (20, 10, "العشرون الثلاثون الأربعون الخمسون", ""),
    (1, 1, "اول دوم سوم چهارم پنجم ششم هفتم هشتم نهم دهم", ""),
    (1, 1, "ראשון שני שלישי רביעי חמישי שישי שביעי שמיני תשיעי עשירי", ""),
    (1, 1, "पहला/प्रथम दूसरा/द्वितीय तीसरा/तृतीय चौथा/चतुर्थ पाँचवाँ/पंचम", ""),
)


def _numbered(first: int, step: int, row: str) -> list[tuple[str, int]]:
    return [(word, first + place * step) for place, words in enumerate(row.split()) for word in words.split("/")]


ORDINALS = {
    stem + ending: value
    for first, step, row, endings in _ORDINALS
    for stem, value in _numbered(first, step, row)
    for ending in endings.split("/")
}
VALUES = ORDINALS | dict(pair for row in _CARDINALS for pair in _numbered(*row))
LOCAL_VALUES = VALUES | dict(pair for row in _LOCAL_CARDINALS for pair in _numbered(*row))
THAI_VALUES = dict(_numbered(1, 1, "หนึ่ง/เอ็ด สอง/ยี่ สาม สี่ ห้า หก เจ็ด แปด เก้า สิบ")) | {"ร้อย": 100}
MULTIPLIERS = {
    **dict.fromkeys(("puluh", "mươi"), 10),
    **dict.fromkeys(("hundred", "hundredth", "cent", "cents", "hundert", "ratus", "trăm"), 100),
    **dict.fromkeys(("thousand", "mille", "mil", "tausend", "тысяча", "тысячи", "ribu", "seribu", "nghìn"), 1000),
}
FILLERS = frozenset(("and", "et", "y", "e", "und", "linh", "lẻ"))
