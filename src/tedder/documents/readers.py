"""Choose a reader for a file and hold it to the rules that all readers share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from tedder.core.errors import TedderError, UnreadableError
from tedder.documents.compressed import unpacked
from tedder.documents.document import Document
from tedder.documents.encoding import decode, encoding_doubt
from tedder.documents.limits import MEGABYTE, Limits
from tedder.documents.own_readers import read_with
from tedder.documents.raw import Allowance, RawFile, Readers, damaged, too_deep
from tedder.documents.signatures import binary_format, likely_text_format, text_format

if TYPE_CHECKING:
    from tedder.documents.grid import Grid


class Format(NamedTuple):
    """``reader`` is the module and name of a function from RawFile to Document, imported on use."""

    reader: str
    extensions: str = ""
    media_types: str = ""
    is_binary: bool = False


_START_BYTES = 4096
_CODE_EXTENSIONS = (
    "py pyi js mjs cjs jsx ts tsx vue svelte java kt kts scala groovy gradle c h cc cpp cxx hh hpp cs go "
    "rs swift m mm rb php pl pm lua r jl dart ex exs erl hs ml clj lisp el zig sh bash zsh fish ps1 bat "
    "css scss less xsd xsl svg yaml yml toml ini cfg conf properties tf proto graphql cmake "
    "cmd sql mk diff patch jsonc json5 jinja j2 erb"
)
_CODE_NAMES = {"makefile", "dockerfile", "gemfile", "rakefile", "justfile", "cmakelists.txt", "requirements.txt"}

FORMATS = {
    "pdf": Format("readers._read_pdf", "pdf", is_binary=True),
    "docx": Format("word.read_word", "docx docm dotx", is_binary=True),
    "doc": Format("old_office.read_doc", "doc", is_binary=True),
    "odt": Format("open_text.read_open_text", "odt ott odp otp", is_binary=True),
    "rtf": Format("rich_text.read_rtf", "rtf", is_binary=True),
    "pptx": Format("slides.read_slides", "pptx pptm ppsx potx", is_binary=True),
    "ppt": Format("old_office.read_ppt", "ppt pps", is_binary=True),
    "xlsx": Format("sheets.read_xlsx", "xlsx xlsm xltx xlsb", is_binary=True),
    "xls": Format("old_sheets.read_xls", "xls", is_binary=True),
    "ods": Format("open_sheets.read_ods", "ods", is_binary=True),
    "epub": Format("epub.read_epub", "epub", is_binary=True),
    "msg": Format("outlook.read_outlook", is_binary=True),
    "image": Format("pictures.read_picture", is_binary=True),
    "archive": Format("archives.read_archive", "zip", is_binary=True),
    "sqlite": Format("databases.read_sqlite", is_binary=True),
    "parquet": Format("databases.read_parquet", "parquet", is_binary=True),
    "notebook": Format("notebooks.read_notebook", "ipynb", "application/x-ipynb+json"),
    "xml": Format(
        "xml_text.read_xml", "xml rss atom", "text/xml application/xml application/rss+xml application/atom+xml"
    ),
    "html": Format("html_text.read_html", "html htm xhtml shtml", "text/html application/xhtml+xml"),
    "email": Format("mail.read_email", "eml mbox mbx mht mhtml", "message/rfc822 application/mbox"),
    "delimited": Format("delimited.read_delimited", "csv tsv tab psv", "text/csv text/tab-separated-values"),
    "json": Format("json_text.read_json", "json geojson jsonld", "application/json application/ld+json"),
    "jsonl": Format("json_text.read_json_lines", "jsonl ndjson", "application/x-ndjson application/jsonl"),
    "markdown": Format("prose.read_markdown", "md markdown mdx qmd rmd", "text/markdown text/x-markdown"),
    "log": Format("code.read_log", "log"),
    "code": Format("code.read_code", _CODE_EXTENSIONS, "text/css text/javascript"),
    "text": Format("prose.read_text", "rst adoc"),
}
_BY_EXTENSION = {extension: name for name, entry in FORMATS.items() for extension in entry.extensions.split()}
_BY_MEDIA_TYPE = {kind: name for name, entry in FORMATS.items() for kind in entry.media_types.split()}


def read_document(
    data: bytes,
    name: str,
    limits: Limits = Limits(),  # noqa: B008
    *,
    media_type: str | None = None,
    on_page: Callable[[int, int], None] | None = None,
    readers: Readers | None = None,
) -> Document:
    """Read a file of any supported format.

    One of ``readers`` for its extension comes first. Else the content decides the format where it can,
    then ``media_type`` (a Content-Type header), then
    the extension of ``name``. ``on_page`` is told how many pages, slides or messages of how many are done.

    Raises:
        UnreadableError: with the cause and the fix, for a file that gives no text or exceeds ``limits``.
    """
    return read_raw(RawFile(data, name, Allowance(limits), media_type, on_page, readers=readers or {}))


def read_raw(raw: RawFile) -> Document:
    if not raw.data:
        raise UnreadableError("the file is empty; check that it was saved or copied completely")
    if len(raw.data) > raw.limits.max_file_mb * MEGABYTE:
        raise UnreadableError(f"it is larger than {raw.limits.max_file_mb} MB; split it, or raise max_file_mb")
    with _guarded(raw):
        document = _read(unpacked(raw))
    if not document.blocks:
        cause = document.warnings[0] if document.warnings else "check that it is the right file"
        raise UnreadableError(f"it holds no text; {cause}")
    return document


def read_sheets(data: bytes, name: str) -> tuple[dict[int, "Grid"], list[str]]:
    """An XLSX workbook's cells as they were typed, by the sheet's number, and what could not be read."""
    from tedder.documents.package import Package
    from tedder.documents.sheets import sheets_in

    raw = RawFile(data, name, Allowance(Limits()))
    with _guarded(raw):
        if binary_format(data) != "xlsx":
            raise UnreadableError("it is not an XLSX workbook, or it has a password; save it as .xlsx without one")
        package = Package(raw)
        return dict(sheets_in(package, data, keeps_lines=True)), package.warnings


@contextmanager
def _guarded(raw: RawFile) -> Iterator[None]:
    try:
        yield
    except (TedderError, ImportError):
        raise
    except RecursionError:
        raise too_deep(raw.limits) from None
    except MemoryError:
        raise UnreadableError("there is not enough memory to read it; split it into smaller files") from None
    except Exception as error:
        # Parsers fail on bad bytes in more ways than they document.
        raise damaged(f"{type(error).__name__} while parsing it") from error
    except BaseException as error:
        # A Rust panic is no Exception, and its class cannot be imported.
        if type(error).__name__ != "PanicException":
            raise
        raise damaged("its parts are inconsistent") from None


def _read(raw: RawFile) -> Document:
    if own := raw.readers.get(raw.extension):
        return read_with(own, raw)
    named = _named_format(raw)
    name = binary_format(raw.data) or _text_format(raw, named)
    module, _, function = FORMATS[name].reader.partition(".")
    document: Document = getattr(import_module(f"{__package__}.{module}"), function)(raw)
    if named and FORMATS[named].is_binary and not FORMATS[name].is_binary:
        document.warnings.append(f"it is not a real .{raw.extension} file, so it was read as {document.format}")
    declares_charset = raw.charset or FORMATS[name].is_binary or name in ("email", "html")
    if not declares_charset and (doubt := encoding_doubt(raw.data)):
        document.warnings.append(doubt)
    return document


def _named_format(raw: RawFile) -> str | None:
    if raw.media_type in _BY_MEDIA_TYPE:
        return _BY_MEDIA_TYPE[raw.media_type]
    name = raw.name.lower()
    if name in _CODE_NAMES:
        return "code"
    # Rotated logs are called app.log.1 or app.log.2024-01-31.
    return _BY_EXTENSION.get(raw.extension) or ("log" if ".log." in name else None)


def _text_format(raw: RawFile, named: str | None) -> str:
    start = decode(raw.data[:_START_BYTES]).lstrip("\ufeff \t\r\n")
    # A template is code although it starts like a page.
    if named != "code" and (proven := text_format(start)):
        return proven
    return named if named and not FORMATS[named].is_binary else likely_text_format(start)


def _read_pdf(raw: RawFile) -> Document:
    from tedder.documents.pdf import read_pdf

    return read_pdf(raw.data, raw.limits, raw.on_page)
