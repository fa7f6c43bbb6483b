#!/bin/sh
# Runs the installed `shortfall` with these arguments. It always exits 0, so it never blocks a prompt.
# It runs after every batch of tool calls, so it starts no other program on the way.

if ! program=$(command -v shortfall); then
  # Entries run side by side, and only one of them can make the folder.
  told=$CLAUDE_PLUGIN_DATA/told-of-missing-program
  if [ -n "$CLAUDE_PLUGIN_DATA" ] && [ ! -d "$told" ] && mkdir "$told" 2>/dev/null; then
    printf '{"systemMessage": "%s %s %s"}\n' \
      "shortfall rescue: The plugin does nothing until the program shortfall is on your PATH." \
      "To get it, run 'cargo install --locked --path .' in a clone of the plugin's repository." \
      "Its docs/install.md has the other ways."
  fi
  exit 0
fi

# npm's command starts Node.js first, which takes far longer than the hook. The program lies in a package near it.
# The first folder is npm's on Linux and macOS, and the second on Windows.
for modules in "${program%/*}/../lib/node_modules" "${program%/*}/node_modules"; do
  [ -f "$modules/shortfall/shortfall.js" ] || continue
  for native in "$modules"/shortfall/node_modules/shortfall-*/bin/shortfall* "$modules"/shortfall-*/bin/shortfall*; do
    if [ -x "$native" ]; then
      program=$native
      break 2
    fi
  done
done

"$program" "$@" 2>/dev/null
exit 0
