# shellcheck shell=sh
# Sourced after helpers.sh, by the transcripts that try the server's guards.

crowd() { python3 "$TESTDIR/../tools/crowd.py" "$@"; }

# holding_calls COMMAND...: the daemons that it starts have calls that hang while a file of their
# name is in $HELD_CALLS. See tools/held_calls.c.
holding_calls() {
	export HELD_CALLS="$WORK/held"
	mkdir -p "$HELD_CALLS"
	cc -shared -fPIC -o "$WORK/held-calls.so" "$TESTDIR/../tools/held_calls.c" &&
		(export ASAN_OPTIONS="$ASAN_OPTIONS:verify_asan_link_order=0" LD_PRELOAD="$WORK/held-calls.so" && "$@")
}

# held CALL COUNT: whether so many are hanging.
held() { [ "$(wc -l <"$HELD_CALLS/$1")" = "$2" ]; }

# cap_memory PID MIB: it dies if it needs more. AddressSanitizer's shadow would not fit any cap.
cap_memory() { grep -q __asan_init "/proc/$1/exe" || prlimit --pid "$1" --data=$(($2 << 20)); }
