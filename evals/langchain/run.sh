#!/usr/bin/env bash
# A duel between Tedder and the LangChain pipeline in rival.py. The arguments go to `tedder eval duel`:
#
#     evals/langchain/run.sh examples/lease.pdf examples/handbook.md
#
# The first run fetches about 3 GB of packages and models. On Linux, pip takes a CUDA build of PyTorch, which is
# several GB more, unless PIP_EXTRA_INDEX_URL names PyTorch's index of CPU builds. RIVAL_PORT can fix the port.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
venv=${XDG_CACHE_HOME:-$HOME/.cache}/tedder-rival/venv
# Pinned, so that duels on different days meet the same rival.
packages=(
    torch==2.13.0 transformers==5.27.1 sentence-transformers==6.3.0 pypdf==7.4.2 chromadb==1.5.9
    langchain-chroma==1.1.0 langchain-huggingface==1.3.0 langchain-text-splitters==1.2.0
)

fail() {
    echo "$1" >&2
    exit 2
}

[[ $# -gt 0 ]] || fail "Usage: $0 FILE... [flags of tedder eval duel]"
command -v tedder >/dev/null || fail "There is no tedder on the PATH. Install it, or activate its environment."

# The list is written last, so that an interrupted install is taken up again.
if [[ $(cat "$venv/installed" 2>/dev/null) != "${packages[*]}" ]]; then
    echo "Installing the rival in $venv. This takes a few minutes, once." >&2
    python3 -m venv "$venv"
    "$venv/bin/python" -m pip install --quiet "${packages[@]}" >&2
    echo "${packages[*]}" >"$venv/installed"
fi

echo "Starting the rival." >&2
exec 3< <(exec "$venv/bin/python" -I "$here/rival.py")
server=$!
trap 'kill "$server" 2>/dev/null && wait "$server" 2>/dev/null || true' EXIT
# It prints its port when it is ready. If it dies first, the pipe closes, so this cannot wait in vain.
read -r RIVAL_PORT <&3 || fail "The rival did not start. Its error is above."
export RIVAL_PORT

tedder eval duel "$@" --a tedder --b "$here/rival.yaml"
