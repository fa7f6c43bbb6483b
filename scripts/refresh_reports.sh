#!/bin/sh
# Writes reports/ again from the samples, docs/limits.html and, where Chromium is installed, the README's picture.
set -eu
cd "$(dirname "$0")/.."

cargo run --quiet --no-default-features -- report --out reports --root sample-transcripts --timezone UTC \
  --ledger sample-transcripts/ledger.jsonl --ledger sample-transcripts/ccusage.json

# With an empty folder as the project and the root, the page has the built-in limits.
empty=$(mktemp -d)
cargo run --quiet --no-default-features -- check "$empty" --root "$empty" --page docs/limits.html
rmdir "$empty"

if command -v chromium >/dev/null; then
  profile=$(mktemp -d)
  trap 'rm -rf "$profile"' EXIT
  set -- --headless --disable-gpu --disable-background-networking --hide-scrollbars --user-data-dir="$profile"
  # Chromium does not start its sandbox as root.
  [ "$(id -u)" != 0 ] || set -- "$@" --no-sandbox
  chromium "$@" --window-size=1200,1300 --screenshot=docs/report.png "file://$PWD/reports/index.html" 2>/dev/null
fi
