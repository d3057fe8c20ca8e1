#!/usr/bin/env bash
# Installs the pinned client generators, and what their code needs, into a cache folder. Needs Python, Go, a JDK and Maven.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
cache=${CHAINYARD_CLIENT_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/chainyard/client-tools}
pins=$(cd "$here" && cat install.sh typescript/package.json python/requirements.txt go/go.mod java/pom.xml | cksum)
[[ -f $cache/pins && $(<"$cache/pins") == "$pins" ]] && exit

mkdir -p "$cache/bin"
cp "$here/typescript/package.json" "$cache"
npm install --prefix "$cache" --ignore-scripts --no-package-lock --no-audit --no-fund --silent

python3 -m venv "$cache/python"
"$cache/python/bin/pip" install --quiet --requirement "$here/python/requirements.txt"

GOBIN=$cache/bin go install github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0
go -C "$here/go" mod download

maven() { mvn --batch-mode --quiet --file "$here/java/pom.xml" "$@"; }
plugin=org.apache.maven.plugins:maven-dependency-plugin:3.8.1
rm -rf "$cache/java" "$cache/openapi-generator-cli.jar"
maven $plugin:copy-dependencies -DoutputDirectory="$cache/java"
maven $plugin:copy -Dartifact=org.openapitools:openapi-generator-cli:7.27.0 -Dmdep.stripVersion -DoutputDirectory="$cache"

echo "$pins" >"$cache/pins"
