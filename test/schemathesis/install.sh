#!/usr/bin/env bash
# Installs the pinned Schemathesis into a cache folder, and prints the path of its program. Needs Python.
set -euo pipefail
version=4.32.5
folder=${XDG_CACHE_HOME:-$HOME/.cache}/chainyard/schemathesis-$version
if [[ ! -x $folder/bin/schemathesis ]]; then
  python3 -m venv "$folder"
  "$folder/bin/pip" install --quiet "schemathesis==$version" >&2
fi
echo "$folder/bin/schemathesis"
