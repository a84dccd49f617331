"""The words in dates. Each is the start of a word, and a longer one comes before a shorter that it starts with."""

from serialist.pages.words.patterns import pattern

_MONTHS = (
    "jan|ene|gen|янв|січ|stycz|ocak",
    "feb|fév|fev|фев|лют|luty|lutego|şub",
    "mar|mär|мар|берез|maart",
    "apr|abr|avr|апр|квіт|kwie|nis",
    "may|mai|mag|mei|maj|мая|май|трав",
    "jun|juin|giu|июн|черв|czerw|haz",
    "jul|juil|lug|июл|лип|lip|tem",
    "aug|ago|aoû|agu|авг|серп|sierp|ağu",
    "sep|set|сен|верес|wrze|eyl",
    "oct|okt|out|ott|окт|жовт|paź|eki",
    "nov|ноя|листоп|listop|kas",
    "dec|déc|dez|dic|des|дек|груд|grud|ara",
)
MONTHS = {name: number for number, names in enumerate(_MONTHS, 1) for name in names.split("|")}
_UNITS = {
    0: "sec|seg|sek|сек|giây|detik|秒|초",
    1: "min|мин|phút|menit|分|분",
    60: "hour|hora|heure|stunde|час|giờ|jam|小时|小時|時間|시간",
    1440: "day|día|dia|jour|tag|дн|день|ngày|hari|天|日|일",
    10_080: "week|sem|woche|недел|tuần|minggu|周|週|주",
    43_800: "month|mes|mês|mois|monat|месяц|tháng|bulan|月|개월|달",
    525_600: "year|año|an|jahr|год|лет|năm|tahun|年|년",
}
UNITS = {name: minutes for minutes, names in _UNITS.items() for name in names.split("|")}
"""The minutes in each."""
AGO = pattern(r"\b(?:ago|hace|há|atrás|il y a|vor|назад|trước|lalu)\b|前|전")
