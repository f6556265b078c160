"""Recognise a format by its content, and explain the ones that cannot be read."""

import io
import re
import zipfile

from tedder.core.errors import UnreadableError
from tedder.core.regex import regex
from tedder.documents.encoding import decode
from tedder.documents.raw import damaged, locked

_SAMPLE_BYTES = 65_536
_CONTROL = regex("[\x00-\x06\x0e-\x19\x1c-\x1e]")
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
TAR = regex(rb".{257}ustar[\0 ][0 ]", re.DOTALL)
_COMPRESSED = rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ"
_ARCHIVE_NAME = regex(r".\.(?:zip|tar|tgz|tbz2?|txz|tar\.(?:gz|bz2|xz))$", re.IGNORECASE)
_READ = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0{4}": "image",
    TAR.pattern: "archive",
    rb"SQLite format 3\0": "sqlite",
    rb"PAR1\x15": "parquet",
    rb"\{\\rtf": "rtf",
}
_REFUSED = {
    rb"....ftyp(?:hei|avif)": "it is an image of a kind that is not read; if it shows text, save it as JPEG or PNG",
    _COMPRESSED
    + rb"|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "it is an archive that is not read; unpack it and add the files",
    rb"ID3[\x02-\x04]|OggS\0|fLaC\0|RIFF....(?:WAVE|AVI )|\0...ftyp|\x1aE\xdf\xa3": (
        "it is audio or video; add a transcript instead"
    ),
}
_ZIP_PARTS = {
    r"word/[^/]*\.xml": "docx",
    r"ppt/(?:slides/)?[^/]*\.xml": "pptx",
    r"xl/(?:worksheets/)?[^/]*\.(?:xml|bin)": "xlsx",
    r"meta-inf/container\.xml": "epub",
}
_OF_A_PROGRAM = regex(r"meta-inf/manifest\.mf|androidmanifest\.xml|[^/]*\.dist-info/wheel")
_STREAMS = {"__properties_version1.0": "msg", "Workbook": "xls", "Book": "xls"}
_STREAMS |= {"WordDocument": "doc", "PowerPoint Document": "ppt"}
_HTML = regex(r"(?><\?xml[^>]*>\s*|<!--.*?-->\s*)*+<(?:!doctype\s+html|html|head|body)[\s>]", re.I | re.S)
_HTML_FRAGMENT = regex(r"<(?:table|div|p|h1|meta|title)[\s>]", re.IGNORECASE)
_MAILBOX = regex(r"From(?: \S+ [^\n]*\d\d:\d\d[^\n]*| -? *\r?)\n[\w-]+:")
_MAIL_HEADERS = regex(r"(?:[\w-]+:[^\n]*\n(?:[ \t][^\n]*\n)*)+")
_TRANSPORT_HEADER = regex(r"^(?:message-id|mime-version|received|return-path|delivered-to):", re.I | re.M)
_JSON = regex(r'(?:\[\s*)*\{\s*"[^\n]*?"\s*:')


def binary_format(data: bytes) -> str | None:
    """The name of the format, or None for text. Raises for a binary file that has no reader."""
    if data.startswith(_ZIP):
        return _zip_format(data)
    if data.startswith(_COMPOUND_FILE):
        return _compound_format(data)
    # PDF allows stray bytes before its header; text that only mentions the header has no end mark.
    if data.startswith(b"%PDF-") or (re.search(rb"%PDF-\d\.\d[\r\n]", data[:1024]) and b"%%EOF" in data[-32:]):
        return "pdf"
    for signature, name in _READ.items():
        if re.match(signature, data, re.DOTALL):
            return name
    for signature, cause in _REFUSED.items():
        if re.match(signature, data, re.DOTALL):
            raise UnreadableError(cause)
    if _is_binary(data):
        raise UnreadableError("it is binary data, or corrupt; export its text to a document or text format")
    return None


def has_archive_name(name: str) -> bool:
    return bool(_ARCHIVE_NAME.search(name))


def is_archive(data: bytes) -> bool:
    """For a file with an archive's name, which may yet be a document."""
    return (
        _zip_format(data) == "archive"
        if data.startswith(_ZIP)
        else bool(TAR.match(data) or re.match(_COMPRESSED, data))
    )


def text_format(start: str) -> str | None:
    """The format that the start of a text proves, whatever the file is called."""
    if _HTML.match(start):
        return "html"
    headers = _MAIL_HEADERS.match(start)
    if _MAILBOX.match(start) or (headers and _TRANSPORT_HEADER.search(headers[0])):
        return "email"
    return None


def likely_text_format(start: str) -> str:
    """The best guess for a text whose name says nothing."""
    from tedder.documents.delimited import is_delimited

    if _JSON.match(start):
        return "json"
    if _HTML_FRAGMENT.match(start):
        return "html"
    if start.startswith("<?xml"):
        return "xml"
    if start.startswith(("#!", "<?")):
        return "code"
    return "delimited" if is_delimited(start) else "text"


def _is_binary(data: bytes) -> bool:
    """A crashed program leaves a run of NULs in its log, which counts as one."""
    sample = re.sub("\x00{16,}", "\x00", decode(data[:_SAMPLE_BYTES]))
    controls = len(_CONTROL.findall(sample))
    return controls > len(sample) * (0.02 if controls > 2 else 0.2)


def _zip_format(data: bytes) -> str:
    try:
        file = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise damaged("its zip container is cut off or broken") from error
    names = [name.lower().replace("\\", "/") for name in file.namelist()]
    for part, name in _ZIP_PARTS.items():
        if any(re.fullmatch(part, each) for each in names):
            return name
    if ("content.xml" in names and {"mimetype", "meta-inf/manifest.xml", "styles.xml"} & {*names}) or names == [
        "content.xml"
    ]:
        return _open_format(file)
    if "mimetype" in names or "[content_types].xml" in names:
        raise damaged("its main part is missing or of an unknown kind")
    if any(name.endswith(".iwa") for name in names):
        raise UnreadableError("it is a Pages, Numbers or Keynote file; export it as PDF or in an Office format")
    if any(map(_OF_A_PROGRAM.fullmatch, names)):
        raise UnreadableError("it is a packaged program; add its sources instead")
    return "archive"


def _open_format(file: zipfile.ZipFile) -> str:
    kinds = (each for each in file.infolist() if each.filename == "mimetype" and each.compress_size < 200)
    is_text = any(re.search(rb"\.(?:text|presentation|graphics)", file.read(each)) for each in kinds)
    return "odt" if is_text else "ods"


def _compound_format(data: bytes) -> str:
    """Old Office files and all encrypted ones share a container. Its outermost streams tell what it is."""
    from olefile import OleFileIO

    try:
        with OleFileIO(io.BytesIO(data)) as container:
            outermost = {path[0] for path in container.listdir()}
    except Exception:  # A broken container still names its streams, in UTF-16.
        outermost = {name for name in (*_STREAMS, "EncryptedPackage") if name.encode("utf-16-le") in data}
    if not outermost.isdisjoint(("EncryptedPackage", "EncryptionInfo", "EncryptedSummary")):
        raise locked()
    for stream, name in _STREAMS.items():
        if stream.lower() in map(str.lower, outermost):
            return name
    raise UnreadableError(
        "it is an old Office file, or one that is corrupt or has a password; "
        "save it as .docx, .xlsx or .pptx, without a password"
    )
