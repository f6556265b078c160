"""Outlook messages (MSG), through python-oxmsg. Each is put together as the mail that it was sent as."""

import io
from email.message import Message
from email.utils import format_datetime

from olefile import OleFileIO
from oxmsg.domain import constants as ids
from oxmsg.properties import Properties
from oxmsg.storage import Storage

from tedder.documents.document import Document
from tedder.documents.html_tree import decode_html
from tedder.documents.mail import mail_document
from tedder.documents.raw import RawFile

# The bytes before the properties of a file's own message, of an attached one, and of anything else.
_OUTERMOST, _ATTACHED, _OTHER = 32, 24, 8
_RECIPIENTS = {1: "To", 2: "Cc", 3: "Bcc"}
_RECIPIENT_TYPE, _DELIVERY_TIME, _COMPRESSED_RTF, _CONTENT_ID, _SHORT_NAME = 0x0C15, 0x0E06, 0x1009, 0x3712, 0x3704
_INNER_MESSAGE = "__substg1.0_3701000D"


def read_outlook(raw: RawFile) -> Document:
    with OleFileIO(io.BytesIO(raw.data)) as container:
        raw.allowance.spend(sum(map(container.get_size, container.listdir())))
        storage = Storage.from_ole(container)
    warnings: list[str] = []
    document = mail_document([_message(storage, _OUTERMOST, warnings)], 1, raw, "eml")
    document.warnings += warnings
    return document


def _message(storage: Storage, offset: int, warnings: list[str]) -> Message:
    own = Properties(storage, offset)
    message = _part("multipart/mixed")
    message["Subject"] = own.str_prop_value(ids.PID_SUBJECT) or ""
    message["From"] = _person(own, ids.PID_SENDER_NAME, ids.PID_SENDER_SMTP_ADDRESS, ids.PID_SENDER_EMAIL_ADDRESS)
    for recipient in (Properties(each, _OTHER) for each in storage.iter_recipient_storages()):
        header = _RECIPIENTS.get((recipient.int_prop_value(_RECIPIENT_TYPE) or 1) & 3, "To")
        message[header] = _person(recipient, ids.PID_DISPLAY_NAME, ids.PID_SMTP_ADDRESS, ids.PID_EMAIL_ADDRESS)
    if sent := own.date_prop_value(ids.PID_CLIENT_SUBMIT_TIME) or own.date_prop_value(_DELIVERY_TIME):
        message["Date"] = format_datetime(sent)
    html = own.binary_prop_value(ids.PID_HTML)
    versions = {
        "plain": own.str_prop_value(ids.PID_BODY),
        "html": decode_html(html, own.body_encoding) if html else own.str_prop_value(ids.PID_BODY_HTML),
    }
    body = [_part(f"text/{kind}; charset=utf-8", text.encode()) for kind, text in versions.items() if text]
    if not body and own.binary_prop_value(_COMPRESSED_RTF):
        warnings.append("its text is kept only in Outlook's rich format, which is not read; save it as .eml")
    attachments = [_attachment(each, warnings) for each in storage.iter_attachment_storages()]
    message.set_payload([_part("multipart/alternative", body), *attachments])
    return message


def _attachment(storage: Storage, warnings: list[str]) -> Message:
    inner = (each for each in storage.storages if each.name == _INNER_MESSAGE)
    if messages := [each for each in inner if any(it.name.startswith("__properties") for it in each.streams)]:
        return _part("message/rfc822", [_message(messages[0], _ATTACHED, warnings)])
    own = Properties(storage, _OTHER)
    kind = own.str_prop_value(ids.PID_ATTACH_MIME_TAG) or ""
    is_shown = kind.startswith("image/") and own.str_prop_value(_CONTENT_ID)
    data = own.binary_prop_value(ids.PID_ATTACH_DATA_BINARY) or b""
    part = _part(kind if is_shown else "application/octet-stream", data)
    name = own.str_prop_value(ids.PID_ATTACH_LONG_FILENAME) or own.str_prop_value(_SHORT_NAME) or "unnamed"
    part.add_header("Content-Disposition", "inline" if is_shown else "attachment", filename=name)
    if is_shown:
        part["Content-ID"] = is_shown
    return part


def _part(content_type: str, content: bytes | list[Message] = b"") -> Message:
    part = Message()
    part["Content-Type"] = content_type
    part.set_payload(content)  # type: ignore[arg-type]
    return part


def _person(properties: Properties, name_id: int, *address_ids: int) -> str:
    """Exchange's own addresses are directory paths, which tell a reader nothing."""
    name = properties.str_prop_value(name_id) or ""
    address = next((each for each in map(properties.str_prop_value, address_ids) if each and "@" in each), "")
    return f"{name} <{address}>" if name and address and name != address else name or address
