"""Load tokenizers. That takes longer than loading their models, and leaves Python free for other work."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

_ready: dict[Path, Any] = {}


def tokenizer_in(folder: Path) -> Any:
    return _ready.pop(folder, None) or _loaded(folder)


@contextmanager
def loading_tokenizers(folders: Iterable[Path]) -> Iterator[None]:
    """Meanwhile, make these models' tokenizers ready on another core. A failure shows when the model is loaded."""

    def load() -> None:
        for folder in takewhile(lambda _: not is_over.is_set(), folders):
            with suppress(Exception):
                _ready[folder] = _loaded(folder)

    thread, is_over = threading.Thread(target=load), threading.Event()
    thread.start()
    try:
        yield
    finally:
        is_over.set()
        thread.join()


def _loaded(folder: Path) -> Any:
    return Tokenizer.from_file(folder / "tokenizer.json").compile()
