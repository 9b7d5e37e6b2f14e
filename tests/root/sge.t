Rights in Grid Engine's dialect.

  $ . "$TESTDIR/../sge.sh"
  $ shared_folder; qmgr -c 'set server query_other_jobs = false'; printf 'pe_name smp\nslots 2\n' > smp.pe
  $ by() { who=$1; shift; as $who env HOME=/nonexistent PBS_DIALECT=sge "$@"; }

Only a manager may add an environment or a manager, and qconf -am makes one. Anybody may look.

  $ for command in '-Ap smp.pe' '-am bob'; do by bob qconf $command 2>/dev/null; echo $?; done
  1
  1
  $ qconf -ao bob >/dev/null; by bob qconf -Ap smp.pe 2>/dev/null
  [1]
  $ qconf -do bob -am bob >/dev/null; by bob qconf -Ap smp.pe | norm; qconf -dm bob >/dev/null; by bob qconf -spl
  bob@HOST added "smp" to parallel environment list
  smp

A name stands only for one's own jobs, but a number for anybody's.

  $ A=$(by alice qsub -terse -cwd -h -N first ok.sh)
  $ qwait $(by bob qsub -terse -cwd -hold_jid first ok.sh)
  warning: there is no job first of yours to wait for
  $ B=$(by bob qsub -terse -cwd -hold_jid $A ok.sh); state $B; qrls $A; qwait $B
  H

Nobody can plant defaults for others in a folder that all share.

  $ echo '-N planted' | as alice tee .sge_request >/dev/null; chmod a+r .sge_request
  $ for user in alice bob; do by $user qsub -verify ok.sh | grep Job_Name; done
  Job_Name = planted
  warning: .sge_request has no effect: it is another user's, in a folder that all can write to
  Job_Name = ok.sh
