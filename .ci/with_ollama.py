"""Run a command beside a real Ollama that serves SmolLM2-135M: python .ci/with_ollama.py COMMAND...

Ollama is the one on the PATH, or is installed from conda-forge with micromamba, mamba or conda.
The command finds the server in OLLAMA_TEST_URL, and the model as `smol` and, with a small context, `smol-256`.
"""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

import conda_forge
import platformdirs
from huggingface_hub import snapshot_download

FOLDER = platformdirs.user_cache_path("tedder-tests", appauthor=False)
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
FILES = ["config.json", "generation_config.json", "model.safetensors", "tokenizer*.json", "special_tokens_map.json"]
# With more threads than free cores, it slows to a crawl.
MODELFILES = {"smol": "FROM ./weights\nPARAMETER num_thread 1\n", "smol-256": "FROM smol\nPARAMETER num_ctx 256\n"}


def install() -> str:
    if found := shutil.which("ollama") or shutil.which("ollama", path=FOLDER / "ollama/bin"):
        return found
    conda_forge.create(FOLDER / "ollama", ["ollama=*=cpu*"], "These tests need Ollama. Install it")
    return str(FOLDER / "ollama/bin/ollama")


def wait_for(url: str, server: subprocess.Popen[bytes]) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(300):
        try:
            direct.open(f"{url}/api/version", timeout=5).close()
            return
        except OSError:
            if server.poll() is not None:
                break
            time.sleep(0.2)
    sys.exit(f"Ollama did not start. See {FOLDER / 'ollama.log'}.")


def create_model(ollama: str, name: str, environment: dict[str, str]) -> None:
    if subprocess.run([ollama, "show", name], env=environment, capture_output=True).returncode == 0:
        return
    snapshot_download(MODEL, local_dir=FOLDER / "weights", allow_patterns=FILES)
    (FOLDER / "Modelfile").write_text(MODELFILES[name])
    made = subprocess.run([ollama, "create", name], cwd=FOLDER, env=environment, capture_output=True, text=True)
    if made.returncode:
        sys.exit(f"Ollama could not import {MODEL}:\n{made.stderr[-2000:]}")


def main(command: list[str]) -> int:
    FOLDER.mkdir(parents=True, exist_ok=True)
    ollama = install()
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{probe.getsockname()[1]}"
    environment = os.environ | {"OLLAMA_NO_CLOUD": "1", "OLLAMA_HOST": host, "OLLAMA_MODELS": str(FOLDER / "models")}
    with (FOLDER / "ollama.log").open("wb") as log:
        server = subprocess.Popen([ollama, "serve"], env=environment, stdout=log, stderr=log)
        try:
            wait_for(f"http://{host}", server)
            for name in MODELFILES:
                create_model(ollama, name, environment)
            return subprocess.call(command, env=os.environ | {"OLLAMA_TEST_URL": f"http://{host}"})
        finally:
            server.terminate()
            server.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
