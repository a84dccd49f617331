"""Number words, cardinal and ordinal, in the languages that write them with letters."""

# Each row counts up from its first value by its step. Spellings of one number are joined by "/".
_ROWS = (
    # English
    (0, 1, "zero one/first two/second three/third four/fourth five/fifth six/sixth seven/seventh eight/eighth"),
    (9, 1, "nine/ninth ten/tenth eleven/eleventh twelve/twelfth thirteen/thirteenth fourteen/fourteenth"),
    (15, 1, "fifteen/fifteenth sixteen/sixteenth seventeen/seventeenth eighteen/eighteenth nineteen/nineteenth"),
    (20, 10, "twenty/twentieth thirty/thirtieth forty/fortieth fifty/fiftieth sixty/sixtieth seventy/seventieth"),
    (80, 10, "eighty/eightieth ninety/ninetieth"),
    # French
    (0, 1, "zéro un/une/premier/première deux/deuxième trois/troisième quatre/quatrième cinq/cinquième six/sixième"),
    (7, 1, "sept/septième huit/huitième neuf/neuvième dix/dixième onze douze treize quatorze quinze seize"),
    (20, 10, "vingt trente quarante cinquante soixante septante huitante nonante"),
    # Spanish
    (0, 1, "cero uno/primero/primera dos/segundo/segunda tres/tercero/tercera cuatro/cuarto/cuarta"),
    (5, 1, "cinco/quinto/quinta seis/sexto/sexta siete/séptimo ocho/octavo nueve/noveno diez/décimo once doce"),
    (13, 1, "trece catorce quince dieciséis diecisiete dieciocho diecinueve veinte veintiuno veintidós veintitrés"),
    (24, 1, "veinticuatro veinticinco veintiséis veintisiete veintiocho veintinueve"),
    (30, 10, "treinta cuarenta cincuenta sesenta setenta ochenta noventa cien/ciento"),
    (200, 100, "doscientos trescientos cuatrocientos quinientos seiscientos setecientos ochocientos novecientos"),
    # Portuguese
    (1, 1, "um/uma/primeiro/primeira dois/duas três/terceiro/terceira quatro/quarto cinco seis sete/sétimo"),
    (8, 1, "oito/oitavo nove/nono dez onze doze treze catorze quinze dezesseis/dezasseis dezessete/dezassete"),
    (18, 1, "dezoito dezenove/dezanove"),
    (20, 10, "vinte trinta quarenta cinquenta sessenta setenta oitenta noventa cem/cento"),
    (200, 100, "duzentos trezentos quatrocentos quinhentos seiscentos setecentos oitocentos novecentos"),
    # German
    (0, 1, "null ein/eins/erstes/erster zwei/zweites/zweiter drei/drittes/dritter vier/viertes/vierter"),
    (5, 1, "fünf/fünftes sechs/sechstes sieben/siebtes/siebentes acht/achtes neun/neuntes zehn/zehntes"),
    (11, 1, "elf/elftes zwölf/zwölftes dreizehn vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn"),
    (20, 10, "zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig"),
    # Russian
    (0, 1, "ноль один/одна/первая/первый два/две/вторая/второй три/третья/третий четыре/четвертая/четвёртая"),
    (5, 1, "пять/пятая/пятый шесть/шестая/шестой семь/седьмая восемь/восьмая девять/девятая десять/десятая"),
    (11, 1, "одиннадцать/одиннадцатая двенадцать/двенадцатая тринадцать/тринадцатая четырнадцать/четырнадцатая"),
    (15, 1, "пятнадцать/пятнадцатая шестнадцать/шестнадцатая семнадцать/семнадцатая восемнадцать/восемнадцатая"),
    (19, 1, "девятнадцать/девятнадцатая"),
    (20, 10, "двадцать/двадцатая тридцать/тридцатая сорок/сороковая пятьдесят/пятидесятая шестьдесят/шестидесятая"),
    (70, 10, "семьдесят/семидесятая восемьдесят/восьмидесятая девяносто/девяностая"),
    (100, 100, "сто/сотая двести триста четыреста пятьсот шестьсот семьсот восемьсот девятьсот"),
    # Indonesian
    (0, 1, "nol satu/pertama dua/kedua tiga/ketiga empat/keempat lima/kelima enam/keenam tujuh/ketujuh"),
    (8, 1, "delapan/kedelapan sembilan/kesembilan sepuluh/kesepuluh sebelas"),
    (100, 1, "seratus"),
    # Vietnamese
    (1, 1, "một/mốt/nhất hai ba bốn/tư năm/lăm sáu bảy tám chín mười"),
)

VALUES = {
    word: first + place * step
    for first, step, row in _ROWS
    for place, spellings in enumerate(row.split())
    for word in spellings.split("/")
}
MULTIPLIERS = {
    **dict.fromkeys(("puluh", "mươi"), 10),
    **dict.fromkeys(("hundred", "hundredth", "cent", "cents", "hundert", "ratus", "trăm"), 100),
    **dict.fromkeys(("thousand", "mille", "mil", "tausend", "тысяча", "тысячи", "ribu", "seribu", "nghìn"), 1000),
}
FILLERS = frozenset(("and", "et", "y", "e", "und", "linh", "lẻ"))
