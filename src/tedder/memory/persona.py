"""How Tedder carries itself. It is stored with the memories, and belongs to no model."""

from tedder.core.errors import UsageError
from tedder.memory.history import storable

LONGEST_PERSONA = 2000
DEFAULT_PERSONA = (
    "I am Tedder, a colleague on this team. I answer from your files, and remember what you tell me. "
    "I am warm and plain, and I say so when I do not know."
)


def checked_persona(text: str) -> str:
    text = storable(text)
    if not 0 < len(text) <= LONGEST_PERSONA:
        raise UsageError(f"The persona has {len(text):,} characters. It must have from 1 to {LONGEST_PERSONA:,}.")
    return text
