"""A writer of Microsoft's compound files, just enough for an Outlook message."""

import struct

END, FREE, SECTOR, SMALL = 0xFFFFFFFE, 0xFFFFFFFF, 512, 64


def compound_file(tree: dict) -> bytes:
    """A value is a stream of under 4,096 bytes, or a storage."""
    small, small_chain, entries = bytearray(), [], []

    def add(name: str, content: dict | bytes) -> int:
        entry = {"name": name, "kind": 2, "next": FREE, "child": FREE, "start": END, "size": 0}
        entries.append(entry)
        number = len(entries) - 1
        if isinstance(content, dict):
            entry["kind"] = 1 if number else 5
            for inner in content.items():
                child = add(*inner)
                entries[child]["next"], entry["child"] = entry["child"], child
        elif content:
            entry |= {"start": _store(content, SMALL, small, small_chain), "size": len(content)}
        return number

    add("Root Entry", tree)
    body, chain = bytearray(), []
    entries[0] |= {"start": _store(small, SECTOR, body, chain), "size": len(small)}
    small_table = _store(_table(small_chain, 4), SECTOR, body, chain)
    directory = _store(b"".join(map(_entry, entries)), SECTOR, body, chain)
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack("<16x5H6x", 0x3E, 3, 0xFFFE, 9, 6)
    header += struct.pack("<9I", 0, 1, directory, 0, 4096, small_table, 4, END, 0) + _table([len(chain)], 1)
    return header[:SECTOR] + body + _table([*chain, 0xFFFFFFFD], 1)


def _store(data: bytes, size: int, into: bytearray, chain: list[int]) -> int:
    start, count = len(chain), -(-len(data) // size)
    into += bytes(data).ljust(count * size, b"\0")
    chain += [*range(start + 1, start + count), END]
    return start


def _table(numbers: list[int], sectors: int) -> bytes:
    return struct.pack(f"<{len(numbers)}I", *numbers).ljust(sectors * SECTOR, b"\xff")


def _entry(entry: dict) -> bytes:
    name = f"{entry['name']}\0".encode("utf-16-le")
    links = FREE, entry["next"], entry["child"]
    return struct.pack("<64sHBB3I36xIQ", name, len(name), entry["kind"], 1, *links, entry["start"], entry["size"])
