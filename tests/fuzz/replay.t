Each fuzz target takes its seeds, and the inputs that once made it fail. A failure shows the last
lines, which name the input.

  $ for seeds in "$TESTDIR"/seeds/*; do
  >   target=${seeds##*/}
  >   find "$seeds" "$TESTDIR/finds/$target" ! -type d -print0 2> /dev/null |
  >     xargs -0 "fuzz-$target" > /dev/null 2> log && echo "$target" || tail -n 8 log
  > done
  config
  directives
  frames
  profiles
  qmgr
  requests
  resources
  traces
