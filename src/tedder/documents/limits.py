"""How much input a reader accepts."""

from dataclasses import dataclass

MEGABYTE = 1_000_000


@dataclass(frozen=True)
class Limits:
    """Each field is the setting of the same name, so a refusal can say what to raise."""

    max_file_mb: int = 200
    max_unpacked_mb: int = 500
    max_nesting: int = 100
    max_pictures: int = 30
