"""Cut a document into parts of about 1,500 words, without its contents pages and bibliography."""

import re
from dataclasses import dataclass
from pathlib import Path

from tedder.core.errors import UnreadableError, UsageError
from tedder.core.regex import regex
from tedder.core.settings import Settings
from tedder.knowledge.preview import preview_file
from tedder.store.passage import Passage

WORDS_A_PART = 1500
FEWEST_PAIRS, MOST_PAIRS = 5, 10
WORDS_A_PAIR = 200

_CONTENTS = regex(
    r"\W*(?:(?:table of )?contents|index|list of (?:figures|tables|illustrations)|inhalt|\w+verzeichnis"
    r"|table des matières|índice|sommaire)\W*",
    re.I,
)
_REFERENCES = regex(r"[\W\d]*(?:references|bibliography|works cited|literatur(?:verzeichnis)?)\W*", re.I)
_LEADS_TO_PAGE = regex(r"(?:(?:\. ?){4,}|…{2,})\s*\d{1,4}\b")
_ENDS_IN_PAGE = regex(r"[^\W\d][^\d\t]*?[ \t](\d{1,4})$")
_WORD = regex(r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+")


@dataclass
class Part:
    language: str
    passages: list[Passage]

    @property
    def text(self) -> str:
        return "\n\n".join(passage.text for passage in self.passages)

    @property
    def wanted(self) -> int:
        return max(FEWEST_PAIRS, min(MOST_PAIRS, round(sum(map(_words, self.passages)) / WORDS_A_PAIR)))


def parts_of(path: Path, settings: Settings) -> list[Part]:
    """They are about equal in length."""
    try:
        preview = preview_file(path, settings)
    except UnreadableError as error:
        raise UsageError(f"Cannot read {path}. {error}") from error
    passages = list({each.body: each for each in preview.passages if not _is_contents(each)}.values())
    total = sum(map(_words, passages))
    count = max(1, round(total / WORDS_A_PART))
    parts, before = [Part(preview.language, []) for _ in range(count)], 0
    for passage in passages:
        parts[min(count - 1, before * count // max(1, total))].passages.append(passage)
        before += _words(passage)
    return [part for part in parts if part.passages]


def _words(passage: Passage) -> int:
    return len(_WORD.findall(passage.body))


def _is_contents(passage: Passage) -> bool:
    lines = [line.strip() for line in passage.body.split("\n") if line.strip()]
    pages = [int(found[1]) for line in lines if (found := _ENDS_IN_PAGE.search(line[-200:]))]
    is_listing = len(pages) >= max(4, 0.8 * len(lines)) and pages == sorted(pages) and not passage.columns
    is_headed_so = any(
        _CONTENTS.fullmatch(text) for text in [*(each.text for each in passage.headings[-1:]), *lines[:1]]
    )
    is_references = any(_REFERENCES.fullmatch(each.text) for each in passage.headings[-1:])
    has_prose = any(end - start > 120 and passage.body[end - 1] == "." for start, end in passage.sentences())
    has_leaders = len(_LEADS_TO_PAGE.findall(passage.body)) >= 2
    return has_leaders or is_listing or is_references or (is_headed_so and not has_prose)
