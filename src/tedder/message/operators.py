"""The words that say what to compute, in English and in simple German."""

from typing import Literal, cast

Role = Literal[
    "filler", "unknown", "rows", "field", "condition", "number", "ordinal", "date", "clock",
    "count", "much", "which", "list", "who", "when", "where", "how", "whether", "why",
    "sum", "mean", "median", "range", "share", "distinct", "difference", "ratio",
    "most", "commonest", "more", "top", "end", "side", "per", "same", "having",
    "compare", "bound", "between", "not", "missing", "or", "and", "mention", "other", "including",
    "change", "sort",
]  # fmt: skip
"""The part that some words play in a question."""

# Role and sense, then the phrases.
_OPERATORS = """
count: how many, how may, how many time, number of, numbers of, count, counts, count of, amount of, no of, how often,
  quantity of, frequency of, wie viele, wieviele, wie oft, anzahl
much: how much, wie viel, wieviel
which: which, what, whats, wich, wat, welche, welcher, welches, welchem, welchen
list: list, name, show, enumerate, display, give, find, get, identify, return, provide, report, output, break down,
  nenne, liste, zeige
who: who, whom, whose, wer
when: when, wann
where: where, wo
why: why, how, explain, describe, warum, wie
sum: total, totals, sum, sum of, sum up, add up, added up, combined, altogether, all together, together, overall,
  in all, cumulative, summed, totalled, totaled, grand total, summe, insgesamt, gesamt
mean: average, averages, avg, mean, averaged, averaging, durchschnitt, durchschnittlich, durchschnittliche, mittelwert
median: median
range: range, spread
share: percentage, percent, per cent, %, share, proportion, fraction, pct, prozent, anteil
share rate: rate
distinct: each once, no duplicates, without duplicates, without repetition, without repeats,
  different, distinct, unique, separate,
  various, verschiedene, unterschiedliche
distinct kind: kinds, types, varieties, sorts, kind of, kinds of, type of, types of, sort of, sorts of, variety of,
  varieties of
difference: difference, differences, differ, gap, unterschied, differenz
difference signed: minus
change +: change, changed, increase, increased, rise, rose, grow, grew, grown, go up, went up, gain
change -: decrease, decreased, decline, declined, drop, dropped, fall, fell, shrink, shrank, go down, went down
change +rate: growth, growth rate
sort: ordered by, order by, sorted by, sort by, sorted, sort, ranked by, arranged by, in order of, in the order of,
  order of, order them by, order the results by, sort them by, sort the results by, sorted in, ordered in
sort +: ascending, ascending order, ascendingly, increasing, increasing order, low to high, alphabetical, alphabetic,
  alphabetically, alphabetical order, alphabetic order, ordered alphabetically, lexicographic order, a to z,
  lexicographical order
sort -: descending, descending order, descendingly, decreasing, decreasing order, high to low, reverse order,
  reverse alphabetical order, reverse alphabetically, reversed alphabetical order, z to a
sort +time: chronologically, chronological order
ratio: ratio, times more, times as many, times as much
commonest +: most common, most commonly, commonest, most frequent, most frequently, most often, most popular,
  most usual, most times, most used, most numerous, most prevalent, most represented, mode, haufigste, haufigsten
commonest -: least common, least commonly, least frequent, least frequently, least often, least popular, rarest,
  most rare, most rarely, least used, fewest times, seltenste, seltensten
most +many: most, meisten
most -many: fewest, least, wenigsten
most +: highest, maximum, maximal, max, greatest, peak, strongest, hochste, hochsten
most -: lowest, minimum, minimal, min, weakest, niedrigste, niedrigsten
more +many: more, mehr
more -many: fewer, less, weniger
more +: higher, greater, stronger
more -: lower, weaker
more +many: more or less, more or fewer
more +: higher or lower, greater or less
commonest +two: more common, more often, more frequent, more frequently, more popular
commonest -two: less common, less often, less frequent, less frequently, rarer, less popular
top +: top, leading
top -: bottom
end -: first, erste, ersten, zuerst
end +: last, final, letzte, letzten, zuletzt
end -time: earliest, earlier, soonest, sooner, fruheste
end +time: latest, later, most recent, most recently, more recent, more recently, newest, newer
side +: after, afterwards, next, next after, following, follows, followed, follow, succeeded, subsequent, subsequent to,
  behind, next to, nach
side -: before, previous, previously, previous to, prior, prior to, preceding, preceded, precedes, ahead of, vor
side +place: below, under, beneath, underneath
side -place: above
per: for different, for the different, for all the different, in different, per, each, every, for each, for every,
  grouped by, broken down by, split by, breakdown by, breakdown of, pro, je
same: same, identical, tied, tied with, equal, as many
compare >: over, above, exceeding, exceeded, exceed, exceeds, in excess of, beyond, >, uber
compare <: under, below, <, unter
compare >=: at least, >=, ≥, minimum of, since, as of, starting, on or after, in or after, mindestens, seit
compare <=: at most, up to, <=, ≤, maximum of, until, till, through, on or before, in or before, within, hochstens
compare =: exactly, equal to, equals, =, ==, genau
bound >=: or more, or above, or over, or higher, or greater, or later, or after, and above, and over, and up, and later,
  or older, and older, or longer, or larger, or bigger, or heavier, onwards, onward, +
bound <=: or less, or fewer, or below, or under, or lower, or earlier, or before, and below, and under, or younger,
  and younger, or shorter, or smaller, or lighter
between: between, zwischen
not: not, never, non, except, except for, excluding, other than, apart from, aside from, besides, outside, outside of,
  but not, neither, !=, nicht, ausser
not none: no, none, nobody, no one, nothing, without, lack, lacks, lacking, lacked, out of, ohne, kein, keine, keinen
missing: missing, blank, left blank, left empty, not filled in, empty, unknown, null, unspecified, not recorded,
  unrecorded, not given, not known, fehlt
or: or, nor, oder, vs, versus, compared to, compared with
and: and, &, plus, as well as, together with, und
mention: mention, mentions, mentioned, mentioning, contain, contains, contained, containing, say, says, saying,
  refer to, refers to, referring to, talk about, talks about, the word, the phrase, the term, the text, the string,
  substring, letter, letters, starts with, start with, starting with, begins with, begin with, beginning with,
  ends with, end with, ending with, ending in, ends in, end in, erwahnen, erwahnt, enthalten
mention loose: about, include, includes, involve, involves, involving, regarding
including: including, counting, incl
other: other, another, else
"""

# A dimension: the headers that hold it, the usual one first; then its adjectives as plain, more and most.
_DIMENSIONS = """
age: age | +old older oldest, +elderly elder eldest, -young younger youngest
price: price cost fare fee bill charge amount total rent value | +expensive costlier costliest,
  +pricey pricier priciest,
  +dear dearer dearest, -cheap cheaper cheapest
weight: weight mass | +heavy heavier heaviest, -light lighter lightest
length: length duration distance runtime time minutes hours days nights pages | +long longer longest,
  -short shorter shortest
height: height elevation altitude | +tall taller tallest
speed: speed velocity mph | +fast faster fastest, +quick quicker quickest, -slow slower slowest
temperature: temperature temp | +hot hotter hottest, +warm warmer warmest, -cold colder coldest, -cool cooler coolest
size: size area capacity population amount total volume value | +big bigger biggest, +large larger largest,
  -small smaller smallest
distance: distance | +far farther farthest, +distant further furthest, -near nearer nearest, -close closer closest
depth: depth | +deep deeper deepest, -shallow shallower shallowest
width: width | +wide wider widest, -narrow narrower narrowest
traffic: | +busy busier busiest, -quiet quieter quietest
merit: rank position place finish score rating points grade | +good better best, -bad worse worst
"""

Meaning = tuple[Role, str, str]
"""A role, a sense and a dimension."""

OPERATORS: dict[tuple[str, ...], list[Meaning]] = {}
DIMENSION_HEADERS: dict[str, list[str]] = {}


def _lines(text: str) -> list[tuple[str, str]]:
    return [(line.partition(":")[0], line.partition(":")[2]) for line in text.strip().replace("\n  ", " ").split("\n")]


def _add(phrase: str, role: str, sense: str, dimension: str = "") -> None:
    OPERATORS.setdefault(tuple(phrase.split()), []).append((cast(Role, role), sense, dimension))


def _load() -> None:
    for meaning, phrases in _lines(_OPERATORS):
        role, _, sense = meaning.partition(" ")
        for phrase in phrases.split(","):
            _add(phrase, role, sense)
    for dimension, rest in _lines(_DIMENSIONS):
        headers, adjectives = rest.split("|")
        DIMENSION_HEADERS[dimension] = headers.split()
        for forms in map(str.strip, adjectives.split(",")):
            sign, (plain, more, most) = forms[0], forms[1:].split()
            other_sign = "-" if sign == "+" else "+"
            _add(f"how {plain}", "how", sign, dimension)
            for role, word, opposite in (("more", more, "less"), ("most", most, "least")):
                _add(word, role, sign, dimension)
                if dimension == "length":
                    _add(f"{word} time", role, sign, dimension)
                _add(f"{role} {plain}", role, sign, dimension)
                _add(f"{opposite} {plain}", role, other_sign, dimension)


_load()
LONGEST_OPERATOR = max(map(len, OPERATORS))
