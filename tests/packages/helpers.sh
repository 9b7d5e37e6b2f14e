# shellcheck shell=sh
# Sourced by the transcripts that run in the guest, one after another on the same system.

# They install and remove packages, which must happen nowhere else.
[ "$(hostname)" = head ] && [ -d /srv/packages/needed ] || exit 1

quietly() { "$@" >"$TMPDIR/log" 2>&1 || cat "$TMPDIR/log"; }
install_all() { quietly dpkg -i /srv/packages/*.deb; }
main() { systemctl show --value --property MainPID "$1"; }

# Adds ../guest/helpers.sh, which needs a server. Its shared folder stays out of the real PBS home.
use_cluster() {
	PBS_HOME=$PWD
	# shellcheck source=/dev/null
	. "$TESTDIR/../guest/helpers.sh"
	# shellcheck disable=SC2034 # for the transcripts
	PBS_HOME=/var/spool/capstan
	wait_for node_is head free
}
