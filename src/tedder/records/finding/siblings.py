"""A folder of like files."""

from tedder.documents.document import Block
from tedder.records.table import Table


def find_in_files(folder_name: str, files: list[tuple[str, list[Block]]]) -> list[Table]:
    return []
