# shellcheck shell=sh
# Sourced after helpers.sh and root/hosts.sh: machines on which a guide can be followed to the letter.
#
# Unlike the hosts of hosts.sh, each has its own /etc, /var and processes, so the usual paths and commands work.
# They share /home, and root can ssh from any to any.

make_ssh_keys() {
	mkdir -p ssh/root
	ssh-keygen -q -t ed25519 -N '' -f ssh/ssh_host_ed25519_key
	ssh-keygen -q -t ed25519 -N '' -f ssh/root/id_ed25519
	cp ssh/root/id_ed25519.pub ssh/root/authorized_keys
	echo "* $(cat ssh/ssh_host_ed25519_key.pub)" >ssh/ssh_known_hosts
	echo 'KexAlgorithms curve25519-sha256' >ssh/ssh_config
	printf '%s\n' 'HostKey /etc/ssh/ssh_host_ed25519_key' 'AuthenticationMethods publickey' \
		'Subsystem sftp internal-sftp' >ssh/sshd_config
}

# make_machines head [NAME]...
make_machines() {
	make_network "$@"
	export D
	make_ssh_keys
	for _user in alice bob; do
		install -d -o $_user -g $_user home/$_user
	done
	for _name; do
		unshare --net --uts --mount --ipc --pid --mount-proc --kill-child "$TESTDIR/../manual/boot" "$_name" \
			"$(dirname "$(dirname "$(command -v qsub)")")" >"$_name.log" 2>&1 &
		wait_file "$_name.booted" || cat "$_name.log"
		xargs <"/proc/$!/task/$!/children" >"$_name.pid"
		plug_in "$_name"
	done
}

# A machine's processes end with its first.
remove_machines() {
	cat "$D"/*.pid | while read -r _pid; do
		kill -KILL "$_pid" && wait_for is_dead "$_pid"
	done
}

# login USER HOST COMMAND
login() { "$TESTDIR/../manual/login" "$@"; }

# follow PAGE [OPTION]...
follow() {
	_page=$1
	shift
	"$TESTDIR/../manual/follow" "$TESTDIR/../../source/$_page" --login "$TESTDIR/../manual/login" "$@"
}
