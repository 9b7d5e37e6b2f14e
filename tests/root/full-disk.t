A full disk stops admission, and nothing else.

  $ . "$TESTDIR/../helpers.sh"
  $ shared_folder; mkdir disk; mount -t tmpfs -o size=32m,mode=755 none disk || exit 80
  $ eval "$(pbs_local start "$PWD/home" --nodes 1 --ppn 2)"; pbs_local stop
  $ mv home/server_priv disk/; ln -s ../disk/server_priv home/; revive
  $ echo 'until [ -e "$PBS_O_WORKDIR/go" ]; do sleep 0.1; done; exit 4' > wait.sh
  $ sub() { name=$1; shift; label $name "$(as alice qsub "$@")"; }
  $ sub A wait.sh; sub B -h ok.sh; sub C -h ok.sh; wait_state $A R

  $ cat /dev/zero > disk/filler 2> /dev/null
  [1]
  $ run as alice qsub ok.sh
  2> qsub: submit error (System error: the server's disk is full)
  2> hint: Running jobs go on, and new ones are taken again as soon as an administrator frees space in server_priv
  [164]
  $ as alice qalter -A more $B 2> /dev/null
  [164]

Jobs can still end, be deleted and be purged.

  $ touch go; qwait $A
  [4]
  $ qdel $B; qdel -p $C; state $A $B $C
  C C gone
  $ grep -c restarting home/server_logs/pbs_server.log
  0
  [1]

It can be backed up to another disk. A copy to this one fails, and leaves nothing.

  $ pbs_backup copy copy | cut -d : -f 1
  copy is sound
  $ cat /dev/zero >> disk/filler 2> /dev/null; run pbs_backup copy disk/copy; ls disk
  2> pbs_backup: cannot write the store in disk/copy: No space left on device
  filler
  server_priv

A server that is killed meanwhile starts again. A restore has no room, and changes nothing.

  $ crash server; run pbs_backup restore -f copy | sed 's/in .*server_priv/in server_priv/'
  2> pbs_backup: cannot write the store in server_priv/store.new: No space left on device
  $ revive; state $A $B $C
  C C gone

Work resumes unaided, and the accounting log has each end once.

  $ rm disk/filler; sub D ok.sh; qwait $D
  $ ends() { cat disk/server_priv/accounting/* | grep ';E;' | cut -d ';' -f 3; }
  $ wait_for eval 'ends | grep -q "^$D"'; ends | norm
  A.HOST
  D.HOST
  $ pbs_local stop; umount disk
