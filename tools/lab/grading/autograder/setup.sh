#!/bin/bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail
source=$(dirname "$(readlink -f "$0")")

if ! command -v g++-12 >/dev/null; then
    apt-get update
    apt-get install --yes --no-install-recommends g++-12
fi
chmod -R a+rX "$source/files"
cp -R "$source/files/." /
chmod a+x /usr/local/bin/stagesim
ln -sf "$(command -v g++-12)" /usr/local/bin/c++
stagesim --version
