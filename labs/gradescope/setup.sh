#!/bin/sh
# Gradescope runs this once, as root, to build the autograder's image.
# `make autograder` zips it with run_autograder and the source.
set -eu
cd "${AUTOGRADER:-/autograder}/source"
command -v make >/dev/null || { apt-get update -qq && apt-get install -y -qq make; }
chmod a+x . .. # run_autograder grades as nobody
mkdir strm
tar -xzf strm-*.tar.gz -C strm --strip-components=1
make -s -C strm -j"$(nproc)" setup install PREFIX="$PWD/installed"
