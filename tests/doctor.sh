# shellcheck shell=sh
# Sourced after helpers.sh, by the transcripts of pbs_doctor.

# tidy: filter that closes up its columns, and hides folders and process ids.
tidy() {
	sed -E "s/^ {25}/  run: /; s/^ {21}/  /; s/^([a-zA-Z]+) +([a-z]+) +/\\1 \\2: /
		s#${D:-$PBS_HOME}#DIR#g; s/(kill -[A-Z]+|process) [0-9]+/\\1 PID/"
}

# Warnings that are about the machine that the tests run on.
AMBIENT='disks.*has only|cgroups'

# found COMMAND...: run a pbs_doctor, show what it finds apart from those, and keep its status.
found() {
	"$@" >"$WORK/.found"
	_found=$?
	awk -v ambient="^warning +($AMBIENT)" '/^[^ ]/ { hide = $0 ~ ambient } !hide' "$WORK/.found" >"$WORK/.findings"
	tidy <"$WORK/.findings"
	return $_found
}

# remedies: the commands that were last shown.
remedies() { sed -nE 's/^ {25}//p' "$WORK/.findings"; }

# mend [COMMAND...]: paste those into a shell, which COMMAND starts.
mend() { "$@" sh -ec "$(remedies)" >/dev/null; }
