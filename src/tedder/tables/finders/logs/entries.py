"""Group a log's lines into entries: a stamped line with the lines that continue it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from tedder.core.regex import regex
from tedder.documents.document import Lines, Paragraph
from tedder.tables.finders.logs.prefix import Prefix

_CONTINUES = regex(
    r"[\s}\])>^]|Traceback |Caused by|Stack ?trace|During handling|The above exception|at \S+ ?\(|\.\.\. ?\d|#\d+ "
    r"|goroutine \d|(?>[\w$]++\.)*+[\w$]*(?:Error|Exception|Warning|Throwable)\b(?!: *\d\d:)|[A-Z]{4,9}: "
    r"|[a-z]\w*+(?>\.[a-z]\w*+)++\.[A-Z]"
)
_LOOKS_STAMPED = regex(r"[\u200e\[]{0,2}(?:\d{1,4}[-/.:]\d\d?[-/.:]\d|[A-Z][a-z]{2} +\d\d? +\d\d:|\d{6})")
_REMARK = regex(r"#|//|--+ |[-=*_~ ]+$|[=*]{3,} ")
_REPEATED = regex(r"(?:message|line|entry) (?:was )?repeat")
_OPEN_ENDS = (":", "{", "[", "(", ",", "\\", "=")


@dataclass
class Entries:
    """``columns`` has the prefix's groups, and ``messages`` the rest of the first line. A stray line has neither."""

    texts: list[str] = field(default_factory=list)
    pages: list[int] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    columns: list[tuple[str | None, ...]] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)
    continuations: dict[int, list[str]] = field(default_factory=dict)
    strays: list[int] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    def leave_out(self, rows: set[int]) -> None:
        if not rows:
            return
        self.left_out += [self.texts[row] for row in sorted(rows)]
        self.keep([row for row in range(len(self.texts)) if row not in rows])

    def keep(self, rows: list[int]) -> None:
        """A row may be given several times."""
        self.texts, self.messages = [self.texts[row] for row in rows], [self.messages[row] for row in rows]
        self.pages, self.lines = [self.pages[row] for row in rows], [self.lines[row] for row in rows]
        self.columns, strays = [self.columns[row] for row in rows], set(self.strays)
        self.strays = [new for new, old in enumerate(rows) if old in strays]
        self.continuations = {new: self.continuations[old] for new, old in enumerate(rows) if old in self.continuations}


def read_entries(blocks: Iterable[Paragraph | Lines], prefix: Prefix) -> Entries:
    entries = Entries()
    match, nothing = prefix.pattern.match, (None,) * len(prefix.names)
    is_chat = "sender" in prefix.names
    is_open = False
    for block in blocks:
        for offset, text in enumerate(block.text.replace("\xa0", " ").split("\n")):
            if found := match(text):
                entries.columns.append(found.groups())
                entries.messages.append(text[found.end() :].rstrip())
                is_open = True
            elif is_open and _continues(entries, text, is_chat):
                entries.continuations.setdefault(len(entries.texts) - 1, []).append(text if offset else f"\n{text}")
                continue
            elif _REMARK.match(text) or not text.strip():
                entries.left_out += [text] if re.search(r"\w", text) else []
                is_open = False
                continue
            else:
                entries.strays.append(len(entries.texts))
                entries.columns.append(nothing)
                entries.messages.append("")
                is_open = False
            entries.texts.append(text)
            entries.pages.append(block.page or 0)
            entries.lines.append(block.line + offset if block.line else 0)
    for row, lines in entries.continuations.items():
        entries.texts[row] = "\n".join([entries.texts[row], *lines])
    return entries


def _continues(entries: Entries, text: str, is_chat: bool) -> bool:
    if _LOOKS_STAMPED.match(text.lstrip() if len(text) - len(text.lstrip()) < 2 else text):
        return False
    if is_chat or _CONTINUES.match(text) or _REPEATED.search(text):
        return True
    return len(entries.texts) - 1 in entries.continuations or entries.messages[-1].endswith(_OPEN_ENDS)
