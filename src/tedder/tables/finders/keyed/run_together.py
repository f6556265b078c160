"""Part the keyed lines that a PDF's reader took for one paragraph: "Name: Ann Lee Start date: 3 May"."""

import re
from collections import defaultdict
from dataclasses import replace

from tedder.core.regex import regex
from tedder.documents.document import Block, Paragraph

_COLON = regex(r":(?: |$)")
_LONGEST_KEY = 4
_MIN_USES = 2

Words = tuple[str, ...]


def with_line_ends(files: list[list[Block]]) -> list[list[Block]]:
    """The same blocks, with a line end before each key that recurs in them."""
    texts = [
        block.text for blocks in files for block in blocks if _may_be_joined(block) and isinstance(block, Paragraph)
    ]
    keys = sorted(_keys(texts), key=len, reverse=True)[:200]
    if len(keys) < 2:
        return files
    pattern = re.compile(rf"(?<!\S)(?:{'|'.join(map(re.escape, keys))}):(?!\S)")

    def parted(block: Block) -> Block:
        if isinstance(block, Paragraph) and _may_be_joined(block):
            return replace(block, text=pattern.sub(r"\n\g<0>", block.text).lstrip("\n"))
        return block

    return [list(map(parted, blocks)) for blocks in files]


def _may_be_joined(block: Block) -> bool:
    return isinstance(block, Paragraph) and bool(block.page) and not block.line and ":" in block.text


def _keys(texts: list[str]) -> set[str]:
    """A key starts with a capital, and takes in more words only if they hardly ever change."""
    uses: dict[Words, list[Words]] = defaultdict(list)
    for text in texts:
        for n, piece in enumerate(_COLON.split(text)[:-1]):
            words = piece.split()
            # The first word after a colon is a value.
            words = words[1 if n and words[1:] else 0 :][-_LONGEST_KEY:]
            start = next((i for i in reversed(range(len(words))) if words[i][0].isupper()), None)
            if start is not None:
                uses[tuple(words[start:])].append(tuple(words[:start]))
    return {key for words, before in uses.items() if len(before) >= _MIN_USES for key in _extended(words, before)}


def _extended(key: Words, before: list[Words]) -> list[str]:
    by_word: dict[str, list[Words]] = defaultdict(list)
    for words in before:
        by_word[words[-1] if words else ""].append(words[:-1])
    is_fixed = len(by_word) <= 3 and all(word.isalpha() and len(rest) > 2 for word, rest in by_word.items())
    if not is_fixed or not all(word[0].isupper() or word in ("of", "to") for word in by_word):
        return [" ".join(key)]
    return [longer for word, rest in by_word.items() for longer in _extended((word, *key), rest)]
