The tarball in $TARBALL, and a clone of what is committed, each work from any prefix with the source gone.

  $ unset MAKEFLAGS MAKELEVEL PBS_DEFAULT PBS_HOME
  $ quietly() { "$@" > "$CRAMTMP/log" 2>&1 || { tail -n 30 "$CRAMTMP/log"; false; }; }
  $ build() { quietly "$@" && quietly make -j "$(nproc)" && quietly make install; }

`try PREFIX` runs a job on two nodes, and a program that is linked with the library.

  $ echo '#include <pbs_ifl.h>
  > int main(void) { return pbs_connect(pbs_default()) < 0; }' > connect.c
  $ try() {
  >   cc -o connect connect.c $("$1/bin/pbs-config" --cflags --libs) &&
  >   PATH=/usr/bin:/bin timeout 300 "$1/bin/pbs_local" run --nodes 2 --ppn 1 -- sh -c '
  >     qwait $(echo "command -v qstat; pbsdsh -u echo task" | qsub -l nodes=2 -j oe -o output) &&
  >     cat output && ./connect && pbs_detect name' | sed "s#$(pwd -P)/##"
  > }

The tarball is built in its own tree.

  $ tar -xf "$TARBALL"; echo capstan-*
  capstan-\d+\.\d+\.\d+ (re)
  $ (cd capstan-* && build ./configure --prefix="$OLDPWD/opt/batch-1.0+site"); rm -rf capstan-*
  $ try "$PWD/opt/batch-1.0+site"
  opt/batch-1.0+site/bin/qstat
  task
  task
  Capstan

The clone is built beside it, and its parts are installed in unusual places.

  $ git clone -q "file://$(git -C "$TESTDIR" rev-parse --show-toplevel)" clone 2> /dev/null
  $ quietly autoreconf -i clone; mkdir objects; other=$PWD/other
  $ (cd objects && build ../clone/configure --prefix="$other" --sbindir="$other/daemons" \
  >   --libexecdir="$other/lib64/helpers" --libdir="$other/lib64" --datadir="$other/data"); rm -rf clone objects
  $ try "$other"
  other/bin/qstat
  task
  task
  Capstan
