# shellcheck shell=sh
# What the scripts of the MPI libraries share.

# A library that the submitter has chosen, as with a module, comes first.
PATH=${PBS_O_PATH:+$PBS_O_PATH:}$PATH

skip() {
	echo "skipped: $1"
	exit 0
}

# run_ring LIBRARY SUFFIX PATTERN: builds mpi_ring.c, and runs a rank on each CPU of the job.
# Debian gives each library's commands a SUFFIX. Elsewhere, mpiexec's version must match PATTERN.
run_ring() {
	if launcher=$(command -v "mpiexec.$2"); then
		compiler=${launcher%/*}/mpicc.$2
	elif launcher=$(command -v mpiexec) && "$launcher" --version 2>&1 | grep -qE "$3"; then
		compiler=${launcher%/*}/mpicc
	else
		skip "$1 is not installed."
	fi
	[ -x "$compiler" ] || skip "$1 is installed without its compiler, $compiler."
	# Debian has the compiler without the headers, too.
	if ! said=$("$compiler" -o mpi_ring mpi_ring.c 2>&1); then
		case $said in *'mpi.h: No such file'*) skip "$1 is installed without mpi.h." ;; esac
		echo "$said" >&2
		exit 1
	fi

	# The launcher is told nothing: it must find the job's nodes by itself, as for a user.
	ranks=$("$launcher" ./mpi_ring) || exit
	cpus=${NSLOTS:-${SLURM_NTASKS:-$ranks}}
	[ -z "${PBS_NODEFILE:-}" ] || cpus=$(wc -l <"$PBS_NODEFILE")
	if [ "$ranks" != "$cpus" ]; then
		echo "The job has $cpus CPUs, but the ranks counted: $ranks" >&2
		exit 1
	fi
	echo success
}
