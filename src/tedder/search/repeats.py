"""Recognise text that was already found elsewhere."""

from tedder.search.hit import Hit
from tedder.text.date_codes import DATE

# Below this length, text takes its meaning from its heading: "Status: open" is no repeat of another.
SELF_CONTAINED = 40


class Repeats:
    """The same words under another date are another fact, and no repeat."""

    def __init__(self) -> None:
        self._first: dict[tuple[str, ...], Hit] = {}

    def original(self, hit: Hit) -> Hit | None:
        """The earlier hit that holds all this one says, if any. Otherwise this hit is remembered."""
        passage, titles = hit.passage, " ".join(hit.titles)
        context = titles if len(passage.body) < SELF_CONTAINED else " ".join(DATE.findall(titles))
        pieces = {(context, passage.header, " ".join(passage.body[a:b].casefold().split())) for a, b in hit.spans}
        earlier = [self._first.get(piece) for piece in sorted(pieces)]
        if all(earlier):
            return earlier[0]
        for piece in pieces:
            self._first.setdefault(piece, hit)
        return None
