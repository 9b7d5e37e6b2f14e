# shellcheck shell=sh
# Sourced by the guest's transcripts:   $ . "$TESTDIR/../guest/helpers.sh"
#
# Adds to ../helpers.sh. Jobs are alice's, and are submitted from a shared folder.

# shellcheck source=/dev/null
. "$TESTDIR/../helpers.sh"
shared_folder
cp "$TESTDIR/../tools/use.py" .

qsub() { as alice qsub -d "$PWD" "$@"; }
confinement() { nattr "$1" status | grep -o 'confinement=[^,]*' | cut -d = -f 2; }

# keeper_of JOB: a process id.   allowed JOB: the CPUs and the NUMA nodes that it can use.
keeper_of() { awk '/^PPid/ { print $2 }' "/proc/$(val "$1" session_id)/status"; }
allowed() { awk '/_allowed_list/ { print $2 }' "/proc/$(val "$1" session_id)/status" | xargs printf 'cpus %s, memory %s\n'; }

# cgroup_of PID, and cells, which lists every job's cgroup, call those CELL.
name_cells() { sed -E 's#capstan-[0-9a-f]{8}-[^/]*#CELL#'; }
cgroup_of() { cut -d : -f 3 "/proc/$1/cgroup" | name_cells; }
cells() { find /sys/fs/cgroup -type d -name 'capstan-????????-*' -printf '/%P\n' | name_cells; }

# control JOB FILE: a file of its cgroup.
control() { cat "/sys/fs/cgroup$(cut -d : -f 3 "/proc/$(val "$1" session_id)/cgroup")/$2"; }

# overfill NODE: run a job that needs twice the memory that it asks for, and say how it ended.
overfill() {
	echo 'python3 use.py fill 200; exec sleep 300' >overfill.sh
	job J -l "nodes=$1,mem=100mb" overfill.sh && attr "$J" exit_status
}

# stop_mom NODE: returns once the server knows.
stop_mom() { crash "$1" && wait_for eval "nattr $1 state | grep -q down"; }
