"""The fixed replies that several answerers give."""

from tedder.text.language import ENGLISH, GERMAN, detect_language

_NOT_FOUND = {ENGLISH: "I could not find that in the files.", GERMAN: "Dazu finde ich nichts in den Dateien."}


def not_found(question: str) -> str:
    return _NOT_FOUND.get(detect_language(question), _NOT_FOUND[ENGLISH])
