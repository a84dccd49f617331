"""What sites say in place of a chapter, as data. All of it is in lower case."""

import re

from serialist.model.pages import Obstacle
from serialist.pages.words.patterns import pattern

_THE_REST = (
    r"(?:continue reading|keep reading|read (?:on|the rest|the (?:full|whole|entire|complete)|this)|(?:view|see"
    r"|access|unlock) (?:this|the (?:rest|full|whole)))"
)
_THIS = r"this (?:chapter|episode|content|post|story|work|page|part)"
_PART = r"(?:chapter|episode|part|page|post|translation|text|content|instal?lment)"
_AGE = r"(?:1[689]|2[01])(?!\d)"

NOTICES: dict[Obstacle, re.Pattern[str]] = {
    "bot_check": pattern(
        r"(?:verify|verifying|confirm|prove|make sure|making sure|checking)(?: that| if)? you(?: are|['’]re) (?:a "
        r"|not a )?(?:human|robot|bot|real)",
        r"checking (?:your browser|if the site connection)|are you (?:a )?(?:human|robot)|i['’]m not a robot"
        r"|human verification",
        r"(?:complete|solve|pass) the (?:security check|captcha|challenge|check)|enable (?:javascript and )?cookies"
        r"|unusual traffic",
        r"review the security of your connection|ddos protection|automated (?:requests|traffic|access)"
        r"|security verification|ray id",
        r"too many requests|you have been (?:blocked|rate.limited)|browser check|bot (?:check|detection|protection)",
        r"人[机機][验驗][证證]|安全[验驗][证證]|[输輸]入[验驗][证證][码碼]|[访訪][问問][过過][于於][频頻]繁"
        r"|正在[检檢]查.{0,4}[浏瀏][览覽]器|是否是真人",
        r"ロボットではありません|人間であることを確認|로봇이 아닙니다|사람인지 확인|вы не робот|что вы человек"
        r"|проверка браузера",
        r"không phải (?:là )?(?:người máy|robot)|xác minh bạn là|bukan robot|anda adalah manusia",
        r"no (?:eres|soy) un robot|que (?:eres|usted es) (?:un ser )?humano|não (?:é|sou) um robô|você é humano",
        r"pas un robot|vous êtes (?:un )?humain|kein roboter|ein mensch sind",
    ),
    "paywall": pattern(
        rf"{_THIS} (?:is|has been) (?:currently |still )?(?:locked|premium|paid|a (?:premium|paid|locked|vip)"
        rf"|(?:only |reserved |available |exclusively |exclusive )*(?:for|to) (?:our )?(?:paid|paying|premium|vip"
        rf"|patrons|subscribers|members|supporters))",
        rf"(?:subscribe|upgrade|pay|purchase|buy|unlock|become a|join|pledge|coins)\b[^.!?]{{0,50}} to {_THE_REST}",
        rf"to {_THE_REST}[^.!?]{{0,40}}\b(?:subscribe|upgrade|purchase|buy|unlock|become a|patron|subscription"
        rf"|membership)",
        r"(?:unlock|buy|purchase) (?:this|the (?:full|whole|rest of th(?:e|is))) (?:chapter|episode|post)"
        r"|unlock (?:chapter |it |now )?(?:for|with) \d+",
        r"the rest of th(?:is|e) (?:chapter|post|story|episode) is (?:locked|for|only|available|reserved)"
        r"|end of (?:the |your )?(?:free )?preview",
        r"^\W*(?:locked|premium|paid|vip) (?:chapter|content)\W*$|^\W*chapter (?:is )?locked",
        r"本章[节節]?[为為是].{0,4}(?:vip|付[费費]|收[费費])"
        r"|(?:[订訂][阅閱]|[购購][买買]|解[锁鎖])(?:本章|[后後].{0,4}[阅閱][读讀])|[试試][读讀][结結]束",
        r"続きを読むには.{0,20}(?:購入|有料|課金|コイン)|この(?:話|エピソード|続き)は.{0,6}有料"
        r"|유료 (?:회차|연재|콘텐츠)|구매 후 .{0,6}(?:열람|이용|감상)",
        r"платная глава|купить главу|купите (?:главу|подписку|книгу), чтобы|конец ознакомительного фрагмента"
        r"|глава доступна (?:только )?по подписке",
        r"chương (?:này )?(?:đã )?bị khóa|mở khóa chương|mua chương|bab (?:ini )?terkunci|buka kunci bab",
        r"cap[íi]tulo (?:está |es |é )?(?:bloqueado|premium|de pago|exclusivo)"
        r"|(?:suscr[íi]bete|assine) para (?:seguir|continuar|leer|ler)|desbloque\w+ este cap[íi]tulo",
        r"réservée? aux abonnés|abonnez-vous pour (?:lire|continuer)|débloque[rz] ce chapitre"
        r"|kapitel (?:ist gesperrt|freischalten)|nur für abonnenten",
        r"riservato agli abbonati|abbonati per (?:leggere|continuare)|sblocca (?:il|questo) capitolo"
        r"|alleen voor abonnees"
        r"|tylko dla subskrybentów|odblokuj (?:ten )?rozdział|bölüm kilitli|bölümün kilidini aç",
    ),
    "login": pattern(
        rf"(?:log ?in|sign ?in|logged.in|signed.in|register|sign up"
        rf"|an account)\b[^.!?]{{0,40}} to (?:{_THE_REST}(?! comment)|read\W*$|continue\W*$)",
        rf"{_THIS} is (?:password.protected|(?:only )?(?:available|visible|restricted) (?:only )?to (?:registered"
        rf"|logged))|only (?:registered|logged.in) (?:users|members|readers) can (?:read|view)",
        r"登[录錄入][后後].{0,4}(?:[阅閱][读讀]|查看)|(?:読む|閲覧する?)には.{0,8}ログイン"
        r"|로그인 후 .{0,6}(?:열람|감상|읽)",
        r"(?:войдите|авторизуйтесь).{0,30}чтобы (?:читать|прочитать|продолжить)|đăng nhập để (?:đọc|xem|tiếp tục)"
        r"|(?:masuk|login) untuk (?:membaca|melanjutkan)",
        r"inicia\w* sesión para (?:leer|seguir|continuar)|faça login para (?:ler|continuar)"
        r"|connectez-vous pour (?:lire|continuer)|melde\w* (?:dich|sie sich) an, um (?:weiter|dieses)",
        r"^(?:please|you (?:must|need to|have to)(?: be)?) (?:log(?:ged)?|sign(?:ed)?) ?in(?: first)?\W*$"
        r"|[请請]先登[录錄入]"
        r"|ログインが必要|로그인이 필요|accedi per (?:leggere|continuare)|log in om (?:verder )?te lezen"
        r"|zaloguj się,? aby (?:czytać|przeczytać|kontynuować)|(?:okumak|devam etmek) için giriş yap",
    ),
    "error_page": pattern(
        r"(?:page|chapter|post|story|content|file|url)\b[^.!?]{0,40}(?:not (?:be )?found|can(?:no|['’])t be found"
        r"|couldn['’]t be (?:found|loaded)|could not be loaded|does(?: not|n['’]t) exist"
        r"|no longer (?:exists|available)|(?:temporarily |currently )unavailable)",
        r"(?:could|can)(?: ?not|n?['’]t) find (?:the|that|this|what)|nothing was found|\b(?:error|http) [45]\d\d\b"
        r"|\b40[34]\W+(?:not found|forbidden|error)",
        r"internal server error|service (?:temporarily )?unavailable|bad gateway|gateway time-?out"
        r"|database (?:connection|error)|something went wrong",
        r"an? (?:unexpected )?error (?:has )?occurred|(?:down for|under|undergoing|scheduled) maintenance"
        r"|try again (?:later|in a)|access denied",
        r"(?:[页頁]面|章[节節]|文章)不存在|找不到.{0,4}[页頁]|服[务務]器.{0,2}(?:[错錯][误誤]|繁忙)"
        r"|ページが見つかりません|エラーが発生|メンテナンス中|찾을 수 없습니다|오류가 발생",
        r"(?:страница|глава) не найдена|произошла ошибка|không tìm thấy trang|không tồn tại|tidak ditemukan"
        r"|terjadi kesalahan",
        r"(?:página|cap[íi]tulo) n(?:o|ão) encontrad[ao]|page (?:introuvable|non trouvée)|une erreur est survenue"
        r"|seite (?:wurde )?nicht gefunden|fehler ist aufgetreten",
        r"pagina non trovata|si è verificato un errore|pagina niet gevonden|nie znaleziono strony|wystąpił błąd"
        r"|sayfa bulunamadı|bir hata oluştu|сторінку не знайдено|الصفحة غير موجودة|حدث خطأ|ไม่พบหน้า",
        r"(?:chapter|story|post|work) (?:has been|was) (?:removed|deleted|taken down|unpublished)"
        r"|(?:failed|unable) to (?:load|fetch|connect)|^(?:fatal|parse) error:|bandwidth limit"
        r"|account (?:has been )?suspended",
    ),
    "age_gate": pattern(
        rf"(?:you(?: are|['’]re)|are you|i(?: am|['’]m)|you must be|you have to be) (?:at least |over |aged? |of )*"
        rf"(?:{_AGE}|eighteen|an adult|legal age|(?<=of )age\b|old enough to (?:read|view))",
        r"(?:confirm|verify|enter|state) your (?:age|date of birth|birth ?da(?:te|y))|age (?:verification|check|gate)",
        r"(?:contains?|have|has|includes?) (?:adult|mature|explicit) (?:content|material|themes)"
        r"|(?:for|to) (?:adults?|adult readers|mature (?:readers|audiences))(?: only|\W*$)|adults only",
        rf"[满滿] ?(?:{_AGE}|十八) ?[周週]?[岁歲]|成人[内內]容|年[龄齡](?:[验驗][证證]|[确確][认認])"
        rf"|{_AGE} ?[歳才](?:以上|未満)"
        rf"|年齢(?:確認|認証)|성인 ?인증|{_AGE}세 (?:이상|미만)|อายุ ?{_AGE}",
        rf"(?:вам|мне|мені) (?:уже |вже )?(?:есть |исполнилось |є |виповнилося )?{_AGE}|старше {_AGE}|совершеннолет"
        rf"|только для взрослых|(?:đủ|trên) {_AGE} tuổi|berusia (?:di atas |minimal )?{_AGE}|konten dewasa",
        rf"ma[yi]or(?:es)? de (?:edad|idade|{_AGE})|(?:tienes|tengo|tem|tenho) (?:al menos "
        rf"|m[áa]i?s de )?{_AGE} a[ñn]os"
        rf"|conte(?:nido|údo) (?:para )?adulto|maggiorenne|(?:hai|ho|avere) (?:almeno |più di )?{_AGE} anni",
        rf"(?:êtes|être|suis|es)(?:-vous|-tu)? majeur|(?:plus de|au moins) {_AGE} ans|réservée? aux adultes|volljährig"
        rf"|(?:mindestens|über|ab) {_AGE} jahre|altersbestätigung|{_AGE} jaar of ouder|pełnoletni|ukończone {_AGE}"
        rf"|{_AGE} yaşından büyük|{_AGE} (?:عام|سنة)",
    ),
    "placeholder": pattern(
        rf"\b{_PART}\b[^.!?]{{0,30}}(?:(?:not|n['’]t) (?:yet )?(?:been )?(?:written|ready|translated|posted|published"
        rf"|released"
        rf"|available|uploaded|finished|out|up|here)\b|being (?:written|typed|translated|edited|prepared|uploaded"
        rf"|proofread"
        rf"|updated|worked on|revised|rewritten)|coming soon|in progress|under construction|on (?:its|the) way"
        rf"|to (?:come|follow)"
        rf"|will (?:be (?:available|posted|released|published|up|here|added|uploaded)|appear|arrive|go (?:live|up)))",
        r"^\W*(?:coming soon|to be (?:written|added|translated|announced)|tb[adw]|todo|wip|work in progress|placeholder"
        r"|under construction|stay tuned|not (?:yet )?(?:written|translated|available)(?: yet)?)\W*$",
        r"(?:check|come) back (?:again )?(?:later|soon|tomorrow|shortly|in a|on \w+day|next)|nothing (?:is )?here yet"
        r"|(?:haven['’]t|have not) (?:yet )?(?:written|translated|posted) this|(?:text|content|chapter) goes here",
        r"正在(?:手打|更新|[码碼]字|翻[译譯]|[审審]核|[编編][写寫]|整理)|(?:手打|[码碼]字|[审審]核|施工)中"
        r"|敬[请請]期待|尚未(?:更新|[发發]布|完成)"
        r"|稍[后後].{0,6}(?:刷新|再[来來])|防[盗盜]章|(?:準備|執筆|工事|翻訳)中(?:です|\W*$)|近日公開|公開予定"
        r"|준비 ?중|업데이트 예정|연재 예정",
        r"(?:глава|текст|перевод|розділ)[^.!?]{0,30}(?:не (?:написан|готов|перевед|опубликован)|в (?:разработке"
        r"|процессе|работе)"
        r"|скоро (?:будет|появится|выйдет)|появится|пишется|переводится)|^\W*(?:скоро|в разработке|незабаром)\W*$"
        r"|đang (?:được )?cập nhật|sắp ra mắt|segera hadir|belum (?:tersedia|ditulis|dirilis)|sedang (?:ditulis"
        r"|diterjemahkan)",
        r"próximamente|en construcción|em construção|^\W*(?:em breve|muy pronto|à venir|bientôt|demnächst|in arbeit"
        r"|yakında)\W*$"
        r"|cap[íi]tulo[^.!?]{0,30}(?:(?:aún|todavía|ainda) n(?:o|ão)|en (?:proceso|preparación)|em (?:breve|andamento)"
        r"|estará dispon|se está (?:escribiendo|traduciendo)|sendo (?:escrito|traduzido))",
        r"chapitre[^.!?]{0,30}(?:pas encore|bientôt|à venir)|en cours d(?:['’]écriture|e (?:traduction|rédaction))"
        r"|kapitel[^.!?]{0,30}(?:noch nicht|in arbeit|in kürze|folgt|demnächst|wird (?:noch|gerade))"
        r"|capitolo[^.!?]{0,30}(?:non (?:è )?ancora|in arrivo|in lavorazione)|prossimamente"
        r"|rozdział[^.!?]{0,30}(?:wkrótce|jeszcze nie"
        r"|w przygotowaniu)|bölüm[^.!?]{0,30}(?:henüz|yakında)|hoofdstuk[^.!?]{0,30}(?:nog niet|binnenkort)"
        r"|قيد (?:الكتابة|الترجمة)|เร็ว ?ๆ ?นี้",
    ),
    "script_shell": pattern(
        r"^(?=.*javascript).*(?:enabl|requir|need|disabled|turn on|without|a[ck]tiv|habilit|включ|[启啟]用|有効|활성)",
        r"^\W*loading\b|加[载載]中|読み込み中|로딩 ?중|загрузка|cargando|carregando|chargement"
        r"|wird geladen|đang tải|memuat",
    ),
}
TITLES: dict[Obstacle, re.Pattern[str]] = {
    "bot_check": pattern(
        r"just a moment|one moment,? please|attention required|security check"
        r"|(?:human |bot )?verification(?: required)?|captcha|checking your browser|are you (?:a )?(?:human|robot)\??"
        r"|请稍候|один момент"
    ),
    "paywall": pattern(
        r"(?:locked|premium) (?:chapter|content)|chapter locked|subscribers only|members only|payment required"
    ),
    "login": pattern(
        r"(?:please )?(?:log ?in|sign ?in)(?: required)?|(?:用[户戶]|[会會][员員])?登[录錄入]|ログイン|로그인|вход"
        r"|đăng nhập|iniciar sesión|connexion|anmelden|se connecter|anmeldung|einloggen|entrar|accedi|accesso"
        r"|inloggen|masuk"
        r"|войти|авторизация|увійти|zaloguj się|logowanie|giriş(?: yap)?|تسجيل الدخول|เข้าสู่ระบบ|(?:member|user"
        r"|account) log ?in"
        r"|(?:log|sign) ?in (?:to|or|/) .{1,40}|authentication required"
    ),
    "error_page": pattern(
        r"(?:error:? )?(?:40[34]|50[0234])(?:\W.*)?|(?:page |chapter )?not found|(?:server |database )?error|oops"
        r"|forbidden|service unavailable|maintenance|出[错錯][了啦]?|[错錯][误誤]|エラー|ошибка"
    ),
    "age_gate": pattern(
        r"(?:adult|mature|sensitive|explicit|restricted) content(?: warning)?|content warning|adults only|18\+|r-?18"
        r"|age (?:check|gate|verification|confirmation|restriction|restricted)|年齢(?:確認|認証)"
        r"|年[龄齡](?:[验驗][证證]|[确確][认認])"
        r"|성인 ?인증|подтверждение возраста|conte(?:nido|údo) (?:para )?adultos?|contenu (?:pour )?adultes?"
        r"|altersprüfung"
    ),
    "placeholder": pattern(
        r"coming soon|under construction|placeholder|tb[ad]|準備中|敬[请請]期待|próximamente|em breve"
    ),
}
# Wording varies, so several of these in a short notice count as well.
CUES: dict[Obstacle, re.Pattern[str]] = {
    "bot_check": pattern(
        r"\b(?:verif|captcha|robots?\b|bots?\b|human\b|browser|security|automated|traffic|cookies|suspicious|challenge)"
    ),
    "paywall": pattern(
        r"\b(?:unlock|locked|premium|subscri|patr[eo]|paid\b|coins\b|member|purchase|preview|supporter|upgrade|tier\b"
        r"|vip\b)"
    ),
    "login": pattern(
        r"\b(?:log ?in|logged|sign ?(?:in|up)|signed|account|password|regist|members?\b|username|session)"
    ),
    "error_page": pattern(r"\b(?:error|server|unavailable|retry|reload|maintenance|sorry|broken|40[34]\b|50[0234]\b)"),
    "age_gate": pattern(
        r"\b(?:18\b|21\b|eighteen|adult|mature|explicit|minors?\b|age\b|older\b|confirm|nsfw|rated|grown-up|proceed"
        r"|consent)"
    ),
    "placeholder": pattern(
        r"\b(?:soon|yet\b|later\b|shortly|refresh|patien|draft|translator|uploa|schedul|typ(?:ed|ing)|this chapter"
        r"|posted|releas)"
    ),
}
TO_THE_READER = pattern(r"\b(?:you|your|please|we|sorry|this (?:chapter|page|story))\b")
SPEECH = pattern(
    r"^[\"“‘'«„「『—–]|[\"”»」』]|\b(?:said|says|she|he|her|his|him|they|asked)\b|^[\[【](?!.*(?:chapter|章))"
)
LATER_CHAPTERS = pattern(
    r"(?:read|chapters?|weeks?|stay|get) ahead|advance|early|(?:next|more|new) (?:chapter|part|episode)|下一?[章话]"
    r"|次[回話]|다음 ?화|следующ"
    r"|próximo cap|siguiente"
    r"|prochain chap|nächste|prossimo cap"
)
READ_MORE = pattern(
    r"^\W*(?:(?:read|show|see|view|load) (?:more|the rest|on|(?:the )?(?:full|whole|entire))|(?:continue"
    r"|keep) reading|expand"
    r"|open in (?:the )?app|leer más|seguir leyendo|l(?:er|eia) mais|continuar lendo|lire la suite|weiterlesen"
    r"|leggi tutto"
    r"|continua a leggere|lees (?:meer|verder)|czytaj (?:dalej|więcej)|devamını oku|читать (?:далее|дальше|полностью)"
    r"|baca selengkapnya"
    r"|xem thêm|đọc tiếp|[阅閱][读讀]全文|展[开開]|[继繼][续續][阅閱][读讀]|続きを読む|もっと見る|더 ?보기"
    r"|اقرأ المزيد|อ่านต่อ)"
)
THE_REST = pattern(
    r"the rest\b|remainder|continue|keep reading|(?:full|whole|entire) (?:chapter|story|text|post)|preview"
)
# Every paywall or login notice has one of these. Looking for them first spares most chapters the patterns.
GATE_WORDS = (
    *[
        "lock",
        "premium",
        "paid",
        "paying",
        "vip",
        "patron",
        "subscri",
        "member",
        "supporter",
        "purchase",
        "buy",
        "upgrade",
        "pledge",
        "preview",
        "password",
        "regist",
    ],
    *("log in", "login", "logged", "sign in", "sign up", "signed", "account", "to read", "reading", "rest of th"),
    *[
        "本章",
        "阅",
        "閱",
        "购",
        "購",
        "锁",
        "鎖",
        "试读",
        "試讀",
        "登",
        "有料",
        "続きを",
        "ログイン",
        "유료",
        "구매",
        "로그인",
        "глав",
        "чтобы",
        "фрагмент",
        "chương",
        "nhập",
        "kunci",
        "untuk",
    ],
    *["bloque", "capítulo", "suscr", "assine", "sesión", "abonn", "chapitre", "connectez", "kapitel", "melde"],
    *["abbonati", "sblocca", "accedi", "subskry", "rozdział", "zaloguj", "kilit", "kilid", "giriş"],
)
