# shellcheck shell=sh
# Sourced after helpers.sh: the hosts head, node1, node2 and login.
#
# A host is a network, host-name and mount namespace, with a munged of its own.
# They share a bridge that is in head's, and have no way out.

# on HOST COMMAND...: run it there as root.
on() {
	_host=$1
	shift
	nsenter -t "$(cat "$D/$_host.pid")" -n -u -m --root --wd="$D" "$@"
}

# at HOST USER COMMAND...: the same as a user, with the host's PBS home and munged.
at() {
	_at=$1 _user=$2
	shift 2
	on "$_at" setpriv --reuid "$_user" --regid "$_user" --init-groups \
		env PBS_HOME="$D/$_at.home" PBS_MUNGE_SOCKET="$D/$_at.munge" "$@"
}

# munge_on NAME KEY
munge_on() {
	munged -f -S "$D/$1.munge" --key-file "$2" --pid-file "$D/$1.munge.pid" --log-file "$D/$1.munge.log" \
		--seed-file "$D/$1.seed" --origin 127.0.0.1 2>/dev/null
}

# make_network HOST...: enter a shared folder, $D, that has the files which name those hosts.
make_network() {
	shared_folder
	D=$PWD _n=0
	unset PBS_DEFAULT PBS_SERVER_USER
	echo '127.0.0.1 localhost' >hosts
	printf '%s: files\n' passwd group hosts >nsswitch.conf
	for host; do
		_n=$((_n + 1))
		echo "10.0.0.$_n $host" >>hosts
	done
}

# plug_in HOST: give it its address. The first must be head.
plug_in() {
	on "$1" ip link set lo up
	if [ "$1" = head ]; then
		on head ip link add eth0 type bridge
	else
		on head ip link add "$1" type veth peer name eth0 netns "$(cat "$1.pid")"
		on head ip link set "$1" master eth0 up
	fi
	on "$1" ip address add "$(address_of "$1")/24" dev eth0
	on "$1" ip link set eth0 up
}

make_hosts() {
	make_network head node1 node2 login
	(umask 077 && head -c 128 /dev/urandom >key)
	for host in head node1 node2 login; do
		mkdir $host.home && echo head >$host.home/server_name
		unshare -n -u -m sh -c "hostname $host; mount --bind hosts /etc/hosts
			mount --bind nsswitch.conf /etc/nsswitch.conf; echo \$\$ > $host.pid; exec sleep 600" \
			>/dev/null 2>&1 &
		wait_for test -s $host.pid
		plug_in $host
		munge_on $host "$D/key"
	done
}

# start_cluster [LINE]...: the server, a queue, and moms with these lines in their configuration.
start_cluster() {
	at head root pbs_server -t create
	at head root qmgr -c 'create queue batch queue_type=e, enabled=y, started=y' \
		-c 'set server default_queue=batch, scheduling=y'
	for node in node1 node2; do
		mkdir $node.home/mom_priv
		printf '%s\n' "\$ncpus 2" "\$usecp *:$D $D" "$@" >$node.home/mom_priv/config
		at $node root pbs_mom
	done
	wait_for both_nodes_are_free
}

both_nodes_are_free() { [ "$(at login alice pbsnodes -l free | wc -l)" = 2 ]; }

remove_hosts() { cat ./*.home/*_priv/*.lock ./*.pid | xargs kill; }

# work_from_login: the commands, and so the helpers, are alice's on login from here on.
work_from_login() {
	for _command in qsub qstat qdel qwait qselect pbsnodes; do
		eval "$_command() { at login alice $_command \"\$@\"; }"
	done
	at head root qmgr -c 'set server keep_completed = 300'
}

# crash_on HOST: SIGKILL its daemon.   revive_on HOST [OPTION]...: start it again.
crash_on() {
	_pid=$(cat "$D/$1".home/*_priv/*.lock)
	kill -KILL "$_pid" && wait_for is_dead "$_pid"
}
revive_on() {
	_revived=$1
	shift
	at "$_revived" root "$([ "$_revived" = head ] && echo pbs_server || echo pbs_mom)" "$@"
}

address_of() { awk -v host="$1" '$2 == host { print $1 }' "$D/hosts"; }

# filter from|to HOST RULE: an nftables rule for what head gets from that host, or sends it.
filter() {
	[ "$1" = from ] && _hook=input _end=saddr || _hook=output _end=daddr
	on head nft -f - <<-END
		add table ip faults
		add set ip faults ports { type inet_service; flags dynamic; }
		add chain ip faults $_hook { type filter hook $_hook priority 0; }
		add rule ip faults $_hook ip $_end $(address_of "$2") $3
	END
}
partition() { filter from "$1" drop && filter to "$1" drop; }
heal() { on head nft delete table ip faults; }

# records JOB: the types of its accounting records, in order.
records() { grep -hF ";$1;" "$D"/head.home/server_priv/accounting/* | cut -d ';' -f 2 | paste -s -d '' -; }

# outcome JOB: waits for one that runs block.sh, and prints its runs, its status and its records.
outcome() {
	wait_done "$1" && wait_for eval "records $1 | grep -q E" &&
		echo "$(wc -l <"$WORK/.t/started.$1") run, status $(val "$1" exit_status), $(records "$1")"
}
