"""The headings of what stands around a story."""

from serialist.model.patterns import lazy_pattern
from serialist.pages.words.patterns import pattern, phrases

OTHER_WORKS = pattern(
    r"you (?:may|might|will)(?: also)? (?:like|enjoy|love)|also (?:like|read|enjoy|view)|recommend"
    r"|\b(?:related|similar|popular|trending)\b"
    r"|(?:other|more|top|hot) (?:\w+ )?(?:works|stories|novels|books|serials|series|fictions?)|more (?:from|by)"
    r"|blogroll",
    r"推[荐薦]|猜你|[热熱][门門]|排行|相[关關](?:小[说說]|作品|[阅閱])|おすすめ|オススメ|関連|ランキング|추천|인기",
    r"похожие|рекоменд|популярн|cùng (?:thể loại|tác giả)|đề cử|rekomendasi|terkait|recomend|relacionad|similaires"
    r"|ähnliche",
)
COMMENTS = lazy_pattern(
    r"\W*(?:\d[\d,.]*|no|one|reader|readers'?|user|top|latest|all)?\s*(?:"
    r"comments?|responses?|replies|reviews?|thoughts? on .*|(?:comments?|responses?|repl(?:y|ies)) (?:on|to) .*"
    r"|leave a (?:reply|comment).*|discussion|.{0,4}(?:评论|評論|留言|书评|書評)[区區]?|コメント.{0,3}|感想.{0,3}"
    r"|댓글.{0,3}"
    r"|комментари\w+|отзывы|bình luận|komentar|comentarios?|comentários?|commentaires?|kommentare?|commenti|komentarze"
    r"|reacties|yorumlar|коментарі|التعليقات|ความคิดเห็น)[\W\d]*"
)
REPLY = phrases("reply|like|quote|回复|回覆|返信|답글|ответить|trả lời|balas|responder|répondre|antworten")
WHEN = pattern(r"\b(?:19|20)\d\d\b|\d:\d\d\b|\d[/.-]\d\d?[/.-]\d|\bago\b|\bhace \d|\bil y a \d|назад|[前전]$|trước")
ABOUT = pattern(
    r"^(?:about (?:the )?(?:author|translator|me|us|this (?:story|site|novel))|synopsis|内容简介|作者简介|あらすじ)\W*$"
)

# Whole words in the names of elements.
VERSE = phrases("epigraph|quote|quotation|verse|poem|poetry|stanza|refrain|motto|letter|dialogue|scene|lead|opening")
OTHER_MATTER = phrases(
    "header|head|hero|info|summary|synopsis|description|desc|excerpt|abstract|quiz|exercise|exercises|poll|survey",
    "alert|notice|announcement|tip|tips|warning|stats|date|time|author|profile|support|cta|actions|controls|options",
    "form|progress|breadcrumb|glossary|vocabulary|vocab|credits|license|seo|address",
)
COLUMN = phrases("col|column|side|left|right|rail|secondary")
