# shellcheck shell=sh
# Sourced after helpers.sh, by the transcripts of pbs_doctor.

# tidy: filter that closes up its columns, and hides folders and process ids.
tidy() {
	sed -E "s/^ {25}/  run: /; s/^ {21}/  /; s/^([a-zA-Z]+) +([a-z]+) +/\\1 \\2: /
		s#${D:-$PBS_HOME}#DIR#g; s/(kill -[A-Z]+|process) [0-9]+/\\1 PID/"
}

# found COMMAND...: run a pbs_doctor, show what it finds, and keep its status. A disk that is merely
# short of room, or a kernel that lacks a controller, is this machine's business.
found() {
	"$@" >"$WORK/.found"
	_found=$?
	awk '/^[^ ]/ { hide = /^warning +(disks.*has only|cgroups.*controller here)/ } !hide' \
		"$WORK/.found" >"$WORK/.findings"
	tidy <"$WORK/.findings"
	return $_found
}

# remedies: the commands that were last shown.
remedies() { sed -nE 's/^ {25}//p' "$WORK/.findings"; }

# mend [COMMAND...]: paste those into a shell, which COMMAND starts.
mend() { "$@" sh -ec "$(remedies)" >/dev/null; }
