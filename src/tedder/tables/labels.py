"""What a table's rows are called: the nouns of its name, and the fields that name each row."""

from rapidfuzz.distance import Prefix

from tedder.tables.table import MISSING, Field, Table
from tedder.text.word_forms import is_doer, name_words, singular

KEY_WORDS = frozenset("id no nr num number code key ref".split())
_OF_ANY_TABLE = frozenset("data list table tbl ref dim fact export info master all".split())
_GIVEN = ("first", "given", "fore", "f")
_FAMILY = ("last", "family", "sur", "l")
_PEOPLE = frozenset(
    """person staff faculty crew patient student pupil guest client agent rep captain coach chef host chair head lead
    boss nurse mechanic pilot athlete candidate contestant""".split()
)
LONGEST_LABEL = 80


def nouns_of(table: Table) -> tuple[str, ...]:
    words = tuple(singular(word) for word in name_words(table.name) if word.isalpha())
    return tuple(word for word in words if word not in _OF_ANY_TABLE) or words


def is_short_for(short: str, word: str) -> bool:
    """As "stu" is for "student", and "dept" for "department"."""
    if short == word or len(short) < 3 or len(short) > len(word):
        return short == word
    letters = iter(word)
    is_contraction = Prefix.similarity(short, word) >= 1 and not set(short[2:]) & set("aeiou") and len(short) < 5
    return word.startswith(short) or (is_contraction and all(letter in letters for letter in short))


def stem_words(field: Field) -> tuple[str, ...]:
    """The words of its name but for those that only say "key": "customer" for both CustomerID and customerid."""
    words = [singular(word) for word in name_words(field.name) if word not in KEY_WORDS]
    is_glued = len(words) == 1 and len(name_words(field.name)) == 1 and words[0].endswith("id")
    return (words[0][:-2],) if is_glued and len(words[0]) > 4 else tuple(words)


def is_keyish(field: Field) -> bool:
    return len(stem_words(field)) < len(name_words(field.name)) or "".join(name_words(field.name)).endswith("id")


def is_unique(field: Field) -> bool:
    return len(field.values) == len(field.codes) and not (field.codes == MISSING).any()


def full_name(fields: list[Field]) -> list[Field]:
    """The fields of a given and a family name, if there are both."""
    called = {"".join(name_words(each.name)): each for each in fields if each.kind == "text"}
    found = [
        next((each for name, each in called.items() if _is_name(name, each, starts)), None)
        for starts in (_GIVEN, _FAMILY)
    ]
    return list(filter(None, found)) if all(found) else []


def _is_name(joined: str, field: Field, starts: tuple[str, ...]) -> bool:
    ending = "".join(name_words(field.name)[-2:]), name_words(field.name)[-1:]
    return any(f"{start}name" in (joined, ending[0], *ending[1]) or joined == f"name{start}" for start in starts)


def has_names(table: Table) -> bool:
    return any(each.kind == "text" and not is_keyish(each) for each in label_fields(table))


def holds_people(table: Table) -> bool:
    return bool(full_name([each for each in table.fields if not each.path])) or any(
        map(is_person, nouns_of(table)[-1:])
    )


def is_person(noun: str) -> bool:
    return is_doer(noun) or noun in _PEOPLE


def label_fields(table: Table) -> list[Field]:
    """Those that tell a person which row is meant. A key serves only where nothing else does."""
    own, nouns = [each for each in table.fields if not each.path and each.values], nouns_of(table)
    texts = [each for each in own if each.kind == "text" and len(each.values[0]) <= LONGEST_LABEL]

    def rank(field: Field) -> int | None:
        words = [singular(word) for word in name_words(field.name)]
        rest = [word for word in words if not any(is_short_for(word, noun) for noun in nouns)]
        owner = "".join(words).removesuffix("name")
        is_glued = owner != "".join(words) and any(noun.startswith(owner) for noun in nouns) and not full_name(own)
        if rest in (["name"], ["full", "name"]) or is_glued:
            return 0
        if rest == ["title"] or (words and not rest and len(field.values) > len(table) / 2):
            return 2
        is_distinct = len(field.values) >= 0.9 * len(table)
        return 3 if is_distinct and words[-1:] in (["name"], ["title"], ["description"]) else None

    ranked = [(place, [each]) for each in texts if (place := rank(each)) is not None]
    ranked += [(1, both)] if (both := full_name(own)) else []
    if ranked:
        return min(ranked, key=lambda pair: pair[0])[1]
    keys = [each for each in own[:1] if is_unique(each)]
    is_lookup = len(own) <= 3
    wordy = [each for each in texts if is_unique(each) and not is_keyish(each)]
    return (wordy if is_lookup or own[1:2] == wordy[:1] else [])[:1] or keys or wordy[:1]
