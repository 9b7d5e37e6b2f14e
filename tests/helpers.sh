# shellcheck shell=sh
# Sourced by Capstan's own transcripts:   $ . "$TESTDIR/../helpers.sh"
#
# Adds to conformance/setup.sh, which describes run, sub, attr and the rest.
# Hints stay on, because these transcripts check them.

# shellcheck source=/dev/null
. "$TESTDIR/../conformance/setup.sh"
unset PBS_HINTS

# pid_of server|NODE: the process id of a daemon of the cluster in $PBS_HOME.
pid_of() {
	case $1 in
	server) cat "$PBS_HOME/server_priv/server.lock" ;;
	*) cat "$PBS_HOME/nodes/$1/mom_priv/mom.lock" ;;
	esac
}

is_dead() { ! grep -qs '^State:.[RSDT]' "/proc/$1/status"; }

# crash server|NODE...: SIGKILL the daemons.   revive: start those that are not running.
crash() {
	for _daemon; do
		_pid=$(pid_of "$_daemon")
		kill -KILL "$_pid" && wait_for is_dead "$_pid"
	done
}
revive() { pbs_local start "$PBS_HOME" >/dev/null; }

# configure_node NODE LINE...: add to its mom's configuration, and restart that.
configure_node() {
	_node=$1
	shift
	printf '%s\n' "$@" >>"$PBS_HOME/nodes/$_node/mom_priv/config"
	crash "$_node" && wait_for eval "nattr $_node state | grep -q down" && revive
}

node_is() { [ "$(nattr "$1" state)" = "state = $2" ]; }
why() { attr "$1" comment | sed 's/^comment = //'; }

# shown COMMAND...: like run, and also hides the cluster's folder.
shown() {
	run "$@" >"$WORK/.shown"
	_status=$?
	sed "s#$PBS_HOME#PBS_HOME#g" "$WORK/.shown"
	return $_status
}

# as USER COMMAND...: for the transcripts that run as root.
as() {
	_user=$1
	shift
	setpriv --reuid "$_user" --regid "$_user" --init-groups "$@"
}

# shared_folder: enter a folder that other users can write to as well, and let them use block.sh.
shared_folder() {
	mkdir -m 1777 "$PBS_HOME/shared" && cd "$PBS_HOME/shared" && cp "$WORK/ok.sh" "$WORK/block.sh" . || return
	chmod a+x "$WORK/.." "$WORK" && chmod a+rwx "$WORK/.t"
}
