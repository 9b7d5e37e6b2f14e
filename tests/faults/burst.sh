#!/bin/bash
# The work of kill-during-burst.t, for the cluster in $PBS_HOME.

readonly SUBMITTERS=4 ROUNDS=30 MOST_JOBS=400 # of each submitter

cd "$(mktemp -d)" || exit
# shellcheck source=tests/helpers.sh
. "$TESTDIR/../helpers.sh"

cat >job.sh <<'END'
#!/bin/sh
echo "$PBS_JOBID" >>"$PBS_O_WORKDIR/ran"
echo "$PBS_JOBID"
exit $((${PBS_JOBID%%.*} % 7))
END
touch acknowledged failures

# Jobs that may not be rerun cannot hide a lost run behind a second one.
submit_until_told() {
	local count
	for ((count = 0; count < MOST_JOBS; count++)); do
		[[ -e enough ]] && return
		qsub -b 60 -r n -j oe -l "nodes=$((count % 2 + 1))" job.sh >>acknowledged 2>>failures
	done
}

has_lines() { (($(wc -l <"$1") >= $2)); }
spools_are_empty() { [[ -z $(find "$PBS_HOME"/nodes/*/mom_priv/jobs -mindepth 1 -type d) ]]; }

for ((i = 0; i < SUBMITTERS; i++)); do submit_until_told & done
for ((round = 0; round < ROUNDS; round++)); do
	victims=("n$((round % 4 + 1))")
	((round % 3 == 1)) || victims+=(server)
	((round % 10 != 9)) || victims=(server n1 n2 n3 n4)
	wait_for has_lines acknowledged $((round * 5 + 5))
	crash "${victims[@]}"
	revive
done
touch enough
wait

cat failures
[[ -s failures ]] || echo 'every submission was acknowledged'
xargs qwait <acknowledged
diff <(sort acknowledged) <(sort ran) && [[ -z $(sort ran | uniq -d) ]] &&
	echo 'each ran exactly once, and no other job ran'
qstat -f | awk '/^Job Id/ { id = $3 } /exit_status/ && $3 == id % 7 { print id }' | sort >right
diff <(sort acknowledged) right && diff <(sort acknowledged) <(sort job.sh.o*) &&
	echo 'each has its own exit status and output'
! pbsnodes -a | grep 'jobs =' && wait_for spools_are_empty &&
	echo 'no CPU is booked, and the spools are empty'
for type in Q S E; do
	cat "$PBS_HOME"/server_priv/accounting/* | grep ";$type;" | cut -d ';' -f 3 | sort | diff <(sort acknowledged) - || exit
done
echo 'each has one accounting record of each type'
