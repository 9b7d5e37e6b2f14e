# shellcheck shell=sh
# Sourced by the transcripts of Grid Engine's dialect, in place of helpers.sh.

# shellcheck source=/dev/null
. "$TESTDIR/../helpers.sh"

# Other transcripts share the account's home, and must not find this one's sge_request.
mkdir "$WORK/home"
HOME=$WORK/home

sge() { PBS_DIALECT=sge "$@"; }

# gsub NAME QSUB-ARGUMENTS...: submit from this folder, and set $NAME to the job's number.
gsub() {
	_name=$1
	shift
	_id=$(sge qsub -terse -cwd "$@") && label "$_name" "${_id%%.*}"
}

# replies COMMAND...: like shown, and hides the numbers in Grid Engine's sentences.
replies() {
	shown "$@" >"$WORK/.replies"
	_status=$?
	sed -E 's/(Job|job|job-array) [0-9]+/\1 N/' "$WORK/.replies"
	return $_status
}

# says QSUB-ARGUMENTS...: run a job to its end, and show what it wrote.
says() {
	rm -f "$WORK/said"
	sge qsub -sync y -j y -o "$WORK/said" "$@" >/dev/null
	norm <"$WORK/said"
}

# mkpe NAME RULE [SLOTS]
mkpe() {
	printf 'pe_name %s\nallocation_rule %s\nslots %s\n' "$1" "$2" "${3:-999}" >"$WORK/.pe"
	qconf -Ap "$WORK/.pe" >/dev/null
}

# go JOB [STATUS]: let block.sh end, in a job or in a task such as 7[2].
go() { release "$1.$SERVER" "$2"; }
# lay JOB: its CPUs on each node, once it has started.
lay() {
	wait_started "$1.$SERVER" && val "$1" exec_host | tr + '\n' |
		awk -F / '{ n = 0; for (i = split($2, r, ","); i; i--) n += split(r[i], e, "-") - 1 ? e[2] - e[1] + 1 : 1
			printf "%s%s %d", (NR > 1 ? ", " : ""), $1, n } END { print "" }'
}
# stop JOB...: delete them, and wait for that.
stop() { qdel "$@" && wait_done "$@"; }
