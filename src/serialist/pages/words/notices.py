"""What sites say in place of a chapter, as data. All of it is in lower case."""

from serialist.model.pages import Obstacle
from serialist.pages.words.patterns import Pattern, pattern

_THE_REST = (
    r"(?:continue reading|keep reading|read (?:on|the rest|the (?:full|whole|entire|complete)|this)|(?:view|see"
    r"|access|unlock) (?:this|the (?:rest|full|whole)))"
)
_THIS = r"this (?:chapter|episode|content|post|story|work|page|part)"

NOTICES: dict[Obstacle, Pattern] = {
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
        r"(?:[页頁]面|章[节節]|文章)不存在|找不到.{0,4}[页頁]|服[务務]器.{0,2}(?:[错錯][误誤]|繁忙)|正在手打中"
        r"|ページが見つかりません|エラーが発生|メンテナンス中|찾을 수 없습니다|오류가 발생",
        r"(?:страница|глава) не найдена|произошла ошибка|không tìm thấy trang|không tồn tại|tidak ditemukan"
        r"|terjadi kesalahan",
        r"(?:página|cap[íi]tulo) n(?:o|ão) encontrad[ao]|page (?:introuvable|non trouvée)|une erreur est survenue"
        r"|seite (?:wurde )?nicht gefunden|fehler ist aufgetreten",
    ),
}
TITLES: dict[Obstacle, Pattern] = {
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
        r"|đăng nhập|iniciar sesión|connexion|anmelden"
    ),
    "error_page": pattern(
        r"(?:error:? )?(?:40[34]|50[0234])(?:\W.*)?|(?:page |chapter )?not found|(?:server |database )?error|oops"
        r"|forbidden|service unavailable|maintenance|出[错錯][了啦]?|[错錯][误誤]|エラー|ошибка"
    ),
}
# Wording varies, so two of these in a short notice count as well.
CHECK_WORDS = pattern(
    r"\b(?:verif|captcha|robots?\b|bots?\b|human\b|browser|security|automated|traffic|cookies|suspicious|challenge)\w*"
)
PAYMENT_WORDS = pattern(
    r"\b(?:unlock|locked|premium|subscri|patr[eo]|paid\b|coins\b|member|purchase|preview|supporter|upgrade|tier\b"
    r"|vip\b)"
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
)
