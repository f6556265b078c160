"""Plain text and Markdown. People mix the two, so one reader serves both.

It works on whole paragraphs and looks at single lines only where they may hold markup: a general
Markdown parser takes many times as long, and does not keep the source text.
"""

import re
from itertools import pairwise

from tedder.core.regex import regex
from tedder.documents.document import Block, Document, Heading, Lines, Paragraph, Row, Table
from tedder.documents.headings import (
    MAX_DATE_LENGTH,
    MAX_TITLE_LENGTH,
    UNPLACED,
    date_title,
    place_headings,
    title_level,
)
from tedder.documents.lines import is_key_value, line_ends_matter, stretches
from tedder.documents.raw import RawFile
from tedder.documents.runs import STRUCK_OUT

_FRONT_MATTER = regex(r"(---|\+\+\+) *\n([\w\"'#-][^\n]*\n(?:[^\n]*\n){0,200}?)(?:\1|\.\.\.) *(?:\n|$)")
_TITLE_FIELD = regex(r"^title *[:=] *(.+)", re.MULTILINE | re.IGNORECASE)
_FENCE = regex(r"\n[ \t]*(`{3,}(?=[^`\n]*\n)|~{3,}) *([\w+-]{0,20})[^\n]*")
_ATX = regex(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_RULE = regex(r" {0,3}([-=~^*_+#\"'`])(?: ?\1){2,}\s*|={2}\s*")
_TABLE_RULE = regex(r" *+\|? *+:?-++:? *+(?>\| *+:?-++:? *+)*+\|? *+")
_CELL_BORDER = regex(r"(?<!\\)\|")
_LIST_ITEM = regex(r"[ \t]*(?:[-*+•]|\d{1,3}[.)])[ \t]+\S")
_MARKUP = regex(r"\n {0,3}+(?:#|[-=~^*_+\"'`|:][-=~^*_+\"'`|: ])")
# The shapes that make up most of a diary or a book, and need no closer look.
_SENTENCE = regex(r"(?!Chapter|Kapitel)(?:[^ ]++ ){4}.*+(?<=[a-z\d][.!?])(?<!\d{4}\.)(?<!:\d\d\.)")
_HEADED_ENTRY = regex(r"(#{1,6}) (\w[^\n#]*+)(?<! )\n([A-Z].{57,})")
_FULL_LINES = regex(r"""(?=["'“„(_]?[A-ZÄÖÜ])(?>.{57,}+\n(?=["'“„(]?[^\W\d_]))++.*""")
_STRUCK = regex(
    r"""(?P<code>`[^`\n]{1,500}+`)
    | (?: (?<![~\\])~~(?![\s~])(?>[^~\n]|~(?!~)|\n(?!\n)){1,2000}+(?<!\s)~~(?!~)
        | <(?P<tag>s|del|strike)>(?>[^<]|<(?!/?(?P=tag)>)){0,2000}+</(?P=tag)> )""",
    re.VERBOSE,
)
_TERM = regex(r"``[^`\n]{1,80}``")
_RUNS_ON = regex("\n[a-z]")
_DIGIT = regex("[0-9]")


def read_text(raw: RawFile) -> Document:
    return Document("text", text_blocks(raw.text()))


def read_markdown(raw: RawFile) -> Document:
    return markdown_document(raw.text())


def markdown_document(text: str) -> Document:
    reader = _ProseReader(markdown=True)
    title, line = None, 1
    if (front := _FRONT_MATTER.match(text)) and re.search("[:=]", front[2]):
        reader.blocks.append(Lines(front[2].rstrip(), line=2))
        if field := _TITLE_FIELD.search(front[2]):
            title = field[1].strip(" \"'")
        text, line = text[front.end() :], 1 + front[0].count("\n")
    blocks = reader.read(text, line)
    top_headings = (block.text for block in blocks[:3] if isinstance(block, Heading) and block.level == 1)
    return Document("markdown", blocks, title or next(top_headings, None), [STRUCK_OUT] if reader.has_struck else [])


def text_blocks(text: str) -> list[Block]:
    return _ProseReader(markdown=False).read(text, 1)


class _ProseReader:
    def __init__(self, markdown: bool) -> None:
        self.markdown = markdown
        self.blocks: list[Block] = []
        self.has_struck = False
        # reStructuredText ranks underlines by first use; Markdown fixes the order.
        self.underlines = ["=", "-"] if markdown else []

    def read(self, text: str, line: int) -> list[Block]:
        # Looking for one character is much faster than looking for three.
        if ("`" in text or "~" in text) and ("```" in text or "~~~" in text):
            self._add_fenced(f"\n{text}\n", line - 1)
        else:
            self._add_unfenced(text, line)
        if not self.markdown and "``" in text:
            self.blocks[:-1] = map(_as_term, self.blocks, self.blocks[1:])
        return place_headings(self.blocks)

    def _add_fenced(self, text: str, line: int) -> None:
        done = position = 0
        while opening := _FENCE.search(text, position):
            position = opening.end()
            fence = opening[1]
            # In plain text a row of tildes or backticks more likely underlines a title.
            if not self.markdown and fence != "```":
                continue
            closing = re.compile(rf"\n[ \t]*{fence}{fence[0]}*[ \t]*(?=\n)").search(text, position)
            if not closing:
                break
            self._add_unfenced(text[done : opening.start()], line)
            line += text.count("\n", done, position)
            code = text[position : closing.start()].rstrip()
            if body := code.lstrip("\n"):
                self.blocks.append(Lines(body, None, line + len(code) - len(body), opening[2]))
            line += text.count("\n", position, closing.end())
            done = position = closing.end()
        self._add_unfenced(text[done:], line)

    def _add_unfenced(self, text: str, first_line: int) -> None:
        if self.markdown and ("~~" in text or "</" in text):
            text = _STRUCK.sub(self._unstruck, text)
        append = self.blocks.append
        for stretch, line in stretches(text, first_line):
            if "\n" not in stretch:
                if stretch[0] != "#" and (len(stretch) > MAX_TITLE_LENGTH or _SENTENCE.fullmatch(stretch)):
                    append(Paragraph(stretch, None, line))
                else:
                    self._add_single_line(stretch, line)
            elif stretch[0] == "#" and (entry := _HEADED_ENTRY.fullmatch(stretch)):
                append(Heading(entry[2], len(entry[1]), None, line))
                append(Paragraph(entry[3], None, line + 1))
            elif _RUNS_ON.search(stretch) and _FULL_LINES.fullmatch(stretch):
                append(Paragraph(stretch, None, line))
            else:
                lines = stretch.split("\n")
                if _MARKUP.search(f"\n{stretch}") or _may_hold_date(lines):
                    self._add_marked_up(lines, line)
                else:
                    self._add_body(lines, line)

    def _unstruck(self, match: re.Match[str]) -> str:
        """Its line ends stay, so that what follows keeps its line."""
        if match["code"]:
            return match[0]
        self.has_struck = True
        return "\n" * match[0].count("\n")

    def _add_single_line(self, text: str, line: int) -> None:
        if heading := _atx_heading(text, line) or _date_heading(text, line):
            self.blocks.append(heading)
        elif not self.markdown and (level := title_level(text.strip())):
            self.blocks.append(Heading(text.strip(), level, None, line))
        elif not _RULE.fullmatch(text):
            self.blocks.append(Paragraph(text, None, line))

    def _add_marked_up(self, lines: list[str], line: int) -> None:
        done = index = 0
        while index < len(lines):
            block, length = self._markup_at(lines, index, line + index, opens=index == done)
            if not length:
                index += 1
                continue
            if index > done:
                self._add_body(lines[done:index], line + done)
            if block:
                self.blocks.append(block)
            done = index = index + length
        if done < len(lines):
            self._add_body(lines[done:], line + done)

    def _markup_at(self, lines: list[str], index: int, line: int, opens: bool) -> tuple[Block | None, int]:
        """The heading, table or rule that starts here, and how many lines it takes."""
        text = lines[index]
        following = lines[index + 1] if index + 1 < len(lines) else ""
        previous = lines[index - 1] if index else ""
        if heading := _atx_heading(text, line):
            # Outside Markdown, several such lines together are a comment.
            is_comment = not self.markdown and heading.level == 1 and "#" in (following[:1], previous[:1])
            return (None, 0) if is_comment else (heading, 1)
        if _RULE.fullmatch(text):
            return None, 1
        if not following:
            return (heading, 1) if opens and (heading := _date_heading(text, line)) else (None, 0)
        if "|" in text and "|" in following and _TABLE_RULE.fullmatch(following):
            table = _pipe_table(lines, index, line)
            return Table(table.header, [row for row in table.rows if any(row.cells)]), 2 + len(table.rows)
        if opens and (level := self._underline_level(text, following)):
            return Heading(text.strip(), level, None, line), 2
        # A date in the middle of a wrapped sentence is no heading.
        if (heading := _date_heading(text, line)) and (
            opens or previous.rstrip()[-1:] in ".!?" or not following[0].islower()
        ):
            return heading, 1
        return None, 0

    def _underline_level(self, title: str, underline: str) -> int | None:
        if len(title) > 2 * MAX_TITLE_LENGTH or not _RULE.fullmatch(underline) or " " in underline.strip():
            return None
        mark = underline.strip()[0]
        if mark not in self.underlines:
            if self.markdown:
                return None
            self.underlines.append(mark)
        # A short row of dashes after a sentence separates entries.
        if not self.markdown and len(underline) < len(title) / 2 and title.endswith("."):
            return None
        return self.underlines.index(mark) + 1

    def _add_body(self, lines: list[str], line: int) -> None:
        if len(lines) > 1 and not self.markdown and self._opens_with_chapter(lines):
            self._add_single_line(lines[0], line)
            lines, line = lines[1:], line + 1
        if len(lines) == 1:
            self.blocks.append(Paragraph(lines[0], None, line))
        elif self._is_list(lines):
            starts = [0, *(index for index in range(1, len(lines)) if _LIST_ITEM.match(lines[index]))]
            for start, end in pairwise([*starts, len(lines)]):
                self.blocks.append(Paragraph("\n".join(lines[start:end]), None, line + start))
        else:
            is_code = self.markdown and all(text.startswith(("    ", "\t")) for text in lines)
            kind = Lines if is_code or line_ends_matter(lines) else Paragraph
            self.blocks.append(kind("\n".join(lines), None, line))

    @staticmethod
    def _opens_with_chapter(lines: list[str]) -> bool:
        return len(lines[0]) < 40 and title_level(lines[0]) in (1, 2) and not title_level(lines[1])

    @staticmethod
    def _is_list(lines: list[str]) -> bool:
        opens = _LIST_ITEM.match(lines[0]) or (lines[0].endswith(":") and _LIST_ITEM.match(lines[1]))
        return bool(opens) and not is_key_value(lines)


def _as_term(block: Block, following: Block) -> Block:
    """A manual in reStructuredText sets each option on a line of its own, above its indented text."""
    if isinstance(block, Paragraph) and isinstance(following, Paragraph | Lines) and following.text.startswith(" "):
        return Heading(block.text.strip("`"), UNPLACED, None, block.line) if _TERM.fullmatch(block.text) else block
    return block


def _may_hold_date(lines: list[str]) -> bool:
    if min(map(len, lines[:-1])) > MAX_DATE_LENGTH:
        return False
    return any(len(text) <= MAX_DATE_LENGTH and _DIGIT.search(text) for text in lines)


def _atx_heading(text: str, line: int) -> Heading | None:
    if not (match := _ATX.match(text)):
        return None
    title = match[2].rstrip()
    if (bare := title.rstrip("#")).endswith(" "):
        title = bare.rstrip()
    if title.startswith("**") and title.endswith("**") and title.count("*") == 4:
        title = title.strip("* ") or title
    return Heading(title, len(match[1]), None, line)


def _date_heading(text: str, line: int) -> Heading | None:
    date = None if text.startswith("* ") else date_title(text)
    return Heading(date, UNPLACED, None, line) if date else None


def _pipe_table(lines: list[str], start: int, line: int) -> Table:
    header = _pipe_row(lines[start], line)
    rows = []
    for index in range(start + 2, len(lines)):
        if "|" not in lines[index]:
            break
        rows.append(_pipe_row(lines[index], line + index - start))
    return Table([header] if any(header.cells) else [], rows)


def _pipe_row(text: str, line: int) -> Row:
    cells = _CELL_BORDER.split(text.strip().removeprefix("|"))
    if len(cells) > 1 and not cells[-1]:
        cells.pop()
    return Row([cell.strip().replace("\\|", "|") for cell in cells], text, None, line)
