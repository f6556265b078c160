"""Check what a model wrote against what it was shown: its markers, quotes, numbers and claims."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache

from tedder.answers.grounding.claims import claim_of
from tedder.answers.grounding.figures import NUMBER, numbers_in, stands_in
from tedder.answers.grounding.support import LEAST, Grounding
from tedder.answers.model.evidence import Evidence, Item
from tedder.answers.model.quotes import citations_for, find_quote, quotable
from tedder.core.answer import Citation, without_markers
from tedder.core.regex import regex
from tedder.models.local import LocalModels

NOT_FOUND = regex(r"\W{0,4}(?:NOT[ _]FOUND\b|Not [Ff]ound(?=[*:.\n]| [–—-]|\Z))[\s*:.,–—-]*")
_ENDS_NOT_FOUND = regex(r"(?<=[.\n]) ?\**NOT[ _]FOUND[*.]*\Z")
UNVERIFIED = " (unverified)"
UNSUPPORTED = " (unsupported)"
QUOTE_REMOVED = "(quote removed)"
SMALL_NUMBER = 100
"""Smaller ones stand by chance in any evidence, so they must be in what their sentence cites."""
WIDEST_RANGE = 20
LONGEST_TERM = 4

_NOUN = r"(?:\^|(?i:passage|source|result|evidence|document)s?:? )"
_LIST = rf"{_NOUN}?\d{{1,9}}(?:(?: ?[,;–-] ?|,? and ){_NOUN}?\d{{1,9}}){{0,20}}"
_PLACE = r"(?:, (?:lines? |pages? |p\. ?)[\d–-]{1,20}|†[^】\n]{0,40})"
_MARKER = rf"(?:\[\[{_LIST}\]\]|\[{_LIST}{_PLACE}?\]|【{_LIST}{_PLACE}?】)"
# A figure in backticks is a figure, and no code.
_CODE = r"```.*?(?:```|\Z)|`(?![$£€]?[\d.,]+%?`)(?<!\d`)(?<!\d%`)[^`\n]+`"
# A straight mark that follows a digit is inches.
_STRAIGHT_QUOTE = r'(?<!\w)"(?>[^"\n]|\n(?=[^\W\d])){1,2000}+"'
_QUOTE = rf"{_STRAIGHT_QUOTE}|“[^“”]{{1,2000}}”|„[^„“”]{{1,2000}}[“”]|«[^«»]{{1,2000}}»|»[^«»]{{1,2000}}«"
_FILE_NAMED = r" [—–(-] ?[\w/-]{1,80}\.[a-z]{2,5}\b"
_BLOCK_QUOTE = rf"(?m:^> )(?:(?!{_MARKER}|{_FILE_NAMED})[^\n])+"
_SINGLE_QUOTE = r"(?<![\w'’])['‘](?:[^\s'‘’]+(?:['’]\w+)? ){3,200}[^\s'‘’]+['’](?!\w)"
_NUMBERING = r"(?m:^) {0,8}(?:#+ )?\d{1,3}[.)] (?=[^\s\[])"
_PIECE = regex(
    rf"(?P<code>{_CODE})|(?P<numbering>{_NUMBERING})|(?P<quote>{_QUOTE}|{_BLOCK_QUOTE}|{_SINGLE_QUOTE})"
    rf"|(?P<markers>(?: ?{_MARKER})+)"
    r"|(?P<stop>(?<![.!?。])[.!?。]++(?=[\s\[*]|\Z)|\n)",
    re.DOTALL,
)
_OPENING = regex(r"""[“„«»`]|(?<!\w)["'‘]\S""")
_NEW_SENTENCE = regex(r"[^.!?。\n]*+.[\W\d]*+\w", re.DOTALL)
_SAYS_ABSENT = regex(
    r"(?:\bno|\bnot|\bnothing|\bnone|n['’]t)\b[^.]{0,30}\b(?:mention|contain|include|refer|find|found|information)",
    re.I,
)
_LABEL = regex(r":[^*\n]*\*\*")
_BOLD = regex(rf"{_CODE}|\*\*(?=\S)(?P<words>[^*\n]+)\*\*", re.DOTALL)

Piece = tuple[str, str]


@dataclass
class Checked:
    text: str = ""
    citations: list[Citation] = field(default_factory=list)
    cited: list[Item] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    unverified: list[str] = field(default_factory=list)
    unsupported: list[str] = field(default_factory=list)
    """The sentences that do not follow from their passages."""
    short_answers: list[str] = field(default_factory=list)
    """What the model set in bold."""
    is_not_found: bool = False


class Checker:
    """``asked`` is the user's own words, which the model may repeat."""

    def __init__(self, evidence: Evidence, asked: str, models: LocalModels) -> None:
        self._evidence, self._asked, self._models = evidence, asked, models
        # A reply that is still coming is checked again after every sentence.
        self._numbers_in, self._find_quote = cache(numbers_in), cache(find_quote)
        self._follows = cache(self._follows_from)

    def check(self, text: str, is_whole: bool = True) -> Checked:
        """Of a reply that is still coming, only the sentences that nothing can be added to."""
        found = Checked()
        if opening := NOT_FOUND.match(text):
            found.is_not_found, text = True, text[opening.end() :]
        elif (ending := _ENDS_NOT_FOUND.search(text)) and not re.search(_MARKER, text):
            found.is_not_found, text = True, text[: ending.start()]
        sentences = _sentences(text)
        chosen = sentences if is_whole else _settled(sentences)
        written = "".join(self._sentence(sentence, found) for sentence in chosen).strip()
        found.short_answers = _short_answers(written)
        found.text = _BOLD.sub(lambda each: each["words"] or each[0], written)
        return found

    def _sentence(self, pieces: list[Piece], found: Checked) -> str:
        numbers = [number for kind, text in pieces if kind == "markers" for number in _numbers_of(text)]
        items = [item for number in numbers if (item := self._evidence.numbered(number))]
        quotes = [text.removeprefix("> ") for kind, text in pieces if kind == "quote"]
        claim = "".join(text for kind, text in pieces if kind != "markers")
        # In 'The files do not mention a "pet policy"', the marks name a term and quote nothing.
        names_terms = not numbers and _SAYS_ABSENT.search(claim)
        quotes = [quote for quote in quotes if not (names_terms and len(quote.split()) <= LONGEST_TERM)]
        false = [quote for quote in quotes if not self._is_quoted(quote, items, bool(numbers))]
        found.flags += [f"Removed a quote that is not in its passage: {quote[:200]}" for quote in false]
        written, unverified = "", len(found.unverified)
        # A sentence with no marker leans on those before it.
        basis = items or found.cited.copy()
        for kind, text in pieces:
            if kind == "markers":
                marks = self._markers(text, claim, quotes, bool(false) and false == quotes, found)
                written += f" {marks}" if marks and written and not written.endswith("\n") else marks
            elif kind == "quote" and text.removeprefix("> ") in false:
                written += QUOTE_REMOVED
            elif kind == "text":
                written += self._figures(text, items, found)
            else:
                written += text
        is_marked = false or len(found.unverified) > unverified
        said = claim_of("".join(text for kind, text in pieces if kind != "markers" and not text.startswith("```")))
        if is_marked or not said or not basis or any(item.computed for item in basis):
            return written
        code = " ".join(text for kind, text in pieces if kind == "code")
        return written if self._follows(said, code, tuple(dict.fromkeys(basis))) else _marked(written, said, found)

    def _follows_from(self, claim: str, code: str, items: tuple[Item, ...]) -> bool:
        """A claim that cannot be weighed stands. Code may have figures of its own, as an example does."""
        texts = [text for item in items for text in (item.text, *quotable(item))]
        chance = Grounding(texts, self._models, f"{self._asked}\n{code}").support(claim).chance
        return chance is None or chance >= LEAST

    def _is_quoted(self, quote: str, items: list[Item], has_markers: bool) -> bool:
        among = items if has_markers else self._evidence.items
        texts = [self._asked, *(text for item in among for text in quotable(item))]
        return any(self._find_quote(quote, text) for text in texts)

    def _markers(self, text: str, claim: str, quotes: list[str], backs_nothing: bool, found: Checked) -> str:
        marks: list[str] = []
        for number in _numbers_of(text):
            item = self._evidence.numbered(number)
            if item is None:
                found.flags.append(f"Removed the marker [{number}], which points at nothing.")
            elif not backs_nothing:
                found.cited.append(item)
                for citation in citations_for(item, claim, quotes):
                    if citation not in found.citations:
                        found.citations.append(citation)
                    marks.append(f"[{found.citations.index(citation) + 1}]")
        return "".join(dict.fromkeys(marks))

    def _figures(self, text: str, items: list[Item], found: Checked) -> str:
        def mark(match: re.Match[str]) -> str:
            is_small = match[0].isdecimal() and len(match[0]) < len(str(SMALL_NUMBER))
            among = [
                each for each in self._evidence.items if each.computed or each in items or not (items and is_small)
            ]
            texts = [self._asked, *(text for item in among for text in (item.label, item.text))]
            if any(stands_in(match, self._numbers_in(each)) for each in texts):
                return match[0]
            found.unverified.append(match[0])
            return f"{match[0]}\0"

        return re.sub(r"\0([\w%:/-]*)", rf"\1{UNVERIFIED}", NUMBER.sub(mark, text.replace("\0", ""))).replace("\0", "")


class Draft:
    """Passes a reply on as it comes, a checked sentence at a time."""

    def __init__(self, checker: Checker, on_text: Callable[[str], None]) -> None:
        self._checker, self._on_text = checker, on_text
        self._checked, self._given = "", ""

    def update(self, reply: str) -> None:
        if _NEW_SENTENCE.match(reply.removeprefix(self._checked)):
            self._checked, checked = reply[:-1], self._checker.check(reply, is_whole=False)
            if checked.text not in ("", self._given) and not checked.is_not_found:
                self._given = checked.text
                self._on_text(checked.text)


def _marked(sentence: str, claim: str, found: Checked) -> str:
    found.unsupported.append(claim)
    found.flags.append(f"The passage that is cited does not support this: {claim[:200]}")
    end = len(sentence.rstrip())
    return sentence[:end] + UNSUPPORTED + sentence[end:]


def _sentences(text: str) -> list[list[Piece]]:
    """Markers that follow a full stop belong to the sentence before it, unless they begin a line of text."""
    pieces = [piece for piece in _pieces(text) if piece[1]]
    sentences: list[list[Piece]] = [[]]
    has_ended = False
    for n, (kind, piece) in enumerate(pieces):
        leads_line = 0 < n < len(pieces) - 1 and pieces[n - 1][1] == "\n" and pieces[n + 1][0] != "stop"
        if has_ended and piece.strip("* \n") and (kind != "markers" or leads_line):
            sentences.append([])
            has_ended = False
        sentences[-1].append((kind, piece))
        has_ended = has_ended or kind == "stop" or (kind == "quote" and piece[-2] in ".!?")
    return sentences


def _pieces(text: str) -> Iterator[Piece]:
    at = 0
    for match in _PIECE.finditer(text):
        yield "text", text[at : match.start()]
        if match.lastgroup == "quote":
            # A marker inside the quotation marks is checked like any other, and so moves outside.
            yield "quote", re.sub(rf" ?{_MARKER}", "", match[0])
            yield "markers", "".join(re.findall(_MARKER, match[0]))
        else:
            yield match.lastgroup or "", match[0]
        at = match.end()
    yield "text", text[at:]


def _short_answers(written: str) -> list[str]:
    """What is in bold, except the label in "**Rent:** 900" or "**Rent**: **900**"."""
    bold = (each for each in _BOLD.finditer(written) if each["words"] and not _LABEL.match(written, each.end()))
    texts = (without_markers(each["words"]) for each in bold)
    return [words.strip(" .") for words in texts if not words.endswith(":")]


def _settled(sentences: list[list[Piece]]) -> list[list[Piece]]:
    """The last may still grow, the one before may still get its marker, and an open quote can span several."""
    is_begun = any(re.search(r"[^\W\d]", text) and "[" not in text and "【" not in text for _, text in sentences[-1])
    settled = sentences[: -1 if is_begun else -2]
    texts = ["".join(text for kind, text in pieces if kind == "text") for pieces in settled]
    count = next((n for n, text in enumerate(texts) if _OPENING.search(text)), len(settled))
    while "".join(texts[:count]).count("**") % 2:
        count -= 1
    return settled[:count]


def _numbers_of(markers: str) -> list[int]:
    numbers: list[int] = []
    for first, last in re.findall(r"(\d+)(?: ?[–-] ?(\d+))?", re.sub(_PLACE, "", markers)):
        low, high = int(first), int(last or first)
        numbers += range(low, high + 1) if 0 <= high - low <= WIDEST_RANGE else [low, high]
    return numbers
