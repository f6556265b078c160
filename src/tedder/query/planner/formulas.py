"""Link words to figures that are worked out for each row: arithmetic, days between dates, and usual measures."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

import numpy as np

from tedder.core.regex import regex
from tedder.message.tokens import Tokens
from tedder.query.columns import column_of
from tedder.query.description import phrase
from tedder.query.evaluator import field_of
from tedder.query.planner.comparisons import is_year
from tedder.query.planner.field_links import SYNONYM
from tedder.query.planner.link import LESS_LIKELY, SLIGHT, Link
from tedder.query.planner.profile import Profile, has_plural_name, is_called
from tedder.query.planner.vocabulary import MONEY_NAMES, QUANTITIES
from tedder.query.tree import Arithmetic, Column, Comparison, Condition, Expression, Number, Operator
from tedder.tables.table import Field
from tedder.text.word_forms import is_plural, singular

MOST_OPERANDS = 5
_SIGNS: dict[str, Operator] = {"*": "*", "×": "*", "/": "/", "÷": "/", "-": "-", "−": "-", "–": "-"}
_WORDS: dict[tuple[str, ...], Operator] = {("times",): "*", ("x",): "*", ("multiplied", "by"): "*", ("plus",): "+"}
_WORDS |= {
    ("+",): "+",
    ("minus",): "-",
    ("less",): "-",
    ("divided", "by"): "/",
    ("per",): "/",
    ("net", "of"): "-",
    ("after",): "-",
}
_APART = regex(r"[,(:=]")
_EXPLAINING = ("meaning", "as", "is", "thats", "e", "ie")
_NET = (("net", "of"), ("after",), ("less",), ("minus",), ("with",), ("including",), ("net",))
_GROSS = (("before",), ("gross", "of"), ("excluding",), ("ignoring",), ("without",), ("gross",))
_TAKINGS = frozenset(
    """revenue sale turnover income earning earn earned money taking spend spent spending value worth billing billed
    business amount total""".split()
)
_VAGUE = ("business", "amount", "total")
_PRICES = frozenset("price rate fee fare charge".split())
_DUE = frozenset("due required deadline promised expected planned scheduled eta target".split())
_LATENESS: dict[tuple[str, ...], Comparison] = {
    ("late",): ">",
    ("overdue",): ">",
    ("early",): "<",
    ("on", "time"): "<=",
}


class _Term(NamedTuple):
    end: int
    expression: Expression
    cost: float


def formula_links(tokens: Tokens, profile: Profile, links: list[Link]) -> list[Link]:
    named = [each for each in links if each.role == "field" and each.column and not each.is_entity and not each.doubt]
    named = [each for each in named if each.sense != "part"]
    operands = [each for each in named if each.cost < 0.7 and profile.is_amount(profile.field(each.column))]
    operands += [each for each in links if each.role == "number" and not each.unit and not is_year(each)]
    spelt = [
        _link(start, it)
        for start in {each.start for each in operands}
        for it in _sums(start, operands, tokens, profile)
    ]
    dates = [each for each in named if each.cost < 0.8 and profile.field(each.column).kind == "date"]
    measures = _measures(tokens, profile, named, spelt)
    return [
        *spelt,
        *measures,
        *_terms(tokens, links, spelt),
        *_durations(tokens, profile, dates, named),
        *_between_dates(tokens, dates),
        *_spans(tokens, profile),
        *_lateness(tokens, profile, dates),
    ]


def _link(start: int, term: _Term) -> Link:
    return Link(start, term.end, "field", term.cost, column=Column("", formula=term.expression), anchors=True)


def _terms(tokens: Tokens, links: list[Link], spelt: list[Link]) -> Iterator[Link]:
    """In "the MRR by plan (seats times price)", the first words that match nothing are the formula's name."""
    longest = min(spelt, key=lambda each: (each.start - each.end, each.cost), default=None)
    if not longest or not (_APART.search(tokens.gap(longest.start)) or tokens.before(longest.start) in _EXPLAINING):
        return
    known = {n for each in links if each.cost < SYNONYM for n in range(each.start, each.end)}
    start = next((n for n in range(longest.start) if n not in known), None)
    for end in range(start + 1, min(start + 3, longest.start) + 1) if start is not None else ():
        if start is None or (end - 1 in known and singular(tokens.at(end - 1)) not in MONEY_NAMES):
            break
        yield replace(longest, start=start, end=end, cost=longest.cost + SYNONYM)


def _sums(start: int, operands: list[Link], tokens: Tokens, profile: Profile) -> Iterator[_Term]:
    """Each formula that the words from a position on spell out."""
    found = [([term], list[Operator]()) for term in _operands(start, operands, tokens)]
    while found:
        terms, operators = found.pop()
        if operators and not all(isinstance(each.expression, Number) for each in terms):
            cost = sum(each.cost for each in terms) + (
                LESS_LIKELY if "per" in tokens.words[start : terms[-1].end] else 0
            )
            yield _Term(terms[-1].end, _tree([each.expression for each in terms], operators, profile), cost)
        for after, operator in _operators(terms[-1].end, tokens) if len(terms) < MOST_OPERANDS else ():
            found += [([*terms, term], [*operators, operator]) for term in _operands(after, operands, tokens)]


def _operands(start: int, operands: list[Link], tokens: Tokens) -> Iterator[_Term]:
    start += tokens.at(start) in ("the", "its", "their", "any")
    for link in sorted((each for each in operands if each.start == start), key=lambda each: each.cost)[:3]:
        yield _Term(link.end, link.column or Number(link.number), link.cost)
        # "One minus the discount" is meant as if it stood in brackets.
        for after, operator in _operators(link.end, tokens) if link.number == 1 or "(" in tokens.gap(start) else ():
            for other in (each for each in _operands(after, [it for it in operands if it.column], tokens)):
                if operator in "+-" and (link.number == 1 or ")" in tokens.gap(other.end)):
                    inner = Arithmetic(operator, link.column or Number(1), other.expression)
                    yield _Term(other.end, Column("", formula=inner), link.cost + other.cost - LESS_LIKELY)


def _operators(position: int, tokens: Tokens) -> Iterator[tuple[int, Operator]]:
    gap = tokens.gap(position)
    if (sign := _SIGNS.get(gap.strip(" ()"))) and gap != "-":
        yield position, sign
    for words, operator in _WORDS.items():
        if tuple(tokens.words[position : position + len(words)]) == words:
            yield position + len(words), operator


def _tree(operands: list[Expression], operators: list[Operator], profile: Profile) -> Expression:
    """Products bind first. To take off a rate is to multiply by what it leaves."""
    terms, signs = operands[:1], list[Operator]()
    for operator, operand in zip(operators, operands[1:], strict=True):
        if operator in "*/":
            terms[-1] = Arithmetic(operator, terms[-1], operand)
        else:
            terms, signs = [*terms, operand], [*signs, operator]
    whole = terms[0]
    for sign, term in zip(signs, terms[1:], strict=True):
        is_rate = sign == "-" and isinstance(term, Column) and not term.formula and not isinstance(whole, Number)
        whole = _net(whole, field_of(profile.table, term)) if is_rate else Arithmetic(sign, whole, term)
    return whole


def _net(gross: Expression, deduction: Field) -> Expression:
    taken: Expression = column_of(deduction)
    if deduction.unit == "%" or is_called(deduction, {"percent", "pct"}) or "%" in deduction.name:
        taken = Arithmetic("/", taken, Number(100))
    elif not (is_called(deduction, {"discount", "rebate", "rate"}) and np.nanmax(np.abs(deduction.numbers)) <= 1):
        return Arithmetic("-", gross, taken)
    return Arithmetic("*", gross, Arithmetic("-", Number(1), taken))


def _measures(tokens: Tokens, profile: Profile, named: list[Link], spelt: list[Link]) -> Iterator[Link]:
    """Revenue, profit and margin, where no field holds them. The question's own formula says what they mean."""
    stored = {
        n
        for it in named
        if it.cost <= SYNONYM and profile.is_amount(profile.field(it.column))
        for n in range(it.start, it.end)
    }
    if any(tokens.is_counted(n) and is_plural(tokens.at(n)) for n in stored):
        return  # "How many hours did she spend" is about no money.
    longest = sorted(spelt, key=lambda each: (each.start - each.end, each.cost))[:1]
    discount = next((each for each in profile.measures if is_called(each, {"discount"})), None)
    choice = next(_discount_choices(tokens), None) if discount else None
    for start, word in enumerate(map(singular, tokens.words)):
        if start in stored or word not in _TAKINGS | {"profit", "margin"}:
            continue
        if longest and not longest[0].start <= start < longest[0].end:
            yield replace(longest[0], start=start, end=start + 1, cost=longest[0].cost + SLIGHT)
            continue
        end = start + 1 + (singular(tokens.at(start + 1)) in ("margin", "value", "revenue"))
        name = singular(tokens.at(end - 1))
        for formula, cost in _usual(name, profile, named, None if choice and not choice[1] else discount):
            doubt = f'"{tokens.typed(start, end)}" was taken to be {phrase(profile.table, formula)}'
            column = Column(name if name in ("profit", "margin", "value") else "revenue", formula=formula)
            yield Link(start, end, "field", cost + (0.9 if word in _VAGUE else 0.3), doubt, column=column, anchors=True)
            if choice:
                yield choice[0]


def _discount_choices(tokens: Tokens) -> Iterator[tuple[Link, bool]]:
    """The words that say whether a discount is to be taken off, and whether it is."""
    for start in range(len(tokens)):
        for words in (each for each in (*_NET, *_GROSS) if tuple(tokens.words[start : start + len(each)]) == each):
            end = start + len(words) + (tokens.at(start + len(words)) in ("the", "any"))
            if singular(tokens.at(end)) == "discount":
                yield Link(start, end + 1, "filler"), words in _NET
            elif words in (("net",), ("gross",)) and singular(tokens.at(end)) in _TAKINGS | {"profit", "margin"}:
                yield Link(start, end, "filler"), words in _NET or singular(tokens.at(end)) not in _TAKINGS


def _usual(
    name: str, profile: Profile, named: list[Link], discount: Field | None
) -> Iterator[tuple[Expression, float]]:
    amounts = list(filter(profile.is_amount, profile.measures))
    costs = [each for each in amounts if is_called(each, {"cost", "expense"})]
    prices = [each for each in amounts if is_called(each, _PRICES) and each not in costs and each is not discount]
    prices = [each for each in prices if each.unit != "%" and np.nanmax(each.numbers) > 1]
    prices.sort(key=lambda each: (len(each.path), not is_called(each, {"price"})))
    counts = [each for each in amounts if not each.path and each not in (*prices, *costs) and _counts_things(each)]
    said = [profile.field(link.column) for link in named]
    place = profile.fields.index(prices[0]) if prices else 0
    counts.sort(key=lambda it: (it not in said, not is_called(it, QUANTITIES), abs(profile.fields.index(it) - place)))
    takings = next((each for each in amounts if is_called(each, {"revenue", "sale", "income", "turnover"})), None)
    revenue: Expression
    spent: Expression | None
    if takings and costs and name in ("profit", "margin"):
        revenue, spent, cost = column_of(takings), column_of(costs[0]), 0.0
    elif counts and (prices or (costs and name not in ("profit", "margin"))):
        price, quantity = (prices or costs)[0], column_of(counts[0])
        revenue = Arithmetic("*", column_of(price), quantity)
        revenue = _net(revenue, discount) if discount else revenue
        spent = Arithmetic("*", column_of(costs[0]), quantity) if prices and costs else None
        cost = 0.0 if is_called(counts[0], {"quantity", "qty"}) or counts[0] in said else SYNONYM
    else:
        return
    if name not in ("profit", "margin"):
        yield revenue, cost
    elif spent:
        profit = Arithmetic("-", revenue, spent)
        yield profit if name == "profit" else Arithmetic("*", Number(100), Arithmetic("/", profit, revenue)), cost


def _counts_things(field: Field) -> bool:
    return (is_called(field, QUANTITIES | {"stock"}) or has_plural_name(field)) and not is_called(field, MONEY_NAMES)


def _durations(tokens: Tokens, profile: Profile, dates: list[Link], named: list[Link]) -> Iterator[Link]:
    """The days from one date to a later one. Where one is named, the other is the row's own or its due date."""
    taken = {n for each in named if each.cost < 0.3 and each not in dates for n in range(each.start, each.end)}
    spans = [(n, n + 1) for n, word in enumerate(tokens.words) if word in ("days", "time", "duration", "delay", "gap")]
    spans += [(n, n + 2) for n in range(len(tokens)) if tokens.words[n : n + 2] == ["how", "long"]]
    for start, end in (span for span in spans if span[0] not in taken):
        said = list(dict.fromkeys(profile.field(it.column) for it in dates if not start <= it.start < end))
        is_late = not {"late", "overdue", "delay"}.isdisjoint(tokens.words)
        if tokens.words[end : end + 2] == ["later", "than"]:
            end, is_late = end + 2, True
        firsts = [each for each in profile.dates if is_called(each, _DUE)] if is_late else profile.dates[:1]
        pairs = [*permutations(said[:3], 2), *((first, each) for first in firsts for each in said if each is not first)]
        for earlier, later in (pair for pair in pairs if not (is_late and is_called(pair[1], _DUE))):
            days = Column("days", formula=Arithmetic("-", column_of(later), column_of(earlier)))
            numbers = field_of(profile.table, days).numbers
            if len(numbers) and (is_late or numbers[-1] > -numbers[0]):
                is_said = earlier in said or is_late
                doubt = None if is_said else f"the days were counted from {earlier.name}"
                yield Link(start, end, "field", 0.2 if is_said else LESS_LIKELY, doubt, column=days, anchors=True)
        if pairs and "between" in tokens.words[end:]:
            joints = (n for n in range(end, len(tokens)) if tokens.words[n] == "between")
            yield from (Link(n, n + 1, "filler", SLIGHT) for n in joints)


def _between_dates(tokens: Tokens, dates: list[Link]) -> Iterator[Link]:
    """One date minus another is the days between them."""
    for later, earlier in permutations(dates, 2):
        places = {after + (tokens.at(after) == "the") for after, sign in _operators(later.end, tokens) if sign == "-"}
        if later.column and earlier.column and earlier.start in places and tokens.at(later.end) in ("minus", "less"):
            column = Column("days", formula=Arithmetic("-", later.column, earlier.column))
            yield Link(later.start, earlier.end, "field", later.cost + earlier.cost, column=column, anchors=True)


def _spans(tokens: Tokens, profile: Profile) -> Iterator[Link]:
    """How long a row lasted, where it has a beginning and an end."""
    if not profile.span or (first := profile.span[0]).kind != (last := profile.span[1]).kind:
        return
    lasted: Expression = Arithmetic("-", column_of(last), column_of(first))
    for start, word in enumerate(tokens.words):
        if word in ("years", "days") or tokens.words[start - 1 : start + 1] == ["how", "long"]:
            is_in_days = first.kind == "date" and word == "days"
            years = Arithmetic("/", lasted, Number(365.25)) if first.kind == "date" and not is_in_days else lasted
            column = Column("days" if is_in_days else "years", formula=years)
            yield Link(start - (word == "long"), start + 1, "field", SYNONYM, column=column, anchors=True)


def _lateness(tokens: Tokens, profile: Profile, dates: list[Link]) -> Iterator[Link]:
    """Late is done after it was due."""
    said = {profile.field(link.column) for link in dates}
    for start, end, test in _words_for_lateness(tokens, profile, dates):
        for due in (each for each in profile.dates if is_called(each, _DUE)):
            others = [each for each in profile.dates if each.path == due.path and not is_called(each, _DUE)]
            for done in [each for each in others[1:] or others if each in said][:1] or others[1:][-1:]:
                condition = Condition(test, column_of(done), against=column_of(due))
                is_clear = done in said or len(others) == 2
                judged = f'"{tokens.typed(start, end)}" was judged by {done.name} against {due.name}'
                doubt = None if is_clear else judged
                yield Link(
                    start, end, "condition", SLIGHT, doubt, column=condition.column, condition=condition, anchors=True
                )


def _words_for_lateness(tokens: Tokens, profile: Profile, dates: list[Link]) -> Iterator[tuple[int, int, Comparison]]:
    for start in range(len(tokens)):
        for words, test in _LATENESS.items():
            if tuple(tokens.words[start : start + len(words)]) == words:
                yield start, start + len(words), test
    for link in (each for each in dates if is_called(profile.field(each.column), _DUE)):
        start = link.start - 1 - (tokens.at(link.start - 1) in ("the", "their", "its", "our"))
        if tokens.at(start) in ("after", "past", "beyond", "missed", "miss") and tokens.at(start - 1) != "days":
            yield start, link.end, ">"
