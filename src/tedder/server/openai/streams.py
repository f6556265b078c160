"""Send a reply as it comes: as server-sent events, and as text that only ever grows."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field

from starlette.responses import StreamingResponse

from tedder.store.objects import Data

MARKER = re.compile(r"```.*?```| ?(?<![\w\[])\[(\d{1,3})\]|(?<=\])\[(\d{1,3})\]", re.DOTALL)
"""A block of code matches with no number."""
CORRECTION = "\n\nThat was a draft. The answer is:\n"
PING_SECONDS = 15


class Events:
    def __init__(self, is_wanted: bool) -> None:
        self.is_wanted = is_wanted
        self._queue: asyncio.Queue[str | None] = asyncio.Queue()

    def send(self, name: str | None, data: Data | str) -> None:
        if self.is_wanted:
            self._queue.put_nowait(
                (f"event: {name}\n" if name else "")
                + f"data: {data if isinstance(data, str) else json.dumps(data)}\n\n"
            )

    def response(self, work: asyncio.Task[None]) -> StreamingResponse:
        work.add_done_callback(lambda _: self._queue.put_nowait(None))
        return StreamingResponse(self._lines(), media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})

    async def _lines(self) -> AsyncIterator[str]:
        while True:
            try:
                if (line := await asyncio.wait_for(self._queue.get(), PING_SECONDS)) is None:
                    return
            except TimeoutError:
                line = ": waiting\n\n"
            yield line


@dataclass
class Telling:
    """``mark`` writes a citation's marker as the protocol does. What has been sent cannot be taken back."""

    mark: Callable[[int], str]
    text: str = ""
    places: list[tuple[int, int]] = field(default_factory=list)
    """After ``finish``: each citation's number, and where its marker starts."""

    def draft(self, draft: str) -> str:
        """What to add. A draft that does not go on from the last is held back."""
        written = self._written(draft, 999)
        return self._grown(written) if written.startswith(self.text) else ""

    def finish(self, final: str, citations: int) -> str:
        marked = {int(each[1] or each[2] or 0) for each in MARKER.finditer(final)}
        unmarked = "".join(f"[{number}]" for number in range(1, citations + 1) if number not in marked)
        written = self._written(f"{final} {unmarked}" if unmarked else final, citations)
        before = "" if written.startswith(self.text) else self.text + CORRECTION
        self.places = [(number, start + len(before)) for number, start in self.places]
        return self._grown(before + written)

    def _written(self, text: str, citations: int) -> str:
        written, at, self.places = "", 0, []
        for found in MARKER.finditer(text):
            if 0 < (number := int(found[1] or found[2] or 0)) <= citations:
                written += text[at : found.start()]
                mark = self.mark(number)
                if found[0].startswith(" ") and mark.startswith("["):
                    written += " "
                self.places.append((number, len(written)))
                written, at = written + mark, found.end()
        return written + text[at:]

    def _grown(self, whole: str) -> str:
        added, self.text = whole[len(self.text) :], whole
        return added
