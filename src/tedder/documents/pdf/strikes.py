"""Leave out text that is struck through."""

from bisect import bisect_left
from dataclasses import replace

from tedder.documents.pdf.geometry import Area, Word, group_runs

STRUCK = "\ufdd0"
"""Stands for a struck character until its word is placed."""
# How far above the baseline a strike lies, in ems.
_LOWEST, _HIGHEST = 0.14, 0.5


def find_strikes(words: list[Word], rules: list[Area]) -> list[Area]:
    """The rules that go through words and end with them, unlike the grid of a chart."""
    if not rules or not words:
        return []
    ordered = sorted(words, key=lambda word: word.y)
    baselines = [word.y for word in ordered]
    heights = sorted({rule.y for rule in rules})
    reach = _HIGHEST * max([word.font.size for word in words])
    crossed = {}
    for y in heights:
        below = ordered[bisect_left(baselines, y) : bisect_left(baselines, y + reach)]
        crossed[y] = [word for word in below if is_at_strike_height(y, word.y, word.font.size)]
    return [rule for rule in rules if crossed[rule.y] and _ends_with_words(rule, crossed[rule.y])]


def is_at_strike_height(y: float, baseline: float, size: float) -> bool:
    return _LOWEST * size < baseline - y < _HIGHEST * size


def _ends_with_words(rule: Area, level: list[Word]) -> bool:
    words = [word for word in level if min(word.x1, rule.x1) - max(word.x0, rule.x0) > 0.25 * word.font.size]
    if not any(character.isalnum() for word in words for character in word.text):
        return False
    size = words[0].font.size
    before, after = min(word.x0 for word in words) - rule.x0, rule.x1 - max(word.x1 for word in words)
    # A table's row is struck from edge to edge.
    is_row = len(words) >= 3 and before + after < 0.4 * (rule.x1 - rule.x0)
    return rule.bottom - rule.top < 0.35 * size and (max(before, after) < 0.8 * size or is_row)


def without_struck(words: list[Word]) -> list[Word]:
    """A neighbour takes the room of each struck word, so that its line stays whole."""
    kept: list[Word] = []
    for run in group_runs(words):
        first = len(kept)
        for word in run.words:
            text = word.text.replace(STRUCK, "")
            if text and (text == word.text or any(map(str.isalnum, text)) or len(kept) == first):
                kept.append(replace(word, text=text, x0=run.x0 if len(kept) == first else word.x0))
            elif len(kept) > first:
                kept[-1] = replace(kept[-1], text=kept[-1].text + text, x1=word.x1)
    return kept
