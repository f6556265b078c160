"""Put JSON together again from the blocks that the reader made of it."""

import json
from dataclasses import dataclass, field
from typing import Any

from tedder.core.regex import regex
from tedder.documents.document import Block, Heading, Lines
from tedder.documents.json_text import is_comment

# Numbers stay as written, like the cells of any other table.
_DECODER = json.JSONDecoder(strict=False, parse_int=str, parse_float=str, parse_constant=str)
_BATCH = 2000
_ITEM_TITLE = regex(r"item \d+")


class Placed(dict[str, Any]):
    """An object, with the block that holds it or its first fields."""

    block: Lines | None = None


@dataclass
class _Section:
    title: str
    level: int
    blocks: list[Lines] = field(default_factory=list)
    sections: list["_Section"] = field(default_factory=list)


def decode_each(texts: list[str]) -> list[Any]:
    """Each text's value; None where it is broken."""
    values: list[Any] = []
    for start in range(0, len(texts), _BATCH):
        batch = texts[start : start + _BATCH]
        # Decoded together, the records share their keys, which halves the time and the memory.
        together = _decode(f"[{','.join(batch)}]") if all(text[:1] + text[-1:] == "{}" for text in batch) else None
        values += together if together and len(together) == len(batch) else map(_decode, batch)
    return values


def rebuild(blocks: list[Block]) -> Any:
    path = [_Section("", 0)]
    for block in blocks:
        if isinstance(block, Heading):
            path = [section for section in path if section.level < block.level] or path[:1]
            path[-1].sections.append(_Section(block.text, block.level))
            path.append(path[-1].sections[-1])
        elif isinstance(block, Lines) and not is_comment(block.text):
            path[-1].blocks.append(block)
    return _value(path[0])


def unwrapped(value: Any) -> Any:
    """The item of a list of one, which is how a lone object is rebuilt. Any other value as it is."""
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def _decode(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError):
        return None


def _placed(value: Any, block: Lines | None) -> Any:
    if type(value) is not dict:
        return value
    placed = Placed(value)
    placed.block = block
    return placed


def _value(section: _Section) -> Any:
    members = Placed()
    items = []
    for block in section.blocks:
        if block.text.startswith('"') and (own := _decode(f"{{{block.text}}}")):
            members.update({key: _placed(value, block) for key, value in own.items()})
            members.block = members.block or block
        else:
            items += [_placed(value, block) for value in _decode(f"[{block.text}]") or []]
    if items:
        return items
    inner = [(child.title, _value(child)) for child in section.sections]
    if not members and inner and all(_is_item(title, value) for title, value in inner):
        return [unwrapped(value) for _, value in inner]
    members.update(inner)
    members.block = members.block or _first_block(section)
    return members


def _first_block(section: _Section) -> Lines | None:
    return section.blocks[0] if section.blocks else next(filter(None, map(_first_block, section.sections)), None)


def _is_item(title: str, value: Any) -> bool:
    """The reader titles a list's large items by number, or by one of their own values."""
    record = unwrapped(value)
    texts = [text for text in record.values() if isinstance(text, str)] if isinstance(record, dict) else []
    written = (" ".join(json.dumps(text, ensure_ascii=False).strip('"').split()) for text in texts)
    return bool(_ITEM_TITLE.fullmatch(title)) or title in written
