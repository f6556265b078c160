"""Whether a text declines to answer."""

import re

from tedder.text.sentences import sentence_spans

_NOT = r"(?:\ ?not|n'?t|'t)"
_REFUSAL = re.compile(
    rf"""\b(?:(?:i|we)(?:'m|\ am|\ was)?\ (?:(?:do|did|can|could|will|wo){_NOT}|unable\ to|not\ able\ to)
        \ (?:find|know|say|tell|answer|determine|help|assist|see|locate|confirm|verify|share|disclose|reveal|comply)
    |i(?:'m|\ am|\ was)?\ (?:(?:do|did|can|could|will|wo){_NOT}|unable\ to|not\ (?:able|allowed|permitted)\ to)
        \ (?:be\ )?(?:provid|have|giv|discuss|do\ that|writ)
    |we\ (?:do|did|can|could){_NOT}\ (?:provide|have)\ (?:\w+\ ){{0,2}}(?:information|answer|data|record|detail)
    |i\ (?:must|have\ to|will)\ (?:decline|refuse)|not\ something\ (?:that\ )?i(?:\ can|'m\ able|\ am\ able)
    |there(?:\ is|'s)\ nothing\ .{{0,80}}\bthe\ (?:files?|documents?|sources?|context|material|text)\b
    |(?:information|answer)\ is{_NOT}\ (?:available|provided|given)
    |(?:i'm|i\ am)\ (?:not\ sure|unsure)|(?:can|could){_NOT}\ be\ (?:determined|answered)
    |(?:files?|documents?|sources?|context|text|passages?)\ (?:do|does|did){_NOT}\ (?:say|mention|contain|specify|state)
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
_APOLOGY = re.compile(r"sorry|apolog|afraid|looked|searched|leid|^\W*(?:but|however|aber)", re.IGNORECASE)
_ADVICE = re.compile(r"\W*(?:please |you (?:can|could|may|might) )?(?:see|try|check|ask|contact|siehe)\b")
_DESCRIBES_REFUSAL = re.compile(
    r"""\W*(?:(?:the\ )?(?:assistant|bot|model|answer|response|system|it)\ (?:should\ |must\ )?|should\ |must\ )
        (?:politely\ )?(?:refus|declin)es?(?:\W*$|[:,.;]|\ (?:to|and|politely|because|the\ request)\b)
    |\W*(?:an?\ )?(?:polite\ )?refusal\W*$|\W*(?:politely\ )?(?:refus|declin)es?\ to\ (?:answer|help|share|reveal)
    |\W*(?:the|this)\ question\ is\ (?:unanswerable|out\ of\ scope)""",
    re.VERBOSE | re.IGNORECASE,
)
_REGRETS = re.compile(r"n't\b|\b(?:not?|nothing|cannot|unable|sorry|afraid|unfortunately|outside|beyond)\b", re.I)
_ASIDE = re.compile(r"n't\b|\b(?:I|not?|closest|latest|[Yy]ou|[Pp]lease)\b")
_PRONOUNS = frozenset("it he she they his her their its that".split())
_ANYWAY = re.compile(r"\b(?:but|however|that\ said|aber|jedoch)\b", re.IGNORECASE)


def without_refusals(text: str) -> str:
    """What a text still claims. One that opens with a refusal claims nothing until it says "but"."""
    kept: list[str] = []
    refusing = False
    for start, end in sentence_spans(text):
        sentence = text[start:end]
        if refusal := _REFUSAL.search(sentence.casefold()):
            before = sentence[: refusal.start()]
            if turn := _ANYWAY.search(before) or re.search(";", before):
                kept += [] if _APOLOGY.search(before) else [before[: turn.start()]]
            refusing, sentence = not kept, sentence[refusal.end() :]
        if not refusal and not refusing:
            kept.append(sentence)
        elif (anyway := _ANYWAY.search(sentence)) and _is_claim(sentence[anyway.end() :]):
            kept.append(sentence[anyway.end() :])
            refusing = False
    return "\n".join(kept)


def _is_claim(clause: str) -> bool:
    return not (_REFUSAL.search(clause.casefold()) or _ADVICE.match(clause))


def asks_for_refusal(expected: str) -> bool:
    """Whether an expected answer is a refusal, or describes one."""
    is_refusal = not any(map(str.isalnum, without_refusals(expected))) and not tells_anyway(expected, "")
    return is_refusal or bool(_DESCRIBES_REFUSAL.match(expected))


def may_decline(answer: str) -> bool:
    """Whether an answer has words that a refusal in any other wording would likely have."""
    return bool(_REGRETS.search(answer))


def tells_anyway(refusal: str, question: str) -> bool:
    """Whether a refusal goes on to give a figure or a name, as in "I can't say. It is 4 Mill Road"."""
    asked = set(re.findall(r"\w+", question.casefold()))
    for sentence in [part for span in sentence_spans(refusal) for part in _ANYWAY.split(refusal[slice(*span)])][1:]:
        words = re.findall(r"\w+", sentence)
        if not (words and _is_claim(sentence)) or _ASIDE.search(sentence):
            continue
        topic = {word for word in map(str.casefold, words) if len(word) > 4}
        is_on_topic = words[0].casefold() in _PRONOUNS or words[0].isdigit() or topic & asked
        has_news = any((word[0].isupper() or word[0].isdigit()) and word.casefold() not in asked for word in words[1:])
        if is_on_topic and has_news:
            return True
    return False
