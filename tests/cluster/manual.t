Each command and daemon has --help, --version and a man page that names all its options.

  $ prefix=$(dirname "$(command -v qsub)")/..; source=$TESTDIR/../../source; cd "$prefix"
  $ for path in $(grep -E '^s?bin/' "$source/programs" | grep -v pbs-config); do
  >   name=$(basename $path); page=$(ls share/man/man[18]/$name.[18])
  >   $name --version | grep -q '^Version: 6\.1\.3-capstan-' || echo "$name: no version"
  >   $name --help | grep -q "^usage: $name " || echo "$name: no help"
  >   for flag in $($name --help | sed -n 's/^  -\([^ ]*\) .*/\1/p' | grep -vxe -help -e -version); do
  >     grep -qE "^\.It Fl $flag( |\$)" $page || echo "$name: -$flag is not in its man page"
  >   done
  >   echo $name
  > done | grep -E ':|^(qsub|pbs_server)$'
  qsub
  pbs_server

Every installed program has a man page, and a line in the list of commands.

  $ for name in $(xargs -n 1 basename < "$source/programs"); do
  >   grep -qsx "\.Nm $name\( ,\)\?" share/man/man[18]/$name.[18] || echo "$name: no man page"
  >   grep -q "^|[^|]*\`$name\`" "$source/doc/commands.md" || echo "$name: not in commands.md"
  >   echo $name
  > done | grep -E ':|^(pbs-config|pbs_keeper)$'
  pbs-config
  pbs_keeper

The pages pass mandoc, down to its rules of style. It looks for the pages that they refer to only among this
machine's own, so those are checked apart.

  $ cd share/man; mandoc -T lint man*/* 2> "$CRAMTMP/errors" | sed '/referenced manual not found/d'
  $ sed '/outdated mandoc.db/d' "$CRAMTMP/errors"
  $ grep -ohE '\bXr [^ ]+ [0-9]' man*/* | sort -u | while read -r _ name section; do
  >   [ -e man$section/$name.$section ] || echo $name.$section
  > done | grep -E '^(pbs|q|show|check|tm\.|rm\.|munged)'
  munged.8

The pages of attributes are made from the tables.

  $ grep -A 2 '^\.It Cm node_match_policy' man7/pbs_server_attributes.7
  .It Cm node_match_policy
  \&How a job's chunks share nodes: * (glob)
  \&Takes one of flexible,pack,exactnode.
  $ mandoc -T ascii man7/pbs_server_attributes.7 | grep -c 'Its body, likewise; \\n starts a line'
  1

Each page of doc/ is installed and in the README. Every link, anchor, test and man page that they name exists.

  $ for page in "$source"/doc/*.md; do cmp "$page" "../doc/capstan/${page##*/}"; done
  $ "$TESTDIR/../manual/check-links" "$source" "$source/files" .
