"""The files of a language model: downloaded and compiled once."""

import json
from importlib.util import find_spec
from pathlib import Path

from tedder.core import advice
from tedder.core.errors import ModelUnavailableError, UsageError
from tedder.core.progress import Progress, silent
from tedder.core.settings import Settings, split_model
from tedder.models.builtin.checkpoint import check_architecture, from_folder
from tedder.models.cache import ModelCache


def name_of(settings: Settings) -> str:
    """On the hub, a folder or a GGUF file. A safetensors file stands for its folder."""
    name = split_model(settings.model)[1]
    path = Path(name).expanduser()
    if (name.startswith((".", "/", "~")) or path.suffix.lower() == ".gguf") and not path.exists():
        raise UsageError(f"There is no model at {name}. Give a GGUF file, or a folder of safetensors.")
    return str(path.parent) if path.is_file() and path.suffix == ".safetensors" else name


def is_prepared(settings: Settings) -> bool:
    return LanguageModelCache(settings.cache, settings.offline, silent).place(name_of(settings)).is_dir()


def prepared(settings: Settings, progress: Progress) -> Path:
    if not find_spec("llguidance"):
        raise UsageError(f"The built-in language model needs Tedder's {advice.INSTALL_LOCAL}")
    return LanguageModelCache(settings.cache, settings.offline, progress).prepare(name_of(settings))


class LanguageModelCache(ModelCache):
    needed = ("config.json", "tokenizer.json", "tokenizer_config.json")
    wanted = ("model*.safetensors", "chat_template.jinja", "generation_config.json")

    def _compile(self, origin: Path, folder: Path) -> None:
        from tedder.models.builtin.decoder_graph import compile_decoder

        if origin.is_dir():
            return compile_decoder(from_folder(origin), folder)
        from tedder.models.builtin.gguf_file import from_gguf

        return compile_decoder(from_gguf(origin), folder)

    def _download(self, name: str, folder: Path) -> Path:
        """A model that cannot be run is refused before its gigabytes are fetched."""
        self._fetch(name, folder, ["config.json"])
        try:
            check_architecture(json.loads((folder / "config.json").read_bytes()))
        except (OSError, ValueError) as error:
            raise ModelUnavailableError(f"{name} cannot be used ({error}). Choose another model.") from error
        return super()._download(name, folder)
