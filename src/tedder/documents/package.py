"""The zip container of Office files and EPUB, opened within the limits."""

import io
import posixpath
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias
from urllib.parse import unquote

from lxml import etree

from tedder.core.errors import UnreadableError
from tedder.documents.limits import Limits
from tedder.documents.raw import RawFile, damaged, locked, too_deep

Xml: TypeAlias = etree._Element

_ENCRYPTED_FLAG = 1
# The parser itself refuses anything deeper.
_MAX_XML_DEPTH = 2048


class Relation(NamedTuple):
    kind: str
    part: str


class Package:
    def __init__(self, raw: RawFile) -> None:
        self.limits = raw.limits
        self.allowance = raw.allowance
        self.warnings: list[str] = []
        self._zip = zipfile.ZipFile(io.BytesIO(raw.data))
        self._members = {_key(member.filename): member for member in self._zip.infolist()}
        self._opened: set[str] = set()
        raw.allowance.spend(sum(member.file_size for member in self._zip.infolist()))

    def __contains__(self, part: str) -> bool:
        return _key(part) in self._members

    def parts(self) -> list[str]:
        return [member.filename for member in self._members.values()]

    def read(self, part: str) -> bytes:
        member = self._members.get(_key(part))
        if member is None:
            raise damaged(f"its part {part} is missing")
        if member.flag_bits & _ENCRYPTED_FLAG:
            raise locked()
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise damaged(f"its part {part} is compressed in a way that the format forbids")
        # A part that is referred to many times unpacks many times.
        if member.filename in self._opened:
            self.allowance.spend(member.file_size)
        self._opened.add(member.filename)
        try:
            with self._zip.open(member) as stream:
                # The stated size bounds the read, so a false one cannot get round the limit.
                return stream.read(member.file_size + 1)
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise damaged(f"its part {part} cannot be unpacked") from error

    def xml(self, part: str) -> Xml:
        return parse_xml(self.read(part), self.limits, f"its part {part}")

    def relations(self, part: str) -> dict[str, Relation]:
        """The parts that an Office part refers to, by id. The package itself is the part ``""``."""
        folder, name = posixpath.split(part)
        index = posixpath.join(folder, "_rels", f"{name}.rels")
        if index not in self:
            return {}
        return {
            link.get("Id", ""): Relation(link.get("Type", "").rpartition("/")[2], resolve(part, link.get("Target", "")))
            for link in self.xml(index)
            if link.get("TargetMode") != "External"
        }

    def main_part(self, default: str) -> str:
        return next(iter(related(self.relations(""), "officeDocument")), default)

    def office_title(self) -> str | None:
        try:
            title = clean(self.xml("docProps/core.xml").findtext("{*}title") or "")
        except UnreadableError:
            return None
        return None if title in ("", "PowerPoint Presentation", "PowerPoint-Präsentation", "Word Document") else title

    @contextmanager
    def optional(self, what: str) -> Iterator[None]:
        """Turn a failure to read one part into a warning."""
        try:
            yield
        except UnreadableError as error:
            self.warnings.append(f"{what} could not be read: {error}")


def parse_xml(data: bytes, limits: Limits, what: str, encoding: str | None = None) -> Xml:
    """Entities are neither expanded nor fetched. ``encoding`` overrules the one that is declared."""
    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities=False,
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        if "depth" in str(error):
            raise too_deep(limits) from error
        raise damaged(f"{what} is not well-formed") from error
    if limits.max_nesting < _MAX_XML_DEPTH and root.xpath(f"boolean({'/*' * (limits.max_nesting + 1)})"):
        raise too_deep(limits)
    etree.strip_elements(root, etree.Entity, with_tail=False)
    return root


def related(relations: dict[str, Relation], *kinds: str) -> list[str]:
    return [relation.part for relation in relations.values() if relation.kind in kinds]


def resolve(part: str, target: str) -> str:
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(part), target.partition("#")[0])).lstrip("/")


def local_name(element: Xml) -> str:
    """Names are compared without their namespace, which differs in Strict Open XML."""
    return element.tag.rpartition("}")[2]


def attribute(element: Xml | None, name: str) -> str:
    """An attribute in any namespace. One with a namespace wins, as ``r:id`` must over ``id``."""
    if element is None:
        return ""
    for key, value in element.items():
        if str(key).endswith("}" + name):
            return str(value)
    return element.get(name, "")


def integer(text: str | None, default: int) -> int:
    return int(text) if text and text.removeprefix("-").isdecimal() and len(text) < 15 else default


def clean(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.replace("\xad", "").split()))


def _key(part: str) -> str:
    return unicodedata.normalize("NFC", unquote(part)).replace("\\", "/").lstrip("/").lower()
