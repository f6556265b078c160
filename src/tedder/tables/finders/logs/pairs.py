"""Values that a message labels itself: key=value pairs, addresses and the name of an exception."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from tedder.core.regex import regex
from tedder.tables.finders.logs.shapes import IPV4, IPV6

Sparse = dict[int, str]
"""A value for some of the messages, by their numbers."""

_QUOTED = r'"(?>[^"\\]++|\\.)*+"'
_VALUE = rf"""{_QUOTED}|'[^']*+'|\[[^\[\]]*+\]|(?>[^\s,;|()\[\]{{}}]++|,(?=\d)|\([^\s()]*+\))*+"""
_PAIR = regex(rf"(?<![^\s,;|(\[{{])([A-Za-z_@][\w.-]{{0,40}}+)=({_VALUE})")
# A value of several words ends where the next pair starts: "name=Ann Lee, age=31".
_LISTED_PAIR = regex(
    rf"(?<![^\s,;|(\[{{])([A-Za-z_@][\w.-]{{0,40}}+)="
    rf"((?:[^\s,;|=\"'(]++ ){{1,5}}[^\s,;|=\"'()\]}}]++(?= ?[,;|)\]}}]|$)|{_VALUE})"
)
_LISTS_PAIRS = regex(r"[,;|] ?[A-Za-z_][\w.-]*+=")
_JSON_PAIR = regex(rf'"([A-Za-z_@][\w.-]{{0,40}}+)": ?({_QUOTED}|[\w.+-]++)')
_ONLY_PAIRS = regex(rf"(?>[A-Za-z_@][\w.-]*+=(?:{_QUOTED}|\S*+)\s*+){{2,}}+")
_FOUR = regex(r"[0-9](?<![\w.].)\d{0,2}+(?:\.\d{1,3}+){3}(?![\w+~]|\.\d|-[\da-z])")
_SIX = regex(rf"(?<![\w:.]){IPV6}(?![\w:]|\.\d)")
_MAC = regex(r"(?<![\w:])[0-9a-fA-F]{2}(?::[0-9a-fA-F]{2}){5}(?![\w:])")
_BEFORE_VERSIONS = ("ersion", "elease", " ver", " v", "Chrome/", "Edg/")
_is_address = lru_cache(maxsize=100_000)(regex(IPV4).fullmatch)
_EXCEPTION = regex(r"(?<![\w$])[A-Z][\w$]*+(?:(?<=\wError)|(?<=\wException))(?![\w(.])")


def is_all_pairs(line: str) -> bool:
    return bool(_ONLY_PAIRS.fullmatch(line))


def find_pairs(messages: Sequence[str]) -> dict[str, Sparse]:
    """By key. A key that comes again in its message is "second key"."""
    found: dict[str, Sparse] = defaultdict(dict)
    for number, message in enumerate(messages):
        if "=" in message:
            pairs = (_LISTED_PAIR if _LISTS_PAIRS.search(message) else _PAIR).findall(message)
        elif '":' in message:
            pairs = _JSON_PAIR.findall(message)
        else:
            continue
        for key, value in pairs:
            if value:
                column = found[key] if number not in found[key] else found[f"second {key}"]
                column[number] = value[1:-1].replace('\\"', '"') if value[0] in "\"'" else value.rstrip(".")
    return found


def find_addresses(messages: Sequence[str]) -> tuple[Sparse, Sparse]:
    """Each message's first and second IP address."""
    first: Sparse = {}
    second: Sparse = {}
    for number, message in enumerate(messages):
        found = [match for match in _FOUR.finditer(message) if _is_address(match[0])] if message.count(".") > 2 else []
        if "::" in message or message.count(":") > 6:
            found += [
                match for match in _SIX.finditer(message) if re.search("[1-9]", match[0]) and match[0].count(":") > 1
            ]
            found.sort(key=re.Match.start)
        if found and message[: found[0].start()].rstrip(" :=").endswith(_BEFORE_VERSIONS):
            del found[0]
        if found:
            first[number] = found[0][0]
            if len(found) > 1:
                second[number] = found[1][0]
    return first, second


def find_hardware_addresses(messages: Sequence[str]) -> Sparse:
    found = ((number, _MAC.search(message)) for number, message in enumerate(messages) if message.count(":") > 4)
    return {number: match[0] for number, match in found if match}


def find_exception(text: str) -> str | None:
    """Python names what was raised last, and the others first."""
    if "Error" not in text and "Exception" not in text:
        return None
    names: list[str] = _EXCEPTION.findall(text)
    return names[-1 if "Traceback (" in text else 0] if names else None
