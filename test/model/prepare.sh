#!/bin/sh
# Fetches what the real-model tests need into a folder outside the checkout. What is there already is left alone.
set -eu

cache=${CHAINYARD_TEST_CACHE:-$HOME/.cache/chainyard-test}
chat=${CHAINYARD_TEST_MODEL:-SmolLM2-360M-Instruct}
mkdir -p "$cache"

need() {
  command -v "$1" >/dev/null || { echo "The real-model tests need $1, $2." >&2; exit 1; }
}

# The converter in llama.cpp needs torch, and conda-forge's package does not ship it.
convert() {
  target="$cache/${1#*/}.gguf"
  [ -f "$target" ] && return
  if ! "$cache/venv/bin/python" -c 'import gguf, huggingface_hub, safetensors' 2>/dev/null; then
    need python3 "to convert the models"
    python3 -m venv "$cache/venv"
    "$cache/venv/bin/pip" install --quiet 'gguf==0.19.*' numpy safetensors huggingface_hub
  fi
  echo "Converting $1 to $target"
  "$cache/venv/bin/python" "$(dirname "$0")/convert.py" "$1" "$target"
}

convert "HuggingFaceTB/$chat"
convert sentence-transformers/all-MiniLM-L6-v2

if [ -z "${CHAINYARD_TEST_LLAMA_SERVER:-}" ] && [ ! -x "$cache/llama.cpp/bin/llama-server" ]; then
  need micromamba "to install llama-server (or set CHAINYARD_TEST_LLAMA_SERVER to your own)"
  case $(uname) in Linux) build='llama.cpp=*=cpu*' ;; *) build=llama.cpp ;; esac
  micromamba create --yes --quiet --prefix "$cache/llama.cpp" --channel conda-forge "$build"
fi
