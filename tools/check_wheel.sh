#!/usr/bin/env bash
# Install the wheel into a clean environment in the given folder, and use it with no data sets.
set -euo pipefail
uv=$PWD/.tools/bin/uv
"$uv" build --quiet --out-dir "$1/dist"
"$uv" export --quiet --locked --no-dev --no-emit-project --no-hashes --output-file "$1/locked.txt"
"$uv" venv --quiet --python .venv/bin/python "$1/venv"
cd "$1"
"$uv" pip install --quiet --compile-bytecode --python venv --constraint locked.txt dist/*.whl

unset CRAWLBOOK_DATA
export PATH=$PWD/venv/bin:$PATH
crawlbook compare polblogs --out report
crawlbook run your-graph -p graphs power -p starts 3 --out page.html
crawlbook init copy
cd copy
crawlbook build --bundled | tee summary
! grep "kept its published outputs" summary
