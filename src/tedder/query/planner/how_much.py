"""Many languages have one word for "much" and "many", so "how much" before a plural may ask for a count."""

from dataclasses import replace

from tedder.message.tokens import Tokens
from tedder.message.word_classes import GRAMMAR
from tedder.query.planner.link import SECOND_BEST, UNLIKELY, UNPLACED, Link
from tedder.query.planner.profile import Profile
from tedder.text.word_forms import is_plural

LONGEST_PHRASE = 3
_SUMS_OF_MONEY = frozenset(
    """sales payments expenses earnings savings donations refunds purchases costs fees charges taxes wages funds
    proceeds profits losses tips deposits withdrawals debts loans grants fines bills takings""".split()
)
_OF_AMOUNTS = frozenset(
    """cost costs earn earns earned pay pays paid spend spends spent owe owes owed worth weigh weighs weighed raised
    brought charge charged""".split()
)


def with_counts(tokens: Tokens, profile: Profile, links: list[Link]) -> list[Link]:
    """The links, with "how much" taken as "how many" too where things follow it."""
    found = []
    for link in links:
        lead = _lead_of_count(tokens, profile, link, links) if link.role == "much" else None
        if lead is None:
            found.append(link)
        else:
            found += [replace(link, cost=link.cost + max(lead, 0)), replace(link, role="count", cost=max(-lead, 0))]
    return found


def _lead_of_count(tokens: Tokens, profile: Profile, much: Link, links: list[Link]) -> float | None:
    """How much cheaper a count is than an amount. None if no count can be meant."""
    noun = _plural_after(tokens, much.end)
    if noun is None:
        return None
    phrase = [link for link in links if much.end <= link.start <= noun]
    fields = [link for link in phrase if link.role == "field" and link.sense not in ("cue", "verb")]
    if any(profile.is_amount(profile.field(link.column)) and link.cost < UNLIKELY for link in fields):
        return None
    is_name = any(_is_name(link, tokens.at(noun)) for link in phrase)
    if is_name or tokens.at(noun) in _SUMS_OF_MONEY or not _OF_AMOUNTS.isdisjoint(tokens.words[noun:]):
        return -SECOND_BEST
    # In "how much flour shops used", the plural is not what is asked for.
    is_one_noun = noun == much.end or any(
        link.start == much.end and (link.end > noun or link.role == "distinct") for link in phrase
    )
    return UNPLACED if is_one_noun else SECOND_BEST


def _plural_after(tokens: Tokens, start: int) -> int | None:
    for position in range(start, min(start + LONGEST_PHRASE, len(tokens))):
        word = tokens.at(position)
        if word in GRAMMAR or word in ("more", "less") or tokens.is_possessive(position):
            return None
        if is_plural(word):
            return position
    return None


def _is_name(link: Link, word: str) -> bool:
    """James is no plural."""
    values = link.condition.values if link.condition else ()
    return any(word.capitalize() in str(value).split() for value in values)
