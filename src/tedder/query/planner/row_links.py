"""Link the words that name a table's rows as a whole."""

from collections.abc import Iterator

from tedder.message.operators import OPERATORS
from tedder.message.tokens import Tokens
from tedder.message.word_classes import GRAMMAR
from tedder.query.planner.field_links import PART_OF_NAME, RELATED, SYNONYM, header_cost, is_deed_of
from tedder.query.planner.link import UNLIKELY, Link
from tedder.query.planner.profile import Profile
from tedder.query.planner.vocabulary import ANY_THING, LAYOUT_NOUNS, POPULATIONS, ROW_NOUNS, UNITS_OF_TEXT, WRITERS
from tedder.tables.schema import is_related
from tedder.text.word_forms import is_doer, is_plural, name_words, root, singular


def row_links(tokens: Tokens, profile: Profile, others: list[Link]) -> Iterator[Link]:
    """Words for the rows themselves. One that is also a value or a header more likely means that."""
    table = profile.table
    general = ROW_NOUNS | set(LAYOUT_NOUNS.get(table.layout, "").split())
    headers = [name for field in profile.texts for name in name_words(field.name)]
    taken = [link for link in others if link.role in ("condition", "field") and link.cost < PART_OF_NAME]
    for start, word in enumerate(tokens.words):
        noun = singular(word)
        rivals = {link.role for link in taken if link.start <= start < link.end}
        is_flag = any(
            link.start == start and profile.is_flag(profile.field(link.column)) for link in taken if link.column
        )
        cost = 0.5 if "condition" in rivals or word.isdecimal() or is_flag else 0.0
        is_in_rows = any(link.start <= start < link.end for link in others if link.role == "condition")
        if tokens.is_logging_in(start) or (tokens.at(start - 1) == "who" and is_plural(word)):
            continue
        if noun == "error" and table.layout == "log" and _is_status(tokens.at(start - 1)):
            yield Link(start, start + 1, "rows", -UNLIKELY)
        if noun in general and (word != "time" or (tokens.at(start - 1),) in OPERATORS):
            sense = "unit" if noun in UNITS_OF_TEXT else ""
            cost += SYNONYM * (noun == "event" and noun not in profile.title_words and table.layout != "log")
            yield Link(start, start + 1, "rows", cost + 0.4 * (bool(rivals) and table.layout != "log"), sense=sense)
        elif word in GRAMMAR or (
            is_in_rows and noun not in map(singular, name_words(table.name)) and not tokens.ends_phrase(start)
        ):
            continue
        elif is_related(table) and noun not in ANY_THING:
            continue  # Its name has been linked with those of the other tables.
        elif noun in profile.title_words:
            yield Link(start, start + 1, "rows", cost + 0.1 * bool(rivals), sense="named", anchors=True)
        elif any(_names_alike(word, title) for title in profile.title_words):
            yield Link(start, start + 1, "rows", cost + SYNONYM + 0.2 * bool(rivals), sense="named", anchors=True)
        elif (
            not rivals
            and tokens.ends_phrase(start)
            and (root(word) in _populations(profile) or any(is_deed_of(word, each) for each in headers))
        ):
            yield Link(start, start + 1, "rows", SYNONYM, anchors=True)
        elif not rivals and noun in ANY_THING:
            yield Link(start, start + 1, "rows", SYNONYM, sense="thing")
        elif noun in WRITERS and table.layout == "prose":
            yield Link(start, start + 1, "filler", SYNONYM)


def _is_status(word: str) -> bool:
    """A "404 error" need not have the level ERROR."""
    return len(word) == 3 and word.isdecimal() and word[0] in "45"


def _names_alike(word: str, title: str) -> bool:
    """A list of works is no list of workers."""
    cost = header_cost(word, title)
    return cost == SYNONYM or (cost == RELATED and (is_doer(title) or not is_doer(word)))


def _populations(profile: Profile) -> set[str]:
    headers = {singular(word) for field in profile.fields for word in name_words(field.name)}
    return {root(noun) for nouns, cues in POPULATIONS if len(cues & headers) >= 2 for noun in nouns}
