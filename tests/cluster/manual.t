Each program has --help, --version and a man page that names all its options.

  $ prefix=$(dirname "$(command -v qsub)")/..
  $ for path in "$prefix"/bin/pbs[!-]* "$prefix"/bin/momctl "$prefix"/bin/q* "$prefix"/bin/tracejob \
  >   "$prefix"/bin/check* "$prefix"/bin/diagnose "$prefix"/bin/release* "$prefix"/bin/s[eh]* "$prefix"/sbin/*; do
  >   name=$(basename $path); page=$(ls "$prefix"/share/man/man[18]/$name.[18])
  >   $name --version | grep -q '^Version: 6\.1\.3-capstan-' || echo "$name: no version"
  >   $name --help | grep -q "^usage: $name " || echo "$name: no help"
  >   for flag in $($name --help | sed -n 's/^  -\([^ ]*\) .*/\1/p' | grep -vxe -help -e -version); do
  >     grep -qE "^\.It Fl $flag( |\$)" $page || echo "$name: -$flag is not in its man page"
  >   done
  >   echo $name
  > done | paste -s -d ' '
  pbs_appreg pbs_detect pbs_from_maui pbs_gang pbs_local pbs_selftest pbs_sim pbs_stats pbs_tmrsh pbsdsh pbsnodes momctl qalter qconf qdel qdisable qenable qhist qhold qmgr qmove qmsg qorder qpeek qrerun qrls qrun qselect qsig qstart qstat qstop qsub qterm qwait tracejob checkjob checknode diagnose releasehold releaseres setres setspri showbf showq showres showstart pbs_backup pbs_mom pbs_server
  $ mandoc -T lint -W warning $(grep -L "^\.so " "$prefix"/share/man/man*/*)

The pages of attributes are made from the tables.

  $ grep -A 2 '^\.It Cm node_match_policy' "$prefix"/share/man/man7/pbs_server_attributes.7
  .It Cm node_match_policy
  \&How a job's chunks share nodes: * (glob)
  \&Takes one of flexible,pack,exactnode.
