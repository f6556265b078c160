"""Email: one message (EML) or a mailbox of them (mbox)."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import collapse_rfc2231_value

from tedder.core.errors import UnreadableError
from tedder.core.regex import regex
from tedder.documents.document import LEFT_OUT, Block, Document, Heading, Lines
from tedder.documents.encoding import decode_text, encoding_of
from tedder.documents.html_text import embedded_html_blocks
from tedder.documents.html_tree import decode_html
from tedder.documents.nested import forget_lines, lower_headings, placed_parts
from tedder.documents.prose import text_blocks
from tedder.documents.raw import RawFile, too_deep
from tedder.documents.readers import read_raw

# Sloppy exports leave "From " unescaped in a body, so a header must follow: two, if the line has no date.
_DATED = rb" [^\n\d]*+\d[^\n]*+\n(?=[\w-]+:)"
_BARE = rb"(?: \S*+)?[ \r]*+\n(?=[\w-]+:[^\n]*+\n(?:[\w-]+:|[ \t]))"
_SEPARATOR = regex(rb"^From(?:%b|%b)" % (_DATED, _BARE), re.MULTILINE)
_ESCAPED_FROM = regex(rb"^>(>*From )", re.MULTILINE)
_ENCODED_WORD = r"=\?[\w*-]+\?[bqBQ]\?[ ->@-~]*\?="
_ENCODED_WORDS = regex(f"{_ENCODED_WORD}(?: ?{_ENCODED_WORD})*")
_KEPT_HEADERS = ("From", "To", "Cc", "Bcc", "Date")
_SIGNATURES = ("pgp-signature", "pkcs7-signature")
# Mail programs leave a deleted message in its file, with a flag, until the folder is compacted.
_DELETED = {
    "X-Mozilla-Status": r"[\da-f]{3}[89a-f]",
    "X-Mozilla-Status2": r"[\da-f]{2}[2367abef][\da-f]{5}",
    "X-Evolution": r"[\da-f]+-[\da-f]{3}[2367abef]\b.*",
    "X-Status": r"[a-z]*D[a-z]*",
    "Status": r"[RO]*D[RO]*",
    "X-Gmail-Labels": r"(?:.*, ?)?(?:Trash|Bin|Papierkorb)(?:,.*)?",
}
_NO_SUBJECT = "(no subject)"


def read_email(raw: RawFile) -> Document:
    # Each part has its own charset, so the parser takes bytes, and in them ASCII must be ASCII.
    is_wide = encoding_of(raw.data).startswith(("utf-16", "utf-32"))
    data = (raw.text().encode() if is_wide else raw.data.removeprefix(BOM_UTF8)).lstrip()
    is_mailbox = bool(_SEPARATOR.match(data))
    sources = [_ESCAPED_FROM.sub(rb"\1", part) for part in _SEPARATOR.split(data)[1:]] if is_mailbox else [data]
    return mail_document(map(message_from_bytes, sources), len(sources), raw, "mbox" if is_mailbox else "eml")


def mail_document(messages: Iterable[Message], count: int, raw: RawFile, kind: str) -> Document:
    reader = _MailReader(raw)
    blocks: list[Block] = []
    title, deleted = None, 0
    for number, message in enumerate(messages, 1):
        reader.place = f"message {number}: " if count > 1 else ""
        if count > 1 and _is_deleted(message):
            deleted += 1
        elif count == 1 or "X-IMAP" not in message:  # That is a server's record of the folder.
            blocks += reader.message_blocks(message, raw.depth)
        title = _header(message, "Subject") if count == 1 else None
        if raw.on_page and count > 1:
            raw.on_page(number, count)
    forget_lines(blocks)
    if deleted:
        reader.warnings.append(f"{LEFT_OUT}mail that is marked as deleted, {deleted:,} of {count:,} messages")
    return Document(kind, blocks, title or None, reader.warnings)


class _MailReader:
    def __init__(self, raw: RawFile) -> None:
        self.raw = raw
        self.place = ""
        self.warnings: list[str] = []

    def message_blocks(self, message: Message, depth: int) -> list[Block]:
        subject = _header(message, "Subject")
        fields = [f"{name}: {text}" for name in _KEPT_HEADERS if (text := _header(message, name))]
        attachments: list[Block] = []
        content = self._body(message, depth, attachments) + attachments
        if fields:
            content.insert(0, Lines("\n".join(fields)))
        return [Heading(subject or _NO_SUBJECT, 1), *lower_headings(content, 1)] if subject or content else []

    def _body(self, part: Message, depth: int, attachments: list[Block]) -> list[Block]:
        """The text of a part. Files found in it go into ``attachments``, to follow all of the text."""
        if depth > self.raw.limits.max_nesting:
            raise too_deep(self.raw.limits)
        kind = part.get_content_type()
        if kind == "multipart/encrypted" or kind.endswith("pkcs7-mime"):
            self.warnings.append(f"{self.place}the text is encrypted or sealed; save it decrypted and add that")
        elif kind in ("message/rfc822", "message/global") and part.is_multipart():
            for inner in _subparts(part):
                attachments += self.message_blocks(inner, depth + 1)
        elif part.is_multipart():
            bodies = [self._body(inner, depth + 1, attachments) for inner in _subparts(part)]
            if kind == "multipart/alternative":
                return _best_version(bodies)
            return [block for body in bodies for block in body]
        elif _is_body_text(part):
            return self._text(part)
        elif not kind.endswith(_SIGNATURES) and not _is_decoration(part):
            attachments += self._attachment(part, depth + 1)
        return []

    def _text(self, part: Message) -> list[Block]:
        data, charset = _payload(part), part.get_content_charset()
        if part.get_content_type() == "text/html":
            return embedded_html_blocks(decode_html(data, charset), self.raw.allowance)
        text = decode_text(data, charset)
        if str(part.get_param("delsp", "")).lower() == "yes":
            text = re.sub(r"(?<!--) \n", "", text)
        return text_blocks(text)

    def _attachment(self, part: Message, depth: int) -> list[Block]:
        name = _file_name(part) or "unnamed"
        content_type = f"{part.get_content_type()}; charset={part.get_content_charset('')}"
        try:
            document = read_raw(self.raw.attachment(_payload(part), name, content_type, depth))
        except UnreadableError as error:
            self.warnings.append(f"{self.place}the attachment {name} could not be read: {error}")
            return []
        self.warnings += document.warnings_from(f"{self.place}in the attachment {name}: ")
        return [Heading(f"Attachment: {name}", 1), *lower_headings(document.blocks, 1)]


def _is_deleted(message: Message) -> bool:
    flags = ((pattern, _header(message, name)) for name, pattern in _DELETED.items() if name in message)
    return any(re.fullmatch(pattern, flag, re.IGNORECASE) for pattern, flag in flags)


def _best_version(versions: list[list[Block]]) -> list[Block]:
    """The last version is the richest, unless it is a stub beside the others."""
    sizes = [sum(len(part.text) for part in placed_parts(blocks)) for blocks in versions]
    full = [blocks for blocks, size in zip(versions, sizes, strict=True) if size * 4 >= max(sizes)]
    return full[-1] if full else []


def _subparts(part: Message) -> list[Message]:
    return [inner for inner in part.get_payload() if isinstance(inner, Message)]


def _payload(part: Message) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _is_body_text(part: Message) -> bool:
    # A multipart whose boundary is missing still holds its text.
    is_text = part.get_content_type() in ("text/plain", "text/html") or part.get_content_maintype() == "multipart"
    return is_text and part.get_content_disposition() != "attachment" and not _file_name(part)


def _is_decoration(part: Message) -> bool:
    """A logo or the like, which the HTML version shows in place."""
    is_shown = "Content-ID" in part and part.get_content_disposition() != "attachment"
    return is_shown and part.get_content_maintype() == "image"


def _file_name(part: Message) -> str:
    name = part.get_param("filename", header="content-disposition") or part.get_param("name") or ""
    return _decode_words(collapse_rfc2231_value(name))


def _header(message: Message, name: str) -> str:
    return ", ".join(_decode_words(text) for key, text in message.raw_items() if key.lower() == name.lower())


def _decode_words(header: str) -> str:
    """Decode raw 8-bit text and encoded words. The standard policy fails on malformed addresses."""
    text = " ".join(decode_text(header.encode("utf-8", "surrogateescape")).split())

    def decode(words: re.Match[str]) -> str:
        try:
            parts = decode_header(words[0])
        except HeaderParseError:
            return words[0]
        return "".join(decode_text(part, charset) if isinstance(part, bytes) else part for part, charset in parts)

    return " ".join(_ENCODED_WORDS.sub(decode, text).split())
