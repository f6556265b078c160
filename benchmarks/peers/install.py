"""Install each peer once, apart from Tedder and from the others. Only this file uses the network."""

import gzip
import os
import shutil
import subprocess
import sys
import venv
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

CACHE = user_cache_path("tedder-peers")
EMBEDDING = ("onnxruntime==1.32.0", "tokenizers==1.0.0", "pypdfium2==5.15.2")
PACKAGES = {
    "langchain": (
        "langchain==1.7.1",
        "langchain-chroma==1.1.0",
        "langchain-text-splitters==1.2.0",
        "chromadb==1.5.9",
        *EMBEDDING,
    ),
    "llamaindex": ("llama-index-core==0.14.26", *EMBEDDING),
    "lexical": ("tantivy==0.27.0", "bm25s==0.3.17", "numba==0.68.1", "pystemmer==3.1.0", "pypdfium2==5.15.2"),
    "inspect": ("inspect-ai==0.3.298", "openai==3.76.1"),
}
NODE, PROMPTFOO = "nodejs=26.10.0", "promptfoo@0.126.0"
EMBEDDER = "Xenova/all-MiniLM-L6-v2"


def python(peer: str) -> Path:
    def make(folder: Path) -> None:
        venv.create(folder, with_pip=True)  # pip copies, and LlamaIndex's nltk refuses data that is hard-linked.
        _call(folder / "bin/python", "-m", "pip", "install", "--disable-pip-version-check", *PACKAGES[peer])

    return _once(peer, " ".join(PACKAGES[peer]), make) / "bin/python"


def promptfoo() -> list[Path]:
    def make_node(folder: Path) -> None:
        _call("micromamba", "create", "-y", "-p", folder, "--override-channels", "-c", "conda-forge", NODE)

    def make(folder: Path) -> None:
        path = f"{programs}{os.pathsep}{os.environ['PATH']}"
        # The scripts would fetch browsers and runtimes that these cases never load.
        flags = ("--no-audit", "--no-fund", "--no-package-lock", "--ignore-scripts")
        _call(programs / "npm", "install", "--prefix", folder, *flags, PROMPTFOO, PATH=path)

    programs = _once("node", NODE, make_node) / "bin"
    return [programs / "node", _once("promptfoo", PROMPTFOO, make) / "node_modules/.bin/promptfoo"]


def embedder() -> Path:
    """all-MiniLM-L6-v2 as ONNX."""

    def make(folder: Path) -> None:
        from huggingface_hub import snapshot_download

        files = ["tokenizer.json", "onnx/model.onnx", "onnx/model_quantized.onnx"]
        snapshot_download(EMBEDDER, local_dir=folder, allow_patterns=files)

    return _once("embedder", EMBEDDER, make)


def tedder_models() -> None:
    from tedder.core.settings import Settings
    from tedder.models.local import LocalModels

    models = LocalModels(Settings.load())
    for role in ("embedder", "reranker", "reader"):
        models.load(role)
        models.require(role)


def policy_manual() -> Path:
    """The Debian Policy Manual, from the system's own package source. Nothing is installed."""

    def make(folder: Path) -> None:
        folder.mkdir()
        _call("apt-get", "download", "debian-policy", folder=folder)
        _call("dpkg-deb", "--extract", next(folder.glob("*.deb")), folder)
        packed = folder / "usr/share/doc/debian-policy/policy.pdf.gz"
        (folder / "policy.pdf").write_bytes(gzip.decompress(packed.read_bytes()))

    return _once("manual", "debian-policy", make) / "policy.pdf"


def _once(name: str, wanted: str, make: Callable[[Path], None]) -> Path:
    """The stamp is written last, so that an interrupted install is made again."""
    folder, stamp = CACHE / name, CACHE / f"{name}.installed"
    if not (folder.is_dir() and stamp.is_file() and stamp.read_text() == wanted):
        print(f"Installing {wanted} in {folder} (once)", file=sys.stderr, flush=True)
        stamp.unlink(missing_ok=True)
        shutil.rmtree(folder, ignore_errors=True)
        CACHE.mkdir(parents=True, exist_ok=True)
        make(folder)
        stamp.write_text(wanted)
    return folder


def _call(program: str | Path, *arguments: str | Path, folder: Path | None = None, **variables: str) -> None:
    if not shutil.which(program):
        sys.exit(f"This work needs {program}, which is not on the PATH. Install it, or name other work.")
    done = subprocess.run([program, *arguments], cwd=folder, env=os.environ | variables, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{done.stdout[-2000:]}{done.stderr[-2000:]}\n{program} failed.")
