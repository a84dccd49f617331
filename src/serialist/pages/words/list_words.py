"""The words around a list of chapters: how many there are, that more can be had, and what a side panel is called."""

from serialist.model.patterns import lazy_pattern
from serialist.pages.words.patterns import pattern

_PLURAL = (
    r"chapters|episodes|parts|installments|threadmarks|comics|strips|cap[íi]tulos|epis[oó]dios|chapitres|épisodes|folgen"
    r"|capitoli|episodi|hoofdstukken|rozdzia(?:ły|łów)|глав|главы|розділ(?:и|ів)|kapitoly?|capitole|κεφάλαια|فصول|פרקים"
    r"|bölümler|mga kabanata"
)
_EITHER_NUMBER = r"kapitel|chương|tập|bab|chapter|bölüm|fejezet|lukua|kabanata|ตอน|บท|فصل|قسمت|अध्याय"
_IN_ALL = (
    r"total(?: of| de)?|in total|in all|all|number of|no\.? of|published|released|available|so far|translated"
    r"|insgesamt|anzahl|nombre de|publiés|publicados|en total|всего"
    r"|количество|усього|liczba|toplam|sayısı|jumlah|số|tổng"
    r"|ทั้งหมด|จำนวน|عدد|تعداد|कुल"
)
_NUMBER = r"(\d{1,2}[,. ]\d{3}|\d{1,5})"
_OF_PLANNED = r"(?: ?/ ?(?:\d+|\?+))?"
COUNT = pattern(
    rf"(?:(?:{_IN_ALL}):? ?)?{_NUMBER}{_OF_PLANNED} ?(?:{_PLURAL}|{_EITHER_NUMBER})(?: ?(?:{_IN_ALL}))?",
    rf"(?:(?:{_IN_ALL}) )?(?:{_PLURAL})(?: (?:{_IN_ALL}|count))? ?[:：(]? ?{_NUMBER}{_OF_PLANNED}",
    rf"(?:{_IN_ALL}) ?(?:{_EITHER_NUMBER}) ?[:：(]? ?{_NUMBER}{_OF_PLANNED}",
    rf"(?:{_EITHER_NUMBER}) (?:{_IN_ALL}|count) ?[:：(]? ?{_NUMBER}{_OF_PLANNED}",
    r"(?:kapitel ?[:(]|(?:table of )?contents ?\(|chapter list ?\("
    rf"|目[录錄次] ?[(（]) ?{_NUMBER}{_OF_PLANNED}[章話话]?",
    r"(?:chapters?|parts?):? (1) of 1",
    rf"showing [\d –-]+ of {_NUMBER} (?:{_PLURAL})",
    rf".{{0,6}}(?:[共全총]|[总總][计計]|전체) ?{_NUMBER} ?(?:[章話话回화편]|エピソード)[节節]?.{{0,3}}",
    rf"(?:[总總]?章[节節][数數]?|話数|회차) ?[:：] ?{_NUMBER} ?[章話话화]?",
)
"""Matches a whole phrase. The one group that takes part is the count."""
COUNTED = lazy_pattern(rf"{_PLURAL}|{_EITHER_NUMBER}|contents|chapter list|[章話话回화편]|目[录錄次]|エピソード|회차")

LOAD_MORE = pattern(
    r"(?:load|show|view|see|display|list|get|fetch) (?:\d+ |the )?(?:more|all"
    r"|full|rest|remaining|older|earlier|next)\b.*"
    r"|(?:more|older|earlier|remaining)(?: (?:chapters|episodes|releases))?|expand(?: all)?|full (?:chapter )?list",
    r".{0,4}(?:更多|全部|完整|所有|展[开開]).{0,8}|.{0,6}(?:もっと|さらに|すべて|全て"
    r"|続きを表示).{0,8}|.{0,6}(?:더 ?보기|전체 ?보기)",
    r"(?:показать|загрузить|показати|завантажити) (?:ещ[её]|все|больше|ще|всі|усі|більше).*|ещ[её]",
    r"(?:xem|tải|hiện) (?:thêm|tất cả).*|(?:muat|lihat|tampilkan) (?:lebih|semua|lainnya).*",
    r"(?:cargar|ver|mostrar|carregar) (?:m[áa]s|mais|tod[oa]s?).*|(?:voir|afficher|charger) (?:plus|tou[st]|la suite).*"
    r"|tout (?:voir|afficher)|plus de chapitres|m[áa]s cap[íi]tulos|mais cap[íi]tulos",
    r"(?:mehr|weitere|alle)\b.{0,20}(?:laden|zeigen)|(?:mostra|carica|vedi) (?:altr[oi]|tutt[oi]|di più).*"
    r"|(?:meer|alles?) (?:laden|tonen)|(?:toon|laad) (?:meer|alle).*",
    r"(?:pokaż|załaduj|wczytaj|zobacz) (?:więcej|wszystk).*|daha fazla.*"
    r"|tümünü g.*|(?:visa|vis|ladda) (?:fler|mer|all).*",
    r"(?:โหลด|ดู|แสดง).{0,8}(?:เพิ่ม|ทั้งหมด).*|.{0,10}(?:المزيد|عرض الكل|بیشتر"
    r"|نمایش همه).{0,14}|(?:और|सभी) .{0,14}(?:देखें|करें)",
)
"""Matches a whole label."""
NOT_OF_CHAPTERS = pattern(
    r"comment|review|repl(?:y|ies)|\btags?\b|synopsis|summary|description|stories|novels|works|books|series"
    r"|[评評][论論]|[书書][评評]|[简簡]介|作品|コメント|感想|댓글|коммент|отзыв|bình luận|komentar|coment|kommentar"
)
LOADING = pattern(
    r"\W*(?:loading|fetching|cargando|carregando|chargement|caricamento"
    r"|wird geladen|lädt|загрузка|завантаження|đang tải"
    r"|memuat|yükleniyor|ładowanie|กำลังโหลด|正在加[载載]|加[载載]中|[载載]入中|読み込み中|로딩|불러오는 중).{0,30}"
)

PANEL = pattern(
    r"(?:random|top|most \w+) (?:posts|articles|reads|titles)|(?:recent|latest) (?:comments|news)"
    r"|most (?:read|viewed|liked|followed)|(?:editor|staff|reader|member|top)(?:['’]?s['’]?)? (?:picks?"
    r"|choice)|\b(?:featured|rankings?|bestsellers?)\b"
    r"|(?:new|newest|latest|random|completed|our|my other) (?:works|stories|novels|books|serials|series|projects|manga)"
    r"|(?:same|this) author|readers also|^(?:categories|tags|genres|links|friends|affiliates|meta|hot|see also)$",
    r"最新评论|友情链接|[大也]家?[还還都]?在[看读讀]|同类|同類|其他作品|他の作品"
    r"|다른 작품|^(?:分类|标签|カテゴリー?|タグ)$",
    r"другие (?:книги|работы|произведения)|читайте также|схожі|truyện (?:hot|mới|khác|đang hot)|xem nhiều"
    r"|popul[ae]r|terpopuler",
    r"m[áa]s le[íi]d|mais lid|otras (?:obras|historias|novelas)|outras (?:obras|histórias)"
    r"|populaires?|plus lus|autres (?:histoires|œuvres|romans)|à lire aussi",
    r"beliebt|meistgelesen|weitere (?:geschichten|werke)|popolari|più letti|popularne|podobne"
    r"|polecane|popüler|benzer|ยอดนิยม|แนะนำ|الأكثر|ذات صلة|محبوب|مرتبط|लोकप्रिय|sikat",
)
NEWS = pattern(
    r"^(?:news|announcements|blog(?: posts)?|site news|noticias|notícias"
    r"|actualités|neuigkeiten|новости|公告|お知らせ|공지(?:사항)?)$"
)
RECENT_POSTS = pattern(
    r"(?:recent|latest|new|newest) (?:posts|articles)|最近の投稿|最新記事"
    r"|近期文章|最新文章|최근 글|свежие записи|pos terbaru",
    r"entradas recientes|articles récents|neueste beiträge|articoli recenti|son yazılar",
)
"""Such a heading is over a side panel, or over a blog's front page."""
UPCOMING = pattern(
    r"coming soon|^\W*(?:soon|tba|upcoming|not yet (?:out|written"
    r"|released))\W*$|pr[óo]ximamente|em breve|bientôt|à venir"
    r"|demnächst|in arrivo|prossimamente|wkrótce|yakında|segera hadir|sắp ra mắt|^\W*скоро\W*$",
    r"敬请期待|敬請期待|即将(?:更新|推出)|近日公開|準備中|준비 ?중|공개 ?예정|เร็ว ?ๆ ?นี้|قريبا|به ?زودی",
)
BACK_MATTER = pattern(
    r"glossary|licen[sc]e|credits|faq|timeline|news|help|support|settings|about\W?the\W(?:author|book)|maps?"
)
"""These are pages of a manual as often as of a site."""
