"""Compile a pattern to regular expressions, and read sentences with them."""

import re
from collections import Counter
from functools import cached_property, lru_cache

from tedder.core.regex import regex
from tedder.tables.finders.prose.dates import DateShapes
from tedder.tables.finders.prose.frame_words import (
    ARTICLES,
    FUNCTION_WORDS,
    JOINERS,
    PARTICLES,
    SMALL_COUNTS,
    singular_stem,
)
from tedder.tables.finders.prose.grammar import Branch, Node, Slot, Word, value_of
from tedder.tables.finders.prose.span_kinds import extends
from tedder.tables.finders.prose.tokens import DATE, NUMBER, PATTERNS, WORD, WORD_END, Keys, is_content, shape

Cells = tuple[str | None, ...]
"""One for each of a matcher's groups. A branch that was taken has "", and one that was not has None."""
_Way = str | Slot | None
"""None for the strict expression, the one slot that may have a new value, or the mark of lazy or greedy repeats."""

_ARTICLE = {kind: "|".join(word for word in ARTICLES if ARTICLES[word] == kind) for kind in ("a", "the")}
_OPTIONAL_ARTICLE = rf"(?: ?+(?:{_ARTICLE['a']}|{_ARTICLE['the']}|^(?i:{_ARTICLE['a']}|{_ARTICLE['the']}))(?= ))?"
_NAME_WORD = rf"(?=[^\Wa-zß-ÿ_]){WORD}"
_INSIDE_NAME = rf"(?: ?(?:{'|'.join(map(re.escape, sorted(JOINERS | PARTICLES)))})(?= )){{0,2}}"
_MOST_LISTED = 300
_MOST_TOUCHING = 5
_TOKEN = regex(rf"{WORD}|'s\b|\S")


class Matcher:
    def __init__(self, pattern: Branch, shapes: DateShapes) -> None:
        self.pattern = pattern
        self.date = shapes.pattern
        self.groups: list[Slot | Branch] = []
        self.strict = re.compile(self._nodes(pattern.nodes, None)).fullmatch
        """Takes only known values, where a slot has few."""
        self.is_statement = any(slot.kind == "statement" for slot in pattern.slots())
        self.is_free = any(slot.kind == "free" for slot in pattern.slots())
        self._words = pattern.content_words()
        self._needed = [
            singular_stem(node.key) for node in pattern.nodes if isinstance(node, Word) and is_content(node.key)
        ][:2]

    @cached_property
    def _lenient(self) -> list[re.Pattern[str]]:
        # Of slots that touch, most likely just one has a new value.
        touching = [slot for slot in self.pattern.slots() if slot.is_adjacent]
        ways: list[_Way] = [*touching[:_MOST_TOUCHING], "?", ""] if touching else ["?"]
        return [re.compile(self._nodes(self.pattern.nodes, way)) for way in ways]

    def lenient(self, sentence: str) -> Cells | None:
        """Takes new values too, if they look like the others."""
        lower = sentence.lower()
        if self.is_statement or not all(word in lower for word in self._needed):
            return None
        for expression in self._lenient:
            if (match := expression.fullmatch(sentence)) and all(map(self.accepts, self.groups, match.groups())):
                return match.groups()
        return None

    def accepts(self, slot: Slot | Branch, cell: str | None) -> bool:
        if not cell or not isinstance(slot, Slot) or slot.kind != "text":
            return True
        if " " not in cell and not cell.isalpha():
            return True
        keys = _keys(cell)
        if keys in slot.values or keys in slot.borrowed or (len(keys) == 1 and (cell,) in slot.values):
            return True
        if len(keys) > 1 and extends(keys, slot.values, is_closed=slot.novelty <= 0.05 and not cell.istitle()):
            return False
        if cell.islower() and any(key in FUNCTION_WORDS or key in self._words for key in keys):
            return False
        return (
            keys[0] not in FUNCTION_WORDS
            or not (slot.is_first or len(keys) == 1)
            or (slot.novelty > 0.5 and len(cell) < 3)
        )

    def resembles(self, words: set[str]) -> bool:
        """Whether a sentence with these words may be an odd way of saying the same."""
        if self.is_statement:
            known = [{key for key in value if is_content(key)} for value in self.pattern.slots()[0].values]
        else:
            known = [{node.key for node in self.pattern.nodes if isinstance(node, Word) and is_content(node.key)}]
        return any(2 * len(words & constants) > len(constants) for constants in known)

    def _nodes(self, nodes: list[Node], way: _Way) -> str:
        """Every way has the same groups, so only the strict one lists them."""
        parts = []
        for index, node in enumerate(nodes):
            if isinstance(node, Word):
                following = nodes[index + 1] if index + 1 < len(nodes) else None
                previous = nodes[index - 1] if index else None
                if (
                    isinstance(previous, Slot)
                    and previous.mask == NUMBER
                    and is_content(node.key)
                    and node.key.isalpha()
                ):
                    parts.append(f" ?+(?i:{singular_stem(node.key)}(?:ies|e?s|e?n|e|y)?){WORD_END}")
                elif not (node.key in _ARTICLE and isinstance(following, Slot) and following.kind == "text"):
                    parts.append(_constant(node.key))
            elif isinstance(node, Slot):
                if way is None:
                    self.groups.append(node)
                parts.append(self._slot(node, way))
            else:
                options = []
                for branch in sorted(node.branches, key=_rank):
                    if way is None:
                        self.groups.append(branch)
                    options.append("()" + self._nodes(branch.nodes, way))
                parts.append(f"(?:{'|'.join(options)})")
        return "".join(parts)

    def _slot(self, slot: Slot, way: _Way) -> str:
        if slot.kind == "free":
            return r" ?+(.{1,2000}?)"
        if slot.mask == DATE:
            return f" ?+{self.date}"
        if slot.kind == "typed":
            has_words = slot.mask == NUMBER and any(span.keys != (NUMBER,) for span in slot.spans)
            small = rf"|(?i:{'|'.join(SMALL_COUNTS)})\b" if has_words else ""
            return f" ?+({PATTERNS[slot.mask]}{small})"
        written = dict.fromkeys([*(span.raws for span in slot.spans), *slot.borrowed.values()])
        if slot.kind == "statement":
            return f"({'|'.join(map(_literal, written))})"
        is_open = slot.novelty > 0.05 or len(written) > _MOST_LISTED
        if is_open and not slot.is_adjacent:
            written = {raws: None for raws in written if not re.fullmatch(_open(slot, ""), " ".join(raws))}
        options = [f"{_literal(raws)}{WORD_END}" for raws in sorted(written, key=len, reverse=True)[:_MOST_LISTED]]
        if is_open or way is slot or isinstance(way, str):
            options.append(_open(slot, way if isinstance(way, str) else "?"))
        return f"{_OPTIONAL_ARTICLE} ?+({'|'.join(options)})"


def _rank(branch: Branch) -> tuple[bool, int]:
    """Constants are tried before a slot that could take them for a value."""
    return not branch.nodes, -sum(isinstance(node, Word) for node in branch.nodes)


def _constant(key: str) -> str:
    end = WORD_END if key[-1].isalnum() else ""
    return f" ?+(?i:{_ARTICLE.get(key) or re.escape(key).replace('ß', '(?:ß|ss)')}){end}"


def _literal(raws: Keys) -> str:
    return " ?".join(map(re.escape, raws))


@lru_cache(maxsize=64)
def _open(slot: Slot, way: str) -> str:
    """Any value of the slot's shape. A slot that touches none and has only names takes no lower-case words."""
    shapes = Counter(shape(span.raws[-1]) for span in slot.spans)
    are_names = not shapes["word"] and all(shape(span.raws[0]) != "word" for span in slot.spans)
    longest = max(len(value_of(span)) for span in slot.spans)
    if set(shapes) == {"code"} and longest == 1:
        return rf"(?=[-\w./:]{{0,40}}?\d){WORD}"
    if are_names:
        return rf"{_NAME_WORD}(?:{_INSIDE_NAME} {_NAME_WORD}){{0,{min(longest + 1, 6)}}}{way}"
    word = rf"(?![A-Z]){WORD}" if all(span.raws[-1].islower() for span in slot.spans) and slot.is_adjacent else WORD
    return rf"{WORD if slot.is_first else word}(?: {word}){{0,{min(longest, 4)}}}{way}"


def _keys(cell: str) -> Keys:
    lower = cell.lower()
    if lower.isalnum():
        return (lower,)
    return tuple(
        raw if raw.lower() in FUNCTION_WORDS and not raw.islower() else ARTICLES.get(raw, raw.lower())
        for raw in _TOKEN.findall(cell)
    )
