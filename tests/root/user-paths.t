A user plants links to root's files at each path that a keeper touches for them. Root's files are not
read, changed, removed or given away, and none is made beside them.

  $ . "$TESTDIR/../helpers.sh"
  $ shared_folder; export PBS_HINTS=off; S=$PWD
  $ mkdir -m 770 roots roots/empty; echo secret > roots/file; printf '#!/bin/sh\necho secret\n' > roots/program; chmod 770 roots/[fp]*
  $ look() { find $S/roots -printf '%p %U %G %m %s %C@\n' | sort; }; look > before
  $ install -d -o alice own; install -d -m 777 scratch; cd own
  $ configure_node n1 "\$tmpdir $S/scratch" '$source_login_batch false'
  $ qsub() { as alice qsub -l nodes=n1 -d $S/own "$@"; }
  $ plant() { as alice ln -sfn $S/roots/$1 "$2"; }
  $ untouched() { look | diff $S/before -; ! grep -rs secret $S/own $S/scratch $PBS_HOME/nodes/n1/undelivered; }
  $ cause() { wait_done $1; why $1 | grep -o 'Permission denied' | sort -u; }
  $ echo 'echo written; echo written >&2' > say.sh; cp ../block.sh .
  $ plant file to-file; plant new to-nothing; plant . to-folder; plant program to-program

Output, delivered or written in place: the file, a folder on the way, and the usual name in a folder or at home.

  $ for way in n d; do for path in to-file to-nothing to-folder/new; do
  >   sub A -k $way -o $path -e $path say.sh; cause $A
  > done; done | uniq -c | xargs; untouched
  6 Permission denied
  $ sub A -h -j oe -o ./ say.sh; plant file say.sh.o$(num $A); qrls $A; cause $A
  Permission denied
  $ home=$(getent passwd alice | cut -d : -f 6); name=planted$$
  $ sub A -h -j oe -k o -N $name say.sh; plant file $home/$name.o$(num $A); qrls $A; cause $A; rm $home/$name.*; untouched
  Permission denied

The file is swapped for a link during the run, before qpeek, qmsg and the keeper's own last line.

  $ sub B -k d -j oe -o live block.sh; wait_started $B; plant file live; as alice qpeek $B 2>&1 | grep -o 'Permission denied'
  Permission denied
  $ qmsg hello $B; qdel $B; wait_done $B; untouched

The working folder, and the job's own hooks.

  $ mkdir later; sub C -h -d $S/own/later -j oe -o $S/own/c say.sh; rmdir later
  $ plant . later; qrls $C; cause $C
  Permission denied
  $ sub C -l prologue=$PWD/to-program say.sh; cause $C; job C -l epilogue=$PWD/to-program -e err say.sh; grep -o 'Permission denied' err; untouched
  Permission denied
  Permission denied

Staging, from and to a link. What was staged in is swapped for one before it is removed.

  $ for files in copy@localhost:$PWD/to-file to-file@localhost:$PWD/say.sh to-folder/new@localhost:$PWD/say.sh; do
  >   sub E -W stagein=$PWD/$files say.sh; wait_state $E W; why $E | grep -o 'Permission denied' | sort -u; qdel $E
  > done | uniq -c | xargs
  3 Permission denied
  $ for files in to-file@localhost:$PWD/copy say.sh@localhost:$PWD/to-file say.sh@localhost:$PWD/to-folder/new; do
  >   sub E -W stageout=$PWD/$files say.sh; cause $E
  > done | uniq -c | xargs
  3 Permission denied
  $ as alice mkdir in; sub E -W stagein=$PWD/in/file@localhost:$PWD/say.sh block.sh; wait_started $E
  $ mv in was-in; plant . in; finish $E; untouched

$TMPDIR is a link before the job, is filled with links, and is swapped for one. So it is when the job
is deleted, and when its keeper is killed and another cleans up.

  $ echo 'test -d $TMPDIR -a ! -h $TMPDIR -a -O $TMPDIR' > check.sh
  $ sub F -h check.sh; plant empty ../scratch/$F; qrls $F; qwait $F; rm ../scratch/$F
  $ end() { case $1 in finish) release $2 ;; qdel) qdel $2 ;; kill) kill -KILL $(cat keeper) ;; esac; wait_done $2; }
  $ { echo 'echo $PPID > keeper; echo written'; cat block.sh; } > tell.sh
  $ for way in finish qdel kill; do
  >   sub G -j oe -o to-file tell.sh; wait_started $G; plant . ../scratch/$G/folder; plant file ../scratch/$G/file; end $way $G
  >   sub G -j oe -o to-nothing tell.sh; wait_started $G; rmdir ../scratch/$G; plant empty ../scratch/$G; end $way $G
  > done; ls ../scratch; untouched

Root's hooks write to the job's output only through the keeper, also when they fail.

  $ printf '#!/bin/sh\necho refused; exit 1\n' > $PBS_HOME/nodes/n1/mom_priv/prologue; chmod 755 $PBS_HOME/nodes/n1/mom_priv/prologue
  $ sub H -j oe -o to-file say.sh; cause $H; rm $PBS_HOME/nodes/n1/mom_priv/prologue; untouched
  Permission denied

Where only root may make $TMPDIR, it is the user's all the same, and is removed. The user can plant
nothing in the spool.

  $ chmod 755 ../scratch; job I check.sh; attr $I exit_status; ls ../scratch
  exit_status = 0
  $ echo 'run=${PBS_NODEFILE%/*}; for path in $run/end $run/../new $run/../../../undelivered/new; do ln -s / $path; done' > spool.sh
  $ job J -e err spool.sh; grep -c 'Permission denied' err
  3
