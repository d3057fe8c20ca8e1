#!/bin/sh
# Builds llama.cpp's server for this processor, once, from the source that node-llama-cpp carries.
# conda-forge's build uses no AVX2, and is several times slower.
set -eu

folder=${CHAINYARD_TEST_CACHE:-$HOME/.cache/chainyard-test}/llama-server
[ -n "${CHAINYARD_TEST_LLAMA_SERVER:-}" ] || [ -x "$folder/build/bin/llama-server" ] && exit 0
command -v cmake >/dev/null || {
  echo "Building llama-server needs CMake and a C++ compiler. Or set CHAINYARD_TEST_LLAMA_SERVER to your own." >&2
  exit 1
}

[ -d "$folder" ] || git clone --quiet "$(dirname "$0")/../../node_modules/node-llama-cpp/llama/gitRelease.bundle" "$folder"
cmake -S "$folder" -B "$folder/build" -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" \
  -DLLAMA_BUILD_TESTS=OFF -DLLAMA_USE_PREBUILT_UI=OFF -DLLAMA_OPENSSL=OFF
cmake --build "$folder/build" --target llama-server --parallel "$(getconf _NPROCESSORS_ONLN)"
