"""EPUB books, in reading order."""

from tedder.core.errors import UnreadableError
from tedder.documents.document import Block, Document, Heading
from tedder.documents.html_text import embedded_html_blocks
from tedder.documents.html_tree import decode_html
from tedder.documents.package import Package, Xml, clean, resolve
from tedder.documents.raw import RawFile, damaged, only_images

_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"


def read_epub(raw: RawFile) -> Document:
    package = Package(raw)
    index = _index_part(package)
    book = package.xml(index)
    items = {item.get("id"): item for item in book.iter("{*}item")}
    spine = [items[entry.get("idref")] for entry in book.iter("{*}itemref") if entry.get("idref") in items]
    chapters = [resolve(index, item.get("href", "")) for item in spine if _is_chapter(item)]
    if not _encrypted_parts(package).isdisjoint(chapters):
        raise UnreadableError("the book is locked by DRM (copy protection); add a DRM-free edition")
    titles = _chapter_titles(package, index, list(items.values()))
    blocks: list[Block] = []
    for chapter in dict.fromkeys(chapters):
        with package.optional(f"the chapter {chapter}"):
            content = embedded_html_blocks(decode_html(package.read(chapter), None), raw.allowance)
            if content and chapter in titles and not any(isinstance(block, Heading) for block in content):
                blocks.append(Heading(titles[chapter], 1))
            blocks += content
    has_images = any(item.get("media-type", "").startswith("image/") for item in items.values())
    if has_images and not blocks and not package.warnings:
        raise only_images()
    return Document("epub", blocks, clean(book.findtext(".//{*}title") or "") or None, package.warnings)


def _index_part(package: Package) -> str:
    listed = package.xml(_CONTAINER).iter("{*}rootfile") if _CONTAINER in package else ()
    candidates = [*(entry.get("full-path", "") for entry in listed), *package.parts()]
    for part in candidates:
        if part.lower().endswith(".opf") and part in package:
            return part
    raise damaged("its list of chapters is missing")


def _is_chapter(item: Xml) -> bool:
    is_contents = "nav" in item.get("properties", "").split()
    return not is_contents and not item.get("media-type", "").startswith("image/")


def _encrypted_parts(package: Package) -> set[str]:
    """Books without DRM list their scrambled fonts here too."""
    if _ENCRYPTION not in package:
        return set()
    return {resolve("", entry.get("URI", "")) for entry in package.xml(_ENCRYPTION).iter("{*}CipherReference")}


def _chapter_titles(package: Package, index: str, items: list[Xml]) -> dict[str, str]:
    """Titles from the table of contents, for chapters whose own title is only a styled paragraph."""
    titles: dict[str, str] = {}
    for item in items:
        if "dtbncx" not in item.get("media-type", "") and "nav" not in item.get("properties", "").split():
            continue
        part = resolve(index, item.get("href", ""))
        try:
            contents = package.xml(part)
        except UnreadableError:
            continue
        for entry in contents.iter("{*}navPoint", "{*}a"):
            source = entry.find("{*}content")
            target = entry.get("href", "") if source is None else source.get("src", "")
            label = entry.findtext("{*}navLabel/{*}text") or "".join(map(str, entry.itertext()))
            if clean(label):
                titles.setdefault(resolve(part, target), clean(label))
    return titles
