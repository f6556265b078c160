"""The answerer for a request in a language that there are no rules for."""

import re
from collections.abc import Iterator

from tedder.answers.candidate import Candidate, final
from tedder.answers.context import Context
from tedder.answers.replies import ONLY_ENGLISH
from tedder.core.answer import Answer
from tedder.core.regex import regex
from tedder.message.message import Message
from tedder.text.language import ENGLISH, GERMAN, UNKNOWN, detect_language

# How such requests start, and what to say in that language.
_REQUESTS = [
    (regex(rf"\W*(?:[\w'’-]+,? ){{0,3}}?(?:{verbs})(?![^\W\u3040-\u9fff])", re.IGNORECASE), reply)
    for verbs, reply in (
        (
            r"souviens-toi|souvenez-vous|rappelle[z]?-(?:moi|toi|vous)|retiens|retenez|mémorise|n['’]oublie pas|oublie",
            "Je n'ai rien enregistré : écrivez cette demande en anglais ou en allemand.",
        ),
        (
            r"recuerda|recuérdame|recuerdame|acuérdate|no olvides|olvida|apunta",
            "No he guardado nada: escribe esta petición en inglés o en alemán.",
        ),
        (r"ricorda(?:mi|ti)?|dimentica", "Non ho salvato nulla: scrivi questa richiesta in inglese o in tedesco."),
        (r"lembr[ae](?:-[sm]e|-te)?|esque[çc][ae]", "Não guardei nada: escreva este pedido em inglês ou em alemão."),
        (r"onthoud|herinner m(?:e|ij)|vergeet", "Ik heb niets bewaard: schrijf dit verzoek in het Engels of Duits."),
        (
            r"запомни(?:те)?|напомни(?:те)?|забудь(?:те)?",
            "Ничего не сохранено: напишите это по-английски или по-немецки.",
        ),
        (r"请?(?:记住|提醒我|忘记)", "没有保存任何内容：请用英语或德语提出此请求。"),
    )
]
_GERMAN_TO_A_TOOL = regex(
    r"\W*(?:\w+,? ){0,3}?(?:erinnere? (?:mich|uns)|notiere?|(?:setze?|schreibe?|füge?|streiche?) .*\b\w*liste)\b", re.I
)


def is_foreign_request(text: str) -> bool:
    """Whether it starts as a request does, in a language in which the rules cannot read that."""
    if detect_language(text, UNKNOWN) in (ENGLISH, GERMAN):
        return bool(_GERMAN_TO_A_TOOL.match(text))
    return any(request.match(text) for request in (_GERMAN_TO_A_TOOL, *(each for each, _ in _REQUESTS)))


def propose(message: Message, context: Context) -> Iterator[Candidate]:
    if not context.request.has_model and detect_language(message.text, UNKNOWN) not in (ENGLISH, GERMAN):
        for reply in [reply for request, reply in _REQUESTS if request.match(message.text)][:1]:
            yield final(
                "languages", Answer(f"{reply}\nNothing was done. {ONLY_ENGLISH}", status="not_found", tool=None)
            )
