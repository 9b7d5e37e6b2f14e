Completion in bash, from the file that make install puts in place.

  $ . "$TESTDIR/../helpers.sh"
  $ completions=$(dirname "$(command -v qsub)")/../share/bash-completion/completions

`offers LINE` lists what would be offered for the line's last word. `typed KEYS` gives the line that
a real bash makes of the keys, where \t is the tab.

  $ offers() {
  >   COMP_LINE=$1 COMP_POINT=${#1} bash -uc '. "$0"; _capstan "${COMP_LINE%% *}" "${COMP_LINE##*[ =:]}"
  >     printf "%s\n" "${COMPREPLY[@]}"' "$completions/${1%% *}" | sed 's/ *$//' | uniq | norm | paste -s -d ' '
  > }
  $ cat > bashrc <<END
  > . $completions/capstan; PS1='ready> '; unset HISTFILE
  > bind -x '"\C-t": echo "<\$READLINE_LINE>" > line; exit'
  > END
  $ typed() {
  >   rm -f line
  >   INPUTRC=no-bracketed-paste python3 "$TESTDIR/../tools/type_at_prompt.py" 'ready> ' "$1\\x14" -- bash --rcfile bashrc > /dev/null
  >   norm < line
  > }
  $ echo 'set enable-bracketed-paste off' > no-bracketed-paste

Each program has it, and offers the flags of its --help.

  $ for name in $(sed -En '/pbs-config/d; s#^s?bin/##p' "$TESTDIR/../../source/programs"); do
  >   [ "$(offers "$name --he")" = --help ] && echo $name || echo "$name: none"
  > done | grep -E ':|^(qsub|pbs_server)$'
  qsub
  pbs_server
  $ offers 'qdel -'
  -* -m -p * --help --version (glob)
  $ typed 'qsub --dry\t'; typed 'qsub -j o\t'; typed 'pbs_local sto\t'
  <qsub --dry-run >
  <qsub -j oe >
  <pbs_local stop >

Jobs. Those that have completed are offered only where they are of use.

  $ job A ok.sh; sub B -h ok.sh; sub C -h -t 1-2 ok.sh
  $ offers 'qdel '
  B.HOST C[].HOST
  $ offers "qdel $(num $C)["
  C[].HOST C[1].HOST C[2].HOST
  $ offers 'tracejob '
  A.HOST B.HOST C[].HOST
  $ typed "qrls -h u $(num $B)\t"; typed "qdel $(num $C)[2\t"
  <qrls -h u B.HOST >
  <qdel C[2].HOST >

Queues and nodes, as operands and as the values of flags.

  $ mkqueue bulk; mkqueue short
  $ offers 'qsub -q '; offers 'qstop b'; offers 'qstat -Q '; offers 'qmove '; offers "qmove short $(num $B)"
  batch bulk short
  batch bulk
  batch bulk short
  batch bulk short
  B.HOST
  $ offers 'pbsnodes -o '; offers 'checknode n3'
  n1 n2 n3 n4
  n3
  $ typed 'qhist -q batch,s\t'; typed 'qrun -H n1+n2\t'
  <qhist -q batch,short >
  <qrun -H n1+n2 >

Resources and a job's attributes, with their values where those are a choice.

  $ typed 'qsub -l nodes=2:ppn=2,wallt\t'; typed 'qalter -W stageo\t'; typed 'qsub -W Rerunable=f\t'
  <qsub -l nodes=2:ppn=2,walltime=>
  <qalter -W stageout=>
  <qsub -W Rerunable=false >

The statements of qmgr, word by word, in either kind of quotes or in none.

  $ typed "qmgr -c 'se\tse\tnode_mat\tp\t"
  <qmgr -c 'set server node_match_policy = pack >
  $ typed 'qmgr -c "s q sh\tresources_ma\twallt\t1:00:00, enab\tf\t'
  <qmgr -c "s q short resources_max.walltime = 1:00:00, enabled = false >
  $ typed 'qmgr -c uns\tno\tn2\tprope\t'
  <qmgr -c unset\ node\ n2\ properties\ >
  $ typed "qmgr -c 'set server default_queue=sh\t"
  <qmgr -c 'set server default_queue=short >

What cannot be set is offered only for listing.

  $ typed "qmgr -c 'set queue batch total_j\t"; typed "qmgr -c 'list queue batch total_j\t"
  <qmgr -c 'set queue batch total_j>
  <qmgr -c 'list queue batch total_jobs >

Files are offered where a file is wanted, and only there.

  $ typed 'qsub -N x bloc\t'; typed 'qsub -N bloc\t'; typed 'qdel bloc\t'
  <qsub -N x block.sh >
  <qsub -N bloc>
  <qdel bloc>

Nothing that is typed is run.

  $ offers 'qdel $(touch${IFS}ran)'; offers "qmgr -c 'set server a[\$(touch\${IFS}ran)]="; test ! -e ran
  
  

Without a server there are no names and no errors, and the rest still works.

  $ crash server
  $ offers 'qdel '; offers 'qsub -l wallt'
  
  walltime=
  $ revive
