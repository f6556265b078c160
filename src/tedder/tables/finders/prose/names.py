"""Name a field by a neighbouring word, but only where that word says what the value is."""

from collections import Counter
from itertools import pairwise, takewhile

from tedder.tables.finders.prose.columns import Column
from tedder.tables.finders.prose.frame_words import (
    CLAUSE_ENDS,
    COPULAS,
    NAMING_WORDS,
    PREPOSITIONS,
    PRONOUNS,
    TITLES,
    is_verb,
)
from tedder.tables.finders.prose.grammar import Slot, Word
from tedder.tables.finders.prose.tokens import CLOCK, DATE, MASK, NUMBER, is_content, is_frame

_LINKS = {":", "=", "#", "no.", "nr.", "betrug", "beträgt", "lautete", "totalled", "totaled", "totalling", "reached"}
_LINKS |= COPULAS - {"has", "have", "had", "haben", "hatte", "hatten"}
_LONG_LINKS = {("came", "to"), ("comes", "to"), ("amounted", "to"), ("stood", "at"), ("lag", "bei")}
_HEDGES = {"a", "the", "about", "around", "roughly", "some", "approx.", "etwa", "rund", "ca."}
_NO_NOUNS = set("today tonight yesterday now later again heute gestern still just only all together".split())
_DIRECTIONS = {"from", "to", "via", "nach"}
_ADVERBS = ("ally", "ately", "ily", "tly", "dly", "weise")
_ABSTRACT = ("sis", "tion", "sion", "ment", "nose", "ung")


def name_of(column: Column, is_strict: bool = False) -> str | None:
    """If strict, neither a preposition nor a unit will do."""
    slot = column.slot
    before = [word for word in slot.before if word.key not in _HEDGES and word.key not in '("“']
    if name := _counted_noun(slot) or _noun_before(column, before) or _by_verb(slot, before):
        return name
    if is_strict:
        return None
    if _describes_noun(slot) and column.shape == "name" and not slot.is_adjacent and slot.before[-1].key == "the":
        # "the Harbour branch"
        return slot.after[0].key if slot.after[0].raw.islower() and not slot.after[0].key.endswith("s") else None
    if before and before[-1].key in _DIRECTIONS and not _describes_noun(slot) and not slot.has_unit:
        return before[-1].key
    if slot.mask == DATE:
        return next((word.key for word in reversed(before[-3:]) if is_content(word.key)), None)
    if slot.mask == CLOCK:
        return "time"
    return slot.mask.removeprefix(MASK) if slot.mask not in ("", NUMBER) else None


def best_name(columns: list[Column]) -> str | None:
    for is_strict in (True, False):
        votes: Counter[str] = Counter()
        for column in columns:
            if name := name_of(column, is_strict):
                votes[name] += len(column.rows)
        if votes:
            return votes.most_common(1)[0][0]
    return None


def _is_noun(word: Word) -> bool:
    is_german_noun = word.raw[0].isupper() and word.key.endswith(("te", "ten"))
    return (
        is_content(word.key)
        and word.key not in _NO_NOUNS
        and not word.key.endswith(_ADVERBS)
        and (is_german_noun or not is_verb(word.key))
    )


def _counted_noun(slot: Slot) -> str | None:
    if slot.mask != NUMBER:
        return None
    for word in slot.after[:2]:
        if not is_content(word.key):
            break
        if _is_noun(word) and (word.key.endswith(("s", "people", "children", "men")) or word.raw.istitle()):
            return word.key
    return None


def _describes_noun(slot: Slot) -> bool:
    """As in "a pink glint" and "a small, icy rock"."""
    if slot.kind != "text":
        return False
    has_article = bool(slot.before) and slot.before[-1].key in ("a", "the")
    is_listed = [word.key for word in slot.after] == [","]
    return slot.is_adjacent or (has_article and (is_listed or (bool(slot.after) and _is_noun(slot.after[0]))))


def _is_label(slot: Slot, noun: Word) -> bool:
    """A word that looks like a verb is a noun in "The opening was" and "Rating:"."""
    place = slot.before.index(noun)
    has_article = place > 0 and slot.before[place - 1].key in ("a", "the", "its", "his", "her", "their", "our", "my")
    return is_content(noun.key) and (has_article or slot.before[place + 1].key == ":")


def _noun_before(column: Column, before: list[Word]) -> str | None:
    slot, keys = column.slot, [word.key for word in before]
    if not keys or (_describes_noun(slot) and column.shape != "code"):
        return None
    if (title := keys[-1].rstrip(".")) in TITLES:
        return TITLES[title]
    links = 2 if tuple(keys[-2:]) in _LONG_LINKS else int(keys[-1] in _LINKS)
    if keys[-1] in ("of", "von") and len(keys) > 1:
        links = int(slot.kind == "typed" or keys[-2].endswith(_ABSTRACT))
    if len(keys) <= links or not (_is_noun(noun := before[-links - 1]) or (links and _is_label(slot, noun))):
        return None
    earlier = slot.before[: slot.before.index(noun)]
    if links:
        is_compound = bool(earlier) and _is_noun(earlier[-1]) and (len(earlier) == 1 or is_frame(earlier[-2].key))
        if len(earlier) > 1 and earlier[-1].key in PREPOSITIONS | {"the"} and keys[-1] in COPULAS:
            # "The cost of the repair was" is about the cost.
            heads = [word.key for word, later in pairwise(earlier) if later.key in PREPOSITIONS]
            return next((key for key in heads if is_content(key) and not is_verb(key)), noun.key)
        return f"{earlier[-1].key} {noun.key}" if is_compound and keys[-1] == ":" else noun.key
    is_verb_there = bool(earlier) and earlier[-1].key in PRONOUNS | ({"to"} if column.shape == "name" else set())
    is_label = not is_verb_there and slot.before[-1] is noun and column.shape != "word" and slot.mask in ("", NUMBER)
    is_described = bool(earlier) and slot.mask == NUMBER and not noun.key.endswith("s")
    stands_alone = is_frame(earlier[-1].key) if earlier else noun.raw.istitle()
    return noun.key if is_label and (is_described or stands_alone) else None


def _by_verb(slot: Slot, before: list[Word]) -> str | None:
    # In "took 8 days and cost £5", the verb after "and" has a number of its own.
    after = takewhile(lambda word: word.key not in CLAUSE_ENDS, slot.after[:2])
    near = [word.key for word in (*before[-2:][::-1], *after)]
    for key in near if slot.is_quantity else near[: min(2, len(before))]:
        if (name := NAMING_WORDS.get(key)) and (name in ("name", "diagnosis")) == (slot.kind != "typed"):
            return name if slot.mask != DATE else None
    return None


def cues_of(columns: list[Column]) -> list[str]:
    """The nearest noun or verb on each side, the preposition before, and the unit."""
    weights: Counter[str] = Counter()
    for column in columns:
        slot, rows = column.slot, len(column.rows)
        for weight, words in ((3, slot.before[::-1]), (2, slot.after)):
            if cue := _nearest(words):
                weights[cue] += weight * rows
        keys = [word.key for word in slot.before if word.key not in _HEDGES]
        if keys and keys[-1] in PREPOSITIONS and tuple(keys[-2:]) not in _LONG_LINKS:
            weights[keys[-1]] += rows
        if slot.has_unit:
            weights[column.values[0].lower().strip("0123456789.,+- ")] += rows
        if name := name_of(column, is_strict=True):
            weights[name] += 4 * rows
    return [cue for cue, _ in weights.most_common() if cue]


def _nearest(words: list[Word]) -> str | None:
    for index, word in enumerate(words[:4]):
        if word.key in CLAUSE_ENDS or (index and word.key in PREPOSITIONS and words[0].key == ")"):
            return None
        if is_content(word.key) and word.key not in _HEDGES and word.key not in ("came", "comes"):
            return word.key.rstrip(".").lower()
    return None
