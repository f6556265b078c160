"""Notice text whose font maps its glyphs to the wrong characters."""

from itertools import groupby, pairwise
from string import ascii_lowercase

from tedder.core.regex import regex
from tedder.documents.pdf.characters import undecoded_share

# After each consonant, those that often follow it in some language of Latin letters.
_CLUSTERS = (
    "bblrs cchklrtwz ddlrswz fflrt gghlnrw hlmnrt kklnrst lcdfgklmpstv mbmp ncdfgjknstvz phlprst rbcdfgklmnprstvz"
)
_CLUSTERS += " schklmnpstwz thlrstwz wbchnrs xpt zn"
_VOWELS = "aeiouy"
_USUAL = {group[0] + letter for group in _CLUSTERS.split() for letter in group[1:]} | {"qu"}
_USUAL |= {pair for vowel in _VOWELS for other in ascii_lowercase for pair in (vowel + other, other + vowel)}
_USUAL -= {"qa", "qe", "qi", "qo", "qy", "yq", "yy", "uu", "iy", "yj", "jy", "yx", "yh", "uw", "iw"}
_USUAL |= {pair.upper() for pair in _USUAL} | {pair.capitalize() for pair in _USUAL}
_PAIR = regex(r"""(?=([A-Za-z!#$%*+;<=>?@^`{|}~][A-Za-z]|[A-Za-z][#$@^`|~]|[A-Za-z][")\]][A-Za-z]|[À-ÿ]{3}))""")
_WITHOUT_COMMON = dict.fromkeys(map(ord, "etaoinsrl"))
_SIGNS = set("!\"#$%&'*+();<=>?@")
_FORMULA = regex("[Α-ω←-⋿]|://| = ")
_ODD_SHARE = 0.27
# How many different odd pairs it takes, in lines that follow one another.
_FEWEST_PAIRS = 12


def garbled_lines(text: str) -> list[str]:
    """The lines that look like no language. A few odd words may be codes or abbreviations, and do not count."""
    lines = [(line, _odd_pairs(line)) for line in text.split("\r\n") if len(line) > 15]
    stretches = (list(group) for is_odd, group in groupby(lines, key=lambda pair: bool(pair[1])) if is_odd)
    long = (group for group in stretches if len(set().union(*(pairs for _, pairs in group))) >= _FEWEST_PAIRS)
    return [line for group in long for line, _ in group]


def _odd_pairs(line: str) -> set[str]:
    """The neighbouring characters that words seldom have, if the line is full of them."""
    # Most lines are let off cheaply, as nine letters make up much of any such language.
    if len(line.translate(_WITHOUT_COMMON)) < 0.58 * len(line) or _FORMULA.search(line):
        return set()
    # A font that numbers its glyphs as they come gives control characters and signs, even for the spaces.
    signs = len(_SIGNS.intersection(line)) >= 9 and sum(map(_SIGNS.__contains__, line)) > 0.35 * len(line)
    if signs or undecoded_share(line) > 0.5:
        return set(map("".join, pairwise(line)))
    pairs = _PAIR.findall(line)
    odd = [pair for pair in pairs if pair not in _USUAL]
    return set(odd) if len(pairs) > 0.3 * len(line) and len(odd) > _ODD_SHARE * len(pairs) else set()
