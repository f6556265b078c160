"""Quotations: the parts of a message that its writer shows and does not say. They are found by their structure."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tedder.core.regex import regex

LEFT_OUT = "(quoted text)"
FIRST_PERSON = regex(r"\b(?:i|me|my|mine|we|our|ich|mich|mir|mein\w*|wir|unser\w*)\b", re.I)

_STAND_IN = regex(r"qq(\d{1,6})qq", re.I)
_OPENING_STAND_INS = regex(r"\A(?:\W*qq\d{1,6}qq[.\"”]*\s*\n)+", re.I)
_PROSE = regex(rf"{FIRST_PERSON.pattern}|\b(?:your?|the|an?|is|are|to|that|everything|der|die|das|ist)\b", re.I)
_NOT_PROSE = regex(r"(?:select|insert|update \w+ set|delete from)\b.*|.*\w\.[a-z]{2,4}", re.I | re.S)
_SEVERAL_SENTENCES = regex(r"\n|[a-z][.?!] +\w")

_FENCE = regex(r'(```|~~~|""").*?(?:\1|\Z)', re.S)
_BLOCK = regex(r"^ {0,3}>>> (?s:.*)|(?:^ {0,3}>(?![=\d]).*\n?)+", re.M)
_TAG = regex(r"[<\[](/?)([A-Za-z][\w-]{0,40})(?: [^<>\[\]\n]{0,200})?[>\]]")
_MARKS = regex(
    r"""(?<![\w"])"([^"]+)"(?!\w)|“([^“”]+)”|„([^„“”]+)[“”]|«([^«»]+)»|»([^«»]+)«|(?<!`)`([^`\n]+)`"""
    r"""|(?<!\w)['‘](\w(?>[^'‘’]|(?<=\w)['’](?=\w))*)['’](?!\w)|(?<=:)\s+["“]([^"“”]+)\Z"""
)

_REPORTS = r"wrote|writes|written|said|says|sent(?: me| us)?|reads|replied|asked|told (?:me|us)|texted|schrieb|sagte?"
_WRITINGS = (
    r"letter|e-?mail|mail|message|transcript|conversation|chat(?: history| log)?|dialogue|excerpt|quote|draft|text"
    r"|brief|nachricht"
)
_REWORKS = r"summari[sz]e|translate|proofread|rewrite|rephrase|paraphrase|classify|übersetze"
_REPORTED = regex(rf"\b(?:{_REPORTS})\b[,:]? *\Z", re.I)
_INTRODUCED = regex(
    rf"\b(?:(?P<report>{_REPORTS})(?: this| the following)?|(?:{_WRITINGS})s?(?: (?:from|of|with|i|we|below)\b[^:.\n]"
    rf"{{0,60}})?|(?:{_REWORKS})\b[^:.\n]{{0,60}}):\s+(?=\S)",
    re.I,
)

_ROLES = r"user|assistant|human|ai|bot|system|chatgpt|customer|agent|interviewer|speaker ?\d"
_ROLE = regex(rf"(?:^[ \t*#-]{{0,8}}|(?<=[.?!:] ))(?i:{_ROLES})\**:|\b(?:USER|ASSISTANT):", re.M)
_CLOCK = r"\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?"
_STAMP = rf"[\[(]?(?:[\d./-]{{6,10}},? )?{_CLOCK}[\])]?"
_NAME = r"[^\W\d_][\w.'@-]{0,30}(?: [A-ZÀ-Þ][\w.'-]{0,30}){0,2}"
_TURN = regex(
    rf"^[ \t*-]{{0,8}}(?:(?P<stamp>{_STAMP})[ -]{{1,3}})?(?:<(?P<nick>\w{{1,30}})> |(?P<name>{_NAME})"
    rf"(?:(?P<late> {_STAMP})?\**:\**\s|(?P<above>(?: [—–-] [\w/. ]{{0,24}}?|  | \[){_CLOCK}\]?\n)))(?=(?P<said>.*))",
    re.M,
)
_HEADINGS = regex(
    r"tedder|notes?|update|correction|decision|remember|reminder|todo|to-do|task|question|answer|fyi|btw|p\.?s\.?|edit"
    r"|also|important|urgent|warning|context|background|summary|status|problem|issue|goal|idea|plan|done|next|blockers?"
    r"|news|fact|preferences?|actually|ok|okay|well|so|sorry|hi|hey|hello|please|first|second|finally|now|tomorrow"
    r"|tonight|\w+day|übrigens|merke",
    re.I,
)
_HEADERS = regex(
    r"^-{2,} ?(?:forwarded|original) message|^begin forwarded message"
    r"|^(?=(?:.*\n){0,5}?(?:subject|betreff): |(?:.*\n){0,2}?(?:from|von): .*@)"
    r"(?:(?:from|to|cc|sent|date|subject|von|an|gesendet|datum|betreff): .*\n){2}|^subject: .*\n\n",
    re.I | re.M,
)
_SALUTATION = regex(
    r"(?:^|(?<=[:.?] ))(?:(?P<formal>dear|liebe[rs]?|sehr geehrte[rs]?|to whom)|hi|hello|hey|hallo|good morning)\b"
    r"(?P<whom>[\w .'-]{0,40}?)[,:!\n]",
    re.I | re.M,
)
_FORMAL = (
    r"(?:\w+ )?regards|(?:yours )?sincerely(?: yours)?|yours(?: faithfully| truly)?|best wishes|(?:\w+ ){1,2}grüßen?"
)
_SIGN_OFF = regex(
    rf"(?:^(?i:{_FORMAL}|(?:all the )?best|(?:many )?thanks|thank you|cheers|love|warmly)(?:[,.!]? *\n+|, )"
    rf"|(?<=[.?!] )(?i:{_FORMAL}|best),\s)(?P<name>[A-ZÀ-Þ][\w.'-]*(?: [A-ZÀ-Þ][\w.'-]*){{0,3}})"
    r"(?: *$(?:\n.*[^\s?]$)*(?:\s*^P\.?P?\.?S\b.*(?:\n.+)*)*|(?<=\.))",
    re.M,
)


class Quotation(NamedTuple):
    start: int
    end: int
    is_pasted: bool = True
    """It stands apart, as a letter does. Otherwise it is a part of the writer's own sentence, as a title is."""
    is_marked: bool = False
    """Quotation marks stand around it."""


@dataclass(frozen=True)
class Quoting:
    """A message, with its quotations in order."""

    text: str
    quotations: tuple[Quotation, ...]

    @classmethod
    def of(cls, text: str, writer: str = "") -> "Quoting":
        closed = _merged([*_fenced(text), *_tagged(text), *_marked(text)])
        # What has an end of its own must not open something that runs on to the message's end.
        rest = cls(text, closed)._replaced(lambda _, each: "_" * (each.end - each.start))
        return cls(text, _merged([*closed, *_introduced(rest), *_transcript(rest), *_letter(rest, writer)]))

    @property
    def has_pasted(self) -> bool:
        return any(each.is_pasted for each in self.quotations)

    def masked(self) -> str:
        """With one meaningless word for each quotation, so that rules can read around it."""

        def stand_in(number: int, each: Quotation) -> str:
            return f"Qq{number}qq" if each.is_marked or not each.is_pasted else f"Qq{number}qq.\n"

        return self._replaced(stand_in)

    def request(self) -> str:
        """``masked()`` from where the writer begins to speak."""
        return _OPENING_STAND_INS.sub("", self.masked()).strip()

    def restored(self, masked: str, attributed: bool = False) -> str:
        """A part of ``masked()`` as it was typed. With ``attributed``, what was pasted is marked as a quotation."""

        def typed(found: re.Match[str]) -> str:
            if int(found[1]) >= len(self.quotations):
                return found[0]
            each = self.quotations[int(found[1])]
            words = self.text[each.start : each.end].strip()
            if attributed and each.is_pasted and not each.is_marked:
                return "Quoted: “{}”".format(words.replace("“", "‘").replace("”", "’"))
            return words

        return _STAND_IN.sub(typed, masked)

    def shows_pasted(self, masked: str) -> bool:
        """Whether a part of ``masked()`` holds something pasted."""
        numbers = (int(number) for number in _STAND_IN.findall(masked))
        return any(number < len(self.quotations) and self.quotations[number].is_pasted for number in numbers)

    def without_pasted(self) -> str:
        return self._replaced(lambda _, each: LEFT_OUT if each.is_pasted else self.text[each.start : each.end])

    def without_voices(self) -> str:
        """Without what is pasted and could pass for the writer speaking. Code and notices stay."""

        def kept(_: int, each: Quotation) -> str:
            words = self.text[each.start : each.end]
            return LEFT_OUT if each.is_pasted and (FIRST_PERSON.search(words) or _ROLE.search(words)) else words

        return self._replaced(kept)

    def _replaced(self, by: Callable[[int, Quotation], str]) -> str:
        parts, done = [], 0
        for number, each in enumerate(self.quotations):
            parts += [self.text[done : each.start], by(number, each)]
            done = each.end
        return "".join(parts) + self.text[done:]


def _merged(found: list[Quotation]) -> tuple[Quotation, ...]:
    merged: list[Quotation] = []
    for each in sorted(found, key=lambda each: (each.start, -each.end)):
        if not merged or each.start >= merged[-1].end:
            merged.append(each)
        elif each.end > merged[-1].end or (each.is_pasted and not merged[-1].is_pasted):
            merged[-1] = Quotation(merged[-1].start, max(each.end, merged[-1].end))
    return tuple(merged)


def _fenced(text: str) -> Iterator[Quotation]:
    for found in _FENCE.finditer(text):
        if "\n" in found[0] or _is_prose(found[0].strip('`~" ')):
            yield Quotation(*found.span())
    for found in _BLOCK.finditer(text):
        yield Quotation(found.start(), found.start() + len(found[0].rstrip()))


def _tagged(text: str) -> Iterator[Quotation]:
    tags = list(_TAG.finditer(text))
    ends = {each[2].lower(): each.end() for each in tags if each[1]}
    for each in (each for each in tags if not each[1]):
        if (end := ends.get(each[2].lower(), 0)) > each.end():
            yield Quotation(each.start(), end)
        elif each[0] == f"<{each[2]}>" and text.startswith("\n", each.end()):  # Its end was cut off.
            yield Quotation(each.start(), len(text))


def _marked(text: str) -> Iterator[Quotation]:
    for found in _MARKS.finditer(text):
        start, end = found.span(found.lastindex or 0)
        words, before = text[start:end], text[max(0, start - 40) : start - 1].rstrip(" ")
        if not _is_prose(words):
            continue
        if _REPORTED.search(before):
            is_apart = bool(FIRST_PERSON.search(words))
        else:
            is_apart = before[-1:] in ("", ":", ".", "?", "!", "\n") and not before.endswith((" is:", " are:"))
            is_apart &= not re.match(r" (?:is|are|was) ", text[found.end() : found.end() + 5])
        yield Quotation(start, end, is_apart or bool(_SEVERAL_SENTENCES.search(words)), is_marked=True)


def _introduced(text: str) -> Iterator[Quotation]:
    """What follows "Bob wrote:" or "Translate this:", with nothing to mark its end."""
    for found in _INTRODUCED.finditer(text):
        if re.match(r"\W?__", text[found.end() : found.end() + 3]):
            continue
        end = _signed_end(text, found.end())
        words = text[found.end() : end]
        if _is_prose(words):
            is_brief = found["report"] and not (FIRST_PERSON.search(words) or _SEVERAL_SENTENCES.search(words))
            yield Quotation(found.end(), end, is_pasted=not is_brief)
        return


def _transcript(text: str) -> Iterator[Quotation]:
    """Lines that open with who speaks. A form's "Name: value" lines are the writer's own."""
    if (role := _ROLE.search(text)) and _is_prose(text[role.end() :]):
        yield Quotation(role.start(), len(text))  # An assistant's turn may have many paragraphs.
    turns = [each for each in _TURN.finditer(text) if not _HEADINGS.fullmatch(each["name"] or "")]
    is_timed = any(each["stamp"] or each["late"] or each["above"] for each in turns)
    if len(turns) == 1 and not is_timed:
        is_named = (turns[0]["name"] or "Nick").istitle() and " " not in (turns[0]["name"] or "")
        is_talk = is_named and bool(FIRST_PERSON.match(turns[0]["said"]))
    else:
        is_talk = any(_is_prose(each["said"]) for each in turns)
    if is_talk:
        end = text.find("\n\n", turns[-1].end())
        yield Quotation(turns[0].start(), len(text) if end < 0 else end)


def _letter(text: str, writer: str) -> Iterator[Quotation]:
    """Unless it is the message itself: one to Tedder, or a note to the room that its writer has signed."""
    if headers := _HEADERS.search(text):
        yield Quotation(headers.start(), _signed_end(text, headers.end()))
    greetings = [each for each in _SALUTATION.finditer(text) if each["whom"].strip().lower() != "tedder"]
    opening = next((each for each in greetings if each["formal"] and each["whom"].strip()[:1].isupper()), None)
    if opening:
        yield Quotation(opening.start(), _signed_end(text, opening.end()))
    elif closing := _SIGN_OFF.search(text):
        start = next((each.start() for each in greetings if each.start() < closing.start()), 0)
        names = {"tedder", *re.findall(r"[^\W\d_]+", writer.casefold())}
        is_own = closing["name"].split()[0].rstrip(".").casefold() in names or re.match(r"\w+ tedder\b", text, re.I)
        if start or not is_own:
            yield Quotation(start, closing.end())


def _signed_end(text: str, start: int) -> int:
    """The end of the last signature, after which the writer may speak again."""
    return max((each.end() for each in _SIGN_OFF.finditer(text, start)), default=len(text))


def _is_prose(text: str) -> bool:
    return len(text.split(maxsplit=1)) > 1 and bool(_PROSE.search(text)) and not _NOT_PROSE.fullmatch(text)
