Staging loses nothing, whatever goes wrong. conformance/staging.t has the ordinary cases.

  $ . "$TESTDIR/../helpers.sh"
  $ mkdir store scratch; echo alpha > store/a; H=$(hostname)
  $ try() { printf '#!/bin/sh\ncd %s/scratch\n%s\n' "$WORK" "$1" > t.sh; shift; job J -l nodes=n1 -o out -e err "$@" t.sh; cat out err | norm; }

A list that is malformed is refused.

  $ run qsub -W stagein=a@$H:b,c ok.sh
  2> qsub: * (glob)
  2> hint: *'c' is not of the form PATH@HOST:PATH* (glob)
  [*] (glob)

Variables are replaced, a path starts from the home directory, and no name is an option.

  $ echo beta > "$HOME/-rf $$"
  $ try 'cat $TMPDIR/a "$TMPDIR/-rf "* | tee $TMPDIR/r' -N name -v "TO=$WORK/store" \
  >   -W "stagein=\$TMPDIR@$H:\$PBS_O_WORKDIR/store/a,\$TMPDIR@$H:-rf $$" -W "stageout=\$TMPDIR/r@$H:\${TO}/\$PBS_JOBNAME_r"
  alpha
  beta
  $ ls store; rm store/name_r "$HOME/-rf $$"
  a
  name_r

Each task of an array has names of its own, for staged files and for output.

  $ echo "echo \$PBS_ARRAYID | tee '$WORK/scratch/'\$PBS_JOBID" > task.sh; mkdir logs; name=kept$$
  $ job T -t 1-2 -o 'logs/$PBS_ARRAYID.$PBS_ARRAY_INDEX.^array_index^' -e 'logs/$PBS_JOBID' \
  >   -W "stageout=$WORK/scratch/\$PBS_JOBID@$H:$WORK/logs/staged.\$PBS_ARRAYID" task.sh
  $ ls scratch; grep -c . logs/* | norm | LC_ALL=C sort; rm -r logs
  logs/1.1.1:1
  logs/2.2.2:1
  logs/T[1].HOST:0
  logs/T[2].HOST:0
  logs/staged.1:1
  logs/staged.2:1
  $ echo 'echo $PBS_ARRAYID' > task.sh; job U -t 1-2 -k o -N $name -e "~/$name.\$PBS_ARRAYID" task.sh
  $ (cd; grep -c . $name* | norm | sed "s/$name/NAME/"; rm $name*)
  NAME.1:0
  NAME.2:0
  NAME.oU-1:1
  NAME.oU-2:1

A file that is its own source stays, also behind a link. One may go to two places.

  $ ln -s store link
  $ try 'echo r > r' -W stagein=$WORK/link/a@$H:$WORK/store/a \
  >   -W stageout=$WORK/store@$H:$WORK/link,$WORK/scratch/r@$H:$WORK/store/r1,$WORK/scratch/r@$H:$WORK/store/r2
  $ cat store/*; ls -A scratch; rm store/r?
  alpha
  r
  r

What cannot be staged out stays where it is, even in a staged-in folder or in $TMPDIR.

  $ try 'echo 1 > in/r; echo 2 > $TMPDIR/r; echo $TMPDIR > ../tmpdir' -W stagein=$WORK/scratch/in@$H:$WORK/store,$WORK/scratch/a@$H:$WORK/store/a \
  >   -W "stageout=$WORK/scratch/in/r@$H:$WORK/none/r,\$TMPDIR/r@$H:$WORK/store/a/,$WORK/scratch/no@$H:$WORK/store" | grep .
  =>> PBS: cannot stage out WORK/scratch/in/r: cannot write in WORK/none: No such file or directory, so it is kept there on n1
  =>> PBS: cannot stage out */r: WORK/store/a/ is not a folder, so it is kept there on n1 (glob)
  =>> PBS: cannot stage out WORK/scratch/no: No such file or directory
  $ ls -A scratch; cat scratch/in/r $(cat tmpdir)/r; rm -r scratch/in $(cat tmpdir)
  in
  1
  2

A failed stage-in names the file, leaves nothing behind, and is not held against the node.

  $ sub A -l nodes=n1+n2 -W stagein=$WORK/scratch/a@$H:$WORK/store/a,$WORK/scratch/b@$H:$WORK/store/b ok.sh; wait_state $A W
  $ why $A; ls -A scratch; nattr n1 state; qdel $A
  *cannot stage in HOST:WORK/store/b: No such file or directory* (glob)
  state = free

On n3, a copy to or from another host lasts for as long as the file "stall" is there.

  $ cat > copy <<END
  > #!/bin/sh
  > echo \$\$ > $WORK/copier; echo "\${2##*/}" >> $WORK/copies
  > while [ -e $WORK/stall ]; do sleep 0.1; done
  > cp "\${1#far:}" "\${2#far:}"
  > END
  $ chmod +x copy; configure_node n3 "\$rcpcmd $WORK/copy" "\$usecp far:/data $WORK/store"
  $ stalled() { rm -f copier copies; touch stall; sub "$@"; wait_for test -s copies; }

qdel ends a long stage-in.

  $ echo "touch $WORK/ran" > touch.sh; stalled B -l nodes=n3 -W stagein=$WORK/scratch/a@far:$WORK/store/a touch.sh
  $ qdel $B; wait_done $B; attr $B exit_status; is_dead $(cat copier) && ls -A scratch; test -e ran
  exit_status = 271
  [1]

One qdel ends a stage-out that hangs. The files stay, and the job says so.

  $ echo "cd $WORK/scratch; echo 1 > 1; echo 2 > 2; exit 3" > two.sh
  $ stalled F -l nodes=n3 -W stageout=$WORK/scratch/1@far:/1,$WORK/scratch/2@far:/2 two.sh
  $ qdel $F; wait_done $F; why $F | grep -o 'kept there on n3'; cat scratch/*; rm scratch/*
  kept there on n3
  kept there on n3
  1
  2

$usecp needs no such copy. A run that is to be repeated stages nothing out.

  $ { echo "cat $WORK/scratch/a >> $WORK/scratch/r"; cat block.sh; } > again.sh
  $ sub G -l nodes=n3+n4 -W stagein=$WORK/scratch/a@far:/data/a -W stageout=$WORK/scratch/r@far:/data again.sh
  $ wait_started $G; qrerun $G; wait_for is $G start_count 2; ls store; finish $G; cat store/r; ls -A scratch
  a
  alpha
  alpha

When a keeper dies, the next one finishes the stage-out, and repeats nothing that was done.

  $ stalled C -l nodes=n3 -W stageout=$WORK/scratch/1@$H:$WORK/store/1,$WORK/scratch/2@far:$WORK/store/2 two.sh
  $ parent() { cut -d ' ' -f 4 /proc/$1/stat; }; first=$(cat copier); echo changed > store/1
  $ kill -KILL $(parent $(parent $first)); wait_for is_dead $first; rm stall; wait_done $C
  $ attr $C exit_status; cat store/1 store/2; ls -A scratch
  exit_status = 3
  changed
  2

Output is there, complete and delivered once, when the job completes, though the server was restarted.

  $ echo 'echo whole' > say.sh; stalled D -l nodes=n3 -j oe -o far:$WORK/whole say.sh
  $ wait_state $D E; crash server; revive; state $D; rm stall; wait_done $D; cat whole copies
  E
  whole
  whole

Output whose folder is removed during the run is kept, and the job says where.

  $ mkdir logs; echo "rmdir $WORK/logs; echo precious" > rm.sh; job E -l nodes=n1 -j oe -o logs/out rm.sh
  $ shown why $E; cat $PBS_HOME/nodes/n1/undelivered/$E.OU
  Cannot write WORK/logs/out: No such file or directory, so stdout is kept on n1 as PBS_HOME/nodes/n1/undelivered/E.HOST.OU
  precious
