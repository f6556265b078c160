"""The files that a config names. It may come from anyone, so the user says where they may lie."""

import glob
import os
from dataclasses import dataclass
from pathlib import Path

from tedder.core.errors import UsageError
from tedder.documents.user_files import read_text
from tedder.evals.formats.imported import UnsupportedError

PREFIX = "file://"
_CODE = (".js", ".cjs", ".mjs", ".ts", ".cts", ".mts", ".py", ".rb", ".sh", ".go")
_MEDIA = """.png .jpg .jpeg .gif .webp .bmp .svg .tif .tiff .heic .avif .mp3 .wav .ogg .m4a .flac .aac .mp4 .mov
.webm .avi .mkv""".split()


@dataclass(frozen=True)
class NamedFiles:
    config: Path
    allowed: Path | None

    def paths(self, name: str) -> list[Path]:
        """Those that a name or a pattern stands for, from the config's folder."""
        name = name.removeprefix(PREFIX)
        if "://" in name:
            raise UnsupportedError(f"data from {name.partition('://')[0][:20]}://, which is not fetched")
        if name.lower().endswith(_CODE) or name.rpartition(":")[0].lower().endswith(_CODE):
            raise UnsupportedError(f"the code in {name}, which is not run")
        if Path(name).suffix.lower() in _MEDIA:
            raise UnsupportedError("pictures, sound or video")
        folder = self.config.parent
        self._require_allowed(name, folder / name)
        found = sorted(glob.glob(name, root_dir=folder, recursive=True))  # noqa: PTH207
        paths = [folder / name] if (folder / name).exists() else [folder / each for each in found]
        for path in paths:
            self._require_allowed(name, path)
        if not (files := [path for path in paths if path.is_file()]):
            raise UsageError(f"{self.config} names {name}, and there is no such file. A path starts from its folder.")
        return files

    def _require_allowed(self, name: str, path: Path) -> None:
        if "\0" in name:
            raise UsageError(f"{self.config} names a file with a null character. Remove it.")
        if self.allowed is None:
            raise UsageError(
                f"{self.config} names the file {name}, whose text may go to the target. To let it read the files "
                f"in its folder, give `eval run` or `eval import` --allow-files {self.config.parent}"
            )
        real, root = Path(os.path.realpath(path)), Path(os.path.realpath(self.allowed))
        if not real.is_relative_to(root):
            raise UsageError(
                f"{self.config} names {name}, which is outside {root}. Widen --allow-files if you trust it."
            )
        if any(part.startswith(".") for part in real.relative_to(root).parts):
            raise UsageError(f"{self.config} names {name}, which is hidden. Such files are not read, so rename it.")


def text_in(path: Path) -> str:
    from tedder.evals.targets.documents import Document

    return Document(path).text if path.suffix.lower() == ".pdf" else read_text(path).replace("\r\n", "\n").strip()
