# shellcheck shell=sh
# Sourced after helpers.sh, by the transcripts of gang scheduling.

# gang_scripts: put ranks.sh, whose ranks log to ticks/, in this folder. It catches USR1.
gang_scripts() {
	cp "$TESTDIR/../tools/turns.py" . && mkdir -m 1777 ticks
	cat >ranks.sh <<-END
		#!/bin/sh
		trap 'echo caught >> $PWD/caught.\$PBS_JOBID' USR1
		trap '' USR2
		(trap '' USR1; exec pbsdsh -u sh -c "trap '' USR1; exec python3 $PWD/turns.py log $PWD/ticks") &
		while :; do wait; sleep 0.1; done
	END
}

# take_turns SLICE RANKS JOB...: wait until they are seen to, from now on.
take_turns() { rm -f ticks/* && wait_for python3 turns.py check ticks "$@"; }
is_still() { python3 turns.py still "ticks/$1@0" "ticks/$1@1"; }
# runs_on JOB RANK: wait until it is seen to.
runs_on() { rm -f "ticks/$1@$2" && wait_file "ticks/$1@$2"; }
