"""Words that sites put around a work's name, to be found by search engines."""

import re

PADDING_BEFORE = re.compile(
    r"(?:read(?:ing)?(?: manga| novel| online| free)*|lire|leer|baca|komik|đọc truyện|truyện|читать) ", re.IGNORECASE
)
PADDING_AFTER = re.compile(
    r"(?:,? (?:(?:light |web ?)?novel|manga|manhwa|manhua|online|(?:for )?free|raw|english|bahasa indonesia"
    r"|\[[^\]]{0,20}chapters\]|(?:v?\d+(?:\.\w+)+ )?(?:documentation|ドキュメント|文档))){1,6} ?$"
    r"|(?:小说|小說|漫画|漫畫)?(?:最新章[节節]|全文|免[费費]|在线|線上|无弹窗|無彈窗|txt下载|章节目录).*$"
    r"| 正文 ?$|(?:小说|小說)$",
    re.IGNORECASE,
)
