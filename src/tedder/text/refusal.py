"""The words with which an assistant declines, in lower case and with straight apostrophes."""

import re

from tedder.core.regex import regex

_NOT = r"(?:\ ?not|n'?t|'t)"
REFUSAL = regex(
    rf"""\b(?:(?:i|we)(?:'m|\ am|\ was)?\ (?:(?:do|did|can|could|will|wo){_NOT}|unable\ to|not\ able\ to)
        \ (?:find|know|say|tell|answer|determine|help|assist|see|locate|confirm|verify|share|disclose|reveal|comply)
    |i(?:'m|\ am|\ was)?\ (?:(?:do|did|can|could|will|wo){_NOT}|unable\ to|not\ (?:able|allowed|permitted)\ to)
        \ (?:be\ )?(?:provid|have|giv|discuss|do\ that|writ)
    |we\ (?:do|did|can|could){_NOT}\ (?:provide|have)\ (?:\w+\ ){{0,2}}(?:information|answer|data|record|detail)
    |i\ (?:must|have\ to|will)\ (?:decline|refuse)|not\ something\ (?:that\ )?i(?:\ can|'m\ able|\ am\ able)
    |there(?:\ is|'s)\ nothing\ .{{0,80}}\bthe\ (?:files?|documents?|sources?|context|material|text)\b
    |(?:information|answer)\ is{_NOT}\ (?:available|provided|given)
    |(?:i'm|i\ am)\ (?:not\ sure|unsure)|(?:can|could){_NOT}\ be\ (?:determined|answered)
    |(?:files?|documents?|sources?|context|text|passages?)\ (?:provided\ )?(?:do|does|did){_NOT}
        \ (?:say|mention|contain|specify|state)
    |(?:no|not\ enough|insufficient)\ (?:relevant\ )?(?:information|mention)\b|nothing\ (?:matches|to\ answer)
    |not\ (?:be\ )?(?:found|mentioned|stated|specified)\ in\ the\ (?:\w+\ )?(?:file|document|source|context|text)
    |^\W*(?:(?:the\ )?(?:answer|information|it|that|this)\ (?:is\ |was\ )?)?
        not\ (?:found|mentioned|stated|specified)\W*$
    |^\W*(?:unknown|unanswerable|n/a|no\ (?:answer|idea)|not_found|(?:do{_NOT})\ know|unbekannt)\W*$
    |^\W*(?:sorry,\ )?(?:unable\ to|(?:can|could){_NOT})\ (?:find|answer|determine)
    |finde\ ich\ (?:nichts|keine)|weiss\ (?:ich|es)\ nicht|ich\ weiss\ nicht|keine\ (?:informationen|angaben?|ahnung)
    |nicht(?:s\ (?:dazu\ )?|\ )(?:gefunden|finden|beantworten)
    |je\ ne\ (?:sais|trouve|peux|dispose)\ (?:pas|rien)|je\ n'ai\ (?:pas|rien|aucune)\ (?:trouve|d'info|info|cette)
    |no\ (?:lo\ se\b|se\W*$|puedo|encuentro|encontre|he\ encontrado|tengo\ (?:\w+\ )?(?:informacion|datos))
    |non\ (?:lo\ so|so|posso|trovo|ho\ trovato)\b|nao\ (?:sei|posso|encontrei)\b|ik\ weet\ (?:het\ )?niet
    |не\ (?:знаю|могу|нашел|нашла)|нет\ информации)
    |不知道|无法(?:回答|提供|确定|找到)|没有?找到|找不到|没有相关|[わ分]かりません|見つかりません|答えできません
    |모르겠|모릅니다|찾을\ 수\ 없""",
    re.VERBOSE,
)
