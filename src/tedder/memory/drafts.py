"""Turn what was said into memories that are ready to store."""

import re
import time
import zlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np

from tedder.core.regex import regex
from tedder.memory.history import storable
from tedder.memory.likeness import is_within
from tedder.message.claims.claim import Claim
from tedder.message.claims.utterances import read_utterance
from tedder.models.embedder import Embedder
from tedder.store.memory import Draft, Kind, Message, digest_of, iso_time, signs
from tedder.text.language import detect_language
from tedder.text.quotation import LEFT_OUT, Quoting
from tedder.text.sentences import sentence_spans
from tedder.text.terms import terms, words

LONGEST_MEMORY = 1000
"""Characters. A longer message becomes several memories."""
TASK_SECONDS = 30 * 86_400
"""What someone meant to do longer ago than this is no open todo."""
VECTOR_SCALE = 127
HASH = np.dtype("<u4")
_OF_THE_DAY = regex(
    r"\b(?:today|tonight|tomorrow|yesterday|(?:this|next|last) (?:week\w*|month|year|morning|evening|night|\w+day)"
    r"|(?:on|by) (?:mon|tues|wednes|thurs|fri|satur|sun)day|heute|morgen|gestern)\b",
    re.I,
)


def hashes(found: Iterable[str]) -> list[int]:
    return [zlib.crc32(term.encode()) for term in found]


def draft(kind: Kind, text: str, user: str, slot: str | None = None, when: float | None = None) -> Draft:
    language = detect_language(text)
    packed = np.array(hashes(terms(text, language)), HASH).tobytes()
    # A feeling or a "tomorrow" on another day is news, and a remark means what its neighbours make it mean.
    is_dated = kind == "feeling" or _OF_THE_DAY.search(text)
    day = iso_time(time.time() if when is None else when)[:10] if is_dated else ""
    digest = None if kind in ("remark", "question") else digest_of(user, words(text) or text, day, *signs(text))
    return Draft(kind, text, language, packed, digest, slot)


def claim_drafts(claims: Sequence[Claim], message: Message) -> list[Draft]:
    made = (draft(claim.kind, claim.text, message.user, claim.slot, message.time) for claim in claims)
    return [replace(each, value=claim.value, denies=claim.denies) for each, claim in zip(made, claims, strict=True)]


def chat_drafts(message: Message, names: Collection[str]) -> list[Draft]:
    """The memories of talk among people: all but small talk. What can be replaced or finished stands apart."""
    if given := message.exported:
        slot, value, due = (storable(given[name]) if name in given else None for name in ("slot", "value", "due"))
        return [replace(draft(given["kind"], message.text, message.user, slot), digest=None, value=value, due=due)]
    quoting = Quoting.of(message.text, message.user)
    if not quoting.has_pasted:
        return [each for piece in _pieces(message.text) for each in _piece_drafts(piece, message, names)]
    # Read whole, since a piece of a letter no longer looks like one.
    claims = _standing_apart(read_utterance(message.text, message.user, names).claims, message)
    rest = _uncovered(quoting.without_voices(), claims)
    pieces = _pieces(rest) if words(rest.replace(LEFT_OUT, "")) else []
    return [*claim_drafts(claims, message), *(draft("remark", piece, message.user) for piece in pieces)]


def embed(drafts: Sequence[Draft], users: Sequence[str], embedder: Embedder) -> None:
    texts = [embedded_text(user, each.text) for each, user in zip(drafts, users, strict=True)]
    for each, vector in zip(drafts, packed_vectors(texts, embedder), strict=True):
        each.embedder, each.vector = embedder.name, vector


def embedded_text(user: str, text: str) -> str:
    return f"{user}: {text}"


def packed_vectors(texts: Sequence[str], embedder: Embedder) -> list[bytes]:
    """Vectors as a byte a number, with the largest at full scale."""
    if not texts:
        return []
    vectors = embedder.embed(texts)
    scaled = vectors * (VECTOR_SCALE / np.abs(vectors).max(axis=1, keepdims=True))
    return [row.tobytes() for row in scaled.round().astype(np.int8)]


def _piece_drafts(text: str, message: Message, names: Collection[str]) -> list[Draft]:
    said = read_utterance(text, message.user, names)
    if said.intent == "small_talk":
        return []
    apart = _standing_apart(said.claims, message)
    rest = _uncovered(text, apart)
    drafts = claim_drafts(apart, message)
    if apart and (not rest or read_utterance(rest, message.user, names).intent == "small_talk"):
        return drafts
    others = [claim.kind for claim in said.claims if claim not in apart and claim.kind != "task"]
    only_asks = all(text[start:end].endswith("?") for start, end in sentence_spans(text))
    kind: Kind = others[0] if others else "question" if only_asks else "remark"
    return [*drafts, draft(kind, rest, message.user, when=message.time)]


def _standing_apart(claims: Sequence[Claim], message: Message) -> list[Claim]:
    is_recent = time.time() - message.time <= TASK_SECONDS
    return [claim for claim in claims if (is_recent if claim.kind == "task" else claim.slot)]


def _uncovered(text: str, claims: Sequence[Claim]) -> str:
    """The text that no claim covers. A claim's words in another memory would outlive its replacement."""
    if not claims:
        return text
    sentences = (text[start:end] for start, end in sentence_spans(text))
    return " ".join(
        each for each in sentences if not any(is_within(words(claim.text), words(each)) for claim in claims)
    )


def _pieces(text: str) -> list[str]:
    if len(text) <= LONGEST_MEMORY:
        return [text]
    pieces = [""]
    for start, end in sentence_spans(text):
        for cut in range(start, end, LONGEST_MEMORY):
            part = text[cut : min(end, cut + LONGEST_MEMORY)]
            if len(pieces[-1]) + len(part) >= LONGEST_MEMORY:
                pieces.append("")
            pieces[-1] = f"{pieces[-1]} {part}".strip()
    return [piece for piece in pieces if piece]
