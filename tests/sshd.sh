# shellcheck shell=sh
# Sourced after helpers.sh: the host "archive", which is an sshd of the caller's own on loopback.

# start_sshd: fails where there is no sshd, or where the caller's home is a real one.
start_sshd() {
	case $MYHOME in */capstan-test.*) ;; *) return 1 ;; esac
	_sshd=$(command -v sshd) || return
	_ssh=$WORK/.ssh
	_port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
	mkdir -p "$_ssh" "$MYHOME/.ssh"
	ssh-keygen -q -t ed25519 -N '' -f "$_ssh/host"
	ssh-keygen -q -t ed25519 -N '' -f "$_ssh/user"
	echo "[127.0.0.1]:$_port $(cat "$_ssh/host.pub")" >"$_ssh/known_hosts"
	cat >"$_ssh/sshd_config" <<-END
		ListenAddress 127.0.0.1:$_port
		HostKey $_ssh/host
		AuthorizedKeysFile $_ssh/user.pub
		AuthenticationMethods publickey
		PidFile $_ssh/pid
		StrictModes no
		Subsystem sftp internal-sftp
	END
	# The default key exchange would take most of the test's time.
	cat >"$MYHOME/.ssh/config" <<-END
		Host archive
		HostName 127.0.0.1
		Port $_port
		IdentityFile $_ssh/user
		UserKnownHostsFile $_ssh/known_hosts
		KexAlgorithms curve25519-sha256
	END
	chmod go-w "$MYHOME/.ssh/config"
	"$_sshd" -D -f "$_ssh/sshd_config" -E "$_ssh/log" >/dev/null 2>&1 &
	wait_for test -s "$_ssh/pid"
}

stop_sshd() {
	_pid=$(cat "$_ssh/pid")
	kill "$_pid" && wait_for is_dead "$_pid"
}
