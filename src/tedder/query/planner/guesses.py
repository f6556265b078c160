"""Place the words that match nothing as written: typos by their letters, and other words by their meaning."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from tedder.message.operators import OPERATORS
from tedder.message.tokens import Tokens
from tedder.message.word_classes import GRAMMAR, LIGHT, RESTATING
from tedder.query.columns import column_of
from tedder.query.planner.link import Link
from tedder.query.planner.profile import Profile
from tedder.query.planner.vocabulary import ANY_THING, PEOPLE, POPULATIONS, ROW_NOUNS, SAME_NAMES
from tedder.query.tree import ROW, Column, Condition
from tedder.tables.field_names import Meanings, kinds_of
from tedder.tables.kinds import KINDS
from tedder.tables.labels import is_person, nouns_of
from tedder.tables.schema import routes_of, schema_of
from tedder.tables.table import Field
from tedder.tables.text_index import index_of
from tedder.text.english import MONTH_NAMES, WEEKDAY_NAMES
from tedder.text.word_forms import is_doer, is_plural, name_words, root, singular

BY_KIND = 0.35
GUESS = 1.0
WELL_SUITED = 0.3
WIDE_LEAD = 0.12
UNNAMED_FIRST = 0.12
LEAST_FOR_ROLE = 0.5
MOST_WORDS_GUESSED = 6
LEAST_FOR_FIELD = 0.4
LEAST_FOR_TABLE = 0.5
LEAST_FOR_VALUE = 0.66
MOST_VALUES_EMBEDDED = 60
MOST_FIELDS_EMBEDDED = 30

_ROLES = ["worker", "employee", "technician", "artist", "customer", "chef", "nurse"]
_NOUNS = {noun for nouns, _ in POPULATIONS for noun in nouns}
_EVERYDAY = sorted(
    {word for phrase in OPERATORS for word in phrase} | GRAMMAR | LIGHT | RESTATING | ROW_NOUNS | ANY_THING | _NOUNS
)
_KIND_NAMES = {name for kind in KINDS for name in kind.names}
_CALENDAR = [name.lower() for name in (*MONTH_NAMES, *WEEKDAY_NAMES) if name != "May"]


def corrected(
    tokens: Tokens, profile: Profile, open_words: list[int], meanings: Meanings | None
) -> tuple[Tokens, dict[int, str | None]]:
    """The question with its typos mended, and for each mended word the doubt about it, if any."""
    doubts: dict[int, str | None] = {}
    spellings = {}
    for position in (n for n in open_words if tokens.words[n].isalpha() and len(tokens.words[n]) > 3):
        word = tokens.words[position]
        if found := _nearest(word, profile):
            # A word that the model knows whole is no slip of the fingers: "carts" is not "cats".
            is_word = any(map(meanings.knows, _bare_forms(word))) if meanings else len(word) < 6
            if not is_word and (word[0] == found[0][0] or (found[0],) not in OPERATORS):
                is_sure = len(found) == 1 and (word[0] == found[0][0] or len(word) > 7)
                doubts[position] = (
                    None if is_sure else f'"{tokens.typed(position, position + 1)}" was taken for "{found[0]}"'
                )
                spellings[position] = found[0]
    return tokens.respelt(spellings), doubts


def _bare_forms(word: str) -> set[str]:
    """A model that does not know "snowed" knows "snow"."""
    stems = (
        {word[:-1], word[:-2]}
        if word.endswith("ed")
        else {word[:-3], word[:-3] + "e"}
        if word.endswith("ing")
        else set()
    )
    return {word, singular(word), *(each for each in stems if len(each) > 3)}


def _nearest(word: str, profile: Profile) -> list[str]:
    """The closest words, one for each stem. The table's own words come before everyday ones."""
    own = [name for field in profile.fields for name in (*name_words(field.name), *field.cues)]
    own += [*profile.title_words, *profile.table.constants]
    own += [each[:-1] + "ies" if each[-1] == "y" else each + "s" for each in own if each[-1] != "s" == word[-1]]
    vocabularies = [own, *(index_of(field).alphabetic for field in profile.texts)]
    everyday = [_EVERYDAY, _CALENDAR, list(SAME_NAMES)]
    for most in range(1, 2 + (len(word) >= 8)):
        for group in (vocabularies, everyday):
            found = {
                root(other): other + word[len(form) :] * (singular(other) == other)
                for vocabulary in group
                for form in dict.fromkeys([singular(word), word])
                for other, _, _ in extract(form, vocabulary, scorer=OSA.distance, score_cutoff=most, limit=4)
                if len(other) > 2
            }
            if found:
                return list(found.values())
    return []


def meaning_links(tokens: Tokens, profile: Profile, open_words: list[int], meanings: Meanings | None) -> Iterator[Link]:
    fields = profile.in_focus(profile.fields)[:MOST_FIELDS_EMBEDDED]
    texts = [field for field in fields if field.kind == "text" and field not in profile.free_texts]
    for position in open_words[:MOST_WORDS_GUESSED]:
        word = singular(tokens.words[position])
        if not word.isalpha():
            continue
        span = Link(position, position + 1, "field", BY_KIND, anchors=True)
        of_kind = [f for f in texts if word in _KIND_NAMES and any(word in k.names for k in kinds_of(f, meanings))]
        yield from (replace(span, column=column_of(field)) for field in of_kind)
        if meanings and not of_kind:
            if tokens.is_asked_for(position):
                yield from _by_values(
                    tokens,
                    span,
                    [f for f in texts if profile.table.layout == "prose" or f.named_by == "nothing"],
                    meanings,
                )
            named = [field for field in fields if field.named_by != "nothing" and field.name not in GRAMMAR]
            yield from _by_name(tokens, span, named, meanings)
            yield from _by_table(tokens, span, profile, meanings)
            if tokens.at(position - 1) not in ("that", "who", "which") or position < 2:
                yield from _like_a_value(tokens, span, texts, meanings)


def _by_values(tokens: Tokens, span: Link, fields: list[Field], meanings: Meanings) -> Iterator[Link]:
    """No header says what prose's values are, so a noun that is asked for goes to those that it suits best."""
    word = singular(tokens.words[span.start])
    is_role = is_doer(word) or word in PEOPLE or meanings.likeness(word, _ROLES).max() >= LEAST_FOR_ROLE
    suits = {field: meanings.suitability(word, field) for field in fields}
    if is_role:
        fields = [
            field for field in fields if field.values[0][0].isupper() and field.name not in _KIND_NAMES - {"person"}
        ]
        suits = {field: suits[field] for field in fields}
        suits = {field: suit + meanings.suitability("person", field) / 2 for field, suit in suits.items()}
    suits = {field: suit + 0.3 * (word in index_of(field).words) for field, suit in suits.items()}
    # A name that the text gave, or that the values clearly earn, speaks against another.
    first = UNNAMED_FIRST * (1 if is_role or word in _KIND_NAMES else 2)
    odds = {field: suit + first * {"nothing": 1, "text": -1.5}.get(field.named_by, 0) for field, suit in suits.items()}
    if not odds:
        return
    best = max(odds, key=odds.__getitem__)
    lead = suits[best] - max((suit for field, suit in suits.items() if field is not best), default=0)
    if (
        suits[best] >= WELL_SUITED
        and lead >= WIDE_LEAD
        and not is_role
        and (word in _KIND_NAMES or best.named_by == "nothing")
    ):
        yield replace(span, column=column_of(best))
    else:
        yield _guess(tokens, span, best, 0.55 + odds[best])


def _by_name(tokens: Tokens, span: Link, fields: list[Field], meanings: Meanings) -> Iterator[Link]:
    word = singular(tokens.words[span.start])
    if fields and not word.endswith("ed"):
        likeness = meanings.likeness(word, [" ".join(name_words(field.name)) for field in fields])
        if likeness.max() >= LEAST_FOR_FIELD:
            yield _guess(tokens, span, fields[int(likeness.argmax())], float(likeness.max()))


def _by_table(tokens: Tokens, span: Link, profile: Profile, meanings: Meanings) -> Iterator[Link]:
    """Among related tables, a noun may be another word for one of them."""
    table, word = profile.table, singular(tokens.words[span.start])
    every = schema_of(table).tables
    is_noun = is_plural(tokens.words[span.start]) or tokens.is_asked_for(span.start) or is_person(word)
    if len(every) < 2 or not is_noun or word in tokens.capitalised:
        return
    likeness = meanings.likeness(word, [" ".join(nouns_of(each)) for each in every])
    meant, cost = every[int(likeness.argmax())], max(0.6, 2.0 - 1.9 * float(likeness.max()))
    doubt = f'"{tokens.of(span)}" was taken for {meant.name}'
    if likeness.max() < LEAST_FOR_TABLE or set(nouns_of(meant)[-1:]) <= set(map(singular, tokens.words)):
        return
    if meant is table.base:
        yield replace(span, role="rows", cost=cost, doubt=doubt, sense="named")
    else:
        for path in [path for path, route in routes_of(table).items() if route.target is meant][:1]:
            yield replace(span, cost=cost, doubt=doubt, column=Column(ROW, path=path), is_entity=True)


def _guess(tokens: Tokens, span: Link, field: Field, likeness: float) -> Link:
    """A weak guess costs more than leaving the word out, and wins only where a field is needed."""
    doubt = f'"{tokens.of(span)}" was taken for the field with {field.values[0]}'
    if field.named_by == "header":
        doubt = f'"{tokens.of(span)}" may not mean the field {field.name}'
    return Link(
        span.start, span.end, "field", max(GUESS, 2.7 - 1.9 * likeness), doubt, "guess", column=column_of(field)
    )


def _like_a_value(tokens: Tokens, span: Link, fields: list[Field], meanings: Meanings) -> Iterator[Link]:
    """Only where one value stands out: a colour that the table lacks is equally like all that it has."""
    for field in (each for each in fields if 1 < len(each.values) <= MOST_VALUES_EMBEDDED):
        if max(map(len, field.values)) > 40:
            continue
        likeness = meanings.likeness(singular(tokens.words[span.start]), field.values)
        second, best = np.argsort(likeness)[-2:]
        if likeness[best] >= LEAST_FOR_VALUE and likeness[best] - likeness[second] > 0.1:
            condition = Condition("is", column_of(field), (field.values[best],))
            doubt = f'"{tokens.of(span)}" was taken for {field.values[best]}'
            yield Link(span.start, span.end, "condition", GUESS, doubt, column=condition.column, condition=condition)
