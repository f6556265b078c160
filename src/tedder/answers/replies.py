"""The fixed replies that several answerers give."""

from tedder.core import advice
from tedder.text.language import ENGLISH, GERMAN, detect_language

ONLY_ENGLISH = (
    "I can search the files in other languages, but I take requests, such as to remember, remind or forget, "
    "only in English or German."
)
TRY_A_MODEL = f"A language model may do better. {advice.TRY_A_MODEL}"
_NOT_FOUND = {ENGLISH: "I could not find that in the files.", GERMAN: "Dazu finde ich nichts in den Dateien."}


def not_found(question: str) -> str:
    otherwise = _NOT_FOUND[ENGLISH] + ("" if "?" in question or "？" in question else f" {ONLY_ENGLISH}")
    return _NOT_FOUND.get(detect_language(question), otherwise)
